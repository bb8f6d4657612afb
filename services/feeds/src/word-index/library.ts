// What the word index must know of an account to tell which items are its own.

import { expiringCache } from '@freshet/base/cache';
import { type Clock, MINUTE } from '@freshet/base/clock';
import { sumOf } from '@freshet/base/collections';
import { isRetained, ofItsLink } from '@freshet/core/items';
import {
  hasSightedItems,
  holdsItem,
  isSelectedSubscription,
  type LinkSelection,
  ownLimit,
  ownTime,
} from '@freshet/core/links';
import {
  accountChanges,
  accounts,
  type Database,
  epochMs,
  itemChanges,
  itemRemovals,
  itemStates,
  items,
  subscriptions,
  waitingMarks,
} from '@freshet/db';
import { type Placeholder, type SQL, sql } from 'drizzle-orm';
import { parseTsquery, type Query } from './tsquery.ts';

export interface FollowedLink {
  expiredThrough: number;
  /** Null follows the server. */
  displayMaxAge: number | null;
  hasFullText: boolean;
  filter: Query | undefined;
}

/** What `isRead` goes by. */
export interface ReadMarks {
  /** By link: the id up to which its items are read. */
  readThrough: Map<number, number>;
  /** By item, for those that were marked singly. */
  exceptions: Map<number, boolean>;
}

type LibrarySelection = LinkSelection & { read?: boolean };

export interface Library {
  links: Map<number, FollowedLink>;
  /** The items that it has only because they are saved, labelled or noted. */
  heldIds: Set<number>;
  /** By item, for those whose age does not count from their `time`. */
  ownTimes: Map<number, number>;
  latestOwnTime: number;
  longestOwnAge: number;
  /** Only for a selection of read or of unread items. */
  marks: ReadMarks | undefined;
}

/** With more links, held items, late arrivals or single marks than this, the database ranks. */
const MAX_ROWS = 50_000;
const MAX_FILTERS = 64;
const CACHE_BYTES = 16 * 2 ** 20;
const ROW_BYTES = 120;
/** A retention that moves past no item, and an undated item that comes back, leave no trace in the version. */
const LIBRARY_TTL = MINUTE;

/** Changes whenever the account's library does, but for what `LIBRARY_TTL` allows for. */
export const libraryVersion = (accountId: Placeholder): SQL => sql`concat_ws(' ',
  (select revision from ${accounts} where id = ${accountId}),
  (select coalesce(max(position), 0) from ${accountChanges} where account_id = ${accountId}),
  (select max(position) from ${itemRemovals}))`;

/** Links that the account follows alike. They share one object, which keeps a search in the processor's cache. */
type LinkGroup = [
  hasFullText: boolean,
  ownAge: number | null,
  filter: string | null,
  expiry: number | null,
  ids: number[],
];

/** Undefined if they are too many, or if imported marks wait: those reach new items with no change of the version. */
async function loadReadMarks(db: Database, selection: LinkSelection): Promise<ReadMarks | undefined> {
  const { accountId } = selection;
  const [row] = await db.execute<{ links: [number, number][]; singly: [number, boolean][] }>(sql`
    select to_json(array(
      select array[feed_link_id, read_through] from ${subscriptions}
      where ${isSelectedSubscription(selection)} and read_through > 0 limit ${MAX_ROWS}
    )) as links, to_json(array(
      select json_build_array(item_id, read) from ${itemStates}
      where account_id = ${accountId} and read is not null limit ${MAX_ROWS}
    )) as singly
    where not exists (select from ${waitingMarks} where account_id = ${accountId})`);
  if (!row || row.singly.length >= MAX_ROWS) return undefined;
  return { readThrough: new Map(row.links), exceptions: new Map(row.singly) };
}

