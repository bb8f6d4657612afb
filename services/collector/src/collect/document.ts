import type { ItemRow } from '@freshet/db';
import { keyOf, urlKeyOf } from '@freshet/items/keys';
import { searchVector } from '@freshet/items/search';
import type { Entry } from '../parse/entry.ts';
import { PARSER_VERSION, parseFeed } from '../parse/feed.ts';
import { type Identity, identityOf, withoutRepeats } from './identity.ts';
import { applyWindow, type Window } from './window.ts';

/** The columns that come from the publisher, and that an edit overwrites. */
export type ItemContent = Omit<
  ItemRow,
  | 'id'
  | 'feedLinkId'
  | 'fetchedAt'
  | 'time'
  | 'thumbnailWidth'
  | 'thumbnailHeight'
  | 'thumbhash'
  | 'storyId'
  | 'guid'
  | 'language'
  | 'authors'
  | 'commentsUrl'
  | 'externalUrl'
  | 'episode'
  | 'wordCount'
  | 'updatedAt'
  | 'editedAt'
  | 'revision'
  | 'feedContentHtml'
>;

export interface ReadRequest {
  bytes: Uint8Array;
  url: string;
  contentType: string | undefined;
  window: Window;
  now: number;
  /** Entries with these fingerprints are already dealt with. */
  settled: number[];
}

/** A feed, made ready to save. */
export interface Document {
  title: string;
  siteUrl: string;
  ttlMinutes: number | null;
  skipHours: number[];
  cutShort: boolean;
  entryCount: number;
  tooOld: number;
  tooMany: number;
  /** Every distinct entry, whatever the window. */
  listed: Identity[];
  /** The entries in the window that are new or edited, oldest first. */
  unsettled: ItemContent[];
  /** What will be settled once this document is saved. */
  settled: number[];
}

function identify(entry: Entry, settled: Set<number>): Identity & { entry: Entry } {
  const fingerprint = keyOf(`${PARSER_VERSION} ${entry.fingerprint}`);
  return {
    entry,
    fingerprint,
    urlKey: urlKeyOf(entry.url),
    guidKey: keyOf(entry.guid),
    titleKey: keyOf(entry.title),
    // A settled entry is never matched by its text, unless that stands in for its title.
    textKey: entry.title && settled.has(fingerprint) ? 0 : keyOf(entry.rawText),
    publishedAt: entry.publishedAt === undefined ? null : new Date(entry.publishedAt),
  };
}

function contentOf(identified: Identity & { entry: Entry }): ItemContent {
  const { url, title } = identified.entry;
  const { imageUrl, contentText, ...details } = identified.entry.details();
  const search = searchVector({ ...details, url, title, contentText });
  return { ...identityOf(identified), ...details, url, title, ogImageUrl: imageUrl, search };
}

/** All the CPU work of a poll. Only entries that are in the window and not yet settled are sanitised and indexed. */
export function readDocument({ bytes, url, contentType, window, now, ...request }: ReadRequest): Document {
  const { entries, ttlMinutes = null, title, siteUrl, skipHours, cutShort } = parseFeed(bytes, { url, contentType });
  const settled = new Set(request.settled);
  const listed = withoutRepeats(entries.map((entry) => identify(entry, settled)));
  const { kept, tooOld, tooMany } = applyWindow(listed, window, now);
  const unsettled = kept.filter((entry) => !settled.has(entry.fingerprint)).reverse();
  return {
    title,
    siteUrl,
    ttlMinutes,
    skipHours,
    cutShort,
    entryCount: entries.length,
    tooOld,
    tooMany,
    listed: listed.map(identityOf),
    unsettled: unsettled.map(contentOf),
    settled: [...listed.filter((entry) => settled.has(entry.fingerprint)), ...unsettled].map(
      (entry) => entry.fingerprint,
    ),
  };
}
