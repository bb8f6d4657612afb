import { decodeText } from '@freshet/fetch/charset';
import { type Feed, isBlank, NotAFeedError } from './entry.ts';
import { readJsonFeed } from './json-feed.ts';
import { readXmlFeed } from './xml/xml-feed.ts';

export { type Enclosure, type Entry, type EntryDetails, type Feed, NotAFeedError } from './entry.ts';

/** Raise this when the same bytes would give other entries, so that unchanged feeds are read again. */
export const PARSER_VERSION = 1;

/**
 * Reads RSS, Atom or JSON Feed; the bytes decide which. `source.url` is where they came from, after redirects.
 * @throws {NotAFeedError}
 */
export function parseFeed(bytes: Uint8Array, source: { url: string; contentType?: string }): Feed {
  const text = decodeText(bytes, source.contentType).trim();
  if (!text) throw new NotAFeedError('the body is empty');
  const feed = /^(\{|\[\s*[{\]])/.test(text) ? readJsonFeed(text, source.url) : readXmlFeed(text, source.url);
  if (feed.cutShort && feed.entries.length === 0) {
    throw new NotAFeedError('the document is cut short before its first whole entry');
  }
  return { ...feed, entries: feed.entries.filter((entry) => !isBlank(entry)) };
}
