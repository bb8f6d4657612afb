import http2 from 'node:http2';
import { Code } from '@connectrpc/connect';
import { Budget, HEAVY_WORK } from '@freshet/base/budget';
import { MB } from '@freshet/base/bytes';
import { systemClock } from '@freshet/base/clock';
import { refusal } from '@freshet/base/errors';
import { expect, test } from 'vitest';
import { ROUTE_DEADLINE, TRANSFER_TIMEOUT } from '../src/limits.ts';
import { gate, manualClock, sampleServer, TOKENS } from './sample-server.ts';

const CHUNKED = { 'transfer-encoding': 'chunked' };

test('a route is found by method and by path or prefix, without the query, and may throw', async () => {
  const { request, logs } = await sampleServer({
    httpRoutes: [
      { method: 'GET', path: '/page', handle: ({ response }) => response.end('hello') },
      { method: 'POST', path: '/hooks/*', handle: ({ response, path }) => response.end(path) },
      { method: 'GET', path: '/broken', handle: () => Promise.reject(new Error('private detail')) },
      { method: 'GET', path: '/outage', handle: () => Promise.reject({ code: 'ECONNREFUSED' }) },
    ],
  });
  expect(await request('/page?a=1')).toMatchObject({ status: 200, text: 'hello' });
  expect(await request('/page', { method: 'HEAD' })).toMatchObject({ status: 200 });
  expect(await request('/page', { method: 'POST' })).toMatchObject({ status: 404 });
  expect(await request('/pages')).toMatchObject({ status: 404 });
  expect(await request('/hooks/a?b', { method: 'POST' })).toMatchObject({ status: 200, text: '/hooks/a' });
  expect(await request('/outage')).toMatchObject({ status: 503 });
  expect(await request('/broken')).toMatchObject({ status: 500, text: expect.not.stringContaining('private') });
  expect(logs).toMatchObject([{ err: { message: 'private detail' } }]);
});

test.each([{}, CHUNKED])('a body is read up to its limit, and refused past it, given %j', async (headers) => {
  const handle = async ({ response, readBody }) => response.end(await readBody(5));
  const { request } = await sampleServer({ httpRoutes: [{ method: 'POST', path: '/echo', handle }] });
  const post = (body) => request('/echo', { method: 'POST', headers, body });
  expect(await post('12345')).toMatchObject({ status: 200, text: '12345' });
  expect(await post('123456')).toMatchObject({ status: 413, text: expect.stringContaining('5 bytes') });
  expect(await post(Buffer.alloc(MB))).toMatchObject({ status: 413 });
});

test('bodies are bounded in total until their handlers finish', async () => {
  const [held, finish] = [gate(), gate()];
  async function handle({ response, readBody }) {
    await readBody(64 * MB);
    held.open();
    response.end(await finish);
  }
  const budget = new Budget(systemClock, { ...HEAVY_WORK, longestWait: 0 });
  const { request } = await sampleServer({ budget, httpRoutes: [{ method: 'POST', path: '/push', handle }] });
  const post = (body) => request('/push', { method: 'POST', body });
  const first = post(Buffer.alloc(64 * MB));
  await held;
  expect(await post(Buffer.alloc(30 * MB))).toMatchObject({ status: 503 });
  finish.open('done');
  await first;
  expect(await post(Buffer.alloc(30 * MB))).toMatchObject({ status: 200 });
});

test.each(['stalls', 'is reset'])('a body that %s never reaches its handler', async (fault) => {
  const [clock, reading, outcome] = [manualClock(), gate(), gate()];
  function handle({ readBody }) {
    const body = readBody(MB);
    reading.open();
    body.then(outcome.open, outcome.open);
    return body;
  }
  const { url, logs } = await sampleServer({ clock, httpRoutes: [{ method: 'POST', path: '/push', handle }] });
  const session = http2.connect(url);
  const stream = session.request({ ':method': 'POST', ':path': '/push' }).resume();
  stream.write('half');
  await reading;
  if (fault === 'stalls') clock.advance(TRANSFER_TIMEOUT);
  else stream.destroy();
  expect(await outcome).toMatchObject({ code: Code.Canceled });
  session.destroy();
  expect(logs).toEqual([]);
});

test('a route signs in with a token of its own, and its refusals get their statuses', async () => {
  async function handle({ response, path, signIn }) {
    const { role, credentials } = await signIn(path.slice('/as/'.length));
    response.end(`${role}, ${credentials.authorization}`);
  }
  const limited = () => Promise.reject(refusal('ACCOUNT_LIMIT', 'Too many.', { retryAfter: 1500 }));
  const { request, metrics } = await sampleServer({
    env: TOKENS,
    httpRoutes: [
      { method: 'GET', path: '/as/*', handle },
      { method: 'GET', path: '/limited', handle: limited },
    ],
  });
  expect(await request('/as/read-secret')).toMatchObject({ status: 200, text: 'reader, Bearer read-secret' });
  expect(await request('/as/wrong')).toMatchObject({ status: 401, text: 'The token is not valid.\n' });
  expect(await request('/limited')).toMatchObject({ status: 429, headers: { 'retry-after': '2' } });
  for (const status of [200, 401]) {
    await expect.poll(() => metrics.metrics()).toContain(`freshet_http_total{route="/as/*",status="${status}"} 1`);
  }
});

test("a route's caller counts against the account's share of calls, and is answered at the deadline", async () => {
  const [clock, finish, signals] = [manualClock(), gate(), []];
  async function handle({ signIn }) {
    signals.push((await signIn({ role: 'reader', accountId: 7, isBounded: true })).signal);
    await finish;
  }
  const { request, metrics } = await sampleServer({ clock, httpRoutes: [{ method: 'GET', path: '/share', handle }] });
  const answers = Array.from({ length: 64 }, () => request('/share'));
  await expect.poll(() => signals.length).toBe(64);
  expect(await request('/share')).toMatchObject({ status: 429 });
  clock.advance(ROUTE_DEADLINE);
  expect((await Promise.all(answers)).map(({ status }) => status)).toEqual(Array(64).fill(504));
  expect(signals[0].aborted).toBe(true);
  expect(await metrics.metrics()).toContain('{pool="calls"} 64');
  finish.open();
  await expect.poll(() => metrics.metrics()).toContain('{pool="calls"} 0');
});

test("every answer has a request id, which is in its log lines; a proxy's is kept if it is plain", async () => {
  const fail = () => Promise.reject(new Error('a bug'));
  const { request, logs } = await sampleServer({
    feeds: { fetchFeeds: fail },
    httpRoutes: [{ method: 'GET', path: '/broken', handle: fail }],
  });
  const idOf = async (path, headers = {}) => (await request(path, { headers })).headers['x-request-id'];
  const ids = [await idOf('/broken'), await idOf('/freshet.v1.FeedsService/FetchFeeds?encoding=json&message={}')];
  expect(logs.map(({ requestId }) => requestId)).toEqual(ids);
  ids.push(await idOf('/healthz'), await idOf('/nowhere'), await idOf('/healthz', { 'x-request-id': 'a "b"' }));
  expect([...new Set(ids)]).toEqual(Array(5).fill(expect.stringMatching(/^[\w-]+$/)));
  expect(await idOf('/healthz', { 'x-request-id': 'from-proxy' })).toBe('from-proxy');
});
