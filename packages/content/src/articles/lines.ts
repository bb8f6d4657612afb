import { sumOf } from '@freshet/base/collections';
import { squeezed } from '../html/characters.ts';
import { type Element, find, isText, rawText, type Text } from '../html/tree.ts';
import { isBlock, isDataTable, isFormula, isHeading, isLink, isMedia, isPicture, labelOf } from './elements.ts';
import type { Footnotes } from './footnotes.ts';

/** A run of text between two block boundaries: the unit that is kept or left out. */
export interface Line {
  texts: Text[];
  text: string;
  length: number;
  /** The share of the line that is inside links, from 0 to 1. */
  linkShare: number;
  isSmallPrint: boolean;
  /** The blocks around the line, outermost first. */
  path: Element[];
  /** Equal for lines that one part of a template wrote: as deep, and in blocks of the same names and classes. */
  shape: string;
  /**
   * `link` only points elsewhere. `set-off` is a quotation, code, a formula, a footnote or a table of data, where short
   * lines and links are normal. `inset` is in a small box, which is the article's only if the text goes on after it.
   */
  kind: 'plain' | 'heading' | 'caption' | 'link' | 'set-off' | 'inset';
}

interface Context {
  path: Element[];
  kind: Line['kind'];
  inLink: boolean;
  inSmallPrint: boolean;
}

interface Piece {
  context: Context;
  node: Text;
  followsImage: boolean;
}

export const SENTENCE_LENGTH = 80;
const DENSE_SCRIPT = /[\u3040-\u30ff\u3400-\u9fff]/g;
/** A Chinese or Japanese character says about as much as this many Latin ones. */
const DENSE_WEIGHT = 3;

/** The length of a text in Latin letters or their equivalent, so that one threshold serves every script. */
export function lengthOf(text: string): number {
  const letters = text.trim().replace(/\s{2,}/g, ' ');
  return letters.length + (DENSE_WEIGHT - 1) * (letters.match(DENSE_SCRIPT)?.length ?? 0);
}

const SPACE: Text = { type: 'text', value: ' ' };
const CAPTION_LABEL = /caption|\b(?:credits?|cutline|legende?)\b/;
const MAX_LABELLED_CAPTION = 1000;
const MAX_UNMARKED_CAPTION = 200;
const SMALL_PRINT = new Set(['em', 'i', 'small', 'center']);
/** The "Read more:" before a link, in any language. */
export const POINTER = /^[^.:：]{2,25}[:：]/;
const BARE_URL = /^(?:https?:\/\/|www\.)\S+$/;

export function readLines(root: Element, footnotes: Footnotes): Line[] {
  const runs: Piece[][] = [[]];
  const runsWithFormulas = new Set<Piece[] | undefined>();
  let followsImage = false;

  function endRun(): void {
    const run = runs.at(-1) ?? [];
    if (run.length > 0 || runsWithFormulas.has(run)) runs.push([]);
  }

  function visit(element: Element, outer: Context): void {
    const context = enter(element, outer, footnotes);
    const isBoundary = context.path !== outer.path;
    if (isBoundary) endRun();
    for (const child of element.children) {
      if (isText(child)) {
        runs.at(-1)?.push({ context, node: child, followsImage });
        followsImage &&= child.value.trim() === '';
      } else if (child.tagName === 'br') runs.at(-1)?.push({ context, node: SPACE, followsImage });
      else if (isFormula(child)) runsWithFormulas.add(runs.at(-1));
      else if (isMedia(child)) followsImage ||= isPicture(child);
      else visit(child, context);
    }
    if (isBoundary) endRun();
  }

  visit(root, { path: [], kind: 'plain', inLink: false, inSmallPrint: false });
  return runs.flatMap((run) => toLine(run, runsWithFormulas.has(run)) ?? []);
}

function enter(element: Element, outer: Context, footnotes: Footnotes): Context {
  const isSettled = outer.kind === 'caption' || outer.kind === 'set-off';
  const kind = isSettled ? outer.kind : footnotes.has(element) ? 'set-off' : (kindOf(element) ?? outer.kind);
  const isOwnAnchor = kind === 'heading' && element.properties.href?.startsWith('#');
  return {
    path: isBlock(element) || kind !== outer.kind ? [...outer.path, element] : outer.path,
    kind,
    inLink: outer.inLink || (isLink(element) && !isOwnAnchor),
    inSmallPrint: outer.inSmallPrint || SMALL_PRINT.has(element.tagName),
  };
}

