/** A hast tree, narrowed: it holds no comments, and attributes keep their HTML names and string values. */
export type Node = Element | Text;
export type Attributes = Record<string, string>;

export interface Text {
  type: 'text';
  value: string;
}

export interface Element {
  type: 'element';
  tagName: string;
  properties: Attributes;
  children: Node[];
}

export const text = (value: string): Text => ({ type: 'text', value });

export function element(tagName: string, properties: Attributes = {}, children: Node[] = []): Element {
  return { type: 'element', tagName, properties, children };
}

export const isText = (node: Node): node is Text => node.type === 'text';
export const isElement = (node: Node): node is Element => node.type === 'element';
export const isBlank = (node: Node): boolean => node.type === 'text' && node.value.trim() === '';
export const childElements = (parent: Element): Element[] => parent.children.filter(isElement);
/** An element's name without its XML prefix. */
export const localName = ({ tagName }: Element): string => tagName.slice(tagName.indexOf(':') + 1);

/** Adds a node, joining it to a text before it if it is a text too. */
export function append(nodes: Node[], node: Node): void {
  const last = nodes[nodes.length - 1];
  if (node.type === 'text' && last?.type === 'text') last.value += node.value;
  else nodes.push(node);
}

/** The characters in a node, with nothing put between its elements. */
export function rawText(node: Node): string {
  return node.type === 'text' ? node.value : node.children.map(rawText).join('');
}

/** The first element below `parent` that passes `test`. */
export function find(parent: Element, test: (element: Element) => boolean): Element | undefined {
  for (const child of parent.children) {
    if (child.type === 'text') continue;
    const found = test(child) ? child : find(child, test);
    if (found) return found;
  }
  return undefined;
}

export const findTag = (parent: Element, name: string) => find(parent, ({ tagName }) => tagName === name);

/** The elements below `parent` that pass `test`, without looking into them. */
export function findAll(parent: Element, test: (element: Element) => boolean, found: Element[] = []): Element[] {
  for (const child of parent.children) {
    if (child.type === 'text') continue;
    if (test(child)) found.push(child);
    else findAll(child, test, found);
  }
  return found;
}

/** A `div` of `children` that runs the way that the innermost of `around` says, of those that say. */
export function blockWithin(around: Element[], children: Node[]): Element {
  const dir = around.map(directionOf).findLast(Boolean);
  return element('div', dir ? { dir } : {}, children);
}

/** The direction of text that an element states, by its style or else its `dir`; undefined when it states none. */
export function directionOf({ properties: { dir, style } }: Element): string | undefined {
  const styled = style && /(?:^|[;\s])direction\s*:\s*(ltr|rtl)\b/i.exec(style)?.[1];
  return (styled || (dir && /^(?:ltr|rtl|auto)$/i.exec(dir.trim())?.[0]))?.toLowerCase() || undefined;
}
