import { findProgram } from '@freshet/testkit';
import { type BrowserContextOptions, chromium } from 'playwright-core';
import { beforeEach, expect, onTestFinished } from 'vitest';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const executablePath = process.env.CHROMIUM_BIN || NAMES.map(findProgram).find(Boolean);

/** One for all the files of a worker. Playwright ends it with the process. */
let launched: ReturnType<typeof chromium.launch> | undefined;

/** Gives a test file the browser. Without one its tests say that they are skipped, except in CI, where they fail. */
export function withBrowser() {
  const missing = 'Chromium is not on PATH, and CHROMIUM_BIN is not set';
  if (!executablePath && process.env.CI) throw new Error(`${missing}.`);
  if (!executablePath) process.stderr.write(`Skipped the browser tests: ${missing}.\n`);
  beforeEach(({ skip }) => skip(!executablePath, missing));

  /** A page in a new profile. Its test fails on any uncaught error or breach of the Content-Security-Policy. */
  return async function newPage(options: BrowserContextOptions = {}) {
    launched ??= chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
    // Without motion by default, since drawing the pulse with no GPU takes a core.
    const context = await (await launched).newContext({ reducedMotion: 'reduce', ...options });
    const faults: string[] = [];
    context.on('weberror', (event) => faults.push(String(event.error())));
    context.setDefaultTimeout(30_000);
    await context.exposeFunction('reportViolation', (violation: string) => faults.push(violation));
    await context.addInitScript(() =>
      addEventListener('securitypolicyviolation', (event) =>
        reportViolation(`${event.violatedDirective}: ${event.blockedURI}`),
      ),
    );
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    return context.newPage();
  };
}

export const headlines = (page) => page.locator('.card h2').allTextContents();

/** The widths of the thumbnails that have loaded. */
export const thumbnailWidths = (page) =>
  page.locator('.thumbnail[data-loaded=true]').evaluateAll((images) => images.map((image) => image.naturalWidth));

export const HOUR = 3_600_000;
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** An entry for `rss`. */
export const post = (title, hours = 0) => ({ title, guid: title, date: Date.now() - hours * HOUR });

/** Entries an hour apart, newest first. */
export const manyPosts = (count) =>
  Array.from({ length: count }, (_, n) => ({ ...post(`Post ${n}`, 1 + n), description: `Words of number ${n}.` }));

export const ARCHIVE = { overrides: { archive: true } };

export const button = (scope, name) => scope.getByRole('button', { name, exact: typeof name === 'string' });
export const card = (page, headline) => page.locator('.card', { has: page.getByText(headline, { exact: true }) });
export const navEntry = (page, name) => page.getByRole('navigation').getByRole('link', { name });
export const showsCards = (page, titles) => expect.poll(() => headlines(page)).toEqual(titles);
export const isClosed = (page) => page.locator('dialog').waitFor({ state: 'detached' });

export async function preview(page, url: string) {
  await button(page, 'Add a feed').click();
  await page.getByLabel('Address of a feed or a site').fill(url);
  await button(page, 'Preview').click();
}

export async function addFeed(page, url: string) {
  await preview(page, url);
  await button(page, 'Subscribe').click();
  await isClosed(page);
}

export async function signIn(page, token: string) {
  await page.getByLabel('API key or token').fill(token);
  await page.keyboard.press('Enter');
}

/** Scrolls down until the list has that many cards. */
export async function scrollThrough(page, count: number) {
  const scrollToEnd = () => page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await expect.poll(() => scrollToEnd().then(() => page.locator('.card').count())).toBe(count);
}

/** How far a card is from the top of the window; undefined while it is not in the list. */
export const topOf = (page, headline) =>
  card(page, headline).evaluateAll(([found]) => found && Math.round(found.getBoundingClientRect().top));

/** Holds back what waits for `opened`, until `open` is called. */
export function gate() {
  let open: () => void;
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}
