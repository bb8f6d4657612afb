// The numbers by which the model judges a line. After a change here, fit it again: see `npm run fit`.

import { LABEL_CUES, TEXT_CUES } from './cues.ts';
import { isInMain } from './elements.ts';
import { type Facts, factsOf, type Reading } from './facts.ts';
import { endsSentence, type Line } from './lines.ts';

type Sign = (facts: Facts) => number | boolean;

/** Distances are in units of this many letters. */
const DISTANCE_UNIT = 500;
const GROUPS = ['alike', 'box', 'branch'] as const;
const SHARES = ['linked', 'shown', 'inArticle', 'prose', 'headings', 'onTopic'] as const;

const signsFor = <Source>(sources: readonly Source[], entryOf: (source: Source) => [string, Sign]) =>
  Object.fromEntries(sources.map(entryOf));

const SIGNS: Record<string, Sign> = {
  length: ({ line }) => line.length,
  linked: ({ line }) => line.linkShare,
  shown: ({ isShown }) => isShown,
  hidden: ({ isHidden }) => isHidden,
  inArticle: ({ inArticle }) => inArticle,
  price: ({ isPrice }) => isPrice,
  heading: ({ isHeading }) => isHeading,
  linkedHeading: ({ line, isHeading }) => isHeading && line.kind === 'link',
  paragraph: ({ line }) => line.path.at(-1)?.tagName === 'p',
  caption: ({ line }) => line.kind === 'caption',
  setOff: ({ line }) => line.kind === 'set-off',
  sentence: ({ line }) => endsSentence(line),
  topicWords: ({ topicWords }) => topicWords,
  ...signsFor(Object.entries(TEXT_CUES), ([name, words]) => [name, ({ lowerCase }) => words.test(lowerCase)]),
  ...signsFor(Object.keys(LABEL_CUES), (name) => [name, ({ cues }) => cues.has(name)]),

  insideMain: ({ line }) => isInMain(line.path),
  outsideMain: ({ line, page }) => page.hasMain && !isInMain(line.path),
  inFooterTag: ({ line }) => line.path.some(({ tagName }) => tagName === 'footer'),
  inHeaderTag: ({ line }) => line.path.some(({ tagName }) => tagName === 'header'),
  aboveHeadline: ({ progress }) => progress.length < 0,
  distance: ({ progress }) => Math.abs(progress.length) / DISTANCE_UNIT,
  proseDistance: ({ progress }) => Math.abs(progress.prose) / DISTANCE_UNIT,
  place: ({ progress, page }) => Math.max(progress.length, 0) / (page.length + 1),
  stepsFromHeadline: ({ stepsFromHeadline }) => stepsFromHeadline,
  headingsAbove: ({ progress }) => progress.headings,
  furtherReadingsAbove: ({ progress }) => progress.furtherReadings,
  underFurtherReading: ({ progress }) => progress.underFurtherReading,
  underCustomersWords: ({ progress }) => progress.underCustomersWords,
  underParticulars: ({ progress }) => progress.underParticulars,
  underTopic: ({ progress }) => progress.underTopic,

  ...signsFor(
    GROUPS.flatMap((group) => SHARES.map((share) => [group, share] as const)),
    ([group, share]) => [`${group}.${share}`, (facts) => facts[group][share]],
  ),
  'alike.count': ({ alike }) => alike.count,
  'alike.size': ({ alike, page }) => alike.length / (page.length + alike.length),
  'branch.size': ({ branch, page }) => branch.length / (page.length + branch.length + 1),
  'chrome.size': ({ chrome, page }) => chrome.length / (page.length + chrome.length + 1),
  'chrome.prose': ({ chrome }) => chrome.prose,
  'box.meanLength': ({ box }) => box.length / (box.count || 1),
  'box.prices': ({ box }) => box.prices,
  'box.control': ({ box }) => box.hasControl,
  'box.picture': ({ box }) => box.hasPicture,

  'page.product': ({ page }) => page.kind === 'product',
  'page.linked': ({ page }) => page.linked,
  'page.prices': ({ page }) => page.prices,

  // With so few pages to learn from, the model does not find these pairs by itself.
  entryOfAListing: ({ alike, page, isShown }) =>
    isShown && page.kind !== 'product' && Math.log(alike.count) * page.linked,
  farDownAListing: ({ progress, page }) => (Math.abs(progress.prose) / DISTANCE_UNIT) * page.linked,
  farDownAProduct: ({ progress, page }) => page.kind === 'product' && Math.abs(progress.prose) / DISTANCE_UNIT,
  linkOnAProduct: ({ box, page }) => page.kind === 'product' && box.linked,
  particular: ({ progress, isShown, box }) => isShown && progress.underParticulars && 1 - box.linked,
  nearHeadline: ({ progress, isShown }) => isShown && progress.length >= 0 && 1 / (1 + progress.length / DISTANCE_UNIT),
};

export const SIGN_NAMES = Object.keys(SIGNS);

/** Each line's signs, in the order of their names. They are logarithms, so that no huge page gives a huge number. */
export function signsOf(lines: Line[], reading: Reading): number[][] {
  const signs = Object.values(SIGNS);
  return factsOf(lines, reading).map((facts) => signs.map((read) => Math.log1p(Number(read(facts)))));
}
