import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { Code } from '@connectrpc/connect';
import { codeToString } from '@connectrpc/connect/protocol-connect';
import { callerOf } from '@freshet/core/access';
import { CollectorService, FeedsService } from '@freshet/proto';
import { describe, expect, test } from 'vitest';
import { bearer, collect, FETCH_FEEDS, PROTOCOLS, sampleServer, TOKENS } from './sample-server.ts';

const GET_FETCH_FEEDS = `${FETCH_FEEDS}?encoding=json&message={}`;
const APP = 'https://app.example';

/** Handlers for every RPC of a service, which only note the caller's role. */
function noteRoles(service, roles) {
  const unary = (_, context) => {
    roles.push(callerOf(context).role);
    return {};
  };
  async function* streaming(request, context) {
    yield unary(request, context);
  }
  return Object.fromEntries(service.methods.map((m) => [m.localName, m.methodKind === 'unary' ? unary : streaming]));
}

test.each(Object.keys(PROTOCOLS))('every RPC is tried with each token and with none, in %s', async (protocol) => {
  const roles = [];
  const { feeds, collector } = await sampleServer({
    protocol,
    env: TOKENS,
    feeds: noteRoles(FeedsService, roles),
    collector: noteRoles(CollectorService, roles),
  });
  const client = { ...feeds, ...collector };
  for (const { name, localName, methodKind } of [...FeedsService.methods, ...CollectorService.methods]) {
    const outcome = (token) => {
      const call = client[localName]({}, bearer(token));
      return (methodKind === 'unary' ? call : collect(call)).then(
        () => roles.pop(),
        (error) => codeToString(error.code),
      );
    };
    expect(await outcome(undefined), name).toBe('unauthenticated');
    expect(await outcome('admin-secre'), name).toBe('unauthenticated');
    expect(await outcome('read-secret'), name).toBe('reader');
    expect(await outcome('admin-secret'), name).toBe('admin');
  }
  expect(roles).toEqual([]);
});

test('a call without a token is refused before its body is sent', async () => {
  const { url } = await sampleServer({ env: TOKENS });
  const headers = { 'content-type': 'application/json', 'content-length': 10_000_000 };
  const request = http.request(`${url}/freshet.v1.CollectorService/ImportOpml`, { method: 'POST', headers });
  request.flushHeaders();
  const [response] = await once(request, 'response');
  expect(response.statusCode).toBe(401);
  request.destroy();
});

test('a token works through a proxy, under any name and from any page', async () => {
  const { request } = await sampleServer({ env: TOKENS });
  const headers = { authorization: 'bearer read-secret', host: 'feeds.example', origin: APP, via: '1.1 proxy' };
  expect(await request(GET_FETCH_FEEDS, { headers })).toMatchObject({ status: 200 });
});

test('metrics need a token once one is set', async () => {
  const { request } = await sampleServer({ env: TOKENS });
  expect(await request('/metrics')).toMatchObject({ status: 401, headers: { 'www-authenticate': 'Bearer' } });
  expect(await request('/metrics', bearer('read-secret'))).toMatchObject({ status: 200 });
});

test.each([{}, TOKENS])('health checks and public routes are open to anyone, given %j', async (env) => {
  const { request } = await sampleServer({
    env,
    httpRoutes: [{ method: 'GET', path: '/images/*', handle: ({ response }) => response.end() }],
  });
  const headers = {
    host: 'feeds.example',
    origin: APP,
    'sec-fetch-site': 'cross-site',
    'content-type': 'application/json',
  };
  for (const path of ['/healthz', '/readyz', '/images/a/b']) {
    expect(await request(path, { headers }), path).toMatchObject({ status: 200 });
  }
  const check = await request('/grpc.health.v1.Health/Check', { method: 'POST', headers, body: '{}' });
  expect(check).toMatchObject({ status: 200 });
});

