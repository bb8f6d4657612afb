import { page as articlePage, PROSE, picture, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { button, gate, headlines, isClosed, navEntry, PHONE, thumbnailWidths, withBrowser } from './browser.ts';

const newPage = withBrowser();

/** An archive with an item at each stage, whose pictures are on their pages and still to be found. */
async function startWithEveryStage() {
  const [server, publisher] = await Promise.all([startFreshet(), startPublisher()]);
  const image = publisher.serve('/tall.jpg', await picture({ width: 300, height: 900 }));
  const entries = [0, 2, 7, 13, 19, 30].map((hours) => ({
    title: `${hours} ${'Unbroken'.repeat(hours)}`,
    description: 'A few words.',
    date: Date.now() - hours * 3_600_000,
    xml: `<enclosure url="${publisher.origin}/${hours}.mp3" type="audio/mpeg"/>`,
    link: publisher.serve(`/${hours}`, articlePage({ image })),
  }));
  await server.add(publisher.serve('/feed', rss(entries)), { channels: ['日本語'], overrides: { archive: true } });
  return server;
}

/** As WCAG defines it, for two `rgb()` colours. */
function contrast(colours: string[]) {
  const luminances = colours.map((colour) => {
    const [r, g, b] = colour
      .match(/[\d.]+/g)
      .map((part) => part / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  });
  return Math.max(...luminances) / Math.min(...luminances);
}

test('card text keeps a contrast of 4.5 at every stage, light and dark, and only moves when motion is welcome', async () => {
  const [server, page] = await Promise.all([startWithEveryStage(), newPage()]);
  await page.goto(server.url);
  await expect.poll(() => headlines(page)).toHaveLength(6);

  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    const pairs = await page
      .locator('.card :is(a, p, bdi, time)')
      .evaluateAll((texts) =>
        texts.map((text) => [getComputedStyle(text).color, getComputedStyle(text.closest('.card')).backgroundColor]),
      );
    expect(pairs).toHaveLength(24);
    expect(Math.min(...pairs.map(contrast))).toBeGreaterThanOrEqual(4.5);
  }

  const animations = () =>
    page.evaluate(() => document.getAnimations().flatMap((animation) => animation.animationName ?? []));
  expect(await animations()).toEqual([]);
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await expect.poll(animations).toEqual(['pulse', 'glitch']);
});

test.each([320, 1280])('at %i px nothing overflows, and no card moves when its picture arrives', async (width) => {
  const [server, page] = await Promise.all([startWithEveryStage(), newPage({ viewport: { width, height: 1200 } })]);
  const measured = gate();
  await page.route('**/BatchPrefetchImages', (route) => measured.opened.then(() => route.continue()));
  await page.goto(server.url);
  await expect.poll(() => headlines(page)).toHaveLength(6);
  // The buttons of the heading and the cards come with the caller's role, which may arrive after the items.
  await button(page, 'Mark all as read').waitFor();
  const boxes = () =>
    page.locator('.card').evaluateAll((cards) => cards.map((card) => card.getBoundingClientRect().toJSON()));
  const before = await boxes();

  measured.open();
  await expect.poll(() => thumbnailWidths(page)).toHaveLength(6);
  expect(await boxes()).toEqual(before);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
});

test('on a phone Back closes the drawer, and every target is at least 44 px', async () => {
  const [server, page] = await Promise.all([startWithEveryStage(), newPage(PHONE)]);
  // A headline's link covers its card, and a checkbox's label is its target.
  const smallTargets = () =>
    page.locator(':is(a, button, input):visible:not(.prose *)').evaluateAll((controls) =>
      controls
        .map((control) => (control.matches('h2 a, label *') ? control.closest('label, .card') : control))
        .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 44)
        .map((target) => target.outerHTML),
    );
  await page.goto(server.url);
  await button(page, 'Play').first().tap();
  await page.getByText('This episode could not be played.').waitFor();
  await button(page, 'Channels and feeds').tap();
  await navEntry(page, '日本語').waitFor();
  expect(await smallTargets()).toEqual([]);
  await page.goBack();
  await isClosed(page);

  await button(page, 'Channels and feeds').tap();
  await navEntry(page, 'Sample feed').tap();
  await button(page, 'Feed settings').tap();
  await page.getByLabel('Filter').waitFor();
  expect(await smallTargets()).toEqual([]);
  await page.goBack();
  await page.locator('.card a').first().tap();
  await page.getByText(PROSE).first().waitFor();
  expect(await smallTargets()).toEqual([]);
  await page.goBack();
  await page.goBack();
  await page.getByRole('heading', { name: 'All items' }).waitFor();
  expect(await page.locator('dialog').count()).toBe(0);
});
