import type { Line } from './lines.ts';
import type { Element } from './tree.ts';

/** A title and a headline may each add the name of a site or a section, but share at least this much. */
const MIN_OVERLAP = 1 / 3;

/** The line that heads the article: the first of those that look most like the page's title. */
export function findHeadline(lines: Line[], title: string): Line | undefined {
  const titleLetters = lettersOf(title);
  let headline: Line | undefined;
  let bestRank = 0;
  for (const line of lines) {
    const rank = rankOf(line, titleLetters);
    if (rank > bestRank) [headline, bestRank] = [line, rank];
  }
  return headline;
}

/** Each `<article>` with an `h1` of its own, beside the one that the page is about. */
export function otherStories(lines: Line[], headline: Line | undefined): Element[] {
  const storyOf = (line: Line) => line.path.findLast(({ name }) => name === 'article');
  const story = headline && storyOf(headline);
  if (!story) return [];
  return lines.filter((line) => isH1(line) && !line.path.includes(story)).flatMap((line) => storyOf(line) ?? []);
}

const isH1 = (line: Line) => line.path.some(({ name }) => name === 'h1');

/** Being an `h1` counts as much as matching the title in full. */
function rankOf(line: Line, titleLetters: string): number {
  const overlap =
    line.text.length * MIN_OVERLAP < titleLetters.length ? overlapOf(lettersOf(line.text), titleLetters) : 0;
  // An h1 that is a link, and is not the title, is the site's logo.
  if (overlap < MIN_OVERLAP) return isH1(line) && line.kind !== 'link' ? 2 : 0;
  return 1 + overlap + (isH1(line) ? 2 : line.kind === 'heading' ? 1 : 0);
}

/** How much of the longer text the shorter one makes up, if it is a part of it. */
function overlapOf(a: string, b: string): number {
  const [shorter, longer] = a.length < b.length ? [a, b] : [b, a];
  return longer.includes(shorter) ? shorter.length / longer.length : 0;
}

/** Case, spacing and punctuation differ between a page and its metadata. */
const lettersOf = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
