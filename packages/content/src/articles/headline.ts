import type { Element } from '../html/tree.ts';
import { endsSentence, type Line, memberTest, SENTENCE_LENGTH } from './lines.ts';
import type { Clues } from './locate.ts';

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
  const storyOf = (line: Line) => line.path.findLast(({ tagName }) => tagName === 'article');
  const story = headline && storyOf(headline);
  if (!story) return [];
  return lines.filter((line) => isH1(line) && !line.path.includes(story)).flatMap((line) => storyOf(line) ?? []);
}

const isH1 = (line: Line) => line.path.some(({ tagName }) => tagName === 'h1');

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

const MAX_LEAD_LINES = 2;
const MAX_LINK_SHARE = 0.3;
/** Descriptions are often cut short, so only this many of their first characters are looked for. */
const OPENING_LENGTH = 50;

/**
 * The lead, which templates often put with the headline and not with the body: the first sentences between the two,
 * and the line that the page's description quotes.
 */
export function findLead(lines: Line[], body: Line[], { headline, suspects }: Clues, description: string): Line[] {
  const [first] = body;
  if (!first) return [];
  const above = lines.slice(0, lines.findIndex(memberTest([first])));
  const isSuspect = (line: Line) => line.path.some((block) => suspects.has(block) && !first.path.includes(block));
  const between = headline && above.includes(headline) ? above.slice(above.indexOf(headline) + 1) : [];
  const lead = new Set(between.filter((line) => readsAsLead(line) && !isSuspect(line)).slice(0, MAX_LEAD_LINES));

  const opening = description.slice(0, OPENING_LENGTH);
  const quoted = above.findLast((line) => line.length >= SENTENCE_LENGTH && line.text.includes(opening));
  if (opening.length === OPENING_LENGTH && quoted && quoted !== headline && quoted.kind !== 'link') lead.add(quoted);

  // Pages hold one copy for each size of screen, or repeat a sentence of the body.
  const inOrder = above.filter((line) => lead.has(line));
  const repeats = (line: Line, others: Line[]) => others.some(({ text }) => text.includes(line.text));
  return inOrder.filter((line, index) => !repeats(line, body) && !repeats(line, inOrder.slice(0, index)));
}

function readsAsLead(line: Line): boolean {
  if (line.length < SENTENCE_LENGTH || line.linkShare >= MAX_LINK_SHARE) return false;
  // Many leads are written without a full stop, but so are bylines, which are shorter.
  const isWhole = endsSentence(line) || line.length > 1.5 * SENTENCE_LENGTH;
  return line.kind === 'heading' || (line.kind === 'plain' && isWhole);
}
