import { DAY } from '@freshet/base/clock';
import { mayReturn } from '@freshet/core/items';
import { arrayOf, isOneOf, items, prunedItems, type Transaction, timeParam, updateRows } from '@freshet/db';
import { and, not, or, type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import { union } from 'drizzle-orm/pg-core';
import type { Document } from './document.ts';
import { type Identity, identityOf, matchEntries } from './identity.ts';

export type StoredIdentity = Identity & {
  id: number;
  feedLinkId: number;
  url: string | null;
  time: Date;
  isPruned: boolean;
  /** It is gone, and comes back if its entry is in the window. */
  mayReturn: boolean;
};

export interface LinkDocument {
  linkId: number;
  document: Document;
  /** It holds only some of the feed's entries, as a push does. */
  isPartial?: boolean;
}

type Table = typeof items | typeof prunedItems;
type LinkEntries = { linkId: number; entries: Identity[] };

/** How many more of a link's newest items than its document lists are searched by title and date. */
const RECENT_MARGIN = 20;
/** How long after a feed stops listing a pruned item it is forgotten. */
const REMEMBER_UNLISTED = 30 * DAY;

const bigints = (values: number[]) => arrayOf(values, 'bigint');

/** Whether a row's link and `value` are those of one of the entries. `keyOf` passes over an entry by giving null. */
function isAmong(
  table: Table,
  value: SQLWrapper,
  links: LinkEntries[],
  keyOf: (entry: Identity) => number | null,
): SQL {
  const pairs = links.flatMap(({ linkId, entries }) =>
    [...new Set(entries.map(keyOf))].flatMap((key) => (key === null ? [] : { linkId, key })),
  );
  const [linkIds, keys] = [pairs.map((pair) => pair.linkId), pairs.map((pair) => pair.key)];
  return sql`(${table.feedLinkId}, ${value}) in (select * from unnest(${bigints(linkIds)}, ${bigints(keys)}))`;
}

/** An entry with neither URL nor guid is looked for among the items without a URL. */
const sharesUrl = (table: Table, links: LinkEntries[]) =>
  isAmong(table, table.urlKey, links, (entry) => (entry.urlKey || !entry.guidKey ? entry.urlKey : null));

const sharesGuid = (table: Table, links: LinkEntries[]) =>
  isAmong(table, table.guidKey, links, (entry) => entry.guidKey || null);

const sharesTitleOrDate = (table: Table, links: LinkEntries[]) =>
  or(
    isAmong(table, table.titleKey, links, (entry) => entry.titleKey || null),
    isAmong(
      table,
      sql`(extract(epoch from ${table.publishedAt}) * 1000)::bigint`,
      links,
      (entry) => entry.publishedAt && +entry.publishedAt,
    ),
  );

const prunedResembling = (links: LinkEntries[]) =>
  and(
    isOneOf(
      prunedItems.feedLinkId,
      links.map(({ linkId }) => linkId),
    ),
    or(sharesUrl(prunedItems, links), sharesGuid(prunedItems, links), sharesTitleOrDate(prunedItems, links)),
  );

function isListedAsItWas(documents: LinkDocument[]): SQL {
  const links = documents.map(({ linkId, document }) => ({ linkId, entries: document.listed }));
  return isAmong(prunedItems, prunedItems.fingerprint, links, (entry) => entry.fingerprint);
}

/** Titles and dates have no index, so they are compared only in the items that the last document could have listed. */
function isRecent(documents: LinkDocument[]): SQL {
  const linkIds = bigints(documents.map(({ linkId }) => linkId));
  const counts = bigints(documents.map(({ document }) => document.listed.length + RECENT_MARGIN));
  return sql`${items.id} = any(array(
    select newest.id from unnest(${linkIds}, ${counts}) as link(id, count), lateral (
      select item.id from ${items} item where item.feed_link_id = link.id order by item.time desc limit link.count
    ) newest))`;
}

function selectIdentities(tx: Transaction, table: Table, where: SQL | undefined) {
  const { id, feedLinkId, urlKey, guidKey, titleKey, textKey, publishedAt, fingerprint } = table;
  const url = sql<string | null>`${table === items ? items.url : sql`null`}`;
  const isPruned = sql<boolean>`${sql.raw(String(table === prunedItems))}`;
  return tx
    .select({
      id,
      feedLinkId,
      urlKey,
      guidKey,
      titleKey,
      textKey,
      publishedAt,
      fingerprint,
      url,
      time: table.time,
      isPruned,
      mayReturn: sql<boolean>`${mayReturn(table)}`,
    })
    .from(table)
    .where(where);
}

function byLink(rows: StoredIdentity[]): Map<number, StoredIdentity[]> {
  const groups = new Map(rows.map(({ feedLinkId }): [number, StoredIdentity[]] => [feedLinkId, []]));
  for (const row of rows) groups.get(row.feedLinkId)?.push(row);
  return groups;
}

export const entriesToSave = ({ changedEntries, entriesOutsideWindow }: Document) => [
  ...changedEntries,
  ...entriesOutsideWindow,
];

/** The stored and pruned items that the documents' entries to save could be, by link. */
export async function loadCandidates(tx: Transaction, all: LinkDocument[]): Promise<Map<number, StoredIdentity[]>> {
  const documents = all.filter(({ document }) => entriesToSave(document).length > 0);
  if (documents.length === 0) return new Map();
  const links = documents.map(({ linkId, document }) => ({ linkId, entries: entriesToSave(document) }));
  const rows = await union(
    selectIdentities(tx, items, sharesUrl(items, links)),
    selectIdentities(tx, items, sharesGuid(items, links)),
    selectIdentities(tx, items, and(isRecent(documents), sharesTitleOrDate(items, links))),
    selectIdentities(tx, prunedItems, prunedResembling(links)),
  );
  return byLink(rows);
}

/** A pruned item's entry is mostly outside the window, where nothing else would notice that it was edited. */
async function followEdits(tx: Transaction, documents: LinkDocument[]): Promise<void> {
  const links = documents.map(({ linkId, document }) => {
    const known = new Set(document.knownFingerprints);
    return {
      linkId,
      listed: document.listed,
      entries: document.listed.filter((entry) => !known.has(entry.fingerprint)),
    };
  });
  if (links.every(({ entries }) => entries.length === 0)) return;
  const seemEdited = and(prunedResembling(links), not(isListedAsItWas(documents)));
  const candidates = byLink(await selectIdentities(tx, prunedItems, seemEdited));
  const edits = links.flatMap(({ linkId, listed, entries }) =>
    [...matchEntries(entries, listed, candidates.get(linkId) ?? [])].map(([entry, { id }]) => ({
      ...identityOf(entry),
      id,
    })),
  );
  if (edits.length > 0) await tx.execute(updateRows(prunedItems, prunedItems.id, edits));
}

/**
 * Notes which pruned items the documents still list, and forgets those long gone. Only a whole saved document
 * counts as absence: not a 304, a failure, a push, or one that was cut short.
 */
export async function reviewPrunedItems(tx: Transaction, all: LinkDocument[], now: number): Promise<void> {
  const documents = all.filter(({ document, isPartial }) => !isPartial && !document.cutShort);
  if (documents.length === 0) return;
  await followEdits(tx, documents);
  await tx.execute(sql`
    with review as (
      select id, unlisted_since, ${isListedAsItWas(documents)} as is_listed
      from ${prunedItems} where ${isOneOf(
        prunedItems.feedLinkId,
        documents.map(({ linkId }) => linkId),
      )}
    ), forgotten as (
      delete from ${prunedItems} using review
      where review.id = ${prunedItems.id} and not is_listed and review.unlisted_since < ${timeParam(now - REMEMBER_UNLISTED)}
    )
    update ${prunedItems} set unlisted_since = case when is_listed then null else ${timeParam(now)} end
    from review where review.id = ${prunedItems.id} and is_listed = (review.unlisted_since is not null)`);
}
