import type { Line } from './lines.ts';
import { SENTENCE_LENGTH } from './measure.ts';

/** A line that is no sentence counts for less: chrome is mostly such lines. */
const FRAGMENT_WEIGHT = 0.5;
const SENTENCE_END = /[.!?。！？؟।…:：]["'”’“»«」）)]{0,3}$/;

export const endsSentence = (line: Line) => SENTENCE_END.test(line.text);
export const isSentence = (line: Line) => line.length >= SENTENCE_LENGTH || endsSentence(line);

const sum = (lines: Line[], amountOf: (line: Line) => number) =>
  lines.reduce((total, line) => total + amountOf(line), 0);

export const totalLength = (lines: Line[]) => sum(lines, (line) => line.length);
export const linkedLength = (lines: Line[]) => sum(lines, (line) => line.length * line.linkShare);
export const totalWeight = (lines: Line[]) => sum(lines, weightOf);

/** How much of an article's text the line would be, in letters. */
export function weightOf(line: Line): number {
  if (line.kind === 'caption' || line.kind === 'link') return 0;
  return line.length * (1 - line.linkShare) * (isSentence(line) ? 1 : FRAGMENT_WEIGHT);
}

/** One template writes all of an article's paragraphs, so they are the lines whose shape weighs most. */
export function paragraphShape(lines: Line[]): string | undefined {
  const weights = new Map<string, number>();
  for (const line of lines) weights.set(line.shape, (weights.get(line.shape) ?? 0) + weightOf(line));
  return heaviest(weights);
}

/** The first of the keys with the greatest weight. */
export function heaviest<Key>(weights: Map<Key, number>): Key | undefined {
  return [...weights].sort(([, a], [, b]) => b - a)[0]?.[0];
}
