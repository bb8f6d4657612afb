import http2 from 'node:http2';
import { MB } from '@freshet/base/settings';
import { expect, test } from 'vitest';
import { TRANSFER_TIMEOUT } from '../src/limits.ts';
import { gate, manualClock, sampleServer } from './sample-server.ts';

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
  const { request } = await sampleServer({ httpRoutes: [{ method: 'POST', path: '/push', handle }] });
  const post = (body) => request('/push', { method: 'POST', body });
  const first = post(Buffer.alloc(64 * MB));
  await held;
  expect(await post('more')).toMatchObject({ status: 503 });
  finish.open('done');
  await first;
  expect(await post('more')).toMatchObject({ status: 200 });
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
  expect(await outcome).toMatchObject({ status: 400 });
  session.destroy();
  expect(logs).toEqual([]);
});
