import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { DAY, SECOND } from '@freshet/base/clock';
import { rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { Code, createFreshet } from '../src/index.ts';
import { startWithFeed, titles } from './setting.ts';

/** Watches in the background until the test ends. */
function follow(client, request = {}) {
  const stop = new AbortController();
  const seen = { titles: [], messages: 0, retries: [] };
  const onRetry = (error, delayMs) => seen.retries.push({ error, delayMs });
  const ended = (async () => {
    for await (const message of client.watch(request, { signal: stop.signal, onRetry })) {
      seen.titles.push(...titles(message.items));
      seen.messages++;
    }
  })();
  const end = () => {
    stop.abort();
    return ended;
  };
  onTestFinished(end);
  return Object.assign(seen, { end });
}

test.each(['reset', 'mid-message'])(
  'a watch from the start resumes after a cut (%s) with no gap or repeat',
  async (how) => {
    const { client, network, publish } = await startWithFeed([{ title: 'Before' }]);
    const seen = follow(client, { fromStart: true });
    await expect.poll(() => seen.titles).toEqual(['Before']);

    network.isDown = true;
    network.cut(how);
    await publish({ title: 'During' });
    network.isDown = false;
    await publish({ title: 'After' });

    await expect.poll(() => seen.titles).toEqual(['Before', 'During', 'After']);
    expect(seen.retries.length).toBeGreaterThan(0);
  },
);

test('a watch from now misses nothing when it is cut before its first item', async () => {
  const { client, network, publish } = await startWithFeed([{ title: 'Before' }]);
  const seen = follow(client);
  await expect.poll(() => seen.messages).toBe(1);

  network.isDown = true;
  network.cut();
  await publish({ title: 'During' });
  network.isDown = false;
  await expect.poll(() => seen.titles).toEqual(['During']);
});

test('a watch outlasts a restart of the server', async () => {
  const { server, publisher, client, id } = await startWithFeed([{ title: 'Before' }]);
  const seen = follow(client, { fromStart: true });
  await expect.poll(() => seen.titles).toEqual(['Before']);

  await server.stop();
  const restarted = await startFreshet({ ...server.env, FRESHET_PORT: new URL(server.url).port });
  publisher.serve('/feed', rss([{ title: 'After', guid: 'After' }]));
  await restarted.collect(id);
  await expect.poll(() => seen.titles).toEqual(['Before', 'After']);
});

test('a watch reconnects when heartbeats stop', async () => {
  const { client, network, clock, publish } = await startWithFeed();
  const seen = follow(client);
  await expect.poll(() => seen.messages).toBe(1);

  network.isSilent = true;
  await publish({ title: 'Unheard' });
  clock.advance(45 * SECOND);
  await expect.poll(() => seen.retries[0]?.error.rawMessage).toBe('no heartbeat for 45 seconds');
  network.isSilent = false;
  await expect.poll(() => seen.titles).toEqual(['Unheard']);
});

test('time spent handling a message is not taken for silence', async () => {
  const { client, network, clock, publish } = await startWithFeed();
  const stream = client.watch();
  await stream.next();
  clock.advance(DAY);
  await publish({ title: 'Later' });

  expect(titles((await stream.next()).value.items)).toEqual(['Later']);
  expect(network.count('WatchFeeds')).toBe(1);
  await stream.return();
});

test('the wait between tries doubles up to 30 seconds, and throwing from onRetry gives up', async () => {
  const { client, network, clock } = await startWithFeed();
  network.isDown = true;
  const delays = [];
  function onRetry(error, delayMs) {
    if (delays.push(delayMs) === 9) throw error;
    setImmediate(() => clock.advance(delayMs));
  }
  await expect(client.watch({}, { onRetry }).next()).rejects.toMatchObject({ code: Code.Unavailable });

  for (const [index, longest] of [500, 1000, 2000, 4000, 8000, 16_000, 30_000, 30_000, 30_000].entries()) {
    expect(delays[index]).toBeLessThanOrEqual(longest);
    expect(delays[index]).toBeGreaterThanOrEqual(longest / 2);
  }
});

test('errors that cannot heal are thrown, not retried', async () => {
  const token = 'an-admin-token-for-this-test';
  const { server, client, network, id } = await startWithFeed([], { FRESHET_ADMIN_TOKEN: token });
  await server.collector.removeFeedLink({ feedLinkId: id });
  const admitted = createFreshet({ baseUrl: server.url, token, fetch: network.fetch });

  await expect(client.watch().next()).rejects.toMatchObject({ code: Code.Unauthenticated });
  await expect(admitted.watch({ feedLinkIds: [id] }).next()).rejects.toMatchObject({ code: Code.NotFound });
  await expect(admitted.watch({ cursor: 'no cursor' }).next()).rejects.toMatchObject({ code: Code.InvalidArgument });
  expect(network.count('WatchFeeds')).toBe(3);
});

test('a cursor that pruning has overtaken is thrown as out_of_range', async () => {
  const { server, client, publish } = await startWithFeed();
  const { watchCursor } = await client.feeds.fetchFeeds({});
  await publish({ title: 'Never seen' });
  server.clock.advance(9 * DAY);
  await expect.poll(() => server.items()).toEqual([]);

  await expect(client.watch({ cursor: watchCursor }).next()).rejects.toMatchObject({ code: Code.OutOfRange });
});

test('aborting ends a watch without an error, and it and leaving the loop both close the connection', async () => {
  const { client, network } = await startWithFeed();
  const seen = follow(client);
  await expect.poll(() => seen.messages).toBe(1);
  await expect(seen.end()).resolves.toBeUndefined();
  for await (const _ of client.watch()) break;

  expect(network.calls.map(({ signal }) => signal.aborted)).toEqual([true, true]);
  expect(seen.retries).toEqual([]);
});

test('aborting ends a watch and closes its connection after a garbage collection too', async () => {
  // It sends one empty message and no heartbeat, so nothing but the signal can end the wait.
  const quiet = await startPublisher();
  let isClosed = false;
  quiet.serve('/freshet.v1.FeedsService/WatchFeeds', (_request, response) => {
    response.writeHead(200, { 'Content-Type': 'application/connect+proto' }).write(new Uint8Array(5));
    response.on('close', () => {
      isClosed = true;
    });
  });
  const seen = follow(createFreshet({ baseUrl: quiet.origin }));
  await expect.poll(() => seen.messages).toBe(1);

  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  await new Promise(setImmediate);
  runInNewContext('gc')();
  await seen.end();
  await expect.poll(() => isClosed).toBe(true);
});