/** Undefined if it is too large, or has a filter with no word. */
async function loadLibrary(db: Database, selection: LibrarySelection): Promise<Library | undefined> {
  const { accountId, read } = selection;
  const marks = read === undefined ? undefined : await loadReadMarks(db, selection);
  if (read !== undefined && !marks) return undefined;
  const alike = sql`full_text is true, ${ownLimit('displayMaxAge')}, filter_tsquery::text`;
  const [row] = await db.execute<{ groups: LinkGroup[]; held: number[]; sighted: [number, number][] }>(sql`
    with ${subscriptions} as (select * from ${subscriptions} where ${isSelectedSubscription(selection)} limit ${MAX_ROWS})
    select to_json(array(
      select json_build_array(${alike}, ${epochMs(subscriptions.expiredThrough)}, array_agg(feed_link_id))
      from ${subscriptions} group by ${alike}, expired_through
    )) as groups, to_json(array(
      select item_id from ${itemStates} state join ${items} on ${items.id} = item_id join ${subscriptions} on ${ofItsLink(accountId)}
      where state.account_id = ${accountId} and ${holdsItem} and not ${isRetained()} limit ${MAX_ROWS}
    )) as held, to_json(array(
      select json_build_array(${items.id}, ${epochMs(ownTime())})
      from ${subscriptions} join ${items} on ${ofItsLink(accountId)} and time = any(sighted_times)
      where ${hasSightedItems} limit ${MAX_ROWS}
    )) as sighted`);
  const { groups = [], held = [], sighted = [] } = row ?? {};
  const links = new Map<number, FollowedLink>();
  const filters = new Map<string, Query>();
  let longestOwnAge = 0;
  for (const [hasFullText, ownAge, tsquery, expiry, ids] of groups) {
    if (tsquery === '') return undefined;
    if (tsquery !== null && !filters.has(tsquery)) filters.set(tsquery, parseTsquery(tsquery));
    const filter = tsquery === null ? undefined : filters.get(tsquery);
    if (filters.size > MAX_FILTERS) return undefined;
    const link = {
      expiredThrough: expiry ?? -Infinity,
      displayMaxAge: ownAge === 0 ? Infinity : ownAge,
      hasFullText,
      filter,
    };
    longestOwnAge = Math.max(longestOwnAge, link.displayMaxAge ?? 0);
    for (const id of ids) links.set(id, link);
  }
  if (Math.max(links.size, held.length, sighted.length) >= MAX_ROWS) return undefined;
  const latestOwnTime = sighted.reduce((latest, [, time]) => Math.max(latest, time), -Infinity);
  return { links, heldIds: new Set(held), ownTimes: new Map(sighted), latestOwnTime, longestOwnAge, marks };
}

/** `library` is undefined where the database must rank. */
export interface KnownLibrary {
  library: Library | undefined;
  version: string;
}

const keyOf = ({ accountId, linkIds, channel, read }: LibrarySelection) =>
  JSON.stringify([accountId, linkIds, channel?.allLinks === false && channel.name, read !== undefined]);

const rowsIn = ({ links, heldIds, ownTimes, marks }: Library) =>
  sumOf([links, heldIds, ownTimes, marks?.readThrough, marks?.exceptions], (rows) => rows?.size ?? 0);

/** The selected parts of the accounts that have searched lately. */
export class Libraries {
  readonly #known;

  constructor(clock: Clock) {
    this.#known = expiringCache<string, KnownLibrary>(clock, {
      ttl: LIBRARY_TTL,
      maxSize: CACHE_BYTES,
      sizeCalculation: ({ library }, key) => 2 * key.length + ROW_BYTES * (1 + (library ? rowsIn(library) : 0)),
    });
  }

  /** It may be out of date, which only the database's `libraryVersion` can tell. */
  lastKnown(selection: LibrarySelection): KnownLibrary | undefined {
    return this.#known.get(keyOf(selection));
  }

  /** As it is at `version`, or later. */
  async load(db: Database, selection: LibrarySelection, version: string): Promise<KnownLibrary> {
    const known = this.lastKnown(selection);
    if (known?.version === version) return known;
    const loaded = { version, library: await loadLibrary(db, selection) };
    this.#known.set(keyOf(selection), loaded);
    return loaded;
  }
}

/** The items that were stored after a position in the change log, unless they are too many. */
export async function loadArrivalsAfter(db: Database, position: number): Promise<Set<number> | undefined> {
  const [row] = await db.execute<{ ids: number[] }>(sql`
    select to_json(array(select item_id from ${itemChanges} where position > ${position} and is_new limit ${MAX_ROWS})) as ids`);
  return row && row.ids.length < MAX_ROWS ? new Set(row.ids) : undefined;
}
