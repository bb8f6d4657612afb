import { DAY } from '@freshet/base/clock';
import { groupBy } from '@freshet/base/collections';
import { type Identity, mayReturn } from '@freshet/core/items';
import {
  arrayOf,
  arrayText,
  builtOnce,
  epochMs,
  isOneOf,
  items,
  prepareSql,
  prunedItems,
  type Queryable,
  type Transaction,
  timeParam,
  timeText,
  UNNAMED,
  updateRows,
} from '@freshet/db';
import { and, not, or, type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import { union } from 'drizzle-orm/pg-core';
import type { Document } from './document.ts';
import { identityOf, matchEntries } from './identity.ts';

export interface LinkDocument {
  linkId: number;
  document: Document;
  /** It holds only some of the feed's entries, as a push does. */
  isPartial?: boolean;
  isFirst?: boolean;
  /** For a further page of an archive: the time of its undated entries. */
  undatedAt?: number;
}

type Table = typeof items | typeof prunedItems;
type LinkEntries = { linkId: number; entries: Identity[] };

/** How many more of a link's newest items than its document lists are searched by title and date. */
const RECENT_MARGIN = 20;
/** How long after a feed stops listing a pruned item it is forgotten. */
const REMEMBER_UNLISTED = 30 * DAY;

const bigints = (name: string) => arrayOf(sql.placeholder(name), 'bigint');

/** What entries are looked for by. Each passes over an entry by giving null. */
const KEYS = {
  // An entry with neither URL nor guid is looked for among the items without a URL.
  url: (entry) => (entry.urlKey || !entry.guidKey ? entry.urlKey : null),
  guid: (entry) => entry.guidKey || null,
  title: (entry) => entry.titleKey || null,
  date: (entry) => entry.publishedAt && +entry.publishedAt,
  fingerprint: (entry) => entry.fingerprint,
} satisfies Record<string, (entry: Identity) => number | null>;
type Key = keyof typeof KEYS;

/** Whether a row's link and `value` are those of one of the entries that `keysOf` was given. */
const isAmong = (table: Table, value: SQLWrapper, key: Key): SQL =>
  sql`(${table.feedLinkId}, ${value}) in (select * from unnest(${bigints(`${key}Links`)}, ${bigints(key)}))`;

/** The values for the placeholders of `isAmong`, and the links' ids. */
function keysOf(links: LinkEntries[], keys: Key[] = ['url', 'guid', 'title', 'date']): Record<string, string> {
  const values: Record<string, string> = { linkIds: arrayText(links.map(({ linkId }) => linkId)) };
  for (const key of keys) {
    const linkIds: number[] = [];
    const found: number[] = [];
    for (const { linkId, entries } of links) {
      for (const value of new Set(entries.map(KEYS[key]))) {
        if (value === null) continue;
        linkIds.push(linkId);
        found.push(value);
      }
    }
    values[`${key}Links`] = arrayText(linkIds);
    values[key] = arrayText(found);
  }
  return values;
}

const sharesUrl = (table: Table) => isAmong(table, table.urlKey, 'url');
const sharesGuid = (table: Table) => isAmong(table, table.guidKey, 'guid');
const sharesTitleOrDate = (table: Table) =>
  or(isAmong(table, table.titleKey, 'title'), isAmong(table, epochMs(table.publishedAt), 'date'));

const isPrunedOfLinks = isOneOf(prunedItems.feedLinkId, sql.placeholder('linkIds'));
const isPrunedAndResembles = and(
  isPrunedOfLinks,
  or(sharesUrl(prunedItems), sharesGuid(prunedItems), sharesTitleOrDate(prunedItems)),
);
const isListedAsItWas = isAmong(prunedItems, prunedItems.fingerprint, 'fingerprint');

/** Titles and dates have no index, so they are compared only in the items that the last document could have listed. */
const isRecent = sql`${items.id} = any(array(
  select newest.id from unnest(${bigints('linkIds')}, ${bigints('recentCounts')}) as link(id, count), lateral (
    select item.id from ${items} item where item.feed_link_id = link.id order by item.time desc limit link.count
  ) newest))`;

function selectIdentities(db: Queryable, table: Table, where: SQL | undefined) {
  const { id, feedLinkId, time, urlKey, guidKey, titleKey, textKey, publishedAt, fingerprint } = table;
  const identity = { urlKey, guidKey, titleKey, textKey, publishedAt, fingerprint };
  const url = sql<string | null>`${table === items ? items.url : sql`null`}`;
  const isPruned = sql<boolean>`${sql.raw(String(table === prunedItems))}`;
  return db
    .select({ id, feedLinkId, time, ...identity, url, isPruned, mayReturn: mayReturn(table) })
    .from(table)
    .where(where);
}

// These are planned at each run, since the best plan depends on how many entries there are: one, or thousands.
const selectCandidates = builtOnce((db) =>
  union(
    selectIdentities(db, items, sharesUrl(items)),
    selectIdentities(db, items, sharesGuid(items)),
    selectIdentities(db, items, and(isRecent, sharesTitleOrDate(items))),
    selectIdentities(db, prunedItems, isPrunedAndResembles),
  ).prepare(UNNAMED),
);

const selectSeemingEdited = builtOnce((db) =>
  selectIdentities(db, prunedItems, and(isPrunedAndResembles, not(isListedAsItWas))).prepare(UNNAMED),
);

const byLink = (rows: Awaited<ReturnType<typeof selectIdentities>>) => groupBy(rows, (row) => row.feedLinkId);

export const entriesToSave = ({ changedEntries, entriesOutsideWindow }: Document) => [
  ...changedEntries,
  ...entriesOutsideWindow,
];

/** The stored and pruned items that the documents' entries to save could be, by link. */
export async function loadCandidates(tx: Transaction, all: LinkDocument[]) {
  const documents = all.filter(({ document }) => entriesToSave(document).length > 0);
  if (documents.length === 0) return byLink([]);
  const links = documents.map(({ linkId, document }) => ({ linkId, entries: entriesToSave(document) }));
  const recentCounts = arrayText(documents.map(({ document }) => document.listed.length + RECENT_MARGIN));
  return byLink(await selectCandidates(tx).execute({ recentCounts, ...keysOf(links) }));
}

/** A pruned item's entry is mostly outside the window, where nothing else would notice that it was edited. */
async function followEdits(tx: Transaction, documents: LinkDocument[], listedKeys: object): Promise<void> {
  const links = documents.map(({ linkId, document: { listed, knownFingerprints } }) => {
    const known = new Set(knownFingerprints);
    return { linkId, listed, entries: listed.filter((entry) => !known.has(entry.fingerprint)) };
  });
  if (links.every(({ entries }) => entries.length === 0)) return;
  const candidates = byLink(await selectSeemingEdited(tx).execute({ ...listedKeys, ...keysOf(links) }));
  const edits = links.flatMap(({ linkId, listed, entries }) =>
    [...matchEntries(entries, listed, candidates(linkId))].map(([entry, { id }]) => ({ ...identityOf(entry), id })),
  );
  if (edits.length > 0) await tx.execute(updateRows(prunedItems, prunedItems.id, edits));
}

const noteListed = builtOnce((db) =>
  prepareSql(
    db,
    UNNAMED,
    sql`
    with review as (
      select id, unlisted_since, ${isListedAsItWas} as is_listed from ${prunedItems} where ${isPrunedOfLinks}
    ), forgotten as (
      delete from ${prunedItems} using review
      where review.id = ${prunedItems.id} and not is_listed
        and review.unlisted_since < ${timeParam(sql.placeholder('forgetBefore'))}
    )
    update ${prunedItems} set unlisted_since = case when is_listed then null else ${timeParam(sql.placeholder('now'))} end
    from review where review.id = ${prunedItems.id} and is_listed = (review.unlisted_since is not null)`,
  ),
);

/**
 * Notes which pruned items the documents still list, and forgets those long gone. Only a whole saved document
 * counts as absence: not a 304, a failure, a push, or one that was cut short.
 */
export async function reviewPrunedItems(tx: Transaction, all: LinkDocument[], now: number): Promise<void> {
  const documents = all.filter(({ document, isPartial }) => !isPartial && !document.cutShort);
  if (documents.length === 0) return;
  const listed = documents.map(({ linkId, document }) => ({ linkId, entries: document.listed }));
  const listedKeys = keysOf(listed, ['fingerprint']);
  await followEdits(tx, documents, listedKeys);
  await noteListed(tx).execute({ now: timeText(now), forgetBefore: timeText(now - REMEMBER_UNLISTED), ...listedKeys });
}
