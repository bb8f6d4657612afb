import { once } from 'node:events';
import http2 from 'node:http2';
import net from 'node:net';
import { Code } from '@connectrpc/connect';
import { DAY } from '@freshet/base/clock';
import { freePort } from '@freshet/testkit';
import { describe, expect, test } from 'vitest';
import { ListenError } from '../src/index.ts';
import { HEADERS_TIMEOUT, IDLE_TIMEOUT, TRANSFER_TIMEOUT } from '../src/limits.ts';
import { FETCH_FEEDS, gate, manualClock, sampleServer } from './sample-server.ts';

test('a busy port is one sentence that names its setting', async () => {
  const { port } = await sampleServer();
  const error = await sampleServer({ service: 'collector', env: { FRESHET_COLLECTOR_PORT: `${port}` } }).catch(
    (e) => e,
  );
  expect(error).toBeInstanceOf(ListenError);
  expect(error.message).toMatch(new RegExp(`^Port ${port} .* in use.*FRESHET_COLLECTOR_PORT`));
});

test('the port is freed when routes throw', async () => {
  const env = { FRESHET_PORT: String(await freePort()) };
  const routes = () => {
    throw new Error('no routes');
  };
  await expect(sampleServer({ env, routes })).rejects.toThrow('no routes');
  expect(await sampleServer({ env })).toMatchObject({ url: `http://127.0.0.1:${env.FRESHET_PORT}` });
});

test('a crowd of new connections does not hold up an open one, and all of them are answered', async () => {
  const order = [];
  const fetchFeeds = ({ query }) => order.push(query) && {};
  const { port } = await sampleServer({ feeds: { fetchFeeds } });
  async function connect() {
    const socket = net.connect(port, '127.0.0.1');
    await once(socket, 'connect');
    return async (query: string) => {
      const body = JSON.stringify({ query });
      const head = `host: localhost\r\ncontent-type: application/json\r\ncontent-length: ${body.length}`;
      socket.write(`POST ${FETCH_FEEDS} HTTP/1.1\r\n${head}\r\n\r\n${body}`);
      return String(await once(socket, 'data'));
    };
  }
  const crowd = [];
  while (crowd.length < 100) crowd.push(await connect());
  const open = await connect();
  await open('first');

  const answers = await Promise.all([...crowd.map((ask) => ask('crowd')), open('second')]);
  for (const answer of answers) expect(answer).toMatch(/^HTTP\/1.1 200/);
  expect(order.indexOf('second')).toBeLessThan(10);
});

test('a request that arrives a byte at a time is understood', async () => {
  const { port, request } = await sampleServer();
  const socket = net.connect({ port, host: '127.0.0.1', noDelay: true });
  for (const byte of 'POST') {
    socket.write(byte);
    await request('/healthz');
  }
  socket.write(' /nowhere HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n');
  expect((await socket.toArray()).join('')).toMatch(/^HTTP\/1.1 404/);
});

test('pipelined requests are answered in turn, and those left waiting hold no slot', async () => {
  const finish = gate();
  const fetchFeeds = ({ query }) => (query === 'slow' ? finish : { watchCursor: query });
  const { port, metrics } = await sampleServer({ feeds: { fetchFeeds } });
  const get = (query, connection = 'keep-alive') =>
    `GET ${FETCH_FEEDS}?encoding=json&message={"query":"${query}"} HTTP/1.1\r\nHost: localhost\r\nConnection: ${connection}\r\n\r\n`;
  const patient = net.connect(port, '127.0.0.1');
  patient.write(get('one') + get('two') + get('three', 'close'));
  expect((await patient.toArray()).join('')).toMatch(/"one".*"two".*"three"/s);

  const hasty = net.connect(port, '127.0.0.1');
  hasty.write(get('slow') + get('never'));
  await expect.poll(() => metrics.metrics()).toContain('freshet_rpc_in_flight{pool="calls"} 1');
  hasty.destroy();
  finish.open({});
  await expect.poll(() => metrics.metrics()).toContain('freshet_rpc_in_flight{pool="calls"} 0');
});

test('a connection that says nothing is dropped', async () => {
  const clock = manualClock();
  const { port, request } = await sampleServer({ clock });
  const socket = net.connect(port, '127.0.0.1');
  await once(socket, 'connect');
  await request('/healthz');
  clock.advance(HEADERS_TIMEOUT);
  expect(await socket.toArray()).toEqual([]);
});

test('a body that never arrives loses its slot, and its connection is dropped once idle', async () => {
  const clock = manualClock();
  const { url, metrics } = await sampleServer({ clock });
  const session = http2.connect(url);
  session.request({ ':method': 'POST', ':path': FETCH_FEEDS, 'content-type': 'application/json' }).resume();
  await expect.poll(() => metrics.metrics()).toContain('freshet_rpc_in_flight{pool="calls"} 1');
  clock.advance(TRANSFER_TIMEOUT);
  await expect.poll(() => metrics.metrics()).toContain('freshet_rpc_in_flight{pool="calls"} 0');
  clock.advance(IDLE_TIMEOUT);
  await once(session, 'close');
});

