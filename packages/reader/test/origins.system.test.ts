import { picture, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { build } from 'esbuild';
import { SignJWT } from 'jose';
import { expect, test } from 'vitest';
import { post, withBrowser } from './browser.ts';

const newPage = withBrowser();

/** Makes each site a web app of these few lines, bundled with the client and nothing of the reader page. */
async function serveApp(sites, contents: string) {
  const stdin = { contents, resolveDir: import.meta.dirname };
  const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', write: false });
  const body = '<img><script type="module" src="app.js"></script>';
  for (const site of sites) {
    site.serve('/app.js', { headers: { 'content-type': 'text/javascript; charset=utf-8' }, body: outputFiles[0].text });
    site.serve('/', { headers: { 'content-type': 'text/html' }, body });
  }
}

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
  await serveApp([listed, unlisted], contents);

  await page.goto(listed.origin);
  await expect.poll(() => page.title()).toBe('live First');
  await expect.poll(() => page.evaluate(() => document.images[0].naturalWidth)).toBe(600);
  publisher.serve('/feed', rss([{ title: 'Second', guid: '2' }, first]));
  await server.collect(id);
  await expect.poll(() => page.title()).toBe('live Second First');

  await page.goto(unlisted.origin);
  await expect.poll(() => page.title()).toBe('offline');
});

test('with only a JWT and the client, an app subscribes, lists, marks and saves, and a second tab sees it', async () => {
  const [app, publisher, page] = await Promise.all([startPublisher(), startPublisher(), newPage()]);
  const secret = 'a-secret-that-signs-tokens-in-this-test';
  const server = await startFreshet({
    FRESHET_ADMIN_TOKEN: 'an-admin-token-for-this-test',
    FRESHET_CORS_ORIGINS: app.origin,
    FRESHET_JWT_SECRET: secret,
    FRESHET_JWT_AUDIENCE: 'freshet',
  });
  const jwt = await new SignJWT({ sub: 'ann', aud: 'freshet' })
    .setProtectedHeader({ alg: 'HS256' })
    .setExpirationTime('1h')
    .sign(new TextEncoder().encode(secret));
  const feedUrl = publisher.serve('/feed', rss([post('Heron', 1), post('Swift', 2)]));
  const contents = `
    import { createFreshet } from '@freshet/client';
    const freshet = createFreshet({ baseUrl: '${server.url}', token: async () => '${jwt}' });

    await freshet.collector.addFeedLink({ url: '${feedUrl}', channels: ['Birds'] });
    const { items, watchCursor } = await freshet.feeds.fetchFeeds({ read: false });
    document.images[0].onclick = () => freshet.feeds.updateItems({ itemIds: [items[0].id], read: true, saved: true });
    document.title = 'Unread: ' + items.map((item) => item.title).join(', ');

    for await (const change of freshet.watch({ cursor: watchCursor })) {
      for (const { title, read, saved } of change.updatedItems) document.title = JSON.stringify({ title, read, saved });
    }`;
  await serveApp([app], contents);

  const second = await page.context().newPage();
  for (const tab of [page, second]) {
    await tab.goto(app.origin);
    await expect.poll(() => tab.title()).toBe('Unread: Heron, Swift');
  }
  await page.locator('img').dispatchEvent('click');
  await expect.poll(() => second.title()).toBe('{"title":"Heron","read":true,"saved":true}');

  await second.reload();
  await expect.poll(() => second.title()).toBe('Unread: Swift');
});
