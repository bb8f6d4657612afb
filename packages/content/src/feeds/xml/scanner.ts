import { fingerprintOf } from '../../keys.ts';
import { NotAFeedError } from '../entry.ts';
import { urlField } from '../fields.ts';
import { type Scope, scopeWith, usualName, usualPrefix, withoutAtomPrefixes } from './namespaces.ts';
import { nextTag, readTagBody, type Tag } from './tags.ts';

const MAX_DEPTH = 64;
const MAX_ELEMENTS = 500_000;
/** Each unclosed element costs a search for its end. This caps those searches, in characters, to keep time linear. */
const MAX_WASTED_SEARCH = 20_000_000;

const ENTRIES = new Set(['item', 'entry', 'atom:entry']);
/** Elements that may hold entries. */
const SECTIONS = new Set(['channel', 'items', 'entries']);
/** Other elements whose children matter. All the rest are skipped over whole, whatever markup they hold. */
const GROUPS = new Set(['author', 'atom:author', 'source', 'image', 'skiphours', 'media:group', 'media:content']);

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
  /** `inner` as text, once that has been needed. */
  text?: string;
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

interface OpenElement {
  element: XmlElement;
  writtenName: string;
  innerStart: number;
  scope: Scope | undefined;
  /** For the root, a section or an entry: stands for its start tag and those around it, which govern what is inside. */
  contextKey: number;
}

/** Finds a feed's elements, forgiving the ways in which servers break XML. Its limits hold for all that it scans. */
export class Scanner {
  private open: OpenElement[] = [];
  private readonly entries: OpenElement[] = [];
  private corePrefix = '';
  private isChannelClosed = false;
  private position = 0;
  private elementCount = 0;
  private wastedSearch = 0;

  constructor(
    /** A document that starts at its root element. */
    private source: string,
    private readonly feedBase: string,
  ) {}

  /** Gives the whole entries wherever they stand, and not among their parents' children. */
  scanDocument() {
    const { root, isAtom } = this.openRoot();
    this.scanToEnd();
    const isLastUnfinished = this.open.some((opened) => opened === this.entries.at(-1));
    const entries = this.entries.slice(0, isLastUnfinished ? -1 : undefined);
    return { root, isAtom, entries, cutShort: isLastUnfinished || (this.open.length > 0 && !this.isChannelClosed) };
  }

  /** One of the document's entries, with `inside` between its tags. */
  scanEntry(entry: OpenElement, inside: string): XmlElement {
    const element = { ...entry.element, children: [] };
    this.source = `${inside}</${entry.writtenName}>`;
    this.position = 0;
    this.open = [{ ...entry, element, innerStart: 0 }];
    this.scanToEnd();
    return element;
  }

  private scanToEnd(): void {
    while (this.open.length > 0) {
      const tag = nextTag(this.source, this.position);
      if (!tag) break;
      if (tag.isClosing) this.closeElement(tag);
      else this.openElement(tag);
    }
  }

  private openRoot(): { root: XmlElement; isAtom: boolean } {
    const tag = nextTag(this.source, 0);
    if (!tag) throw new NotAFeedError('the document has no root element');
    const { opened, isSelfClosing } = this.readElement(tag);
    const [, prefix = '', local] = /^(?:(.*):)?(.*)$/.exec(tag.name) ?? [];
    const isAtom = local === 'feed' || local === 'entry';
    this.corePrefix = isAtom && !prefix ? 'atom' : usualPrefix(local === 'rdf' ? '' : prefix, opened.scope);
    if (local === 'entry') this.entries.push(opened);
    if (!isSelfClosing) this.open.push(opened);
    return { root: opened.element, isAtom };
  }

