import { expect, test } from 'vitest';
import { FULL_FEEDS, formatOf, generateFeed } from './feed.ts';
import { generatePage } from './prose.ts';
import { times } from './random.ts';

const NOW = Date.UTC(2026, 0, 1);
const feeds = () => times(10, (number) => generateFeed(number, 'http://127.0.0.1:1', FULL_FEEDS, NOW));
const documents = () => [...feeds().map((feed) => formatOf(feed).render(feed)), ...times(2, generatePage)];

test('a number always gives the same feed or page, and no two numbers give the same', () => {
  expect(documents()).toEqual(documents());
  expect(new Set(documents()).size).toBe(12);
});

test("every entry is within Freshet's default window and display age", () => {
  for (const { entries } of feeds()) {
    expect(entries.length).toBeLessThanOrEqual(50);
    expect(entries.filter(({ publishedAt }) => +publishedAt > NOW || +publishedAt < NOW - 86_400_000)).toEqual([]);
  }
});
