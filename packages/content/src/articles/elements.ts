// What an element of a page is, going by its name and by the words in its class and id.

import { BLOCKS, names } from '../html/elements.ts';
import { isTexScript } from '../html/formulas.ts';
import { childElements, type Element, element, find, isText, type Node, rawText } from '../html/tree.ts';

const PAGE_BLOCKS = new Set([...BLOCKS, ...names('center fieldset form main nav tbody td tfoot th thead')]);
const CONTAINERS = names('div article section main aside td');
const CONTROLS = names('input button select textarea');
const MEDIA = names('img picture video audio iframe embed noscript svg math script');

export const isBlock = (node: Node): boolean => !isText(node) && PAGE_BLOCKS.has(node.tagName);
/**
 * What is kept whole or not at all, and whose text is not prose: pictures, players, formulas, the boxes of a task list,
 * and `noscript`, where lazy loaders keep their pictures.
 */
export const isMedia = (element: Element): boolean => MEDIA.has(element.tagName) || isCheckbox(element);
export const isPicture = ({ tagName }: Element): boolean => tagName === 'img' || tagName === 'picture';
export const isFormula = (element: Element): boolean => element.tagName === 'math' || isTexScript(element);
export const isControl = (element: Element): boolean =>
  CONTROLS.has(element.tagName) && !isCheckbox(element) && !isQuestion(element);
/** A button that unfolds its answer is the answer's heading. */
export const isQuestion = (element: Element): boolean =>
  element.tagName === 'button' &&
  element.properties['aria-expanded'] !== undefined &&
  /[?？]\s*$/.test(rawText(element));
const isCheckbox = ({ tagName, properties }: Element) => tagName === 'input' && properties.type === 'checkbox';
/** A block that can hold a whole article, unlike a list or a quotation. */
export const isContainer = (element: Element): boolean => CONTAINERS.has(element.tagName);
export const isLink = (element: Element): boolean => element.tagName === 'a' && element.properties.href !== undefined;
export const isMain = ({ tagName, properties }: Element): boolean => tagName === 'main' || properties.role === 'main';
export const isHeading = (node: Node): boolean => !isText(node) && /^h[1-6]$/.test(node.tagName);
/** React sends the slow parts of a page last and hidden, and a script moves them into place. */
export const isStreamed = ({ properties }: Element): boolean => /^S:[\da-f]+$/.test(properties.id ?? '');
/** Whether the blocks around something put it in the page's main part. */
export const isInMain = (around: Element[]): boolean => around.some((block) => isMain(block) || isStreamed(block));

/** A table of data has header cells, or several rows of plain cells. One that lays out a page has neither. */
export function isDataTable(element: Element): boolean {
  if (element.tagName !== 'table') return false;
  const rows = childElements(element).flatMap((child) => (child.tagName === 'tr' ? child : childElements(child)));
  const cells = rows.flatMap(childElements);
  const holdsLayout = (cell: Element) => find(cell, (inner) => isBlock(inner) || inner.tagName === 'br');
  const isGrid = rows.length > 1 && cells.length >= 2 * rows.length && !cells.some(holdsLayout);
  return isGrid || [...rows, ...cells].some(({ tagName }) => tagName === 'th');
}

/** The copy shares the texts and the attributes. */
export const copyOf = <T extends Node>(node: T): T =>
  isText(node) ? node : { ...node, children: node.children.map(copyOf) };

/** Takes the place of a removed block, so that the texts on either side of it do not run together. */
export const gap = (): Element => element('div');

/** Classes that give a post's topics or state: `tag-advertising`, `has-sidebar`, `comments-open`. */
const NOT_A_LABEL = /(?<!\S)(?:(?:tag|category|has|hide|no|with)-\S+|comments-(?:open|closed|enabled))/g;

/** A generated name spells words by chance: `28c65ad00c` is no ad. */
const HASH = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-|(?<![a-z\d])(?=[a-f]*\d)[\da-f]{6,}(?![a-z\d])/g;

/** Marks a blog's post, whose other classes are its topics and its writer. */
const ENTRY = /(?<!\S)h-?entry(?!\S)/;

export const anyWord = (words: string) => new RegExp(`\\b(?:${words.trim().split(/\s+/).join('|')})\\b`);

const CALLOUT = anyWord('note tip hint important warning caution danger callout admonition');

/** By the attributes, which an element shares with its copies. */
const labels = new WeakMap<object, string>();

/** The words of an element's class, id and itemprop, in lower case: `postMeta_top` gives `post meta top`. */
export function labelOf(element: Element): string {
  const known = labels.get(element.properties);
  if (known !== undefined) return known;
  // A link's class names its target, and not what the element is.
  if (element.tagName === 'a') return '';
  const { class: classes = '', itemprop = '', id = '' } = element.properties;
  if ((!classes && !id && !itemprop) || ENTRY.test(classes)) return '';
  const label = `${classes} ${isNamedAfterHeading(element) ? '' : id} ${itemprop}`;
  const words = wordsOf(label.replace(NOT_A_LABEL, '').replace(HASH, ''));
  labels.set(element.properties, words);
  return words;
}

export function hasLabel(element: Element, kinds: RegExp[]): boolean {
  const label = labelOf(element);
  return kinds.some((words) => words.test(label));
}

/** A note or a warning that the writer set apart from the text. */
export function isCallout(element: Element): boolean {
  return element.properties.role === 'note' || CALLOUT.test(labelOf(element));
}

const wordsOf = (text: string) => text.replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z]+/g, ' ').toLowerCase();

/** Generators make ids from headings, so a section on cookies has the id of a cookie notice. */
function isNamedAfterHeading(element: Element): boolean {
  const { id } = element.properties;
  if (!id || isHeading(element)) return true;
  const heading = element.tagName === 'section' && element.children.find((child) => !isText(child) && isHeading(child));
  return heading ? id !== 'comments' && wordsOf(rawText(heading)).trim() === wordsOf(id).trim() : false;
}
