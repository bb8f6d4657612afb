import { DAY } from '@freshet/clock';
import { arrayOf, isOneOf, items, prunedItems, type Transaction, timeParam } from '@freshet/db';
import { type Column, sql } from 'drizzle-orm';
import { union } from 'drizzle-orm/pg-core';
import type { Document } from './document.ts';
import type { Identity } from './identity.ts';

export type StoredIdentity = Identity & { id: number; feedLinkId: number; isPruned: boolean };

export interface LinkDocument {
  linkId: number;
  document: Document;
}

/** How long after a feed stops listing a pruned item it is forgotten. */
const REMEMBER_UNLISTED = 30 * DAY;

/** A test of whether a row's link and `column` are one of the pairs that `keysOf` finds in the documents. */
function isAmong(documents: LinkDocument[], keysOf: (document: Document) => number[]) {
  const pairs = documents.flatMap(({ linkId, document }) =>
    [...new Set(keysOf(document))].map((key) => ({ linkId, key })),
  );
  const links = arrayOf(
    pairs.map((pair) => pair.linkId),
    'bigint',
  );
  const keys = arrayOf(
    pairs.map((pair) => pair.key),
    'bigint',
  );
  return (table: { feedLinkId: Column }, column: Column) =>
    sql`(${table.feedLinkId}, ${column}) in (select * from unnest(${links}, ${keys}))`;
}

/** The stored and pruned items that the documents' unsettled entries could be, by link. */
export async function loadCandidates(
  tx: Transaction,
  documents: LinkDocument[],
): Promise<Map<number, StoredIdentity[]>> {
  const candidates = new Map(documents.map(({ linkId }): [number, StoredIdentity[]] => [linkId, []]));
  if (documents.length === 0) return candidates;
  // An entry with neither URL nor guid is looked for among the items without a URL.
  const hasUrl = isAmong(documents, ({ unsettled }) =>
    unsettled.filter((it) => it.urlKey || !it.guidKey).map((it) => it.urlKey),
  );
  const hasGuid = isAmong(documents, ({ unsettled }) => unsettled.map((it) => it.guidKey).filter(Boolean));
  const from = (table: typeof items | typeof prunedItems) => {
    const { id, feedLinkId, urlKey, guidKey, titleKey, textKey, publishedAt, fingerprint } = table;
    const isPruned = sql<boolean>`${sql.raw(String(table === prunedItems))}`;
    return tx
      .select({ id, feedLinkId, urlKey, guidKey, titleKey, textKey, publishedAt, fingerprint, isPruned })
      .from(table);
  };
  const rows = await union(
    from(items).where(hasUrl(items, items.urlKey)),
    from(items).where(hasGuid(items, items.guidKey)),
    from(prunedItems).where(hasUrl(prunedItems, prunedItems.urlKey)),
    from(prunedItems).where(hasGuid(prunedItems, prunedItems.guidKey)),
  );
  for (const row of rows) candidates.get(row.feedLinkId)?.push(row);
  return candidates;
}

/**
 * Notes which pruned items the documents still list, and forgets those long gone. Only a whole saved document
 * counts as absence: not a 304, a failure or one that was cut short.
 */
export async function reviewPrunedItems(tx: Transaction, all: LinkDocument[], now: number): Promise<void> {
  const documents = all.filter(({ document }) => !document.cutShort);
  if (documents.length === 0) return;
  const hasFingerprint = isAmong(documents, ({ listed }) => listed.map((entry) => entry.fingerprint));
  await tx.execute(sql`
    with review as (
      select id, unlisted_since, ${hasFingerprint(prunedItems, prunedItems.fingerprint)} as is_listed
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
