import { escapeHtml } from '../html/index.ts';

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

const CONTAINERS = new Set(['div', 'article', 'section', 'main', 'aside', 'td']);
const CONTROLS = new Set(['input', 'button', 'select', 'textarea']);
const MEDIA = new Set(['img', 'picture', 'video', 'audio', 'iframe', 'embed', 'noscript', 'svg', 'math', 'script']);

export const isText = (node: Node): node is Text => 'text' in node;
export const isBlock = (node: Node): boolean => !isText(node) && BLOCKS.has(node.name);
/**
 * What is kept whole or not at all, and whose text is not prose: pictures, players, formulas, the boxes of a task list,
 * and `noscript`, where lazy loaders keep their pictures.
 */
export const isMedia = (element: Element): boolean => MEDIA.has(element.name) || isCheckbox(element);
export const isPicture = ({ name }: Element): boolean => name === 'img' || name === 'picture';
export const isFormula = ({ name, attributes }: Element): boolean =>
  name === 'math' || (name === 'script' && /^math\/tex/.test(attributes.type ?? ''));
export const isControl = (element: Element): boolean => CONTROLS.has(element.name) && !isCheckbox(element);
const isCheckbox = ({ name, attributes }: Element) => name === 'input' && attributes.type === 'checkbox';
/** A block that can hold a whole article, unlike a list or a quotation. */
export const isContainer = (element: Element): boolean => CONTAINERS.has(element.name);
export const isLink = (element: Element): boolean => element.name === 'a' && element.attributes.href !== undefined;
export const isHeading = (node: Node): boolean => !isText(node) && /^h[1-6]$/.test(node.name);

/** A table of data has header cells, or several rows of plain cells. One that lays out a page has neither. */
export function isDataTable(element: Element): boolean {
  if (element.name !== 'table') return false;
  const rows = elementsIn(element).flatMap((child) => (child.name === 'tr' ? child : elementsIn(child)));
  const cells = rows.flatMap(elementsIn);
  const holdsLayout = (cell: Element) =>
    findElements(cell, (inner) => isBlock(inner) || inner.name === 'br').length > 0;
  const isGrid = rows.length > 1 && cells.length >= 2 * rows.length && !cells.some(holdsLayout);
  return isGrid || [...rows, ...cells].some(({ name }) => name === 'th');
}

export const elementsIn = (parent: Element) => parent.children.filter((child): child is Element => !isText(child));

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

export interface Place {
  parent: Element;
  index: number;
}

/** Few enough that asking for every child's neighbours takes linear time. */
const NEIGHBOURS = 6;

export const neighboursOf = ({ parent, index }: Place): Node[] =>
  parent.children.slice(Math.max(index - NEIGHBOURS, 0), index + NEIGHBOURS + 1);

/** Removes the elements that pass `test`, outermost first. In code, data and media, labels mean something else. */
export function removeAll(root: Element, test: (element: Element, place: Place) => boolean): void {
  root.children = root.children.flatMap((child, index) => {
    if (isText(child) || !test(child, { parent: root, index })) return child;
    return isBlock(child) ? gap() : [];
  });
  for (const child of root.children) {
    if (isText(child) || child.name === 'pre' || child.name === 'code' || isMedia(child) || isDataTable(child))
      continue;
    removeAll(child, test);
  }
}

export function textOf(node: Node): string {
  return isText(node) ? node.text : node.children.map(textOf).join('');
}

export function toHtml(node: Node): string {
  if (isText(node)) return escapeHtml(node.text);
  let html = `<${node.name}`;
  for (const [name, value] of Object.entries(node.attributes)) html += ` ${name}="${escapeHtml(value)}"`;
  if (VOID.has(node.name)) return `${html}>`;
  // Entities mean nothing in a script, and the parser has ended it at the first `</script`.
  return `${html}>${node.name === 'script' ? textOf(node) : node.children.map(toHtml).join('')}</${node.name}>`;
}
