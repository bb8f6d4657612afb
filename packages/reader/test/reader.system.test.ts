import { page as articlePage, opml, PROSE, picture, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { addFeed, headlines, thumbnailWidths, withBrowser } from './browser.ts';

const HOUR = 3_600_000;
const newPage = withBrowser();
const start = (env = {}) => Promise.all([startFreshet(env), startPublisher(), newPage()]);
const story = (title, hours = 0) => ({ title, guid: title, date: Date.now() - hours * HOUR });

test('a user adds a feed, sees cards, images and a live item, reads, goes offline, and sees an item age out', async () => {
  const [server, publisher, page] = await start();
  const image = publisher.serve('/picture.jpg', await picture());
  const entries = [
    { ...story('Pictured in the feed', 2), image, link: publisher.serve('/a', articlePage()) },
    { ...story('Pictured on its page', 23), link: publisher.serve('/b', articlePage({ image })) },
  ];
  await page.clock.install();
  await page.goto(server.url);
  await page.getByText('No feeds yet').waitFor();

  await addFeed(page, publisher.serve('/feed', rss(entries)));
  await expect.poll(() => headlines(page)).toEqual(['Pictured in the feed', 'Pictured on its page']);
  // The server looks nothing up by itself here, so the second picture comes from BatchPrefetchImages.
  await expect.poll(() => thumbnailWidths(page)).toEqual([600, 600]);
  await page.locator('.card:last-child .placeholder[src^="data:image/png"]').waitFor();

  publisher.serve('/feed', rss([story('Just in'), ...entries]));
  await server.collector.collectFeeds({});
  await expect.poll(() => headlines(page)).toEqual(['Just in', 'Pictured in the feed', 'Pictured on its page']);
  const stages = () => page.locator('.card').evaluateAll((cards) => cards.map((card) => card.dataset.stage));
  expect(await stages()).toEqual(['fresh', 'recent', 'stale']);

  await page.getByRole('link', { name: 'Pictured in the feed' }).click();
  await page.getByRole('dialog').getByText(PROSE).first().waitFor();
  await page.goBack();
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  await page.evaluate(() => navigator.serviceWorker.ready);
  await server.stop();
  await page.reload();
  await page.getByText('Offline, showing saved items').waitFor();
  expect(await headlines(page)).toEqual(['Just in', 'Pictured in the feed', 'Pictured on its page']);

  await page.clock.fastForward(5 * HOUR);
  await expect.poll(stages).toEqual(['recent', 'aging']);
  await page.getByRole('button', { name: 'Show older items' }).click();
  await expect.poll(stages).toEqual(['recent', 'aging', 'expired']);
});

test('markup in a feed stays text, and an article runs no script', async () => {
  const [server, publisher, page] = await start();
  const markup = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>';
  const body = `<p style="color:red" onclick="window.ran=1">Last words <a href="javascript:window.ran=1">here</a></p>${markup}`;
  const item = {
    id: '1',
    title: markup,
    summary: markup,
    content_text: markup,
    url: publisher.serve('/a', articlePage({ body })),
  };
  const feed = { version: 'https://jsonfeed.org/version/1.1', title: markup, items: [item] };
  await server.add(publisher.serve('/feed', { body: JSON.stringify(feed) }), { channels: [markup] });
  const [stored] = await server.items();
  expect(stored.title).toBe(markup);

  await page.goto(server.url);
  await page.getByRole('navigation').getByRole('link', { name: markup }).first().click();
  await expect.poll(() => page.locator('h1').textContent()).toBe(markup);
  await expect.poll(() => headlines(page)).toEqual([markup]);
  await page.locator('.card a').click();
  await page.getByText('Last words').click();

  expect(await page.locator('.article > h1').textContent()).toBe(markup);
  expect(await page.locator('body script, [onerror], [onclick], [href^=javascript]').count()).toBe(0);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
});

test('the page asks for a token, remembers it, and forgets everything on signing out', async () => {
  const [admin, read] = ['an-admin-token-for-this-test', 'a-read-token-for-this-test'];
  const [server, publisher, page] = await start({ FRESHET_ADMIN_TOKEN: admin, FRESHET_READ_TOKEN: read });
  await server.add(publisher.serve('/feed', rss([story('Private')])));
  async function enter(token) {
    await page.getByRole('textbox', { name: 'Token' }).fill(token);
    await page.getByRole('button', { name: 'Continue' }).click();
  }

  await page.goto(server.url);
  await enter('a-wrong-token');
  await page.getByText('The server does not know that token.').waitFor();
  await enter(read);
  await expect.poll(() => headlines(page)).toEqual(['Private']);
  await page.reload();
  await page.getByText('Live').waitFor();

  await addFeed(page, publisher.serve('/other', rss([story('Other')])));
  await page.getByRole('button', { name: 'Use the admin token' }).click();
  await enter(admin);
  await page.getByRole('dialog', { name: 'Use a token' }).waitFor({ state: 'detached' });
  await page.getByRole('button', { name: 'Add feed' }).click();
  await expect.poll(() => headlines(page)).toEqual(['Other']);

  await page.getByRole('button', { name: 'Token' }).click();
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByText('This Freshet needs a token').waitFor();
  await page.route('**/freshet.v1.*/*', (route) => route.abort());
  await page.reload();
  await page.getByText('The server is out of reach').waitFor();
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
  expect(await page.getByText(/Private|Other|Sample feed/).count()).toBe(0);
});

test('empty views explain themselves, and older items and archives are one click away', async () => {
  const [server, publisher, page] = await start();
  await page.goto(server.url);
  await addFeed(page, `${publisher.origin}/missing`);
  await page.getByRole('alert').getByText('404').waitFor();
  await page.keyboard.press('Escape');

  await addFeed(page, publisher.serve('/daily', rss([story('Yesterday', 30)])));
  await page.getByText('Nothing from the last 24 h').waitFor();
  await page.getByRole('button', { name: 'Show older items' }).click();
  await expect.poll(() => headlines(page)).toEqual(['Yesterday']);

  await addFeed(page, publisher.serve('/monthly', rss([story('Last month', 800), story('Before that', 1600)])));
  await page.getByText(/2 entries.*48 ?h/).waitFor();
  await page.getByRole('button', { name: 'Keep its archive' }).click();
  await expect.poll(() => headlines(page)).toEqual(['Last month', 'Before that']);
  await page.getByRole('link', { name: 'All items' }).click();
  await page.getByRole('heading', { name: 'All items' }).waitFor();
  await expect.poll(() => headlines(page)).toEqual(['Last month', 'Before that']);
});

test('a user imports OPML, restores a disabled feed and removes it', async () => {
  const [server, publisher, page] = await start();
  await page.goto(server.url);
  await page.getByRole('button', { name: 'Import from OPML' }).click();
  const buffer = opml([`${publisher.origin}/feed`, 'ftp://example.com/feed']);
  await page.locator('[type=file]').setInputFiles({ name: 'feeds.opml', mimeType: 'text/xml', buffer });
  await page.getByText('Added 1 feed, 1 rejected.').waitFor();
  await page.keyboard.press('Escape');

  const [{ id }] = (await server.collector.listFeedLinks({})).feedLinks;
  for (let failures = 0; failures < 5; failures++) await server.collect(id);
  await page.getByRole('button', { name: 'Manage feeds' }).click();
  await page.getByText('Disabled').waitFor();
  publisher.serve('/feed', rss([story('Back again')]));
  await page.getByRole('button', { name: 'Restore' }).click();
  await page.getByText('Healthy').waitFor();
  await expect.poll(() => headlines(page)).toEqual(['Back again']);

  await page.keyboard.press('Escape');
  await page.getByRole('link', { name: 'Sample feed' }).click();
  await page.getByRole('button', { name: 'Manage feeds' }).click();
  await page.getByRole('button', { name: 'Remove Sample feed' }).click();
  await page.getByRole('button', { name: 'Remove with its items' }).click();
  await page.getByText('No feeds yet').waitFor();
  expect(await page.locator('h1').textContent()).toBe('All items');
});

test('the keyboard steps through cards and articles and searches, and channels narrow the list', async () => {
  const [server, publisher, page] = await start();
  await server.add(publisher.serve('/birds', rss([story('Herons nest', 1), story('Swifts return', 2)])), {
    channels: ['Birds'],
  });
  await server.add(publisher.serve('/fish', rss([story('Salmon return', 3)])));
  await page.goto(server.url);
  await expect.poll(() => headlines(page)).toHaveLength(3);

  for (const key of ['j', 'j', 'Enter']) await page.keyboard.press(key);
  await page.getByRole('heading', { name: 'Swifts return', level: 1 }).waitFor();
  await page.keyboard.press('j');
  await page.getByRole('heading', { name: 'Salmon return', level: 1 }).waitFor();
  await page.keyboard.press('Escape');
  await expect.poll(() => page.locator(':focus').textContent()).toBe('Salmon return');

  await page.keyboard.press('/');
  await page.keyboard.type('return');
  await expect.poll(() => headlines(page)).toEqual(['Swifts return', 'Salmon return']);
  await page.getByRole('link', { name: 'Birds' }).click();
  await expect.poll(() => headlines(page)).toEqual(['Herons nest', 'Swifts return']);
});

test('a long list grows as it is scrolled, and a new item waits rather than move the cards', async () => {
  const [server, publisher, page] = await start();
  const entries = Array.from({ length: 130 }, (_, n) => story(`Story ${n}`, 1 + n));
  const { id } = await server.add(publisher.serve('/feed', rss(entries)), { overrides: { archive: true } });
  await page.goto(server.url);
  await expect.poll(() => headlines(page)).toHaveLength(48);
  const scrollToEnd = () => page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await expect.poll(() => scrollToEnd().then(() => headlines(page))).toEqual(entries.map(({ title }) => title));

  publisher.serve('/feed', rss([story('Just in'), ...entries]));
  await server.collect(id);
  await page.getByRole('button', { name: '1 new item' }).waitFor();
  expect(await headlines(page)).not.toContain('Just in');
  await page.getByRole('button', { name: '1 new item' }).click();
  await expect.poll(() => headlines(page)).toContain('Just in');
});
