import { once } from 'node:events';
import http2 from 'node:http2';
import { gzipSync } from 'node:zlib';
import { Code, ConnectError } from '@connectrpc/connect';
import { MB } from '@freshet/settings';
import { describe, expect, test } from 'vitest';
import { collect, FETCH_FEEDS, gate, PROTOCOLS, sampleServer } from './sample-server.ts';

const JSON_TYPE = { 'content-type': 'application/json' };

function failingWith(error) {
  return {
    fetchFeeds: () => Promise.reject(error),
    async *watchFeeds() {
      yield {};
      throw error;
    },
  };
}

describe.each(Object.keys(PROTOCOLS))('%s', (protocol) => {
  test('carries unary calls and streams', async () => {
    const { feeds } = await sampleServer({
      protocol,
      feeds: {
        fetchFeeds: ({ query }) => ({ watchCursor: query }),
        async *watchFeeds() {
          yield* [{ cursor: '1' }, { cursor: '2' }];
        },
      },
    });
    expect(await feeds.fetchFeeds({ query: 'é' })).toMatchObject({ watchCursor: 'é' });
    expect(await collect(feeds.watchFeeds({}))).toMatchObject([{ cursor: '1' }, { cursor: '2' }]);
  });

  test('an unexpected error is logged, and the caller learns only that it was internal', async () => {
    const { feeds, logs } = await sampleServer({ protocol, feeds: failingWith(new Error('private detail')) });
    const internal = { code: Code.Internal, rawMessage: 'Internal error: the server has logged the cause.' };
    await expect(feeds.fetchFeeds({})).rejects.toMatchObject(internal);
    await expect(collect(feeds.watchFeeds({}))).rejects.toMatchObject(internal);
    expect(logs.map(({ rpc, err }) => [rpc, err.message])).toEqual([
      ['FetchFeeds', 'private detail'],
      ['WatchFeeds', 'private detail'],
    ]);
  });

  test('a database that is down is unavailable', async () => {
    const down = Object.assign(new Error('refused'), { code: 'ECONNREFUSED' });
    const { feeds } = await sampleServer({ protocol, feeds: failingWith(down) });
    await expect(feeds.fetchFeeds({})).rejects.toMatchObject({ code: Code.Unavailable });
    await expect(collect(feeds.watchFeeds({}))).rejects.toMatchObject({ code: Code.Unavailable });
  });

  test("a forwarded call's error keeps its code and message", async () => {
    const behind = await sampleServer({ feeds: failingWith(new ConnectError('No such link.', Code.NotFound)) });
    const { feeds } = await sampleServer({ protocol, feeds: { fetchFeeds: () => behind.feeds.fetchFeeds({}) } });
    await expect(feeds.fetchFeeds({})).rejects.toMatchObject({ code: Code.NotFound, rawMessage: 'No such link.' });
  });

  test('ImportOpml takes 10 MB, and no other call takes 1 MB', async () => {
    const importOpml = ({ opml }) => Promise.reject(new ConnectError(`${opml.length}`, Code.AlreadyExists));
    const { collector, metrics } = await sampleServer({ protocol, collector: { importOpml } });
    await expect(collector.importOpml({ opml: new Uint8Array(10 * MB) })).rejects.toThrow(`${10 * MB}`);
    await expect(collector.addFeedLink({ url: 'x'.repeat(MB) })).rejects.toMatchObject({
      code: Code.ResourceExhausted,
    });
    await expect.poll(() => metrics.metrics()).toContain('freshet_rpc_in_flight{pool="calls"} 0');
  });

  test('a caller who hangs up aborts the handler, and that is no error', async () => {
    const [started, ended] = [gate(), gate()];
    const server = await sampleServer({
      protocol,
      feeds: {
        async fetchFeeds(_, { signal }) {
          started.open();
          await once(signal, 'abort');
          signal.throwIfAborted();
        },
        async *watchFeeds(_, { signal }) {
          try {
            yield {};
            await once(new EventTarget(), 'never', { signal });
          } finally {
            ended.open();
          }
        },
      },
    });
    const caller = new AbortController();
    const call = server.feeds.fetchFeeds({}, { signal: caller.signal });
    const stream = server.feeds.watchFeeds({}, { signal: caller.signal })[Symbol.asyncIterator]();
    await Promise.all([started, stream.next()]);
    caller.abort();
    await Promise.allSettled([call, stream.next(), ended]);
    for (const method of ['FetchFeeds', 'WatchFeeds']) {
      await expect.poll(() => server.metrics.metrics()).toContain(`{method="${method}",code="canceled"} 1`);
    }
    expect(server.logs).toEqual([]);
  });
});

test('an import past its limit is refused', async () => {
  const { collector } = await sampleServer();
  await expect(collector.importOpml({ opml: new Uint8Array(15 * MB) })).rejects.toThrow('resource_exhausted');
});

test('a compressed request is read, and is measured after decompression', async () => {
  const { request } = await sampleServer();
  const headers = { ...JSON_TYPE, 'content-encoding': 'gzip' };
  const post = (query) => request(FETCH_FEEDS, { method: 'POST', headers, body: gzipSync(JSON.stringify({ query })) });
  expect(await post('small')).toMatchObject({ status: 200 });
  expect(JSON.parse((await post('x'.repeat(MB))).text).code).toBe('resource_exhausted');
});

test('an answer to GET is not to be cached, and a stream is not to be buffered', async () => {
  const { request, feeds } = await sampleServer({ feeds: { async *watchFeeds() {} } });
  const answer = await request(`${FETCH_FEEDS}?encoding=json&message={}`);
  expect(answer).toMatchObject({ status: 200, headers: { 'cache-control': 'no-store' } });
  const headers = gate();
  await collect(feeds.watchFeeds({}, { onHeader: headers.open }));
  expect(Object.fromEntries(await headers)).toMatchObject({
    'cache-control': 'no-cache, no-transform',
    'x-accel-buffering': 'no',
  });
});

test('a stream waits for a reader who is not reading, and is freed when the reader leaves', async () => {
  let produced = 0;
  const ended = gate();
  const { url, feeds, metrics } = await sampleServer({
    feeds: {
      async *watchFeeds() {
        try {
          for (; produced < 1000; produced++) yield { cursor: 'x'.repeat(100_000) };
        } finally {
          ended.open();
        }
      },
    },
  });
  const session = http2.connect(url);
  const stream = session.request({
    ':method': 'POST',
    ':path': '/freshet.v1.FeedsService/WatchFeeds',
    'content-type': 'application/connect+proto',
  });
  await once(stream.end(Buffer.alloc(5)), 'response');
  for (let turn = 0; turn < 20; turn++) await feeds.fetchFeeds({});
  expect(produced).toBeLessThan(10);
  session.destroy();
  await ended;
  await expect.poll(() => metrics.metrics()).toContain('freshet_rpc_in_flight{pool="streams"} 0');
});

test('calls past a cap are refused until one ends, and other kinds of call go on', async () => {
  const finish = gate();
  const { collector, feeds, metrics } = await sampleServer({ collector: { importOpml: () => finish } });
  const imports = Array.from({ length: 4 }, () => collector.importOpml({}));
  await expect.poll(() => metrics.metrics()).toContain('freshet_rpc_in_flight{pool="imports"} 4');
  await expect(collector.importOpml({})).rejects.toThrow(/resource_exhausted.*4 imports/);
  await feeds.fetchFeeds({});
  finish.open({});
  await Promise.all(imports);
  await expect(collector.importOpml({})).resolves.toBeDefined();
});
