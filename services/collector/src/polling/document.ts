import type { Entry, EntryDetails, Feed } from '@freshet/content/feeds/entry.ts';
import { PARSER_VERSION, parseFeed } from '@freshet/content/feeds/feed.ts';
import { keyOf, urlKeyOf } from '@freshet/content/keys.ts';
import { countWords } from '@freshet/content/word-count.ts';
import { searchVector } from '@freshet/core/search';
import type { ItemRow } from '@freshet/db';
import { type Identity, identityOf, withoutRepeats } from './identity.ts';
import { applyWindow, timeOf, type Window } from './window.ts';

/** The columns that come from the publisher, and that an edit overwrites. */
export type ItemContent = Identity &
  Pick<
    ItemRow,
    (keyof EntryDetails & keyof ItemRow) | 'guid' | 'url' | 'title' | 'ogImageUrl' | 'wordCount' | 'search'
  >;

export interface ParseRequest {
  bytes: Uint8Array;
  url: string;
  contentType: string | undefined;
  /** The link's override. */
  charset?: string | null;
  window: Window;
  /** Entries outside the window but dated since then are read too, in case they are stored already. */
  outsideWindowSince?: number;
  now: number;
  /** Entries with these fingerprints are already dealt with. */
  knownFingerprints: number[];
}

/** A feed, made ready to save. */
export interface Document extends Omit<Feed, 'ttlMinutes' | 'entries' | 'deletions'> {
  ttlMinutes: number | null;
  entryCount: number;
  tooOld: number;
  tooMany: number;
  /** Every distinct entry, whatever the window. */
  listed: Identity[];
  /** The entries in the window that are new or edited, oldest first. */
  changedEntries: ItemContent[];
  /** Entries outside the window, which may update an item but add none. */
  entriesOutsideWindow: ItemContent[];
  /** What will be known once this document is saved. */
  knownFingerprints: number[];
  /** The entries that the publisher has withdrawn. */
  deletedGuidKeys: number[];
}

type Identified = Identity & { entry: Entry };

const dateOf = (time: number | undefined) => (time === undefined ? null : new Date(time));

function identify(entry: Entry, known: Set<number>): Identified {
  const fingerprint = keyOf(`${PARSER_VERSION} ${entry.fingerprint}`);
  return {
    entry,
    fingerprint,
    urlKey: urlKeyOf(entry.url),
    guidKey: keyOf(entry.guid),
    titleKey: keyOf(entry.title),
    // A known entry is never matched by its text, unless that stands in for its title.
    textKey: entry.title && known.has(fingerprint) ? 0 : keyOf(entry.rawText),
    publishedAt: dateOf(entry.publishedAt),
  };
}

function contentOf(identified: Identified): ItemContent {
  const { guid, url, title } = identified.entry;
  const { imageUrl, contentText, updatedAt, ...details } = identified.entry.details();
  return {
    ...identityOf(identified),
    ...details,
    guid,
    url,
    title,
    updatedAt: dateOf(updatedAt),
    ogImageUrl: imageUrl,
    wordCount: countWords(contentText),
    search: searchVector({ ...details, url, title, contentText }),
  };
}

/** All the CPU work of a poll. Only entries that are in the window and not yet known are sanitised and indexed. */
export function parseDocument({
  bytes,
  window,
  outsideWindowSince = Infinity,
  now,
  ...request
}: ParseRequest): Document {
  const { entries, deletions, ttlMinutes = null, ...feed } = parseFeed(bytes, request);
  const known = new Set(request.knownFingerprints);
  const isKnown = (entry: Identity) => known.has(entry.fingerprint);
  const listed = withoutRepeats(entries.map((entry) => identify(entry, known)));
  const { kept, tooOld, tooMany } = applyWindow(listed, window, now);
  const changed = kept.filter((entry) => !isKnown(entry)).reverse();
  const inWindow = new Set(kept);
  const outsideWindow = listed.filter(
    (entry) => timeOf(entry.publishedAt, now) >= outsideWindowSince && !inWindow.has(entry),
  );
  return {
    ...feed,
    ttlMinutes,
    entryCount: entries.length,
    tooOld,
    tooMany,
    listed: listed.map(identityOf),
    changedEntries: changed.map(contentOf),
    entriesOutsideWindow: outsideWindow.map(contentOf),
    knownFingerprints: [...listed.filter(isKnown), ...changed].map((entry) => entry.fingerprint),
    deletedGuidKeys: deletions.map(({ guid }) => keyOf(guid)),
  };
}
