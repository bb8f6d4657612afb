/** An element of a feed document. Its text stays as written until someone needs it. */
export interface XmlElement {
  /** Lower case, with the usual prefix for its namespace whatever the document chose. */
  name: string;
  /** Decoded and trimmed, by lower-case name. */
  attributes: ReadonlyMap<string, string>;
  /** The `xml:base` in force, made absolute; '' when there is none. */
  base: string;
  /** The source between its tags. */
  inner: string;
  /** Filled only for the elements that give a feed its structure. */
  children: XmlElement[];
}

export function attribute(element: XmlElement, ...names: string[]): string {
  for (const name of names) {
    const value = element.attributes.get(name);
    if (value) return value;
  }
  return '';
}

/** The children with any of these names: by the order of the names, then of the document. */
export function childrenNamed(parent: XmlElement, ...names: string[]): XmlElement[] {
  const found: XmlElement[] = [];
  for (const name of names) {
    for (const child of parent.children) if (child.name === name) found.push(child);
  }
  return found;
}

/** The first value other than '' and undefined that `read` gives. */
export function firstValue<Element, T>(elements: Element[], read: (element: Element) => T): T | undefined {
  for (const element of elements) {
    const value = read(element);
    if (value !== '' && value !== undefined) return value;
  }
  return undefined;
}
