import { systemClock } from '@freshet/base/clock';
import { expect, test } from 'vitest';
import { parseFeed } from './parser.ts';

test('a thread reads more documents than its heap could hold the remains of', { timeout: 240_000 }, async () => {
  const categories = Array.from({ length: 50 }, (_, n) => `<category>${n}</category>`).join('');
  const bytes = Buffer.from(`<rss><channel><item><title>Post</title>${categories}</item></channel></rss>`);
  const request = {
    bytes,
    url: 'http://127.0.0.1/',
    window: { cutoff: 0, maxCount: 50 },
    now: 0,
    knownFingerprints: [],
  };

  let entries = 0;
  for (let n = 0; n < 25_000; n++) entries += (await parseFeed(systemClock, request)).value.changedEntries.length;

  expect(entries).toBe(25_000);
});
