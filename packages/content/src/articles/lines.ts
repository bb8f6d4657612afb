import type { Footnotes } from './footnotes.ts';
import { labelOf } from './labels.ts';
import { lengthOf } from './measure.ts';
import {
  type Element,
  findElements,
  isBlock,
  isDataTable,
  isFormula,
  isHeading,
  isLink,
  isMedia,
  isPicture,
  isText,
  type Text,
  textOf,
} from './tree.ts';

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

interface Piece extends Context {
  node: Text;
  followsImage: boolean;
}

const CAPTION_LABEL = /caption|\b(?:credits?|cutline|legende?)\b/;
const MAX_LABELLED_CAPTION = 1000;
const MAX_UNMARKED_CAPTION = 200;
const SMALL_PRINT = new Set(['em', 'i', 'small', 'center']);
/** The "Read more:" before a link, in any language. */
const POINTER = /^[^.:：]{2,25}[:：]/;
const BARE_URL = /^(?:https?:\/\/|www\.)\S+$/;

export function readLines(root: Element, footnotes: Footnotes): Line[] {
  const runs: Piece[][] = [[]];
  const runsWithFormulas = new Set<Piece[] | undefined>();
  let followsImage = false;

  function visit(element: Element, outer: Context): void {
    const context = enter(element, outer, footnotes);
    const isBoundary = context.path !== outer.path;
    if (isBoundary) runs.push([]);
    for (const child of element.children) {
      if (isText(child)) {
        runs.at(-1)?.push({ ...context, node: child, followsImage });
        followsImage &&= child.text.trim() === '';
      } else if (child.name === 'br') runs.at(-1)?.push({ ...context, node: { text: ' ' }, followsImage });
      else if (isFormula(child)) runsWithFormulas.add(runs.at(-1));
      else if (isMedia(child)) followsImage ||= isPicture(child);
      else visit(child, context);
    }
    if (isBoundary) runs.push([]);
  }

  visit(root, { path: [], kind: 'plain', inLink: false, inSmallPrint: false });
  return runs.flatMap((run) => toLine(run, runsWithFormulas.has(run)) ?? []);
}

function enter(element: Element, outer: Context, footnotes: Footnotes): Context {
  const isSettled = outer.kind === 'caption' || outer.kind === 'set-off';
  const kind = isSettled ? outer.kind : footnotes.has(element) ? 'set-off' : (kindOf(element) ?? outer.kind);
  const isOwnAnchor = kind === 'heading' && element.attributes.href?.startsWith('#');
  return {
    path: isBlock(element) || kind !== outer.kind ? [...outer.path, element] : outer.path,
    kind,
    inLink: outer.inLink || (isLink(element) && !isOwnAnchor),
    inSmallPrint: outer.inSmallPrint || SMALL_PRINT.has(element.name),
  };
}

function kindOf(element: Element): Line['kind'] | undefined {
  if (isCaption(element)) return 'caption';
  if (isHeading(element)) return 'heading';
  return isSetOff(element) ? 'set-off' : undefined;
}

function isCaption(element: Element): boolean {
  if (element.name === 'figcaption') return true;
  const isContent = (inner: Element) => inner.name === 'table' || isSetOff(inner);
  const isPicture = element.name === 'figure' && findElements(element, isContent).length === 0;
  return (isPicture || CAPTION_LABEL.test(labelOf(element))) && lengthOf(textOf(element)) < MAX_LABELLED_CAPTION;
}

function isSetOff(element: Element): boolean {
  return element.name === 'pre' || element.name === 'blockquote' || isDataTable(element);
}

function toLine(run: Piece[], hasFormula: boolean): Line | undefined {
  const pieces = run.filter(({ node }) => node.text.trim() !== '');
  const [first] = pieces;
  if (!first) return undefined;
  const lengthIn = (some: Piece[]) => some.reduce((sum, { node }) => sum + lengthOf(node.text), 0);
  const length = lengthIn(pieces);
  const linkShare = lengthIn(pieces.filter((piece) => piece.inLink)) / length;
  const text = run
    .map(({ node }) => node.text)
    .join('')
    .replace(/\s+/g, ' ')
    .trim();

  const { path } = first;
  const isSmallPrint = pieces.every((piece) => piece.inSmallPrint);
  const readsAsCaption = length < MAX_UNMARKED_CAPTION && ((isSmallPrint && first.followsImage) || text.includes('©'));
  let { kind } = first;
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
  const blocks = path.slice(-2).map(({ name, attributes }) => `${name}.${attributes.class ?? ''}`);
  // Templates number their blocks.
  return `${path.length} ${blocks.join().replace(/(?<!\bh)\d+/g, '')}`;
}

function onlyPoints(text: string, linkShare: number): boolean {
  return linkShare > (POINTER.test(text) ? 0.6 : 0.9) && !BARE_URL.test(text);
}
