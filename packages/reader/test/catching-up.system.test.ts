import { rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';
import {
  ARCHIVE,
  button,
  card,
  gate,
  headlines,
  isClosed,
  manyPosts,
  navEntry,
  PHONE,
  post,
  scrollThrough,
  showsCards,
  topOf,
  withBrowser,
} from './browser.ts';

const newPage = withBrowser();
const start = (env = {}, options = {}) => Promise.all([startFreshet(env), startPublisher(), newPage(options)]);
const unreadOn = (server) => expect.poll(async () => (await server.items({ read: false })).map(({ title }) => title));
const isLive = (page) => page.locator('.status[data-status=live]').waitFor();

test('marking all as read reaches every post that is listed, and none that waits to be shown', async () => {
  const [server, publisher, page] = await start();
  const entries = manyPosts(120);
  const { id, items } = await server.add(publisher.serve('/feed', rss(entries)), ARCHIVE);
  const itemIds = items.map((item) => item.id);
  await page.goto(server.url);
  await isLive(page);
  await button(page, 'Mark all as read').waitFor();

  const connected = gate();
  await page.route('**/FetchFeeds', (route) => connected.opened.then(() => route.continue()));
  await page.reload();
  await card(page, 'Post 0').waitFor();
  await page.keyboard.press('A');
  expect(await page.locator('.status').textContent()).not.toBe('Live');
  connected.open();
  await page.getByText('Marked all as read.').waitFor();
  await unreadOn(server).toEqual([]);

  await server.feeds.updateItems({ itemIds, read: false, saved: true });
  await page.keyboard.press('S');
  await page.getByRole('heading', { name: 'Saved' }).waitFor();
  await isLive(page);
  await page.keyboard.press('A');
  await unreadOn(server).toEqual([]);

  await server.feeds.updateItems({ itemIds, read: false });
  await navEntry(page, 'Sample feed').click();
  await scrollThrough(page, 120);
  publisher.serve('/feed', rss([post('Just in'), ...entries]));
  await server.collect(id);
  await button(page, '1 new item').waitFor();
  await page.keyboard.press('A');
  await unreadOn(server).toEqual(['Just in']);
});

test('Undo works over an article and after a failure, waiting marks are counted, and read cards outlast another tab', async () => {
  const [server, publisher, page] = await start();
  await server.add(publisher.serve('/feed', rss([post('One', 1), post('Two', 2)])));
  await page.goto(`${server.url}/#show=unread`);
  await button(page, 'Mark all as read').waitFor();
  await page.getByRole('link', { name: 'One' }).click();
  await unreadOn(server).toEqual(['Two']);
  await page.keyboard.press('m');
  await unreadOn(server).toEqual(['One', 'Two']);
  await page.route('**/UpdateItems', (route) => route.fulfill({ status: 403 }), { times: 1 });
  await button(page, 'Undo').click();
  await page.getByText('That was not undone.').waitFor();
  await button(page, 'Undo').click();
  await unreadOn(server).toEqual(['Two']);
  await page.keyboard.press('Escape');
  await isClosed(page);

  const watched = page.waitForRequest('**/WatchFeeds');
  await page.evaluate(() => {
    for (const value of [true, false]) {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }
  });
  await watched;
  expect(await headlines(page)).toEqual(['One', 'Two']);

  const answered = gate();
  await page.route('**/UpdateItems', (route) => answered.opened.then(() => route.continue()));
  await page.keyboard.press('j');
  await page.keyboard.press('m');
  await page.getByText('Slow · 1 mark waiting').waitFor();
  answered.open();
  await isLive(page);
});

test('a story is saved when any source is, and Saved follows another device after the feed is removed', async () => {
  const [server, publisher, page] = await start({ FRESHET_STORIES: 'on' });
  const titles = ['wakes', 'lights up', 'startles the whole of'].map(
    (verb) => `Green fireball over Gannet Sound ${verb} Skerry Harbour`,
  );
  const links = [];
  for (const [n, title] of titles.entries()) {
    links.push(await server.add(publisher.serve(`/${n}`, rss([post(title, 1 + n)], { title: `Outlet ${n}` }))));
  }
  const itemIds = [links[0].items[0].id];
  await page.goto(server.url);
  await page.getByRole('link', { name: '3 sources' }).waitFor();
  await server.feeds.updateItems({ itemIds, saved: true });
  await page.getByRole('button', { name: 'Save', pressed: true }).click();
  await expect.poll(() => server.items({ saved: true })).toEqual([]);

  await server.feeds.updateItems({ itemIds, saved: true, read: true });
  await page.getByRole('link', { name: titles[2] }).click();
  await page.getByLabel('Other sources').getByRole('img', { name: 'Saved' }).waitFor();
  await server.collector.removeFeedLink({ feedLinkId: links[0].id });
  await page.goto(`${server.url}/#show=saved`);
  await showsCards(page, [titles[0]]);
  await isLive(page);
  await server.feeds.updateItems({ itemIds, saved: false });
  await showsCards(page, []);
});

test('on a phone, code and formulas keep their direction and their width, and the player stays in reach', async () => {
  const [server, publisher, page] = await start({}, PHONE);
  const sum = Array.from({ length: 30 }, (_, n) => `x_{${n}}`).join(' + ');
  const hebrew = {
    ...post('Git הוא כלי לניהול גרסאות', 1),
    content:
      '<p>Git מקבל את הדגל <code>--force</code> בכל דחיפה.</p><pre>git push --force;</pre><p>An English aside.</p>',
  };
  const maths = {
    ...post('Sums', 2),
    content: String.raw`<p>Let \(f'(x) = \frac{a}{b}\) cost $5 or $6, as <code>$x$</code> and \(\nonsense\) say.</p><p>$$${sum}$$</p><p>So \(${sum}\) and <script type="math/tex">\sqrt{2}</script>.</p><p>$$\int_0^1 x^2\,dx$$</p>`,
    xml: `<enclosure url="${publisher.origin}/1.mp3" type="audio/mpeg"/>`,
  };
  await server.add(publisher.serve('/feed', rss([hebrew, maths])));
  const asked: string[] = [];
  page.on('request', (request) => asked.push(request.url()));
  const directions = (selector) =>
    page.locator(selector).evaluateAll((all) => all.map((one) => getComputedStyle(one).direction));
  await page.goto(server.url);
  await page.getByRole('link', { name: hebrew.title }).tap();
  await page.locator('.prose pre').waitFor();
  expect(await directions('.card h2')).toEqual(['rtl', 'ltr']);
  expect(await directions('.article :is(h1, .prose > *, p code)')).toEqual(['rtl', 'rtl', 'ltr', 'ltr', 'ltr']);
  expect(asked.join()).not.toContain('temml');

  await button(page, 'Next item').tap();
  await page.locator('.prose msqrt').waitFor();
  await expect.poll(() => page.locator('.prose math').count()).toBe(5);
  expect(await page.locator('.prose').textContent()).toContain(
    String.raw`cost $5 or $6, as $x$ and \(\nonsense\) say.`,
  );
  expect(await page.locator('.article').evaluate((article) => article.scrollWidth - article.clientWidth)).toBe(0);

  const article = page.getByRole('dialog');
  await button(article, 'Play').tap();
  await article.getByText('This episode could not be played.').waitFor();
  asked.length = 0;
  await page.reload();
  await button(article, 'Close the player').tap();
  await page.getByLabel('Player', { exact: true }).waitFor({ state: 'detached' });
  expect(asked.join()).not.toContain('.mp3');
});

test('j goes on from what is in sight, a feed can start at its oldest post, and an outage passes', async () => {
  const [server, publisher, page] = await start();
  const entries = manyPosts(70).map((entry) => ({ ...entry, content: `The whole of ${entry.title}` }));
  await server.add(publisher.serve('/feed', rss(entries)), { ...ARCHIVE, channels: ['News'] });
  await page.clock.install();
  await page.goto(server.url);
  await card(page, 'Post 0').waitFor();
  await page.keyboard.press('j');
  await card(page, 'Post 30').evaluate((found) => found.scrollIntoView());
  await page.keyboard.press('j');
  expect(await topOf(page, 'Post 30')).toBeLessThan(720);

  await navEntry(page, 'Sample feed').click();
  await button(page, 'Oldest first').click();
  await expect.poll(async () => (await headlines(page))[0]).toBe('Post 69');

  await page.route('**/freshet.v1.*/*', (route) => route.abort());
  await navEntry(page, 'News').click();
  await page.getByText('Offline').waitFor();
  await expect.poll(() => headlines(page)).toHaveLength(70);
  let failures = 0;
  page.on('requestfailed', (request) => request.url().endsWith('FetchArticleContent') && failures++);
  await page.getByRole('link', { name: 'Post 0' }).click();
  await expect.poll(() => page.clock.fastForward(40_000).then(() => failures)).toBeGreaterThan(6);
  await page.unrouteAll();
  await page.clock.fastForward(40_000);
  await page.getByText('The whole of Post 0').waitFor();
});
