import { escapeHtml } from '@freshet/html';

/** A page as plain data: only what the rules here read, at a fraction of the cost of a DOM. */
export type Node = Element | Text;

export interface Text {
  text: string;
}

export interface Element {
  name: string;
  attributes: Record<string, string>;
  children: Node[];
}

const VOID = new Set('area base br col embed hr img input link meta param source track wbr'.split(' '));
const BLOCKS = new Set(
  `address article aside blockquote caption center dd details div dl dt fieldset figcaption figure footer form h1 h2
  h3 h4 h5 h6 header hr li main nav ol p pre section summary table tbody td tfoot th thead tr ul`.split(/\s+/),
);

const CONTAINERS = new Set(['div', 'article', 'section', 'main', 'td']);
const MEDIA = new Set(['img', 'picture', 'video', 'audio', 'iframe', 'embed', 'noscript']);

export const isText = (node: Node): node is Text => 'text' in node;
export const isBlock = (node: Node): boolean => !isText(node) && BLOCKS.has(node.name);
/** Pictures and players, and `noscript`, where lazy loaders keep theirs. Text inside them is only a fallback. */
export const isMedia = (element: Element): boolean => MEDIA.has(element.name);
/** A block that can hold a whole article, unlike a list or a quotation. */
export const isContainer = (element: Element): boolean => CONTAINERS.has(element.name);
export const isLink = (element: Element): boolean => element.name === 'a' && element.attributes.href !== undefined;
export const isHeading = (node: Node): boolean => !isText(node) && /^h[1-6]$/.test(node.name);

/** The elements below `root` that pass `test`, in document order. */
export function findElements(root: Element, test: (element: Element) => boolean): Element[] {
  const found: Element[] = [];
  const visit = (node: Node) => {
    if (isText(node)) return;
    if (test(node)) found.push(node);
    node.children.forEach(visit);
  };
  root.children.forEach(visit);
  return found;
}

/** Takes the place of a removed block, so that the texts on either side of it do not run together. */
export const gap = (): Element => ({ name: 'div', attributes: {}, children: [] });

/** Removes the elements that pass `test`, outermost first. Code is never looked into. */
export function removeAll(root: Element, test: (element: Element) => boolean): void {
  root.children = root.children.flatMap((child) => {
    if (isText(child) || !test(child)) return child;
    return isBlock(child) ? gap() : [];
  });
  for (const child of root.children) {
    if (!isText(child) && child.name !== 'pre' && child.name !== 'code') removeAll(child, test);
  }
}

export function textOf(node: Node): string {
  return isText(node) ? node.text : node.children.map(textOf).join('');
}

export function toHtml(node: Node): string {
  if (isText(node)) return escapeHtml(node.text);
  let html = `<${node.name}`;
  for (const [name, value] of Object.entries(node.attributes)) html += ` ${name}="${escapeHtml(value)}"`;
  return VOID.has(node.name) ? `${html}>` : `${html}>${node.children.map(toHtml).join('')}</${node.name}>`;
}

/** Classes that give a post's topics or state: `tag-advertising`, `has-sidebar`, `comments-open`. */
const NOT_A_LABEL = /(?<!\S)(?:(?:tag|category|has|no|with)-\S+|comments-(?:open|closed|enabled))/g;

/** The words of an element's class, id and itemprop, in lower case: `postMeta_top` gives `post meta top`. */
export function labelOf(element: Element): string {
  const { class: classes = '', itemprop = '' } = element.attributes;
  // A heading's id repeats its words, and a link's class names its target. Neither says what the element is.
  if (element.name === 'a') return '';
  const id = isHeading(element) ? '' : (element.attributes.id ?? '');
  if (!classes && !id && !itemprop) return '';
  return `${classes} ${id} ${itemprop}`
    .replace(NOT_A_LABEL, '')
    .replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z]+/g, ' ')
    .toLowerCase();
}
