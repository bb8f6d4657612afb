import { once } from 'node:events';
import { createServer } from 'node:http';
import { freePort, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, onTestFinished, test } from 'vitest';
import {
  ARCHIVE,
  button,
  isClosed,
  manyPosts,
  post,
  scrollThrough,
  showsCards,
  topOf,
  withBrowser,
} from './browser.ts';

const newPage = withBrowser();

async function startWith(entries) {
  const env = { FRESHET_PORT: String(await freePort()) };
  const [server, publisher, page] = await Promise.all([startFreshet(env), startPublisher(), newPage()]);
  const { id } = await server.add(publisher.serve('/feed', rss(entries)), ARCHIVE);
  return { server, page, id };
}

test.each(['an archive', 'a search'])(
  'when the server stops, %s keeps its cards, its place and the articles read',
  async (list) => {
    const entries = manyPosts(120).map((entry) => ({ ...entry, content: `The whole of ${entry.title}` }));
    const { server, page, id } = await startWith(entries);
    await page.goto(`${server.url}/#${list === 'a search' ? 'query=words' : `feed=${id}`}`);
    await scrollThrough(page, 120);
    async function read() {
      await page.getByRole('link', { name: 'Post 100' }).click();
      await page.getByText('The whole of Post 100').waitFor();
      await page.keyboard.press('Escape');
      await isClosed(page);
    }
    await read();
    const top = await topOf(page, 'Post 100');
    await page.evaluate(() => navigator.serviceWorker.ready);

    await server.stop();
    for (const disturb of [() => undefined, () => page.reload()]) {
      await disturb();
      await page.getByText('Offline').waitFor();
      await expect.poll(() => topOf(page, 'Post 100')).toBe(top);
      expect(await page.locator('.card').count()).toBe(120);
      await read();
    }
  },
);

test('a request that fails once is made again by itself, and offers Retry meanwhile', async () => {
  const { server, page } = await startWith([
    { ...post('Heron'), description: 'At the weir.', content: 'It stood still.' },
  ]);
  for (const call of ['FetchFeeds', 'ListFeedLinks'])
    await page.route(`**/${call}`, (route) => route.abort(), { times: 1 });
  await page.goto(server.url);
  await showsCards(page, ['Heron']);
  await page.getByRole('link', { name: 'Sample feed' }).waitFor();

  await page.route('**/FetchArticleContent', (route) => route.abort());
  await page.getByRole('link', { name: 'Heron' }).click();
  await button(page.getByRole('alert').filter({ hasText: 'The server is out of reach.' }), 'Retry').waitFor();
  await page.unroute('**/FetchArticleContent');
  await page.getByText('It stood still.').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('saved cards show while the server hangs, and the page is live again when it is back', async () => {
  const { server, page } = await startWith([post('Heron')]);
  await page.goto(server.url);
  await showsCards(page, ['Heron']);
  await page.evaluate(() => navigator.serviceWorker.ready);
  await server.stop();
  const asked: string[] = [];
  const silent = createServer(({ url }) => asked.push(url)).listen(server.env.FRESHET_PORT, '127.0.0.1');
  const hangUp = () => silent.close().closeAllConnections();
  onTestFinished(hangUp);
  await once(silent, 'listening');

  await page.reload();
  await showsCards(page, ['Heron']);
  // No call has timed out yet.
  expect(await page.locator('.status').textContent()).toBe('Connecting');
  await expect.poll(() => asked).toContain('/');

  hangUp();
  await startFreshet(server.env);
  await page.getByText('Live').waitFor();
});

test('posts that are read while marks cannot be sent are read after a reload', async () => {
  const [server, publisher, page] = await Promise.all([startFreshet(), startPublisher(), newPage()]);
  await server.add(publisher.serve('/feed', rss(manyPosts(12))));
  await page.route('**/UpdateItems', () => {});
  await page.goto(server.url);
  await page.getByRole('link', { name: 'Post 0' }).click();
  for (let n = 1; n <= 9; n++) {
    await page
      .locator('dialog')
      .getByRole('heading', { name: `Post ${n - 1}` })
      .waitFor();
    await page.keyboard.press('j');
  }
  await expect.poll(() => page.locator('.card[data-read=true]').count()).toBe(10);

  await page.reload();
  await expect.poll(() => page.locator('.card[data-read=true]').count()).toBe(10);
  await page.unrouteAll();
  await page.reload();
  await expect.poll(() => server.items({ read: true })).toHaveLength(10);
});