describe('with no tokens set', () => {
  test('a local caller is an admin', async () => {
    const roles = [];
    const { collector } = await sampleServer({ protocol: 'gRPC', collector: noteRoles(CollectorService, roles) });
    await collector.removeFeedLink({});
    expect(roles).toEqual(['admin']);
  });

  test.each([
    [{ origin: 'https://other.example' }, 'FRESHET_CORS_ORIGINS'],
    [{ origin: 'null' }, 'FRESHET_CORS_ORIGINS'],
    [{ host: 'localhost:8080', origin: 'http://localhost:3000' }, 'FRESHET_CORS_ORIGINS'],
    [{ 'sec-fetch-site': 'cross-site' }, 'FRESHET_CORS_ORIGINS'],
    [{ 'sec-fetch-site': 'same-site' }, 'FRESHET_CORS_ORIGINS'],
    [
      { host: 'rebound.example', origin: 'http://rebound.example', 'sec-fetch-site': 'same-origin' },
      'FRESHET_ADMIN_TOKEN',
    ],
    [{ host: '127.0.0.1.rebound.example' }, 'FRESHET_ADMIN_TOKEN'],
    [{ forwarded: 'for=192.0.2.1' }, 'FRESHET_ADMIN_TOKEN'],
    [{ 'x-forwarded-proto': 'https', origin: APP }, 'FRESHET_ADMIN_TOKEN'],
    [{ 'x-real-ip': '192.0.2.1' }, 'FRESHET_ADMIN_TOKEN'],
    [{ via: '1.1 proxy' }, 'FRESHET_ADMIN_TOKEN'],
  ])('%j is refused, naming %s', async (headers, variable) => {
    const { request } = await sampleServer({ env: { FRESHET_CORS_ORIGINS: APP } });
    for (const path of [GET_FETCH_FEEDS, '/metrics']) {
      expect(await request(path, { headers })).toMatchObject({ status: 403, text: expect.stringContaining(variable) });
    }
  });

  test('a proxy that adds no header is noticed by its HTTP/1.0', async () => {
    const { port } = await sampleServer();
    const socket = net.connect(port, '127.0.0.1');
    socket.write(`GET ${GET_FETCH_FEEDS} HTTP/1.0\r\nHost: 127.0.0.1:${port}\r\n\r\n`);
    expect(Buffer.concat(await socket.toArray()).toString()).toMatch(/403.*through a proxy/s);
  });

  test('a proxy is noticed over HTTP/2 too', async () => {
    const { feeds } = await sampleServer({ protocol: 'gRPC' });
    const call = feeds.fetchFeeds({}, { headers: { 'x-forwarded-for': '192.0.2.1' } });
    await expect(call).rejects.toMatchObject({ code: Code.PermissionDenied });
  });

  test.each([
    { host: 'localhost:8080', origin: 'http://localhost:8080', 'sec-fetch-site': 'same-origin' },
    { host: '[::1]:8080', 'sec-fetch-site': 'same-origin' },
    { 'sec-fetch-site': 'none' },
    { origin: APP, 'sec-fetch-site': 'cross-site' },
    { origin: 'http://localhost:9000' },
  ])('%j is allowed', async (headers) => {
    const env = { FRESHET_CORS_ORIGINS: APP, FRESHET_PUBLIC_URL: 'http://localhost:9000/news' };
    const { request } = await sampleServer({ env });
    expect(await request(GET_FETCH_FEEDS, { headers })).toMatchObject({ status: 200 });
  });
});

test('only a listed origin passes a preflight and may read an answer, a refusal included', async () => {
  const { request } = await sampleServer({ env: { ...TOKENS, FRESHET_CORS_ORIGINS: APP } });
  expect(await request(FETCH_FEEDS, { method: 'OPTIONS', headers: { origin: APP } })).toMatchObject({
    status: 204,
    headers: {
      'access-control-allow-origin': APP,
      'access-control-allow-headers': expect.stringMatching(
        /Connect-Protocol-Version.*Authorization, Freshet-Account, traceparent, tracestate, baggage, sentry-trace/,
      ),
    },
  });
  expect(await request(GET_FETCH_FEEDS, { headers: { origin: APP } })).toMatchObject({
    status: 401,
    headers: {
      vary: 'Origin',
      'access-control-allow-origin': APP,
      'access-control-expose-headers': expect.stringContaining('Grpc-Status'),
    },
  });
  for (const method of ['OPTIONS', 'GET']) {
    const { headers } = await request(GET_FETCH_FEEDS, { method, headers: { origin: `${APP}.other.example` } });
    expect(headers).not.toHaveProperty('access-control-allow-origin');
  }
});
