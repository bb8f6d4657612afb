import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createHttpsServer } from 'node:https';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { clientsOf, page, picture, rss, startFreshet, startPublisher, testDatabaseEnv } from '@freshet/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../command.ts';

const testWithTinyproxy = test.skipIf(spawnSync('tinyproxy', ['-v']).error);

const PASSWORD = 'pass.word-7';
/** The proxy listens here, and no test's address policy allows it. */
const PROXY_HOST = '127.0.0.9';
/** The proxy dials from here, so a publisher can tell who called. */
const PROXY_SOURCE = '127.0.0.8';

function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'freshet-proxy-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function startTinyproxy() {
  const placeholder = createServer().listen(0, PROXY_HOST);
  await once(placeholder, 'listening');
  const { port } = placeholder.address();
  await once(placeholder.close(), 'close');
  const config = join(scratchFolder(), 'tinyproxy.conf');
  writeFileSync(
    config,
    `Port ${port}\nListen ${PROXY_HOST}\nBind ${PROXY_SOURCE}\nBasicAuth reader ${PASSWORD}\nTimeout 30\nLogLevel Info\n`,
  );

  const child = spawn('tinyproxy', ['-d', '-c', config]);
  const ended = once(child, 'close');
  const stop = () => child.kill('SIGKILL') && ended;
  onTestFinished(async () => void (await stop()));
  let log = '';
  child.stdout.on('data', (lines) => (log += lines));
  await expect.poll(() => log).toContain('Accepting connections');
  return {
    stop,
    url: (password = PASSWORD.replace('.', '%2E')) => `http://reader:${password}@${PROXY_HOST}:${port}`,
    /** What the proxy has been asked for, each once. */
    requests: () => [...new Set(log.match(/(?<=Request \(file descriptor \d+\): )\S+ \S+/g))],
  };
}

/** The files of a certificate that is good for the name localhost alone. */
function certificateFiles() {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(scratchFolder(), name));
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  return { key, cert };
}