test('a stream whose caller has stopped reading loses its slot', async () => {
  const clock = manualClock();
  async function* watchFeeds() {
    while (true) yield { cursor: 'x'.repeat(2 ** 20) };
  }
  const { url, metrics } = await sampleServer({ clock, feeds: { watchFeeds } });
  const session = http2.connect(url);
  const headers = {
    ':method': 'POST',
    ':path': '/freshet.v1.FeedsService/WatchFeeds',
    'content-type': 'application/grpc',
  };
  await once(session.request(headers).end(Buffer.alloc(5)), 'response');
  expect(await metrics.metrics()).toContain('freshet_rpc_in_flight{pool="streams"} 1');
  clock.advance(TRANSFER_TIMEOUT);
  await expect.poll(() => metrics.metrics()).toContain('freshet_rpc_in_flight{pool="streams"} 0');
  session.destroy();
});

describe.each(['Connect on HTTP/1.1', 'gRPC'])('%s', (protocol) => {
  test('no time-out cuts a quiet stream', async () => {
    const [clock, news] = [manualClock(), gate()];
    async function* watchFeeds() {
      yield {};
      yield await news;
    }
    const { feeds } = await sampleServer({ protocol, clock, feeds: { watchFeeds } });
    const stream = feeds.watchFeeds({})[Symbol.asyncIterator]();
    await stream.next();
    await feeds.fetchFeeds({});
    clock.advance(DAY);
    news.open({ cursor: 'later' });
    expect((await stream.next()).value.cursor).toBe('later');
  });

  test('closing ends streams at once, refuses new work and lets a unary call finish', async () => {
    const [started, answer] = [gate(), gate()];
    const signals = {};
    const { feeds, close, request } = await sampleServer({
      protocol,
      clock: manualClock(),
      feeds: {
        fetchFeeds(_, { signal }) {
          signals.unary = signal;
          started.open();
          return answer;
        },
        async *watchFeeds(_, { signal }) {
          signals.stream = signal;
          yield {};
          await gate();
        },
      },
    });
    const call = feeds.fetchFeeds({});
    const stream = feeds.watchFeeds({})[Symbol.asyncIterator]();
    await Promise.all([started, stream.next()]);

    const closed = close();
    await expect(stream.next()).rejects.toMatchObject({ code: Code.Unavailable });
    await expect(feeds.fetchFeeds({})).rejects.toMatchObject({ code: Code.Unavailable });
    expect(await request('/readyz')).toMatchObject({ status: 503 });
    expect(signals).toMatchObject({ stream: { aborted: true }, unary: { aborted: false } });

    answer.open({ watchCursor: 'finished' });
    expect(await call).toMatchObject({ watchCursor: 'finished' });
    await closed;
    await expect(request('/healthz', { agent: false })).rejects.toThrow('ECONNREFUSED');
  });

  test('closing cuts off a call that outlasts the shutdown time-out', async () => {
    const [clock, started] = [manualClock(), gate()];
    const fetchFeeds = (_, { signal }) => {
      started.open(signal);
      return gate();
    };
    const { feeds, close, logs } = await sampleServer({ protocol, clock, feeds: { fetchFeeds } });
    const call = feeds.fetchFeeds({}).catch(() => 'cut off');
    const signal = await started;
    const closed = close();
    clock.advance(10_000);
    await closed;
    expect([await call, signal.aborted]).toEqual(['cut off', true]);
    expect(logs).toMatchObject([{ level: 'warn' }]);
  });
});

test('closing lets a public route finish its answer', async () => {
  const asked = gate();
  const httpRoutes = [{ method: 'GET', path: '/image', handle: ({ response }) => asked.open(response) }];
  const { request, close } = await sampleServer({ clock: manualClock(), httpRoutes });
  const answer = request('/image');
  const response = await asked;
  const closed = close();
  setImmediate(() => response.end('pixels'));
  expect(await answer).toMatchObject({ text: 'pixels' });
  await closed;
});

test('an HTTP/2 client is told to go away as soon as draining starts', async () => {
  const [started, answer] = [gate(), gate()];
  const fetchFeeds = () => {
    started.open();
    return answer;
  };
  const { url, close } = await sampleServer({ clock: manualClock(), feeds: { fetchFeeds } });
  const session = http2.connect(url);
  const stream = session.request({ ':path': `${FETCH_FEEDS}?encoding=json&message={}` });
  await started;
  const closed = close();
  await once(session, 'goaway');
  answer.open({ watchCursor: 'finished' });
  expect((await stream.toArray()).join('')).toContain('finished');
  await closed;
});
