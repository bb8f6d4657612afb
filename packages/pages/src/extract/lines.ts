import { lengthOf } from './measure.ts';
import {
  type Element,
  findElements,
  isBlock,
  isHeading,
  isLink,
  isMedia,
  isText,
  labelOf,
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
  /** The blocks around the line, outermost first. */
  path: Element[];
  /**
   * `link` only points elsewhere. `set-off` is a quotation, code or a table of data, where short lines and links
   * are normal.
   */
  kind: 'plain' | 'heading' | 'caption' | 'link' | 'set-off';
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

const CAPTION_LABEL = /caption|\b(?:credits?|cutline)\b/;
const MAX_LABELLED_CAPTION = 1000;
const MAX_UNMARKED_CAPTION = 200;
const SMALL_PRINT = new Set(['em', 'i', 'small', 'center']);
/** The "Read more:" before a link, in any language. */
const POINTER = /^[^.:：]{2,25}[:：]/;
const BARE_URL = /^(?:https?:\/\/|www\.)\S+$/;

export function readLines(root: Element): Line[] {
  const runs: Piece[][] = [[]];
  let followsImage = false;

  function visit(element: Element, outer: Context): void {
    const context = enter(element, outer);
    const isBoundary = context.path !== outer.path;
    if (isBoundary) runs.push([]);
    for (const child of element.children) {
      if (isText(child)) {
        runs.at(-1)?.push({ ...context, node: child, followsImage });
        followsImage &&= child.text.trim() === '';
      } else if (isMedia(child)) followsImage ||= child.name === 'img' || child.name === 'picture';
      else visit(child, context);
    }
    if (isBoundary) runs.push([]);
  }

  visit(root, { path: [], kind: 'plain', inLink: false, inSmallPrint: false });
  return runs.flatMap((run) => toLine(run) ?? []);
}

function enter(element: Element, outer: Context): Context {
  const kind = outer.kind === 'caption' || outer.kind === 'set-off' ? outer.kind : (kindOf(element) ?? outer.kind);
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
  // A table that lays out a page has no header cells.
  const hasHeader = ({ name, children }: Element): boolean =>
    name === 'th' || (name !== 'td' && children.some((child) => !isText(child) && hasHeader(child)));
  return element.name === 'pre' || element.name === 'blockquote' || (element.name === 'table' && hasHeader(element));
}

function toLine(run: Piece[]): Line | undefined {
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

  let { kind } = first;
  if (kind === 'plain' && length < MAX_UNMARKED_CAPTION && isSmallPrintUnderImage(pieces)) kind = 'caption';
  else if ((kind === 'plain' || kind === 'heading') && onlyPoints(text, linkShare)) kind = 'link';
  return { texts: pieces.map(({ node }) => node), text, length, linkShare, path: first.path, kind };
}

function isSmallPrintUnderImage(pieces: Piece[]): boolean {
  return pieces[0]?.followsImage === true && pieces.every((piece) => piece.inSmallPrint);
}

function onlyPoints(text: string, linkShare: number): boolean {
  return linkShare > (POINTER.test(text) ? 0.6 : 0.9) && !BARE_URL.test(text);
}
