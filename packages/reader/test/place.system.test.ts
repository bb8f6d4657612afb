import { rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';
import {
  ARCHIVE,
  button,
  card,
  headlines,
  isClosed,
  manyPosts,
  navEntry,
  post,
  scrollThrough,
  topOf,
  withBrowser,
} from './browser.ts';

const newPage = withBrowser();

async function openArchive(count) {
  const [server, publisher, page] = await Promise.all([startFreshet(), startPublisher(), newPage()]);
  const entries = manyPosts(count);
  const { id } = await server.add(publisher.serve('/feed', rss(entries)), ARCHIVE);
  await server.add(publisher.serve('/news', rss([post('Today', 0.5), post('Yesterday', 30.5)], { title: 'Daily' })), {
    channels: ['News'],
  });
  await page.goto(server.url);
  await page.getByText('Live').waitFor();
  return { server, publisher, page, entries, id };
}

const isOnScreen = async (page, headline) => {
  const top = await topOf(page, headline);
  return top >= 0 && top < page.viewportSize().height - 100;
};

test('a long list grows as it is scrolled, and a new item waits rather than move the cards', async () => {
  const { server, publisher, page, entries, id } = await openArchive(130);
  await scrollThrough(page, 131);

  publisher.serve('/feed', rss([post('Just in'), ...entries]));
  await server.collect(id);
  await button(page, '1 new item').waitFor();
  expect(await headlines(page)).not.toContain('Just in');
  await button(page, '1 new item').click();
  await expect.poll(() => headlines(page)).toContain('Just in');
});

test('j goes on through a long feed, and Esc returns to the card that was read last', async () => {
  const { page } = await openArchive(130);
  await page.getByRole('link', { name: 'Post 40', exact: true }).click();
  for (let n = 41; n <= 105; n++) {
    await page.locator('[aria-label="Next item"]:enabled').waitFor();
    await page.keyboard.press('j');
  }
  await page.getByRole('heading', { name: 'Post 105', level: 1 }).waitFor();
  await page.keyboard.press('Escape');
  await expect.poll(() => page.locator(':focus').textContent()).toBe('Post 105');
  expect(await isOnScreen(page, 'Post 105')).toBe(true);
}, 120_000);

test('the place survives a channel, a search, a reload and an article, which leaves no entry for Back', async () => {
  const { page } = await openArchive(130);
  await navEntry(page, 'Sample feed').click();
  await scrollThrough(page, 130);
  await card(page, 'Post 110').evaluate((found) => found.scrollIntoView({ block: 'center' }));
  const top = await topOf(page, 'Post 110');
  const isBack = () => expect.poll(() => topOf(page, 'Post 110')).toBe(top);

  await navEntry(page, 'News').click();
  await expect.poll(() => headlines(page)).toEqual(['Today']);
  await page.goBack();
  await isBack();

  await page.keyboard.press('/');
  await page.keyboard.type('"Post 7"');
  await expect.poll(() => headlines(page)).toEqual(['Post 7']);
  await page.goBack();
  await isBack();

  await page.reload();
  await isBack();

  for (const name of ['Post 109', 'Post 110']) {
    await page.getByRole('link', { name }).click();
    await button(page, 'Close').click();
    await isClosed(page);
  }
  await isBack();
  await page.goBack();
  await page.getByRole('heading', { name: 'All items' }).waitFor();
});

test('beside a long archive, older items are within reach, and come on screen greyed and not as new', async () => {
  const { page } = await openArchive(320);
  const showOlder = button(page, 'Show older items');
  expect((await showOlder.boundingBox()).y).toBeLessThan(300);
  await showOlder.click();

  await expect.poll(() => isOnScreen(page, 'Post 23')).toBe(true);
  const filter = () =>
    card(page, 'Yesterday')
      .locator('.picture')
      .evaluate((picture) => getComputedStyle(picture).filter);
  await expect.poll(filter).toContain('grayscale(1)');
  expect(await button(page, /^\d+ new item/).count()).toBe(0);
});
