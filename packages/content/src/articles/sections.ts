// A product, a service or a listing has no one body. Its content is all the sections of the page's main part.

import type { Element } from '../html/tree.ts';
import { anyWord, isContainer, isHeading, labelOf } from './elements.ts';
import type { Kind } from './kind.ts';
import { isSentence, type Line, SENTENCE_LENGTH, totalLength, totalWeight, weightOf } from './lines.ts';

/** Customers' words are a product's comments, and its footnotes are small print. */
const ASIDES = anyWord('reviews? feedback legal footnotes?');
const PRICE = /\p{Sc}\s?\d|\d\s?\p{Sc}/u;
/** With more of the text than this above it, a line is not the top of the page. */
const MAX_SHARE_ABOVE = 0.1;
/** A `<main>` with less of the text than this is misplaced. */
const MIN_MAIN_SHARE = 0.1;
/** Links that make up this much of a page are what it lists. */
const MIN_LISTED_SHARE = 0.1;
/** A shorter link is a button, unless it is a heading. */
const MIN_ENTRY_LENGTH = 15;
/** So many prices or linked headings are a grid of cards. */
const MIN_CARDS = 4;
/** An article has at least this share of its page's text in the sentences of one container, and more beside cards. */
const MIN_RUN_SHARE = 0.12;
const MIN_RUN_SHARE_BESIDE_CARDS = 0.2;

/** The content of a page that is no article, or undefined if it is one. `body` is what its article would be. */
export function sectionLines(all: Line[], headline: Line | undefined, body: Line[], kind: Kind): Line[] | undefined {
  if (kind === 'article') return undefined;
  const main = mainPart(all, headline);
  if (kind === 'product' || kind === 'showcase') return tidy(withoutAsides(main, [headline]), kind);

  const hasCards = main.filter((line) => isTitle(line) || isPrice(line)).length >= MIN_CARDS;
  const lines = hasCards ? main : sharingBlock(main, [headline, body[0], body.at(-1)]);
  const sections = tidy(withoutAsides(lines, [headline, body[0]]), kind);
  const share = hasCards ? MIN_RUN_SHARE_BESIDE_CARDS : MIN_RUN_SHARE;
  return longestRun(body) < totalLength(sections) * share ? sections : undefined;
}

/** The links on a product's page lead to other products, so they are never its entries. */
function tidy(lines: Line[], kind: Kind): Line[] {
  const distinct = withoutRepeats(lines);
  return withoutLinks(kind === 'product' ? distinct : withEntries(distinct));
}

const isMain = ({ tagName, properties }: Element) => tagName === 'main' || properties.role === 'main';
const isTitle = (line: Line) => line.kind === 'link' && line.path.some(isHeading);
const isPrice = (line: Line) => line.length < SENTENCE_LENGTH && PRICE.test(line.text);

function mainPart(lines: Line[], headline: Line | undefined): Line[] {
  const weight = totalWeight(lines);
  const start = headline ? lines.indexOf(headline) : 0;
  const rest = totalWeight(lines.slice(0, start)) < weight * MAX_SHARE_ABOVE ? lines.slice(start) : lines;
  const main = rest.filter((line) => line.path.some(isMain));
  return totalWeight(main) > weight * MIN_MAIN_SHARE ? main : rest;
}

/** The lines in the smallest block that holds all of `marks`. Beyond it are a sidebar and a footer with no label. */
function sharingBlock(lines: Line[], marks: (Line | undefined)[]): Line[] {
  const block = marks[0]?.path.findLast((each) => marks.every((mark) => mark?.path.includes(each)));
  return block ? lines.filter((line) => line.path.includes(block)) : lines;
}

function withoutAsides(lines: Line[], spared: (Line | undefined)[]): Line[] {
  const blocks = [...new Set(lines.flatMap((line) => line.path))];
  const asides = new Set(blocks.filter((block) => block.tagName === 'fieldset' || ASIDES.test(labelOf(block))));
  for (const block of spared.flatMap((line) => line?.path ?? [])) asides.delete(block);
  return lines.filter((line) => !line.path.some((block) => asides.has(block)));
}

/** Pages hold one copy for each size of screen, and carousels repeat their slides. Code, cells and prices may agree. */
function withoutRepeats(lines: Line[]): Line[] {
  const seen = new Set<string>();
  const mayRepeat = (line: Line) => isPrice(line) || line.kind === 'set-off';
  return lines.filter((line) => mayRepeat(line) || (!seen.has(line.text) && seen.add(line.text)));
}

/** In a listing, the links and the captions are its entries, and so they are text. */
function withEntries(lines: Line[]): Line[] {
  const isEntry = (line: Line) =>
    line.kind === 'caption' || isTitle(line) || (line.kind === 'link' && line.length >= MIN_ENTRY_LENGTH);
  if (totalLength(lines.filter(isEntry)) <= totalLength(lines) * MIN_LISTED_SHARE) return lines;
  return lines.map((line) => (isEntry(line) ? { ...line, kind: 'plain' } : line));
}

/** A heading over nothing but links goes with them. */
function withoutLinks(lines: Line[]): Line[] {
  const isLinkOrEnd = (index: number) => (lines[index]?.kind ?? 'link') === 'link';
  return lines.filter(({ kind }, index) =>
    kind === 'heading' ? !isLinkOrEnd(index + 1) || !isLinkOrEnd(index + 2) : kind !== 'link',
  );
}

/** The weight of the most sentences that one container has. */
function longestRun(body: Line[]): number {
  const runs = new Map<Element | undefined, number>();
  for (const line of body.filter((each) => isSentence(each) || each.kind === 'set-off')) {
    const container = line.path.findLast(isContainer);
    runs.set(container, (runs.get(container) ?? 0) + weightOf(line));
  }
  return [...runs.values()].reduce((most, weight) => Math.max(most, weight), 0);
}