  private readElement(tag: Tag): { opened: OpenElement; isSelfClosing: boolean } {
    if (++this.elementCount > MAX_ELEMENTS) {
      throw new NotAFeedError(`the document has more than ${MAX_ELEMENTS} elements`);
    }
    const { attributes: written, isSelfClosing, end } = readTagBody(this.source, tag);
    const parent = this.open.at(-1);
    const scope = scopeWith(written, parent?.scope);
    const attributes = withoutAtomPrefixes(written, scope);
    const outerBase = parent?.element.base ?? '';
    const base = urlField(attributes.get('xml:base') ?? '', outerBase || this.feedBase) || outerBase;
    const name = usualName(tag.name, scope, this.corePrefix);
    const element = { name, attributes, base, inner: '', text: undefined, children: [] };
    const addsContext = !parent || (written.size > 0 && (ENTRIES.has(name) || SECTIONS.has(name)));
    const contextKey = addsContext
      ? fingerprintOf(`${parent?.contextKey} ${this.source.slice(tag.start, end)}`)
      : parent.contextKey;
    this.position = end;
    return { opened: { element, writtenName: tag.name, innerStart: end, scope, contextKey }, isSelfClosing };
  }

  private openElement(tag: Tag): void {
    const { opened, isSelfClosing } = this.readElement(tag);
    const { element } = opened;
    const isEntry = ENTRIES.has(element.name);
    if (isEntry) this.beginEntry(opened);
    else this.open.at(-1)?.element.children.push(element);
    if (isSelfClosing) return;

    const isStructure = isEntry || SECTIONS.has(element.name);
    if (isStructure || (GROUPS.has(element.name) && this.findEnd(tag.name))) {
      this.open.push(opened);
      checkDepth(this.open.length);
    } else this.skipText(opened);
  }

  /** One entry inside another may be misplaced, with the outer going on after it. Two means end tags are missing. */
  private beginEntry(entry: OpenElement): void {
    if (this.open.filter(({ element }) => ENTRIES.has(element.name)).length > 1) this.open.pop();
    this.entries.push(entry);
  }

  /** Closes the nearest open element of that name, and any left open inside it. A stray end tag is ignored. */
  private closeElement(tag: Tag): void {
    this.position = tag.nameEnd;
    const index = this.open.findLastIndex(({ writtenName }) => writtenName === tag.name);
    if (index < 0) return;
    for (const { element, innerStart } of this.open.splice(index)) {
      element.inner = this.source.slice(innerStart, tag.start);
      if (element.name === 'channel') this.isChannelClosed = true;
    }
  }

  /** Takes everything up to the end tag as text; with no end tag, everything up to the next tag. */
  private skipText({ element, writtenName }: OpenElement): void {
    const endTag = this.findEnd(writtenName);
    const end = (endTag ?? nextTag(this.source, this.position))?.start ?? this.source.length;
    element.inner = this.source.slice(this.position, end);
    this.position = endTag?.nameEnd ?? end;
  }

  /** The end tag of the element just opened, if it comes before its parent's. */
  private findEnd(name: string): Tag | undefined {
    const parent = this.open.at(-1);
    let depth = 1;
    let deepest = 1;
    let tag = nextTag(this.source, this.position);
    for (; tag; tag = nextTag(this.source, tag.nameEnd)) {
      if (tag.name !== name) {
        if (tag.isClosing && tag.name === parent?.writtenName) break;
      } else if (!tag.isClosing) {
        const { isSelfClosing, end } = readTagBody(this.source, tag);
        if (!isSelfClosing) deepest = Math.max(deepest, ++depth);
        tag.nameEnd = end;
      } else if (--depth === 0) {
        checkDepth(deepest);
        return tag;
      }
    }
    // The document ends inside this entry, so the rest of it is of no use.
    if (!tag && parent && ENTRIES.has(parent.element.name)) this.position = this.source.length;
    this.wastedSearch += (tag?.start ?? this.source.length) - this.position;
    if (this.wastedSearch > MAX_WASTED_SEARCH) throw new NotAFeedError('too many elements are never closed');
    return undefined;
  }
}

function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new NotAFeedError(`elements nest more than ${MAX_DEPTH} deep`);
}
