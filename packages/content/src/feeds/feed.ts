import { bufferOf, type Labels, toUtf8 } from '../charset.ts';
import { type Feed, isBlank, NotAFeedError } from './entry.ts';
import { readJsonFeed } from './json-feed.ts';
import { readXmlFeed } from './xml/xml-feed.ts';

export { type Enclosure, type Entry, type EntryDetails, type Feed, NotAFeedError } from './entry.ts';

/** Raise this when the same bytes would give other entries, so that unchanged feeds are read again. */
export const PARSER_VERSION = 2;

const JSON_START = /^(\{|\[\s*[{\]])/;
const JSON_FEED_START = /\{\s*"version"\s*:\s*"[^"]{0,12}jsonfeed\.org/;
/** How much junk, such as a server's warnings, may come before a JSON Feed. */
const MAX_JUNK_BEFORE_JSON = 2048;

/**
 * Reads RSS, Atom or JSON Feed; the bytes decide which. `source.url` is where they came from, after redirects.
 * @throws {NotAFeedError | CharsetError}
 */
export function parseFeed(bytes: Uint8Array, source: { url: string } & Labels): Feed {
  let utf8: Buffer;
  try {
    utf8 = toUtf8(bytes, source);
  } catch (error) {
    // No charset would make a feed of a page or a picture.
    readFeed(bufferOf(bytes).toString().trim(), source.url);
    throw error;
  }
  return readFeed(utf8.toString().trim(), source.url);
}

function readFeed(text: string, url: string): Feed {
  if (!text) throw new NotAFeedError('the body is empty');
  const json = jsonIn(text);
  const feed = json ? readJsonFeed(json, url) : readXmlFeed(text, url);
  if (feed.cutShort && feed.entries.length === 0) {
    throw new NotAFeedError('the document is cut short before its first whole entry');
  }
  return withoutDeleted({ ...feed, entries: feed.entries.filter((entry) => !isBlank(entry)) });
}

/** Where a feed lists both an entry and its deletion, the later one holds (RFC 6721). */
function withoutDeleted(feed: Feed): Feed {
  const deletedAt = new Map(feed.deletions.filter(({ guid }) => guid).map(({ guid, at = Infinity }) => [guid, at]));
  for (const entry of feed.entries) {
    const at = deletedAt.get(entry.guid);
    if (at !== undefined && (entry.details().updatedAt ?? entry.publishedAt ?? at) > at) deletedAt.delete(entry.guid);
  }
  return {
    ...feed,
    entries: feed.entries.filter(({ guid }) => !deletedAt.has(guid)),
    deletions: feed.deletions.filter(({ guid }) => deletedAt.has(guid)),
  };
}

function jsonIn(text: string): string | undefined {
  if (JSON_START.test(text)) return text;
  const start = text.slice(0, MAX_JUNK_BEFORE_JSON).search(JSON_FEED_START);
  const isQuotedInMarkup = /<(\?xml|rss|feed|rdf|html)/i.test(text.slice(0, Math.max(start, 0)));
  return start < 0 || isQuotedInMarkup ? undefined : text.slice(start);
}
