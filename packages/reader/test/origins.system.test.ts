import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { pipeline } from 'node:stream';
import { page as articlePage, freePort, PROSE, picture, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { addFeed, headlines, thumbnailWidths, withBrowser } from './browser.ts';

const newPage = withBrowser();

/** Forwards what is under `prefix` without it, as a reverse proxy does, and records what is not. */
async function startProxy(prefix: string, upstreamPort: number) {
  const strays: string[] = [];
  const proxy = createServer((incoming, outgoing) => {
    if (!incoming.url.startsWith(`${prefix}/`)) {
      strays.push(incoming.url);
      return outgoing.writeHead(404).end();
    }
    const headers = { ...incoming.headers, 'x-forwarded-for': '127.0.0.1' };
    const target = { host: '127.0.0.1', port: upstreamPort, path: incoming.url.slice(prefix.length) };
    const upstream = request({ ...target, method: incoming.method, headers }, (answer) =>
      pipeline(answer, outgoing.writeHead(answer.statusCode, answer.headers), () => upstream.destroy()),
    );
    upstream.on('error', () => (outgoing.headersSent ? outgoing.destroy() : outgoing.writeHead(502).end()));
    incoming.pipe(upstream);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  return { url: `http://127.0.0.1:${proxy.address().port}${prefix}`, strays };
}

test('the page, its images, articles, stream and offline start work under a sub-path behind a proxy', async () => {
  const [token, port] = ['an-admin-token-for-this-test', await freePort()];
  const proxy = await startProxy('/my/news', port);
  const env = { FRESHET_PORT: String(port), FRESHET_PUBLIC_URL: proxy.url, FRESHET_ADMIN_TOKEN: token };
  const [server, publisher, page] = await Promise.all([startFreshet(env), startPublisher(), newPage()]);
  const image = publisher.serve('/picture.jpg', await picture());
  const first = { title: 'First', image, date: Date.now() - 60_000, link: publisher.serve('/a', articlePage()) };

  await page.goto(`${proxy.url}/`);
  await page.getByRole('textbox', { name: 'Token' }).fill(token);
  await page.keyboard.press('Enter');
  await page.getByText('No feeds yet').waitFor();
  await addFeed(page, publisher.serve('/feed', rss([first])));
  await expect.poll(() => thumbnailWidths(page)).toEqual([600]);

  publisher.serve('/feed', rss([{ title: 'Second', guid: '2' }, first]));
  await server.collector.collectFeeds({});
  await expect.poll(() => headlines(page)).toEqual(['Second', 'First']);
  await page.getByRole('link', { name: 'First' }).click();
  await page.getByText(PROSE).first().waitFor();
  await page.keyboard.press('Escape');

  await page.evaluate(() => navigator.serviceWorker.ready);
  await server.stop();
  await page.reload();
  await page.getByText('Offline, showing saved items').waitFor();
  expect(await headlines(page)).toEqual(['Second', 'First']);
  expect(proxy.strays).toEqual([]);
});

test('an app on a listed origin gets items, images and the stream, and one on another origin gets nothing', async () => {
  const [listed, unlisted, publisher, page] = await Promise.all([
    startPublisher(),
    startPublisher(),
    startPublisher(),
    newPage(),
  ]);
  const server = await startFreshet({ FRESHET_CORS_ORIGINS: listed.origin });
  const first = {
    title: 'First',
    guid: '1',
    date: Date.now() - 60_000,
    image: publisher.serve('/picture.jpg', await picture()),
  };
  const { id } = await server.add(publisher.serve('/feed', rss([first])));
  const contents = `
    import { createFreshet, createItemStore } from '@freshet/client';
    const store = createItemStore(createFreshet({ baseUrl: '${server.url}' }));
    store.subscribe(() => {
      const { items, status } = store.getSnapshot();
      document.title = [status, ...items.map((item) => item.title)].join(' ');
      if (items.length > 0) document.images[0].src = items.at(-1).ogImageProxyUrl;
    });`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    bundle: true,
    write: false,
  });
  for (const site of [listed, unlisted]) {
    site.serve('/app.js', { headers: { 'content-type': 'text/javascript; charset=utf-8' }, body: outputFiles[0].text });
    site.serve('/', { headers: { 'content-type': 'text/html' }, body: '<img><script src="app.js"></script>' });
  }

  await page.goto(listed.origin);
  await expect.poll(() => page.title()).toBe('live First');
  await expect.poll(() => page.evaluate(() => document.images[0].naturalWidth)).toBe(600);
  publisher.serve('/feed', rss([{ title: 'Second', guid: '2' }, first]));
  await server.collect(id);
  await expect.poll(() => page.title()).toBe('live Second First');

  await page.goto(unlisted.origin);
  await expect.poll(() => page.title()).toBe('offline');
});
