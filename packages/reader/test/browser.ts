import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type BrowserContextOptions, chromium } from 'playwright-core';
import { afterAll, beforeEach, expect, onTestFinished } from 'vitest';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const folders = (process.env.PATH ?? '').split(delimiter);
const executablePath =
  process.env.CHROMIUM_BIN || NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);

/** Gives a test file its browser. Without one its tests say that they are skipped, except in CI, where they fail. */
export function withBrowser() {
  const missing = 'Chromium is not on PATH, and CHROMIUM_BIN is not set';
  if (!executablePath && process.env.CI) throw new Error(`${missing}.`);
  if (!executablePath) process.stderr.write(`Skipped the browser tests: ${missing}.\n`);
  beforeEach(({ skip }) => skip(!executablePath, missing));

  let launched: ReturnType<typeof chromium.launch> | undefined;
  afterAll(async () => (await launched)?.close());

  /** A page in a new profile. Its test fails on any uncaught error or breach of the Content-Security-Policy. */
  return async function newPage(options: BrowserContextOptions = {}) {
    launched ??= chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
    // Without motion by default, since drawing the pulse with no GPU takes a core.
    const context = await (await launched).newContext({ reducedMotion: 'reduce', ...options });
    const faults: string[] = [];
    context.on('weberror', (event) => faults.push(String(event.error())));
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

export async function addFeed(page, url: string, channel = '') {
  await page.getByRole('button', { name: 'Add a feed' }).click();
  await page.getByLabel('Address of a feed or a site').fill(url);
  await page.getByLabel('Channel optional').fill(channel);
  await page.getByRole('button', { name: 'Add feed' }).click();
}
