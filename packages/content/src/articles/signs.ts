// How likely each line of a product, a service or a listing is to be its content: a logistic regression on a few signs.
//
// The weights were fitted, with a ridge of 0.2, to some 150 such pages from the development split of WCXB (Murrough
// Foley, CC BY 4.0), each line counting by its share of its page's words. The signs were chosen by backward
// elimination, and checked by five-fold cross-validation over pages.

import { groupByEach } from '@freshet/base/collections';
import { type Element, find } from '../html/tree.ts';
import { isControl, isHeading, isMain, isStreamed } from './elements.ts';
import { type Line, linkedLength, memberTest, totalLength, totalWeight, weightOf } from './lines.ts';

/** What reading the page as an article found. */
export interface Reading {
  /** The page's title and description. */
  topic: string;
  isProduct: boolean;
  /** The lines that are not chrome. */
  shown: Line[];
  headline: Line | undefined;
  article: Line[];
}

type Facts = ReturnType<typeof factsOf>[number];

/** Each sign's weight in the log-odds, and its value for a line. */
const SIGNS: Record<string, [number, (facts: Facts) => number | boolean]> = {
  always: [-1.42, () => true],
  notChrome: [0.28, ({ isShown }) => isShown],
  inArticle: [0.81, ({ inArticle }) => inArticle],
  inHeaderOrFooter: [
    -1.43,
    ({ line }) => line.path.some(({ tagName }) => tagName === 'header' || tagName === 'footer'),
  ],
  outsideMain: [
    -1.66,
    ({ line, page }) => page.hasMain && !line.path.some((block) => isMain(block) || isStreamed(block)),
  ],
  aboveHeadline: [-0.85, ({ isAbove }) => isAbove],
  onTopic: [0.73, ({ topicWords }) => Math.min(topicWords / 3, 1)],
  linked: [-0.6, ({ line }) => line.linkShare],
  linkedHeading: [0.75, ({ line }) => line.kind === 'link' && line.path.some(isHeading)],
  amongLinks: [-1, ({ box }) => box.linkShare],
  amongLongLines: [0.4, ({ box }) => Math.log1p(box.meanLength)],
  besideControl: [-0.67, ({ box }) => box.hasControl],
  entryOfAListing: [0.87, ({ alike, page }) => Math.log(alike) * page.linkShare],
  farDownAListing: [-1.53, ({ distance, page }) => distance * page.linkShare],
  farDownAProduct: [-0.69, ({ distance, page }) => page.isProduct && distance],
  linkOnAProduct: [-1.08, ({ box, page }) => page.isProduct && box.linkShare],
};

const LONG_WORD = /[\p{L}\p{N}]{4,}/gu;
/** A line's box is the smallest block around it that has this many lines. */
const BOX_LINES = 3;
/** With more lines than this, a box is a part of the page, and its controls say nothing of one line. */
const MAX_PROMPT_LINES = 12;
/** Distance from the headline is the logarithm of the text between, in units of this many letters. */
const DISTANCE_UNIT = 500;

/** For each line, the chance that it is content. */
export function chancesOf(lines: Line[], reading: Reading): Map<Line, number> {
  const signs = Object.values(SIGNS);
  const oddsOf = (facts: Facts) => signs.reduce((sum, [weight, read]) => sum + weight * Number(read(facts)), 0);
  return new Map(factsOf(lines, reading).map((facts) => [facts.line, 1 / (1 + Math.exp(-oddsOf(facts)))]));
}

function factsOf(lines: Line[], { topic, isProduct, shown, headline, article }: Reading) {
  const [isShown, inArticle] = [memberTest(shown), memberTest(article)];
  const byBlock = groupByEach(lines, (line) => line.path);
  const byShape = groupByEach(lines, (line) => [line.shape]);
  const linkShare = linkedLength(shown) / (totalLength(shown) + 1);
  const page = { isProduct, linkShare, hasMain: [...byBlock.keys()].some(isMain) };
  const topicWords = new Set(topic.toLowerCase().match(LONG_WORD));
  const boxes = new Map<Element | undefined, ReturnType<typeof measureBox>>();

  const start = headline ? Math.max(lines.findIndex(memberTest([headline])), 0) : 0;
  const weightAbove = totalWeight(lines.slice(0, start).filter(isShown));
  let before = 0;
  return lines.map((line, index) => {
    const block = line.path.findLast((each) => (byBlock.get(each)?.length ?? 0) >= BOX_LINES);
    const box = boxes.get(block) ?? measureBox(block, (block && byBlock.get(block)) ?? lines);
    boxes.set(block, box);
    const words = line.text.toLowerCase().match(LONG_WORD) ?? [];
    const facts = {
      line,
      box,
      page,
      isShown: isShown(line),
      inArticle: inArticle(line),
      isAbove: index < start,
      distance: Math.log1p(Math.abs(before - weightAbove) / DISTANCE_UNIT),
      alike: byShape.get(line.shape)?.length ?? 1,
      topicWords: new Set(words.filter((word) => topicWords.has(word))).size,
    };
    if (facts.isShown) before += weightOf(line);
    return facts;
  });
}

function measureBox(block: Element | undefined, lines: Line[]) {
  const hasControl = lines.length <= MAX_PROMPT_LINES && Boolean(block && find(block, isControl));
  const length = totalLength(lines);
  return { hasControl, linkShare: linkedLength(lines) / length, meanLength: length / lines.length };
}
