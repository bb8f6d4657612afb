// Measures each line of a page, with the lines around it and those that the same template wrote.

import { groupByEach, sumOf } from '@freshet/base/collections';
import { type Element, find } from '../html/tree.ts';
import { isHidden } from './chrome.ts';
import { CUSTOMERS_WORDS, FURTHER_READING, LABEL_CUES, PARTICULARS } from './cues.ts';
import { isControl, isHeading, isMain, isPicture, labelOf } from './elements.ts';
import type { Kind } from './kind.ts';
import { isPrice, isSentence, type Line, memberTest, weightOf } from './lines.ts';

/** What reading the page as an article found. */
export interface Reading {
  /** The page's title and description. */
  topic: string;
  kind: Kind;
  /** The lines that are not chrome. */
  shown: Line[];
  headline: Line | undefined;
  article: Line[];
}

export type Facts = ReturnType<typeof factsOf>[number];
type OwnFacts = ReturnType<ReturnType<typeof lineReader>>;

const LONG_WORD = /[\p{L}\p{N}]{4,}/gu;
/** A line's box is the smallest block around it that has this many lines. */
const BOX_LINES = 3;
/** With more lines than this, a box is a part of the page, and its controls say nothing of one line. */
const MAX_CARD_LINES = 20;
/** A longer heading states something, where a shorter one names a part of the page. */
const MAX_NAME_LENGTH = 50;

function remembering<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}

function lineReader({ topic, shown, article }: Reading) {
  const [isShown, inArticle] = [memberTest(shown), memberTest(article)];
  const topicWords = new Set(topic.toLowerCase().match(LONG_WORD));
  return (line: Line) => {
    const lowerCase = line.text.toLowerCase();
    return {
      line,
      lowerCase,
      isShown: isShown(line),
      inArticle: inArticle(line),
      isPrice: isPrice(line),
      isHeading: line.path.some(isHeading),
      prose: isSentence(line) ? weightOf(line) : 0,
      topicWords: new Set(lowerCase.match(LONG_WORD)?.filter((word) => topicWords.has(word))).size,
    };
  };
}

function measureGroup(group: OwnFacts[]) {
  const length = sumOf(group, ({ line }) => line.length);
  const shareOf = (part: (own: OwnFacts) => number | boolean) =>
    sumOf(group, (own) => own.line.length * Number(part(own))) / (length || 1);
  return {
    length,
    count: group.length,
    linked: shareOf(({ line }) => line.linkShare),
    shown: shareOf(({ isShown }) => isShown),
    inArticle: shareOf(({ inArticle }) => inArticle),
    prose: shareOf(({ prose }) => prose > 0),
    headings: shareOf(({ isHeading }) => isHeading),
    onTopic: shareOf(({ topicWords }) => topicWords > 0),
    prices: sumOf(group, ({ isPrice }) => Number(isPrice)) / (group.length || 1),
  };
}

const CUES = Object.entries(LABEL_CUES);

/** Gives a function that is called with each line in turn, and says how far the page has come since its headline. */
function progressTracker(above: OwnFacts[]) {
  const shownAbove = above.filter(({ isShown }) => isShown);
  let progress = {
    /** Negative above the headline. */
    length: -sumOf(shownAbove, ({ line }) => line.length),
    prose: -sumOf(shownAbove, ({ prose }) => prose),
    headings: 0,
    furtherReadings: 0,
    underFurtherReading: false,
    underCustomersWords: false,
    underParticulars: false,
    underTopic: false,
  };
  return ({ line, lowerCase, isShown, isHeading, prose, topicWords }: OwnFacts) => {
    if (isHeading && line.kind !== 'link' && line.path.some(({ tagName }) => /^h[1-3]$/.test(tagName))) {
      const name = line.length < MAX_NAME_LENGTH ? lowerCase : '';
      const counts = isShown && progress.length > 0;
      progress.underFurtherReading = FURTHER_READING.test(name);
      progress.underCustomersWords = CUSTOMERS_WORDS.test(name);
      progress.underParticulars = PARTICULARS.test(name);
      progress.underTopic = topicWords > 0;
      progress.headings += Number(counts);
      progress.furtherReadings += Number(counts && progress.underFurtherReading);
    }
    const reached = progress;
    progress = { ...reached };
    if (isShown) {
      progress.length += line.length;
      progress.prose += prose;
    }
    return reached;
  };
}

export function factsOf(lines: Line[], reading: Reading) {
  const owns = lines.map(lineReader(reading));
  const byBlock = groupByEach(owns, ({ line }) => line.path);
  const byShape = groupByEach(owns, ({ line }) => [line.shape]);
  const countIn = (block: Element) => byBlock.get(block)?.length ?? 0;
  const measureShape = remembering((shape: string) => measureGroup(byShape.get(shape) ?? []));
  const measureBlock = remembering((block?: Element) => measureGroup((block && byBlock.get(block)) ?? []));
  const readBlock = remembering((block: Element) => {
    const label = `${block.tagName} ${labelOf(block)} ${block.properties.role ?? ''}`;
    return { isHidden: isHidden(block), cues: CUES.filter(([, words]) => words.test(label)).map(([name]) => name) };
  });
  const readBox = remembering((box?: Element) => {
    const holds = (test: (element: Element) => boolean) =>
      Boolean(box && countIn(box) <= MAX_CARD_LINES && find(box, test));
    return { ...measureBlock(box), hasControl: holds(isControl), hasPicture: holds(isPicture) };
  });

  const page = {
    ...measureGroup(owns.filter(({ isShown }) => isShown)),
    kind: reading.kind,
    hasMain: [...byBlock.keys()].some(isMain),
  };
  const start = reading.headline ? Math.max(lines.findIndex(memberTest([reading.headline])), 0) : 0;
  const headlinePath = lines[start]?.path ?? [];
  const progressAt = progressTracker(owns.slice(0, start));

  return owns.map((own) => {
    const { path, shape } = own.line;
    // What is around the headline too describes the whole page.
    const apart = path.filter((block, depth) => block !== headlinePath[depth]);
    return {
      ...own,
      page,
      progress: progressAt(own),
      cues: new Set(apart.flatMap((block) => readBlock(block).cues)),
      isHidden: apart.some((block) => readBlock(block).isHidden),
      /** How many blocks above the headline is the first one that also holds the line. */
      stepsFromHeadline: headlinePath.length - (path.length - apart.length),
      alike: measureShape(shape),
      box: readBox(path.findLast((block) => countIn(block) >= BOX_LINES)),
      /** The widest block around the line that does not hold the headline. */
      branch: measureBlock(apart[0] ?? path.at(-1)),
      /** The widest block around it that was taken for chrome. It is empty if the line is shown. */
      chrome: measureBlock(own.isShown ? undefined : path.find((block) => measureBlock(block).shown === 0)),
    };
  });
}
