import { decodePage } from '@freshet/content/charset.ts';
import type { Entry, Feed, PageRule, UnreadEntry } from '@freshet/content/feeds/entry.ts';
import { parseFeed } from '@freshet/content/feeds/feed.ts';
import { readPageFeed } from '@freshet/content/feeds/pages/page-feed.ts';
import { keyOf } from '@freshet/content/keys.ts';
import type { Identity } from '@freshet/core/items';
import { contentOf, dateOf, type ItemContent, identify } from '@freshet/core/items/item-content.ts';
import { identityOf, withoutRepeats } from './identity.ts';
import { applyWindow, timeOf, type Window } from './window.ts';

export interface ParseRequest {
  bytes: Uint8Array;
  url: string;
  contentType: string | undefined;
  /** The link's override. */
  charset?: string | null;
  fromPage?: boolean;
  pageRule?: PageRule | null;
  window: Window;
  /** Entries outside the window but dated since then are read too, in case they are stored already. */
  outsideWindowSince?: number;
  now: number;
  /** Entries with these fingerprints are already dealt with. */
  knownFingerprints: number[];
  /** Those of the link's last document. */
  entryKeys?: string;
}

/** A feed, made ready to save. */
export interface Document extends Omit<Feed, 'ttlMinutes' | 'entries' | 'deletions'> {
  ttlMinutes: number | null;
  entryCount: number;
  tooOld: number;
  tooMany: number;
  hasMorePages: boolean;
  /** Every distinct entry, whatever the window. */
  listed: Identity[];
  /** The entries in the window that are new or edited, oldest first. */
  changedEntries: ItemContent[];
  /** Entries outside the window, which may update an item but add none. */
  entriesOutsideWindow: ItemContent[];
  /** What will be known once this document is saved. */
  knownFingerprints: number[];
  /** Each entry's identity by its source key, so that the next document's unchanged entries need not be read. */
  entryKeys: string;
  /** The entries that the publisher has withdrawn. */
  deletedGuidKeys: number[];
}

type Identified = Identity & UnreadEntry;

/** Entry keys are packed as doubles, this many to an entry, in base64. */
const KEYS_PER_ENTRY = 7;

function packEntryKeys(entries: Identified[]): string {
  const keys = new Float64Array(entries.length * KEYS_PER_ENTRY);
  for (const [index, entry] of entries.entries()) {
    const { sourceKey, fingerprint, urlKey, guidKey, titleKey, textKey } = entry;
    const time = +(entry.publishedAt ?? Number.NaN);
    keys.set([sourceKey, fingerprint, urlKey, guidKey, titleKey, textKey, time], index * KEYS_PER_ENTRY);
  }
  return Buffer.from(keys.buffer).toString('base64');
}

const unpacked = (entryKeys: string) => new Float64Array(new Uint8Array(Buffer.from(entryKeys, 'base64')).buffer);

function identityAt(keys: Float64Array, place: number): Identity {
  const [fingerprint = 0, urlKey = 0, guidKey = 0, titleKey = 0, textKey = 0, time] = keys.subarray(place + 1);
  return { fingerprint, urlKey, guidKey, titleKey, textKey, publishedAt: Number.isNaN(time) ? null : dateOf(time) };
}

export function unpackEntryKeys(entryKeys: string): Identity[] {
  const keys = unpacked(entryKeys);
  return Array.from({ length: keys.length / KEYS_PER_ENTRY }, (_, index) => identityAt(keys, index * KEYS_PER_ENTRY));
}

/** Gives a function that finds an entry's identity among packed keys, and reads the entry only if it is not there. */
function identifierOf(entryKeys = '') {
  const keys = unpacked(entryKeys);
  const places = new Map<number | undefined, number>();
  for (let place = 0; place < keys.length; place += KEYS_PER_ENTRY) places.set(keys[place], place);
  return ({ sourceKey, read }: UnreadEntry): Identified | [] => {
    const place = sourceKey ? places.get(sourceKey) : undefined;
    if (place !== undefined) return { sourceKey, read, ...identityAt(keys, place) };
    const entry = read();
    if (!entry) return [];
    return { sourceKey, read: () => entry, ...identify(entry) };
  };
}

/** An entry that has an identity is not blank. */
const readContent = (identified: Identified) => contentOf(identified.read() as Entry, identified);

/**
 * Gives a test for the undated posts that the count limit left out of the last document. A listing's order says
 * nothing of their age, so a reshuffle must not let them in.
 */
function passedOverTest(entryKeys: string, isKnown: (entry: Identity) => boolean) {
  const passedOver = new Set(unpackEntryKeys(entryKeys).flatMap((entry) => (isKnown(entry) ? [] : entry.urlKey)));
  return (entry: Identity) => entry.publishedAt === null && passedOver.has(entry.urlKey);
}

/** All the CPU work of a poll. Only entries that are in the window and not yet known are sanitised and indexed. */
export function parseDocument(request: ParseRequest): Document {
  const { bytes, window, outsideWindowSince = Infinity, now } = request;
  const { entries, deletions, ttlMinutes, ...feed } = request.fromPage
    ? readPageFeed(decodePage(bytes, request.contentType, request.charset), request.url, request.pageRule)
    : parseFeed(bytes, request);
  const known = new Set(request.knownFingerprints);
  const isKnown = (entry: Identity) => known.has(entry.fingerprint);
  const identified = entries.flatMap(identifierOf(request.entryKeys));
  const listed = withoutRepeats(identified);
  const isPassedOver = feed.isListing && passedOverTest(request.entryKeys ?? '', isKnown);
  const eligible = isPassedOver ? listed.filter((entry) => !isPassedOver(entry)) : listed;
  // An undated post counts as the newest, so those that are stored must leave their places to new ones.
  const isSettled = (entry: Identity) => feed.isListing && entry.publishedAt === null && isKnown(entry);
  const contenders = eligible.filter((entry) => !isSettled(entry));
  // With no earlier listing to compare, an undated post may be of any age, so the dated ones go first.
  const undatedAt = feed.isListing && !request.entryKeys ? Number.MIN_SAFE_INTEGER : now;
  const { kept, tooOld, tooMany } = applyWindow(contenders, window, now, undatedAt);
  const changed = kept.filter((entry) => !isKnown(entry)).reverse();
  const inWindow = new Set(kept);
  const outsideWindow = listed.filter(
    (entry) => timeOf(entry.publishedAt, now) >= outsideWindowSince && !inWindow.has(entry),
  );
  return {
    ttlMinutes: ttlMinutes ?? null,
    ...feed,
    entryCount: identified.length,
    tooOld,
    tooMany: tooMany + listed.length - eligible.length,
    hasMorePages: feed.nextUrl !== '',
    listed: listed.map(identityOf),
    changedEntries: changed.map(readContent),
    entriesOutsideWindow: outsideWindow.map(readContent),
    knownFingerprints: [...listed.filter(isKnown), ...changed].map((entry) => entry.fingerprint),
    entryKeys: packEntryKeys(identified),
    deletedGuidKeys: deletions.map(({ guid }) => keyOf(guid)),
  };
}
