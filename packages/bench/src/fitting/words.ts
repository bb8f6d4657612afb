// Compares a page's text with the text that is expected of it, word by word.

import { sumOf } from '@freshet/base/collections';

export const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];

/** Gives a function that counts how many of some words are among `expected`. Each of those is matched only once. */
function matcher(expected: string[]): (words: string[]) => number {
  const left = new Map<string, number>();
  for (const word of expected) left.set(word, (left.get(word) ?? 0) + 1);
  return (words) =>
    sumOf(words, (word) => {
      const count = left.get(word) ?? 0;
      left.set(word, count - 1);
      return Number(count > 0);
    });
}

/** WCXB's metric: the F1 of the words, counted with repeats. */
export function f1Of(actual: string[], expected: string[]): number {
  const total = actual.length + expected.length;
  return total === 0 ? 1 : (2 * matcher(expected)(actual)) / total;
}

const RUN_LENGTH = 3;
/** A line with less than this share of its words in expected runs has those by chance. */
const MIN_COVER = 0.35;

const runsOf = (words: string[], length: number) => words.map((_, at) => words.slice(at, at + length).join(' '));

/**
 * How much of each line is content, from 0 to 1. A line is found by runs of words, which may reach into the lines
 * beside it. Of two that are alike, only as many count as are expected.
 */
export function contentShares(lines: string[][], expected: string[]): number[] {
  const expectedRuns = new Set([...runsOf(expected, RUN_LENGTH), ...runsOf(expected, 2)]);
  const words = lines.flat();
  const covered = words.map(() => 0);
  for (const [at, run] of runsOf(words, RUN_LENGTH).entries()) {
    if (expectedRuns.has(run)) covered.fill(1, at, at + RUN_LENGTH);
  }
  let end = 0;
  const found = lines.map((line) => {
    end += line.length;
    const cover = sumOf(covered.slice(end - line.length, end), Number) / (line.length || 1);
    return { line, cover: line.length === 2 && expectedRuns.has(line.join(' ')) ? Math.max(cover, 0.5) : cover };
  });
  const match = matcher(expected);
  const surest = found.filter(({ cover }) => cover >= MIN_COVER).sort((a, b) => b.cover - a.cover);
  const shares = new Map(surest.map(({ line }) => [line, match(line) / line.length]));
  return lines.map((line) => shares.get(line) ?? 0);
}
