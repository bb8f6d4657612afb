import { sumOf } from '@freshet/base/collections';
import { extractArticle } from '@freshet/content/articles/article.ts';
import type { Line } from '@freshet/content/articles/lines.ts';
import { chanceOf, type Network } from '@freshet/content/articles/network.ts';
import { PAGE_SITE } from '../content/prose.ts';
import type { Example } from './train.ts';
import { contentShares, f1Of, wordsOf } from './words.ts';

export interface LabelledPage {
  html: string;
  /** The text that should be extracted. */
  expected: string;
}

/** Keeps a page with next to no content from outweighing the others. */
const SMOOTHING_WORDS = 100;

/** The lines that extraction asks the model about: none if the page is plainly an article or a thread. */
export function examplesOf({ html, expected }: LabelledPage): Example[] {
  const asked: { signs: number[]; line: Line }[] = [];
  extractArticle(html, PAGE_SITE, (signs, line) => {
    asked.push({ signs, line });
    return 0;
  });
  // Lines under another root are those of a fallback, such as `noscript`.
  const shown = asked.filter(({ line }) => line.path[0] === asked[0]?.line.path[0]);
  const [lines, expectedWords] = [shown.map(({ line }) => wordsOf(line.text)), wordsOf(expected)];
  const labels = contentShares(lines, expectedWords);
  const examples = shown.map(({ signs }, at) => ({ signs, label: labels[at] ?? 0, weight: lines[at]?.length ?? 0 }));
  // A line weighs about as much as it can change its page's F1.
  const pageWords = expectedWords.length + sumOf(examples, ({ label, weight }) => label * weight) + SMOOTHING_WORDS;
  return examples.map((example) => ({ ...example, weight: example.weight / pageWords }));
}

/** The F1 of what is extracted from a page with this network. */
export function scoreOf({ html, expected }: LabelledPage, network: Network): number {
  const { contentText } = extractArticle(html, PAGE_SITE, (signs) => chanceOf(network, signs));
  return f1Of(wordsOf(contentText), wordsOf(expected));
}
