// A product, a service or a listing has no one body. Its content is whichever of its lines are likely to be.

import { groupByEach, sumOf } from '@freshet/base/collections';
import { names } from '../html/elements.ts';
import type { Element } from '../html/tree.ts';
import { anyWord, isContainer, labelOf } from './elements.ts';
import type { Reading } from './facts.ts';
import { FITTED } from './gen/fitted.ts';
import { isPrice, isProse, isSentence, type Line, memberTest, readLines, totalLength, totalWeight } from './lines.ts';
import { chanceOf } from './network.ts';
import { signsOf } from './signs.ts';
import { spaceOut } from './spacing.ts';

/** Gives the chance that a line is content. */
export type Judge = (signs: number[], line: Line) => number;

export const fittedJudge: Judge = (signs) => chanceOf(FITTED, signs);

/** A page with this share of its text in the sentences of one container is an article: if it says so, and if not. */
const ARTICLE_RUN_SHARE = { declared: 0.06, undeclared: 0.25 };
/** Short of that, its sections must be expected to gain this much F1 over the article for each unit of that share. */
const MIN_GAIN = 0.25;
/** On a page with no content, even the likeliest line is less likely than this. */
const MIN_CHANCE = 0.2;
/** A link with as many copies as this is a button on every card. */
const BUTTON_COPIES = 4;
/** Customers' words are a product's comments, and its footnotes are small print. */
const ASIDES = anyWord(`
  reviews? feedback comments? legal disclaimers? footnotes? filters? facets? refine\\w*
  breadcrumbs? cookies? consent gdpr modal popup drawer dialog tooltip popover
`);
const ASIDE_TAGS = names('nav fieldset');
const SECTIONING = names('main article section li footer');

/** The content of a page that is no article, or undefined if it is one. `whole` still has its chrome. */
export function sectionLines(whole: Element, found: Reading, judge: Judge): Line[] | undefined {
  const { kind } = found;
  const isNoArticle = kind === 'product' || kind === 'showcase';
  const runShare = isNoArticle ? 0 : longestRun(found.article) / (totalLength(found.shown) + 1);
  if (runShare >= ARTICLE_RUN_SHARE[kind === 'article' ? 'declared' : 'undeclared']) return undefined;
  spaceOut(whole);
  const lines = withoutRepeats(withoutAsides(readLines(whole, new Map()), found), found.shown);
  const signs = signsOf(lines, found);
  const chances = new Map(lines.map((line, index) => [line, judge(signs[index] ?? [], line)]));
  const expectedIn = (some: Line[]) => sumOf(some, (line) => line.length * (chances.get(line) ?? 0));
  const content = expectedIn(lines);
  const expectedF1 = (some: Line[]) => (2 * expectedIn(lines.filter(memberTest(some)))) / (totalLength(some) + content);

  // The likeliest parts are taken for as long as each raises the F1 that can be expected.
  const parts = partsOf(lines).map((part) => ({ part, chance: expectedIn(part) / totalLength(part) }));
  const taken = new Set<Line>();
  let [right, length] = [0, 0];
  for (const { part, chance } of parts.sort((a, b) => b.chance - a.chance)) {
    if (chance < MIN_CHANCE || chance < right / (length + content)) break;
    [right, length] = [right + expectedIn(part), length + totalLength(part)];
    for (const line of part) taken.add(line);
  }
  const sections = lines.filter((line) => taken.has(line));
  const gain = expectedF1(sections) - expectedF1(found.article.filter(isProse));
  if (sections.length === 0 || gain < runShare * MIN_GAIN) return undefined;
  // In a listing, the links and the captions are its entries, and so they are text.
  return sections.map((line) => (isProse(line) ? line : { ...line, kind: 'plain' }));
}

/** What is kept whole or not at all: a table, a quotation, a plain list, and a heading with the text after it. */
function partsOf(lines: Line[]): Line[][] {
  const wholeOf = ({ kind, path }: Line) =>
    kind === 'set-off'
      ? path.findLast(({ tagName }) => tagName === 'table' || tagName === 'blockquote')
      : kind === 'plain' && path.at(-1)?.tagName === 'li' && path.at(-2);
  const parts: Line[][] = [];
  for (const [index, line] of lines.entries()) {
    const [previous, whole] = [lines[index - 1], wholeOf(line)];
    const goesOn =
      previous && (previous.kind === 'heading' ? line.kind !== 'link' : whole && whole === wholeOf(previous));
    if (goesOn) parts.at(-1)?.push(line);
    else parts.push([line]);
  }
  return parts;
}

function withoutAsides(lines: Line[], { kind, headline, article }: Reading): Line[] {
  const blocks = [...new Set(lines.flatMap((line) => line.path))];
  const asides = new Set(blocks.filter((block) => ASIDE_TAGS.has(block.tagName) || ASIDES.test(labelOf(block))));
  const top = (headline && lines.find(memberTest([headline]))) ?? lines.find(isSentence);
  for (const block of top?.path ?? []) asides.delete(block);
  // A page that declares no kind may be about what its labels name.
  const isSpared = memberTest(kind === 'unknown' ? article : []);
  const isAside = (line: Line) => !isSpared(line) && line.path.some((block) => asides.has(block));
  return lines.filter((line) => !isAside(line) && !isInPageFooter(line, headline && top));
}

/** A card may have a footer too. One that holds the headline is only a wrapper. */
function isInPageFooter({ path }: Line, headline: Line | undefined): boolean {
  const outermost = path.find(({ tagName }) => SECTIONING.has(tagName));
  return outermost?.tagName === 'footer' && !headline?.path.includes(outermost);
}

/** Pages hold one copy for each size of screen, and carousels repeat their slides. Code, cells and prices may agree. */
function withoutRepeats(lines: Line[], shown: Line[]): Line[] {
  const isShown = memberTest(shown);
  const copies = [...groupByEach(lines, (line) => [line.text]).values()];
  const isButton = (same: Line[]) => same.length >= BUTTON_COPIES && same.every(({ kind }) => kind === 'link');
  const firsts = new Set(copies.filter((same) => !isButton(same)).map((same) => same.find(isShown) ?? same[0]));
  return lines.filter((line) => firsts.has(line) || line.kind === 'set-off' || isPrice(line));
}

/** The weight of the most sentences that one container has. A footer's small print is no article, however long. */
function longestRun(body: Line[]): number {
  const inFooter = ({ path }: Line) => path.some(({ tagName }) => tagName === 'footer');
  const sentences = body.filter((line) => (isSentence(line) || line.kind === 'set-off') && !inFooter(line));
  const runs = groupByEach(sentences, (line) => [line.path.findLast(isContainer)]);
  return [...runs.values()].reduce((most, run) => Math.max(most, totalWeight(run)), 0);
}
