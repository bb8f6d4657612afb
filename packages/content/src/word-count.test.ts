import { expect, test } from 'vitest';
import { countWords } from './word-count.ts';

test.each([
  ['', 0],
  ["It’s a well-known fact — 42 % don't.", 6],
  ['Déjà vu, сегодня!', 3],
  ['今日は晴れ。Node 20', 5],
])('%j has %i words', (text, count) => {
  expect(countWords(text)).toBe(count);
});