function kindOf(element: Element): Line['kind'] | undefined {
  if (isCaption(element)) return 'caption';
  if (isHeading(element)) return 'heading';
  return isSetOff(element) ? 'set-off' : undefined;
}

function isCaption(element: Element): boolean {
  if (element.tagName === 'figcaption') return true;
  const isContent = (inner: Element) => inner.tagName === 'table' || isSetOff(inner);
  const isPicture = element.tagName === 'figure' && !find(element, isContent);
  return (isPicture || CAPTION_LABEL.test(labelOf(element))) && lengthOf(rawText(element)) < MAX_LABELLED_CAPTION;
}

function isSetOff(element: Element): boolean {
  return element.tagName === 'pre' || element.tagName === 'blockquote' || isDataTable(element);
}

function toLine(run: Piece[], hasFormula: boolean): Line | undefined {
  const pieces = run.filter(({ node }) => node.value.trim() !== '');
  const [first] = pieces;
  if (!first) return undefined;
  const lengthIn = (some: Piece[]) => sumOf(some, ({ node }) => lengthOf(node.value));
  const length = lengthIn(pieces);
  const linkShare = lengthIn(pieces.filter((piece) => piece.context.inLink)) / length;
  const text = squeezed(run.map(({ node }) => node.value).join(''));

  const { path } = first.context;
  const isSmallPrint = pieces.every((piece) => piece.context.inSmallPrint);
  const readsAsCaption = length < MAX_UNMARKED_CAPTION && ((isSmallPrint && first.followsImage) || text.includes('©'));
  let { kind } = first.context;
  if (kind === 'plain' && hasFormula) kind = 'set-off';
  else if (kind === 'plain' && readsAsCaption) kind = 'caption';
  else if ((kind === 'plain' || kind === 'heading') && onlyPoints(text, linkShare)) kind = 'link';
  return {
    texts: pieces.map(({ node }) => node),
    text,
    length,
    linkShare,
    isSmallPrint,
    path,
    shape: shapeOf(path),
    kind,
  };
}

function shapeOf(path: Element[]): string {
  const blocks = path.slice(-2).map(({ tagName, properties }) => `${tagName}.${properties.class ?? ''}`);
  // Templates number their blocks.
  return `${path.length} ${blocks.join().replace(/(?<!\bh)\d+/g, '')}`;
}

function onlyPoints(text: string, linkShare: number): boolean {
  return linkShare > (POINTER.test(text) ? 0.6 : 0.9) && !BARE_URL.test(text);
}

/** A line that is no sentence counts for less: chrome is mostly such lines. */
const FRAGMENT_WEIGHT = 0.5;
const FULL_STOP = /[^.][.。।]["'”’“»«」）)]{0,3}$/;
const SENTENCE_END = /[.!?。！？؟।…:：]["'”’“»«」）)]{0,3}$/;

export const endsSentence = (line: Line) => SENTENCE_END.test(line.text);
export const isSentence = (line: Line) => line.length >= SENTENCE_LENGTH || endsSentence(line);

/** A sentence of the story may be all one link. Another story's headline has no full stop, and "Read more." is short. */
export function isProse({ kind, length, text }: Line): boolean {
  if (kind !== 'link') return kind !== 'caption';
  return length >= SENTENCE_LENGTH / 2 && FULL_STOP.test(text) && !POINTER.test(text);
}

export const totalLength = (lines: Line[]) => sumOf(lines, (line) => line.length);
export const linkedLength = (lines: Line[]) => sumOf(lines, (line) => line.length * line.linkShare);
export const totalWeight = (lines: Line[]) => sumOf(lines, weightOf);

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

/** A time of day, a year, a date in figures or an age. */
export const WHEN = /\d:\d\d|\b(?:19|20)\d\d\b|\d[./-]\d+[./-]\d|\d.* ago\b/;
const PRICE = /\p{Sc}\s?\d|\d\s?\p{Sc}/u;

export const isPrice = (line: Line) => line.length < SENTENCE_LENGTH && PRICE.test(line.text);

/** Copies of a page share its texts, so a line of one is known in another by those. */
export function memberTest(members: Line[]): (line: Line) => boolean {
  const texts = new Set(members.flatMap((line) => line.texts));
  return (line) => line.texts.some((text) => texts.has(text));
}
