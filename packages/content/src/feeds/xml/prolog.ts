import { NotAFeedError } from '../entry.ts';
import { nextTag, type Tag } from './tags.ts';

const MAX_ENTITY_DEPTH = 8;
const MAX_EXPANDED_CHARACTERS = 1_000_000;

const ROOT_NAME = /^([^:]+:)?(rss|feed|rdf|channel)$/;
const HTML_PAGE = /<(!doctype\s+html|html|head|body)[\s>]/i;
/** Matches only entities whose value is written in place: external ones are never read. */
const ENTITY_DECLARATION = /<!ENTITY\s+([\w.:-]+)\s+(?:"([^"]*)"|'([^']*)')/g;
const REFERENCE_OR_CDATA = /&([\w.:-]+);|<!\[CDATA\[[\s\S]*?(?:\]\]>|$)/g;
const PREDEFINED_ENTITIES = ['amp', 'lt', 'gt', 'quot', 'apos'];

/** The document from its root element on, without the junk before it and with its own entities expanded. */
export function fromRoot(text: string): string {
  const root = findRoot(text);
  const prolog = text.slice(0, root?.start);
  if (HTML_PAGE.test(prolog) && !(root && isWrappedFeed(prolog))) {
    throw new NotAFeedError('the body is an HTML page, not a feed');
  }
  if (root) return expandEntities(text.slice(root.start), declaredEntities(prolog));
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
  return entities.size === 0 ? document : expand(document, 0);
}
