import { bufferOf } from '@freshet/base/bytes';
import { type Labels, toUtf8 } from '../charset.ts';
import { type Feed, NotAFeedError } from './entry.ts';
import { unmarked } from './feed-path.ts';
import { readJsonFeed } from './json-feed.ts';
import { readSitemap, SITEMAP_ROOT } from './sitemap.ts';
import { nextTag } from './xml/tags.ts';
import { readXmlFeed } from './xml/xml-feed.ts';

const JSON_START = /^(\{|\[\s*[{\]])/;
const JSON_FEED_START = /\{\s*"version"\s*:\s*"[^"]{0,12}jsonfeed\.org/;
/** How much junk, such as a server's warnings, may come before a JSON Feed. */
const MAX_JUNK_BEFORE_JSON = 2048;

/**
 * Reads RSS, Atom, JSON Feed or a sitemap; the bytes decide which. `source.url` is where they came from, after redirects.
 * @throws {NotAFeedError | CharsetError}
 */
export function parseFeed(bytes: Uint8Array, source: { url: string } & Labels): Feed {
  let utf8: Buffer;
  try {
    utf8 = toUtf8(bytes, source);
  } catch (error) {
    // No charset would make a feed of a page or a picture.
    readFeed(bufferOf(bytes), source.url);
    throw error;
  }
  return readFeed(utf8, source.url);
}

function readFeed(utf8: Buffer, url: string): Feed {
  if (utf8[0] === 0x1f && utf8[1] === 0x8b)
    throw new NotAFeedError('the body is a file packed with gzip, which is not read');
  const start = utf8.toString('utf8', 0, MAX_JUNK_BEFORE_JSON).trim() || utf8.toString().trim();
  if (!start) throw new NotAFeedError('the body is empty');
  const { entries, ...channel } = readByFormat(utf8, start, url);
  const feed = { entries, ...unmarked(channel) };
  if (feed.cutShort && feed.entries.length === 0) {
    throw new NotAFeedError('the document is cut short before its first whole entry');
  }
  return feed.deletions.length > 0 ? withoutDeleted(feed) : feed;
}

function readByFormat(utf8: Buffer, start: string, url: string): Feed {
  const junk = junkBeforeJson(start);
  if (junk !== undefined) return readJsonFeed(utf8.toString().trim().slice(junk), url);
  return SITEMAP_ROOT.test(nextTag(start, 0)?.name ?? '') ? readSitemap(utf8.toString(), url) : readXmlFeed(utf8, url);
}

/** Where a feed lists both an entry and its deletion, the later one holds (RFC 6721). To tell, all entries are read. */
function withoutDeleted(feed: Feed): Feed {
  const deletedAt = new Map(feed.deletions.filter(({ guid }) => guid).map(({ guid, at = Infinity }) => [guid, at]));
  const entries = feed.entries.flatMap(({ read }) => read() ?? []);
  for (const entry of entries) {
    const at = deletedAt.get(entry.guid);
    if (at !== undefined && (entry.details().updatedAt ?? entry.publishedAt ?? at) > at) deletedAt.delete(entry.guid);
  }
  return {
    ...feed,
    entries: entries.filter(({ guid }) => !deletedAt.has(guid)).map((entry) => ({ sourceKey: 0, read: () => entry })),
    deletions: feed.deletions.filter(({ guid }) => deletedAt.has(guid)),
  };
}

/** How many characters come before the JSON, in a document that starts so; undefined when it is not JSON. */
function junkBeforeJson(start: string): number | undefined {
  if (JSON_START.test(start)) return 0;
  const index = start.search(JSON_FEED_START);
  return index < 0 || /<(\?xml|rss|feed|rdf|html)/i.test(start.slice(0, index)) ? undefined : index;
}
