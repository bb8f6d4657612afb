import { once } from 'node:events';
import http2 from 'node:http2';
import { brotliDecompressSync, gunzipSync, gzipSync } from 'node:zlib';
import { Code, ConnectError } from '@connectrpc/connect';
import { HEAVY_WORK } from '@freshet/base/budget';
import { MB } from '@freshet/base/bytes';
import { describe, expect, test } from 'vitest';
import { bearer, collect, FETCH_FEEDS, gate, manualClock, PROTOCOLS, sampleServer } from './sample-server.ts';

const JSON_TYPE = { 'content-type': 'application/json' };
const LARGE_IMPORT = { opml: new Uint8Array(MB / 2) };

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
      code: Code.InvalidArgument,
      rawMessage: 'The request is larger than 262144 bytes.',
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
  await expect(collector.importOpml({ opml: new Uint8Array(15 * MB) })).rejects.toThrow(
    /invalid_argument.*larger than 14680064/,
  );
});

test('a compressed request is read, and is measured after decompression', async () => {
  const { request } = await sampleServer();
  const headers = { ...JSON_TYPE, 'content-encoding': 'gzip' };
  const post = (query) => request(FETCH_FEEDS, { method: 'POST', headers, body: gzipSync(JSON.stringify({ query })) });
  expect(await post('small')).toMatchObject({ status: 200 });
  expect(JSON.parse((await post('x'.repeat(MB))).text).code).toBe('invalid_argument');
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

test('imports wait for room, a compressed one as if it were the largest, and small ones and other calls pass', async () => {
  const [finish, sizes] = [gate(), []];
  const clock = manualClock();
  const importOpml = ({ opml }) => (opml.length === 1 ? {} : sizes.push(opml.length) && finish);
  const { collector, feeds, request } = await sampleServer({ clock, collector: { importOpml } });
  const headers = { ...JSON_TYPE, 'content-encoding': 'gzip' };
  const post = () =>
    request('/freshet.v1.CollectorService/ImportOpml', { method: 'POST', headers, body: gzipSync('{}') });
  const first = post();
  await expect.poll(() => sizes).toEqual([0]);
  let second: { text: string } | undefined;
  post().then((answer) => {
    second = answer;
  });
  await Promise.all([collector.importOpml({ opml: new Uint8Array(1) }), feeds.fetchFeeds({})]);
  await expect.poll(() => clock.advance(HEAVY_WORK.longestWait / 2) ?? second?.text).toContain('resource_exhausted');
  finish.open({});
  expect(await Promise.all([first, post()])).toMatchObject([{ status: 200 }, { status: 200 }]);
  expect(sizes).toEqual([0, 0]);
});

test('answers that are not read hold room, until their clients are cut off for those who wait', async () => {
  const clock = manualClock();
  const { url, collector, metrics } = await sampleServer({
    clock,
    feeds: { fetchFeeds: () => ({ refreshError: 'x'.repeat(8 * MB) }) },
    collector: { importOpml: () => ({}) },
  });
  const sample = async (name) => (await metrics.getSingleMetric(`freshet_budget_${name}`).get()).values[0].value;
  const session = http2.connect(url);
  for (let n = 0; n < 5; n++) {
    session
      .request({ ':method': 'POST', ':path': FETCH_FEEDS, ...JSON_TYPE })
      .on('error', () => {})
      .end('{}');
  }
  await expect.poll(() => sample('held_bytes')).toBeGreaterThan(40 * MB);
  clock.advance(11_000);
  expect(await sample('cut_off_total')).toBe(3);
  await collector.importOpml(LARGE_IMPORT);
  session.destroy();
  await expect.poll(() => sample('held_bytes')).toBe(0);
});

test('one bounded account cannot take every slot, and gets its own back as calls end', async () => {
  const finish = gate();
  const access = {
    signIn: async ({ headers }) => ({ role: 'member', accountId: headers.authorization, isBounded: true }),
    revocations: { watch: () => () => {} },
  };
  async function* watchFeeds() {
    yield await finish;
  }
  const { feeds, metrics } = await sampleServer({
    access,
    protocol: 'gRPC',
    feeds: { fetchFeeds: () => finish, watchFeeds },
  });
  const pools = [
    ['calls', 64, (who) => feeds.fetchFeeds({}, bearer(who))],
    ['streams', 100, (who) => collect(feeds.watchFeeds({}, bearer(who)))],
  ];
  const open = [];
  for (const [pool, limit, call] of pools) {
    const inFlight = () => metrics.metrics();
    open.push(...Array.from({ length: limit }, () => call('ann')));
    await expect.poll(inFlight).toContain(`{pool="${pool}"} ${limit}\n`);
    await expect(call('ann')).rejects.toThrow(`[resource_exhausted] The account is at its limit of ${limit} ${pool}`);
    open.push(call('bob'));
    await expect.poll(inFlight).toContain(`{pool="${pool}"} ${limit + 1}\n`);
  }
  finish.open({});
  await Promise.all(open);
  for (const [, , call] of pools) await expect(call('ann')).resolves.toBeDefined();
});

test('a caller who hangs up while being identified takes no slot', async () => {
  const [asked, known] = [gate(), gate()];
  const signIn = (request) => {
    asked.open(request.socket);
    return known;
  };
  const { feeds, metrics } = await sampleServer({ access: { signIn } });
  const caller = new AbortController();
  const call = feeds.fetchFeeds({}, { signal: caller.signal });
  const socket = await asked;
  caller.abort();
  await Promise.allSettled([call, new Promise((resolve) => socket.on('close', resolve))]);
  known.open({ role: 'admin', accountId: 1, isBounded: false });
  await expect.poll(() => metrics.metrics()).toContain('{method="FetchFeeds",code="canceled"} 1');
  expect(await metrics.metrics()).not.toContain('{pool="calls"} 1');
});

test.each([
  ['Connect on HTTP/1.1', 'connect-timeout-ms', '2592000000', '60000'],
  ['gRPC', 'grpc-timeout', '720H', '1M'],
  ['gRPC-Web on HTTP/1.1', 'grpc-timeout', '2592000S', '60000m'],
])('a deadline of 30 days is served in %s, and a near one is kept', async (protocol, header, distant, near) => {
  async function fetchFeeds(_, { signal, timeoutMs }) {
    await new Promise((resolve) => setTimeout(resolve, 5));
    signal.throwIfAborted();
    return { olderItemsHidden: timeoutMs() <= 60_000 };
  }
  const { feeds } = await sampleServer({ protocol, feeds: { fetchFeeds } });
  const hasDeadline = async (value) => (await feeds.fetchFeeds({}, { headers: { [header]: value } })).olderItemsHidden;
  expect([await hasDeadline(distant), await hasDeadline(near)]).toEqual([false, true]);
});

const WATCH_FEEDS = '/freshet.v1.FeedsService/WatchFeeds';

test.each([
  ['POST', FETCH_FEEDS, undefined, 415, 'Content-Type: application/json'],
  ['POST', FETCH_FEEDS, 'application/x-www-form-urlencoded', 415, 'Content-Type: application/json'],
  ['GET', `${FETCH_FEEDS}?channel=x`, undefined, 415, '?encoding=json&message='],
  ['POST', WATCH_FEEDS, 'application/json', 415, 'application/connect+json'],
  ['POST', WATCH_FEEDS, 'application/grpc-web-text', 415, 'application/grpc-web+proto'],
  ['GET', '/freshet.v1.CollectorService/RemoveFeedLink', undefined, 405, 'as a POST'],
])('%s %s with the type %s is told what to send', async (method, path, type, status, advice) => {
  const { request } = await sampleServer();
  const answer = await request(path, { method, headers: type ? { 'content-type': type } : {} });
  expect(answer).toMatchObject({ status, text: expect.stringContaining(advice) });
});

test('a large answer is compressed for a caller who asks, and a small one is not', async () => {
  const { request } = await sampleServer({ feeds: { fetchFeeds: ({ query }) => ({ watchCursor: query }) } });
  const post = (query, encoding) =>
    request(FETCH_FEEDS, {
      method: 'POST',
      headers: { ...JSON_TYPE, ...(encoding && { 'accept-encoding': encoding }) },
      body: JSON.stringify({ query }),
    });
  const large = 'news '.repeat(1000);
  for (const [encoding, decompress] of Object.entries({ gzip: gunzipSync, br: brotliDecompressSync })) {
    const { headers, bytes } = await post(large, `zstd, ${encoding}`);
    expect(headers['content-encoding']).toBe(encoding);
    expect(JSON.parse(decompress(bytes))).toEqual({ watchCursor: large });
  }
  expect(JSON.parse((await post('small', 'gzip')).text)).toEqual({ watchCursor: 'small' });
  expect(JSON.parse((await post(large)).text)).toEqual({ watchCursor: large });
});

test("a stream's compressed message arrives whole while the stream stays open", async () => {
  const cursor = 'news '.repeat(1000);
  async function* watchFeeds() {
    yield { cursor };
    await gate();
  }
  const { url } = await sampleServer({ feeds: { watchFeeds } });
  const headers = { 'content-type': 'application/connect+json', 'connect-accept-encoding': 'gzip' };
  const response = await fetch(url + WATCH_FEEDS, { method: 'POST', headers, body: '\0\0\0\0\x02{}' });
  const reader = response.body.getReader();
  const { value: envelope } = await reader.read();
  expect(JSON.parse(gunzipSync(envelope.subarray(5)))).toEqual({ cursor });
  await reader.cancel();
});