/** A site on https://localhost. */
async function startSecureSite({ key, cert } = certificateFiles()) {
  const routes = new Map();
  const callers = new Set();
  const server = createHttpsServer(
    { key: readFileSync(key), cert: readFileSync(cert) },
    ({ url, socket }, response) => {
      callers.add(`${socket.remoteAddress} for ${socket.servername}`);
      const { status = 200, headers, body } = routes.get(url) ?? { status: 404 };
      response.writeHead(status, headers).end(body);
    },
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { cert, port, callers, serve: (path, route) => routes.set(path, route) && `https://localhost:${port}${path}` };
}

async function startCommand(env) {
  const database = await testDatabaseEnv();
  onTestFinished(database.remove);
  const server = await serve({ ...database.env, FRESHET_ENRICH: 'off', ...env });
  onTestFinished(async () => void (await server.stop()));
  return { ...server, ...clientsOf(server.url) };
}

testWithTinyproxy('a feed, a page and an image pass through the proxy, over http and https', async () => {
  const [proxy, plain, secure] = await Promise.all([startTinyproxy(), startPublisher(), startSecureSite()]);
  const freshet = await startCommand({
    FRESHET_OUTBOUND_PROXY: proxy.url(),
    FRESHET_LOG_LEVEL: 'debug',
    HTTPS_PROXY: proxy.url(),
    NODE_EXTRA_CA_CERTS: secure.cert,
  });

  for (const site of [plain, secure]) {
    const entry = { title: 'Heron', link: site.serve('/page', page()), image: site.serve('/a.jpg', await picture()) };
    const { items } = await freshet.collector.addFeedLink({ url: site.serve('/feed', rss([entry])) });
    expect(await freshet.feeds.fetchArticleContent({ itemId: items[0].id })).toMatchObject({
      pageError: '',
      contentText: expect.stringMatching(/\w/),
    });
    expect((await fetch(items[0].ogImageProxyUrl)).status).toBe(200);
  }
  const byAddress = `https://127.0.0.1:${secure.port}/feed`;
  await expect(freshet.collector.addFeedLink({ url: byAddress })).rejects.toThrow(/ERR_TLS_CERT_ALTNAME_INVALID/);

  // The proxy is given addresses, never a name that it could resolve differently.
  await expect
    .poll(proxy.requests)
    .toEqual([`CONNECT ${new URL(plain.origin).host}`, `CONNECT 127.0.0.1:${secure.port}`]);
  expect([...secure.callers]).toEqual([`${PROXY_SOURCE} for localhost`]);
  expect(plain.requests.map(({ path }) => path)).toEqual(['/feed', '/robots.txt', '/page', '/a.jpg']);
  expect(plain.requests.filter(({ headers }) => headers['proxy-authorization'])).toEqual([]);
  expect(JSON.stringify(await freshet.stop())).not.toMatch(/word-7|HTTPS_PROXY/);
});

testWithTinyproxy("a refused address stays refused, the proxy's own too, and the proxy never hears of it", async () => {
  const [proxy, allowed, barred] = await Promise.all([startTinyproxy(), startPublisher('127.0.0.2'), startPublisher()]);
  const freshet = await startFreshet({ FRESHET_OUTBOUND_PROXY: proxy.url(), FRESHET_ALLOW_NETWORKS: '127.0.0.2' });
  const secret = barred.serve('/feed', rss([]));
  const redirected = allowed.serve('/feed', { status: 302, headers: { location: secret } });

  for (const url of [secret, secret.replace('127.0.0.1', 'localhost'), new URL(proxy.url()).origin, redirected]) {
    await expect(freshet.add(url), url).rejects.toThrow(/permission_denied.*FRESHET_ALLOW_NETWORKS/);
  }
  await expect.poll(proxy.requests).toEqual([`CONNECT ${new URL(allowed.origin).host}`]);
  expect(barred.requests).toEqual([]);
});

testWithTinyproxy('a webhook passes through the proxy, under the address policy', async () => {
  const [proxy, site, barred] = await Promise.all([startTinyproxy(), startPublisher(), startPublisher('127.0.0.2')]);
  const freshet = await startFreshet({ FRESHET_OUTBOUND_PROXY: proxy.url(), FRESHET_ALLOW_NETWORKS: '127.0.0.1' });
  const received = [];
  const hook = site.serve('/hook', async (request, response) => {
    received.push([request.socket.remoteAddress, JSON.parse(await text(request)).data.items[0].title]);
    response.writeHead(204).end();
  });
  await freshet.add(site.serve('/feed', rss([{ title: 'Heron' }])));
  for (const url of [hook, barred.origin]) await freshet.webhooks.createWebhook({ url, fromStart: true });

  await expect
    .poll(async () => (await freshet.webhooks.listWebhooks({})).webhooks)
    .toMatchObject([{ lastSuccessAt: expect.anything() }, { lastError: expect.stringContaining('is not public') }]);
  expect(received).toEqual([[PROXY_SOURCE, 'Heron']]);
  expect(barred.requests).toEqual([]);
});

testWithTinyproxy('a proxy that refuses or is down is named as the cause, and is never gone around', async () => {
  const [proxy, site] = await Promise.all([startTinyproxy(), startPublisher()]);
  const freshet = await startFreshet({ FRESHET_OUTBOUND_PROXY: proxy.url('wrong-secret'), FRESHET_LOG_LEVEL: 'debug' });
  const failure = () => freshet.add(site.serve('/feed', rss([]))).catch((error) => error.message);

  const refused = await failure();
  expect(refused).toMatch(/unavailable.*outbound proxy answered HTTP 40[17]/);
  await proxy.stop();
  expect(await failure()).toMatch(/unavailable.*outbound proxy.*ECONNREFUSED/);
  expect(site.requests).toEqual([]);
  expect(refused + JSON.stringify(freshet.logs)).not.toContain('wrong-secret');
});

test('an https proxy carries http and https, once its own certificate has been checked', async () => {
  const { key, cert } = certificateFiles();
  const [plain, secure] = await Promise.all([startPublisher(), startSecureSite({ key, cert })]);
  const tunnels = [];
  const proxy = createHttpsServer({ key: readFileSync(key), cert: readFileSync(cert) });
  proxy.on('connect', ({ url, headers }, socket) => {
    tunnels.push([url, socket.servername, atob(headers['proxy-authorization'].slice('Basic '.length))]);
    const onward = connect(Number(url.split(':')[1]), '127.0.0.1');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, onward, socket, () => {});
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const env = { FRESHET_OUTBOUND_PROXY: `https://reader:${PASSWORD}@localhost:${proxy.address().port}` };
  const urls = [plain, secure].map((site) => site.serve('/feed', rss([{ title: 'Heron' }])));

  const distrustful = await startFreshet(env);
  await expect(distrustful.add(urls[0])).rejects.toThrow(/outbound proxy.*SELF_SIGNED/);
  const freshet = await startCommand({ ...env, NODE_EXTRA_CA_CERTS: cert });
  for (const url of urls) expect((await freshet.collector.addFeedLink({ url })).items).toHaveLength(1);
  expect(tunnels).toEqual(urls.map((url) => [`127.0.0.1:${new URL(url).port}`, 'localhost', `reader:${PASSWORD}`]));
});

test('HTTPS_PROXY is not used, and a line at start names the setting that is', async () => {
  const freshet = await startCommand({ HTTPS_PROXY: `http://reader:${PASSWORD}@${PROXY_HOST}:1` });
  const site = await startPublisher();
  await freshet.collector.addFeedLink({ url: site.serve('/feed', rss([])) });
  const { stdout, stderr } = await freshet.stop();
  expect(stdout + stderr).toMatch(/HTTPS_PROXY.*FRESHET_OUTBOUND_PROXY/);
  expect(stdout + stderr).not.toContain(PASSWORD);
});
