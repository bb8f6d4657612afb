import { combinedKey, fingerprintOf } from '../../keys.ts';
import { NotAFeedError } from '../entry.ts';
import { Scanner } from './scanner.ts';
import { ENTRY_MARKUP, nextTag, readTagBody, type Tag } from './tags.ts';

// Most entries of a polled feed were there last time, so the document is split as bytes, and an entry is decoded and
// scanned only when it is asked for. Markup is ASCII, so it is sought in the bytes read as Latin-1, one to a character.

const MAX_ENTITY_DEPTH = 8;
const MAX_EXPANDED_CHARACTERS = 1_000_000;

const ROOT_NAME = /^([^:]+:)?(rss|feed|rdf|channel)$/;
const HTML_PAGE = /<(!doctype\s+html|html|head|body)[\s>]/i;
/** Matches only entities whose value is written in place: external ones are never read. */
const ENTITY_DECLARATION = /<!ENTITY\s+([\w.:-]+)\s+(?:"([^"]*)"|'([^']*)')/g;
const REFERENCE_OR_CDATA = /&([\w.:-]+);|<!\[CDATA\[[\s\S]*?(?:\]\]>|$)/g;
const PREDEFINED_ENTITIES = ['amp', 'lt', 'gt', 'quot', 'apos'];

/**
 * Splits a feed in UTF-8. An entry's `sourceKey` stands for its bytes and the tags around it. It is 0 where missing or
 * misplaced tags leave it unclear where the entry ends.
 */
export function splitFeed(utf8: Buffer, feedBase: string) {
  const { source, isAsWritten } = fromRoot(utf8.toString('latin1'));
  const bytes = isAsWritten ? utf8.subarray(utf8.length - source.length) : Buffer.from(source, 'latin1');
  const scanner = new Scanner(Buffer.from(withEntriesEmptied(source), 'latin1').toString(), feedBase);
  const { root, isAtom, entries, cutShort } = scanner.scanDocument();
  return {
    root,
    isAtom,
    cutShort,
    entries: entries.map((entry) => {
      const [, start, end] = /^\0(\d+)-(\d+)$/.exec(entry.element.inner) ?? [];
      if (!start || !end) return { sourceKey: 0, scan: () => entry.element };
      const inside = bytes.subarray(+start, +end);
      const sourceKey = combinedKey(fingerprintOf(inside), entry.contextKey);
      return { sourceKey, scan: () => scanner.scanEntry(entry, inside.toString()) };
    }),
  };
}

/** Replaces the inside of each entry that plainly ends with its range in `source`, after a NUL that nothing else has. */
function withEntriesEmptied(source: string): string {
  const kept = (start: number, end?: number) => source.slice(start, end).replaceAll('\0', '');
  let emptied = '';
  let keptUpTo = 0;
  let depth = 0;
  let opened: { name: string; end: number } | undefined;
  // The search starts past the root's `<`, since that may be an entry too.
  for (let tag = nextTag(source, 1, ENTRY_MARKUP); tag; tag = nextTag(source, tag.nameEnd, ENTRY_MARKUP)) {
    if (!tag.isClosing) {
      const { isSelfClosing, end } = readTagBody(source, tag);
      if (!isSelfClosing) opened = depth++ === 0 ? { name: tag.name, end } : undefined;
      tag.nameEnd = end;
      continue;
    }
    if (opened?.name === tag.name) {
      emptied += `${kept(keptUpTo, opened.end)}\0${opened.end}-${tag.start}`;
      keptUpTo = tag.start;
    }
    opened = undefined;
    depth = Math.max(depth - 1, 0);
  }
  return emptied + kept(keptUpTo);
}

/** The document from its root element on, without the junk before it and with its own entities expanded. */
function fromRoot(text: string) {
  const root = findRoot(text);
  const prolog = text.slice(0, root?.start);
  if (HTML_PAGE.test(prolog) && !(root && isWrappedFeed(prolog))) {
    throw new NotAFeedError('the body is an HTML page, not a feed');
  }
  if (root) {
    const [written, entities] = [text.slice(root.start), declaredEntities(prolog)];
    const isAsWritten = entities.size === 0;
    return { source: isAsWritten ? written : expandEntities(written, entities), isAsWritten };
  }
  if (/<opml[\s>]/i.test(text)) throw new NotAFeedError('the body is an OPML list of feeds, not a feed', 'OPML_LIST');
  throw new NotAFeedError('the body is not RSS, Atom or JSON Feed');
}

function findRoot(text: string): Tag | undefined {
  for (let tag = nextTag(text, 0), isFirst = true; tag; tag = nextTag(text, tag.nameEnd), isFirst = false) {
    // Atom allows a document of one entry.
    if (!tag.isClosing && (ROOT_NAME.test(tag.name) || (isFirst && tag.name === 'entry'))) return tag;
  }
  return undefined;
}

/** A server's error page printed ahead of the feed, or an HTML serialiser's wrapper around it. */
function isWrappedFeed(prolog: string): boolean {
  return /(<\/html>|<body>)\s*(<\?xml[^<>]*>\s*)*$/i.test(prolog.slice(-500));
}

function declaredEntities(prolog: string): Map<string, string> {
  const entities = new Map<string, string>();
  for (const [, name = '', doubleQuoted, singleQuoted = ''] of prolog.matchAll(ENTITY_DECLARATION)) {
    if (!PREDEFINED_ENTITIES.includes(name)) entities.set(name, doubleQuoted ?? singleQuoted);
  }
  return entities;
}

function expandEntities(document: string, entities: Map<string, string>): string {
  let expanded = 0;
  const expand = (text: string, depth: number): string =>
    text.replace(REFERENCE_OR_CDATA, (written, name = '') => {
      const value = entities.get(name);
      if (value === undefined) return written;
      expanded += value.length;
      if (depth === MAX_ENTITY_DEPTH) throw new NotAFeedError(`entities nest more than ${MAX_ENTITY_DEPTH} deep`);
      if (expanded > MAX_EXPANDED_CHARACTERS) {
        throw new NotAFeedError(`entities expand to more than ${MAX_EXPANDED_CHARACTERS} characters`);
      }
      return expand(value, depth + 1);
    });
  return expand(document, 0);
}
