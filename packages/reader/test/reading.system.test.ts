import { page as articlePage, PROSE, picture, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';
import {
  ARCHIVE,
  addFeed,
  button,
  card,
  HOUR,
  headlines,
  isClosed,
  manyPosts,
  navEntry,
  post,
  showsCards,
  thumbnailWidths,
  withBrowser,
} from './browser.ts';

const newPage = withBrowser();
const start = (env = {}) => Promise.all([startFreshet(env), startPublisher(), newPage()]);
const unreadIn = (page, name) => expect.poll(() => navEntry(page, name).locator('.count').allTextContents());

test('a user adds a feed, sees cards, images and a live item, reads, and sees the cards age', async () => {
  const [server, publisher, page] = await start();
  const image = publisher.serve('/picture.jpg', await picture());
  const entries = [
    { ...post('Pictured in the feed', 2), image, link: publisher.serve('/a', articlePage()) },
    { ...post('Pictured on its page', 23), link: publisher.serve('/b', articlePage({ image })) },
  ];
  await page.clock.install();
  await page.goto(server.url);
  await page.getByText('No feeds yet').waitFor();

  await addFeed(page, publisher.serve('/feed', rss(entries)));
  await expect.poll(() => headlines(page)).toEqual(['Pictured in the feed', 'Pictured on its page']);
  // The server looks nothing up by itself here, so the second picture comes from BatchPrefetchImages.
  await expect.poll(() => thumbnailWidths(page)).toEqual([600, 600]);
  await page.locator('.card:last-child .placeholder[src^="data:image/png"]').waitFor();

  publisher.serve('/feed', rss([post('Just in'), ...entries]));
  await server.collector.collectFeeds({});
  await expect.poll(() => headlines(page)).toEqual(['Just in', 'Pictured in the feed', 'Pictured on its page']);
  const stages = () => page.locator('.card').evaluateAll((cards) => cards.map((card) => card.dataset.stage));
  expect(await stages()).toEqual(['fresh', 'recent', 'stale']);

  await page.getByRole('link', { name: 'Pictured in the feed' }).click();
  await page.getByRole('dialog').getByText(PROSE).first().waitFor();
  await page.goBack();
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  server.clock.advance(5 * HOUR);
  await page.clock.fastForward(5 * HOUR);
  await expect.poll(stages).toEqual(['recent', 'aging']);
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

test('keys mark and save, counts follow, and the Unread and Saved views list the result', async () => {
  const [server, publisher, page] = await start();
  await server.add(publisher.serve('/feed', rss([post('One', 1), post('Two', 2), post('Three', 3)])), {
    channels: ['News'],
  });
  await page.goto(server.url);
  await unreadIn(page, 'Unread').toEqual(['3']);
  await showsCards(page, ['One', 'Two', 'Three']);

  for (const key of 'jm') await page.keyboard.press(key);
  for (const name of ['Unread', 'News', 'Sample feed']) await unreadIn(page, name).toEqual(['2']);
  await button(page, 'Undo').click();
  await unreadIn(page, 'Unread').toEqual(['3']);

  await page.keyboard.press('u');
  await page.getByRole('link', { name: 'Two' }).click();
  await unreadIn(page, 'Unread').toEqual(['2']);
  await page.keyboard.press('s');
  await page.keyboard.press('Escape');
  await isClosed(page);
  expect(await headlines(page)).toEqual(['One', 'Two', 'Three']);
  // A reload would cancel a save that is still on its way.
  await expect.poll(() => server.items({ saved: true })).toMatchObject([{ title: 'Two' }]);
  await page.reload();
  await showsCards(page, ['One', 'Three']);

  await page.keyboard.press('S');
  await showsCards(page, ['Two']);
  await button(card(page, 'Two'), 'Save').click();
  await expect.poll(() => server.items({ saved: true })).toEqual([]);
});

test('marking all as read reaches cards that were never loaded, and so does undoing it', async () => {
  const [server, publisher, page] = await start();
  const { items } = await server.add(publisher.serve('/feed', rss(manyPosts(180))), ARCHIVE);
  await server.feeds.updateItems({ itemIds: [items.at(-1).id], read: true });
  await page.goto(server.url);
  await page.getByText('Live').waitFor();
  await unreadIn(page, 'Unread').toEqual(['179']);

  await page.keyboard.press('A');
  await unreadIn(page, 'Unread').toEqual([]);
  await button(page, 'Undo').waitFor();
  await page.keyboard.press('z');
  await unreadIn(page, 'Unread').toEqual(['179']);
});

test('a story is one card, and opening it shows the other headlines and leaves them unread', async () => {
  const [server, publisher, page] = await start({ FRESHET_STORIES: 'on' });
  const titles = [
    'Green fireball over Gannet Sound wakes Skerry Harbour',
    'Green fireball over Gannet Sound lights up Skerry Harbour',
  ];
  await page.goto(server.url);
  for (const [n, title] of titles.entries()) {
    await server.add(publisher.serve(`/${n}`, rss([post(title, 1 + n)], { title: `Outlet ${n}` })));
  }
  await page.getByRole('link', { name: '2 sources' }).waitFor();
  expect(await headlines(page)).toEqual([titles[1]]);

  await page.getByRole('link', { name: titles[1] }).click();
  await page.getByLabel('Other sources').getByRole('link', { name: titles[0] }).waitFor();
  await expect.poll(() => server.items({ read: true })).toMatchObject([{ title: titles[1] }]);
  await button(page, 'Mark these as read').click();
  await expect.poll(() => server.items({ read: true })).toHaveLength(2);
  await page.keyboard.press('Escape');
  await page.getByRole('link', { name: '2 sources' }).click();
  await showsCards(page, titles);
});

test('a search and an archive follow what the publisher adds and edits', async () => {
  const [server, publisher, page] = await start();
  const old = post('Herons of last year', 9000);
  const { id } = await server.add(publisher.serve('/feed', rss([old])), ARCHIVE);
  const search = await page.context().newPage();
  await page.goto(`${server.url}/#feed=${id}`);
  await search.goto(`${server.url}/#query=herons`);
  for (const tab of [page, search]) await showsCards(tab, [old.title]);

  publisher.serve('/feed', rss([post('Herons return'), post('Swifts', 500), { ...old, title: 'Herons, corrected' }]));
  await server.collect(id);
  await showsCards(search, ['Herons return', 'Herons, corrected']);
  await showsCards(page, ['Herons return', 'Swifts', 'Herons, corrected']);
});

test('the search box and the list agree, after Esc and on choosing a channel', async () => {
  const [server, publisher, page] = await start();
  await server.add(publisher.serve('/birds', rss([post('Herons nest', 1), post('Swifts return', 2)])), {
    channels: ['Birds'],
  });
  await server.add(publisher.serve('/fish', rss([post('Salmon return', 3)])));
  await page.goto(server.url);
  await expect.poll(() => headlines(page)).toHaveLength(3);
  const box = page.getByRole('searchbox');

  await page.keyboard.press('/');
  await page.keyboard.type('return');
  await showsCards(page, ['Swifts return', 'Salmon return']);
  await navEntry(page, 'Birds').click();
  await showsCards(page, ['Swifts return']);
  expect(await box.inputValue()).toBe('return');

  await box.press('Escape');
  await showsCards(page, ['Herons nest', 'Swifts return']);
  expect(await box.inputValue()).toBe('');
});

test('a link opens an article that is not in the list, and its footnotes stay within it', async () => {
  const [server, publisher, page] = await start();
  const content = `<p>A claim<a href="#fn1">1</a></p>${`<p>${PROSE}</p>`.repeat(30)}<ol><li id="fn1">Its source</li></ol>`;
  const { items } = await server.add(publisher.serve('/feed', rss([{ ...post('Yesterday', 30), content }])));
  await page.goto(`${server.url}/#item=${items[0].id}`);
  await page.getByRole('heading', { name: 'Yesterday' }).waitFor();
  await page.locator('.prose a').click();
  await expect.poll(async () => (await page.getByText('Its source').boundingBox()).y).toBeLessThan(720);

  await button(page, 'Save').click();
  await page.getByRole('button', { name: 'Save', pressed: true }).waitFor();
  await button(page, 'Close').click();
  await page.getByText('Nothing recent').waitFor();
});
