import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { SECOND } from '@freshet/base/clock';
import { ErrorReason } from '@freshet/proto';
import { startPublisher, TestClock } from '@freshet/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { mayPostAgain } from '../src/fetcher.ts';
import { createFetcher, Lane } from '../src/index.ts';

const BODY = 'The quick brown fox. '.repeat(5000);
const redirect = (location, headers = {}) => ({ status: 302, headers: { location, ...headers } });

function startFetcher({ allowNetworks = ['127.0.0.0/8'], lookup = undefined } = {}) {
  const clock = new TestClock();
  const fetcher = createFetcher(clock, { allowNetworks, userAgent: 'Freshet' }, lookup);
  onTestFinished(fetcher.close);
  const lane = new Lane('on_demand', { clock, rate: Infinity, onWait() {} });
  const get = (url, options = {}) =>
    fetcher.get(new URL(url), { lane, timeout: 10 * SECOND, maxSize: 2 ** 20, headers: {}, ...options });
  const post = (url, options = {}) =>
    fetcher.post(new URL(url), { body: 'é', headers: { 'webhook-id': '7' }, timeout: 10 * SECOND, ...options });
  return { clock, lane, get, post, read: async (url, options) => String((await get(url, options)).body) };
}

/** A server that answers every request with exactly these bytes. */
async function serveRaw(response) {
  const server = net.createServer((socket) => socket.on('error', () => {}).once('data', () => socket.end(response)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}

const gzipped = gzipSync(BODY);
const withFileName = Buffer.concat([gzipped.subarray(0, 10), Buffer.from('feed.xml\0'), gzipped.subarray(10)]).fill(
  8,
  3,
  4,
);

test.each([
  ['x-gzip', 'X-Gzip', gzipped],
  ['gzip in two members', 'gzip', Buffer.concat([gzipSync(BODY.slice(0, 9)), gzipSync(BODY.slice(9))])],
  ['junk after gzip', 'gzip', Buffer.concat([gzipped, Buffer.from('<!-- cached -->')])],
  ['a line break after gzip', 'gzip', Buffer.concat([gzipped, Buffer.from('\n')])],
  ['junk after a named gzip file', 'gzip', Buffer.concat([withFileName, Buffer.alloc(200_000, 'x')])],
  ['deflate', 'deflate', deflateSync(BODY)],
  ['raw deflate', 'deflate', deflateRawSync(BODY)],
  [
    'raw deflate that begins like zlib',
    'deflate',
    Buffer.concat([Buffer.from([8, 0, 0, 255, 255]), deflateRawSync(BODY)]),
  ],
  ['Brotli', 'br', brotliCompressSync(BODY)],
  ['an encoding that is none', 'utf-8', BODY],
])('%s is read, within the size limit', async (_, encoding, body) => {
  const { read } = startFetcher();
  const url = (await startPublisher()).serve('/', { headers: { 'content-encoding': encoding }, body });
  expect(await read(url)).toBe(BODY);
  await expect(read(url, { maxSize: BODY.length - 1 })).rejects.toMatchObject({ reason: 'CONTENT_TOO_LARGE' });
});

test('gzip that is cut short or fails its checksum is refused', async () => {
  const [{ get }, site] = [startFetcher(), await startPublisher()];
  for (const body of [gzipped.subarray(0, 100), Buffer.from(gzipped).fill(1, gzipped.length - 8, gzipped.length - 4)]) {
    await expect(get(site.serve('/', { headers: { 'content-encoding': 'gzip' }, body }))).rejects.toMatchObject({
      reason: 'PUBLISHER_FAILED',
    });
  }
});

test.each([
  ['30 KB of headers', `HTTP/1.1 200 OK\r\nLink: ${'x'.repeat(30_000)}\r\nContent-Length: 4\r\n\r\nfeed`],
  ['a folded header', 'HTTP/1.1 200 OK\r\nX-Policy: a;\r\n\tb\r\nContent-Length: 4\r\n\r\nfeed'],
  ['LF-only lines', 'HTTP/1.1 200 OK\nContent-Length: 4\n\nfeed'],
  ['a repeated Content-Length', 'HTTP/1.1 200 OK\r\nContent-Length: 4\r\nETag: "1"\r\ncontent-length: 4\r\n\r\nfeed'],
  ['a list as Content-Length', 'HTTP/1.1 200 OK\nContent-Length: 4, 4\n\nfeed'],
  ['bytes past its Content-Length', 'HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nfeed and more'],
])('a response with %s is read', async (_, response) => {
  expect(await startFetcher().read(await serveRaw(response))).toBe('feed');
});

test('two lengths that differ are refused', async () => {
  const url = await serveRaw('HTTP/1.1 200 OK\r\nContent-Length: 2\r\nContent-Length: 4\r\n\r\nfeed');
  await expect(startFetcher().get(url)).rejects.toMatchObject({
    reason: 'PUBLISHER_FAILED',
    message: expect.stringMatching(/Content-Length/),
  });
});

test('one connection serves a 200, a 304 and what follows', async () => {
  const [{ get }, site] = [startFetcher(), await startPublisher()];
  const sockets = new Set();
  for (const status of [200, 304, 200]) {
    await get(site.serve('/', ({ socket }, response) => sockets.add(socket) && response.writeHead(status).end('feed')));
    await new Promise(setImmediate);
  }
  expect(sockets.size).toBe(1);
});

test('a read that stops early leaves no connection stranded', async () => {
  const [{ get }, site] = [startFetcher(), await startPublisher()];
  const zipped = gzipSync(randomBytes(50_000).toString('hex'));
  const sockets = new Set();
  const url = site.serve('/', ({ socket }, response) => {
    sockets.add(socket);
    response.writeHead(200, { 'content-encoding': 'gzip' }).write(zipped.subarray(0, 30_000));
    response.end(zipped.subarray(30_000));
  });
  for (let n = 0; n < 5; n++) {
    await get(url, { hasEnough: () => true });
    await new Promise(setImmediate);
  }
  await expect.poll(() => [...sockets].filter((socket) => !socket.destroyed).length, { timeout: 3000 }).toBeLessThan(2);
});

test('a request that times out while its name is resolved is never sent', async () => {
  const site = await startPublisher();
  const answers = [];
  const { get, read, clock } = startFetcher({ lookup: () => new Promise((resolve) => answers.push(resolve)) });
  const late = get(site.serve('/late', {}).replace('127.0.0.1', 'slow.test'));
  await expect.poll(() => answers).toHaveLength(1);
  clock.advance(10 * SECOND);
  await expect(late).rejects.toMatchObject({ reason: 'PUBLISHER_UNREACHABLE' });

  answers[0]([{ address: '127.0.0.1', family: 4 }]);
  await read(site.serve('/next', {}));
  expect(site.requests).toMatchObject([{ path: '/next' }]);
});

test('a failure says whether it may pass, and an empty 202 or 204 may', async () => {
  const [{ get, read }, site] = [startFetcher(), await startPublisher()];
  const mayPass = (status) => get(site.serve('/', { status })).catch((error) => error.isTransient);
  for (const status of [202, 204, 408, 429, 500, 503]) expect(await mayPass(status), `${status}`).toBe(true);
  for (const status of [400, 403, 404, 410]) expect(await mayPass(status), `${status}`).toBe(false);
  expect(await read(site.serve('/', { status: 202, body: 'feed' }))).toBe('feed');
});

test("a host's next address is tried when the first fails, and each has over a second to answer", async () => {
  const site = await startPublisher('127.0.0.2');
  const lookup = async () => ['127.0.0.3', '127.0.0.2'].map((address) => ({ address, family: 4 }));
  const connect = vi.spyOn(net.Socket.prototype, 'connect');
  onTestFinished(() => connect.mockRestore());
  const url = site.serve('/', { body: 'feed' }).replace('127.0.0.2', 'far.test');

  expect(await startFetcher({ lookup }).read(url)).toBe('feed');
  const dialled = connect.mock.calls.flat(2).find((options) => options?.host === 'far.test');
  expect(dialled.autoSelectFamilyAttemptTimeout).toBeGreaterThan(SECOND);
});

test('a host longer than any DNS name is refused for good', async () => {
  const { get } = startFetcher({ lookup: async () => [] });
  await expect(get(`http://${'a.'.repeat(1600)}test/`)).rejects.toMatchObject({
    isTransient: false,
    message: expect.stringMatching(/253 characters/),
  });
});

test('cookies go back to their own host within one chain of redirects, and never beyond it', async () => {
  const [{ read }, site, other] = [startFetcher(), await startPublisher(), await startPublisher('127.0.0.2')];
  const cookies = {
    'set-cookie': ['visit=1; Path=/', 'admin=1; Path=/admin', 'tls=1; Secure; Domain=other.test', '='],
  };
  const back = other.serve('/gate', redirect(site.serve('/feed', { body: 'feed' })));
  await read(site.serve('/start', redirect(back, cookies)));
  await read(`${site.origin}/feed`);
  expect(site.requests.map(({ headers }) => headers.cookie)).toEqual([undefined, 'visit=1', undefined]);
  expect(other.requests[0].headers.cookie).toBeUndefined();
});

test('request headers replace ours, reach the first origin only, and cannot reroute the request', async () => {
  const [{ get }, site, other] = [startFetcher(), await startPublisher(), await startPublisher()];
  const requestHeaders = { 'X-Key': 'k', 'User-Agent': 'Mine', Cookie: 'own=1', Host: 'inner.test' };
  const away = site.serve('/away', redirect(other.serve('/feed', { body: 'feed' })));
  await get(site.serve('/start', redirect(away, { 'set-cookie': 'visit=1' })), { requestHeaders });

  const sent = { 'x-key': 'k', 'user-agent': 'Mine', host: new URL(site.origin).host };
  expect(site.requests.map(({ headers }) => headers)).toMatchObject([
    { ...sent, cookie: 'own=1' },
    { ...sent, cookie: 'own=1; visit=1' },
  ]);
  expect(JSON.stringify(other.requests)).not.toMatch(/x-key|Mine|own=1/);
});

test('a meta refresh is a temporary redirect, unless the document means to be read', async () => {
  const [{ get }, site] = [startFetcher(), await startPublisher()];
  site.serve('/new?a=1&b=2', { body: 'moved' });
  const meta = (content) => `<meta http-equiv="Refresh" content="${content}">`;
  const toNew = meta('0; url=/new?a=1&amp;b=2');
  const endOf = async (body) => {
    const { url, permanentUrl } = await get(site.serve('/old', { body }));
    expect(permanentUrl.pathname).toBe('/old');
    return url.pathname;
  };
  for (const body of [`<!doctype html><html><head>${toNew}`, meta("3;URL='new?a=1&b=2'"), meta('0,/new?a=1&b=2')]) {
    expect(await endOf(body), body).toBe('/new');
  }
  for (const body of [
    meta('300; url=/new'),
    meta('5'),
    meta('0; url=/old#top'),
    meta('0; url=file:///new'),
    `<noscript>${toNew}</noscript>`,
    `<!-- ${toNew} -->`,
    `<link rel="alternate" type="application/rss+xml" href="/feed">${toNew}`,
    `<rss><channel><item><description>${toNew}`,
    JSON.stringify({ content_html: toNew }),
  ]) {
    expect(await endOf(body), body).toBe('/old');
  }
  site.serve('/a', { body: meta('0; url=/b') });
  await expect(get(site.serve('/b', { body: meta('0; url=/a') }))).rejects.toThrow(/redirected more than 5 times/);
});

test('a POST carries its body, follows no redirect, and gives the status and Retry-After', async () => {
  const [{ post, clock }, site] = [startFetcher(), await startPublisher()];
  const bodies = [];
  const hook = site.serve('/hook', async (request, response) => {
    bodies.push(await text(request));
    response.writeHead(503, { 'retry-after': '600' }).write('an answer that never ends');
  });
  const { status, retryAt } = await post(hook);
  expect([status, Math.ceil((retryAt - clock.now()) / (100 * SECOND)), bodies]).toEqual([503, 6, ['é']]);
  expect(site.requests[0]).toMatchObject({ method: 'POST', headers: { 'webhook-id': '7', 'content-length': '2' } });

  expect(await post(site.serve('/moved', redirect(hook)))).toMatchObject({ status: 302, retryAt: undefined });
  expect(await post(site.serve('/quiet', { status: 204 }))).toMatchObject({ status: 204 });
  expect(site.hits('/hook')).toHaveLength(1);
});

test('a POST has a time limit, and obeys the address policy', async () => {
  const { post, clock } = startFetcher({ allowNetworks: ['127.0.0.1'] });
  const [site, barred] = [await startPublisher(), await startPublisher('127.0.0.2')];
  await expect(post(barred.origin)).rejects.toMatchObject({ reason: 'ADDRESS_BLOCKED' });
  expect(barred.requests).toEqual([]);

  const stalled = post(site.serve('/', () => {}));
  await expect.poll(() => site.requests).toHaveLength(1);
  clock.advance(10 * SECOND);
  await expect(stalled).rejects.toThrow(/timed out after 10s/);
});

test('a POST that may follow redirects is sent again, unless a 303 says that it was taken', async () => {
  const [{ post, lane }, site] = [startFetcher(), await startPublisher()];
  const bodies = [];
  const hub = site.serve('/hub', async (request, response) => {
    bodies.push(`${request.method} ${request.headers['content-length']} ${await text(request)}`);
    response.writeHead(202).end();
  });
  const postVia = (status) => post(site.serve('/old', { ...redirect(hub), status }), { lane, followsRedirects: true });
  for (const status of [301, 302, 307, 308]) expect(await postVia(status)).toEqual({ status: 202, url: new URL(hub) });
  expect(await postVia(303)).toMatchObject({ status: 303 });
  expect(bodies).toEqual(Array(4).fill('POST 2 é'));
});

test('a POST may be redirected up to https, but never down from it', () => {
  const [plain, secure] = [new URL('http://hub.test'), new URL('https://hub.test')];
  expect([mayPostAgain(301, plain, secure), mayPostAgain(301, secure, plain)]).toEqual([true, false]);
});

test("a redirect's own body is not read, whether it is endless, broken off or mislabelled", async () => {
  const [{ read }, site] = [startFetcher(), await startPublisher()];
  const location = site.serve('/feed', { body: 'feed' });
  let isClosed = false;
  const endless = site.serve('/endless', (_, response) => {
    response.on('close', () => (isClosed = true));
    response.writeHead(302, { location }).write('moved');
  });
  const raw = (rest) => serveRaw(`HTTP/1.1 302 Found\r\nLocation: ${location}\r\n${rest}`);
  for (const url of [
    endless,
    await raw('Content-Length: 99\r\n\r\nmoved'),
    await raw('Content-Length: 2\r\n\r\nmoved'),
    await raw('Content-Encoding: gzip\r\nContent-Length: 5\r\n\r\nmoved'),
  ]) {
    expect(await read(url)).toBe('feed');
  }
  await expect.poll(() => isClosed).toBe(true);
});

test('a redirect keeps the bytes of its path, drops credentials, and leads only to http or https', async () => {
  const [{ get }, site] = [startFetcher(), await startPublisher()];
  site.serve('/caf%E9', { body: 'feed' });
  const location = `${site.origin.replace('//', '//ann:secret@')}/caf\xe9#top`;
  expect((await get(site.serve('/old', redirect(location)))).url.href).toBe(`${site.origin}/caf%E9`);
  expect(site.requests[1].headers.authorization).toBeUndefined();
  for (const bad of ['ftp://127.0.0.1/', 'http://[']) {
    await expect(get(site.serve('/old', redirect(bad)))).rejects.toThrow(/not an http or https URL/);
  }
});

test('hops share one time limit, and a host that has taken the connection is not called unreachable', async () => {
  const [{ get, clock }, site] = [startFetcher(), await startPublisher()];
  const stalled = site.serve('/stalled', () => clock.advance(4 * SECOND));
  const slow = site.serve('/slow', (_, response) => {
    clock.advance(6 * SECOND);
    response.writeHead(302, { location: stalled }).end();
  });
  const failure = { reason: 'PUBLISHER_FAILED', message: expect.stringMatching(/timed out/) };
  await expect(get(slow)).rejects.toMatchObject(failure);
  const unfinished = site.serve('/unfinished', (_, response) => response.write('fe'));
  await expect(get(unfinished, { timeout: 300 })).rejects.toThrow(/timed out after 0.3s/);
});

test('a body that is not the gzip that its label says is refused by that name', async () => {
  const url = (await startPublisher()).serve('/', { headers: { 'content-encoding': 'gzip' }, body: '<?xml ?><rss/>' });
  await expect(startFetcher().get(url)).rejects.toThrow(/labels its body as gzip/);
});

test('a connection that the server closes as it is reused costs no failure', async () => {
  const [{ read }, site] = [startFetcher(), await startPublisher()];
  const used = new Set();
  const url = site.serve('/', ({ socket }, response) =>
    used.has(socket) ? socket.destroy() : used.add(socket) && response.end('feed'),
  );
  for (let n = 0; n < 2; n++) {
    expect(await read(url)).toBe('feed');
    await new Promise(setImmediate);
  }
  expect(site.requests).toHaveLength(3);
});

test("a 429 and the pause after it are the publisher's limit, and say when to come back", async () => {
  const [{ get, clock }, site] = [startFetcher(), await startPublisher()];
  const url = site.serve('/', { status: 429, headers: { 'retry-after': '600' } });
  for (const publisherStatus of [429, 0]) {
    const { details } = await get(url).catch((error) => error.toConnectError('it', clock.now()));
    expect(details[0].value.reason).toBe(ErrorReason.PUBLISHER_RATE_LIMITED);
    expect(details[0].value.publisherStatus ?? 0).toBe(publisherStatus);
    expect(Number(details[0].value.retryAfter.seconds)).toBeGreaterThan(500);
  }
  expect(site.requests).toHaveLength(1);
});
