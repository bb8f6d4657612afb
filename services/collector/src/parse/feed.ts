import { decodeText } from '@freshet/fetch/charset';
import { type Feed, isBlank, NotAFeedError } from './entry.ts';
import { readJsonFeed } from './json-feed.ts';
import { readXmlFeed } from './xml/xml-feed.ts';

export { type Enclosure, type Entry, type EntryDetails, type Feed, NotAFeedError } from './entry.ts';

/** Raise this when the same bytes would give other entries, so that unchanged feeds are read again. */
export const PARSER_VERSION = 1;

const JSON_START = /^(\{|\[\s*[{\]])/;
const JSON_FEED_START = /\{\s*"version"\s*:\s*"[^"]{0,12}jsonfeed\.org/;
/** How much junk, such as a server's warnings, may come before a JSON Feed. */
const MAX_JUNK_BEFORE_JSON = 2048;

/**
 * Reads RSS, Atom or JSON Feed; the bytes decide which. `source.url` is where they came from, after redirects.
 * @throws {NotAFeedError}
 */
export function parseFeed(bytes: Uint8Array, source: { url: string; contentType?: string }): Feed {
  const text = decodeText(bytes, source.contentType).trim();
  if (!text) throw new NotAFeedError('the body is empty');
  const json = jsonIn(text);
  const feed = json ? readJsonFeed(json, source.url) : readXmlFeed(text, source.url);
  if (feed.cutShort && feed.entries.length === 0) {
    throw new NotAFeedError('the document is cut short before its first whole entry');
  }
  return { ...feed, entries: feed.entries.filter((entry) => !isBlank(entry)) };
}

function jsonIn(text: string): string | undefined {
  if (JSON_START.test(text)) return text;
  const start = text.slice(0, MAX_JUNK_BEFORE_JSON).search(JSON_FEED_START);
  const isQuotedInMarkup = /<(\?xml|rss|feed|rdf|html)/i.test(text.slice(0, Math.max(start, 0)));
  return start < 0 || isQuotedInMarkup ? undefined : text.slice(start);
}
