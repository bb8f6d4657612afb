import { isRetained } from '@freshet/core/items';
import { displayCutoff, hasSightedItems, isThrough, type Limits, limitsOf, ownLimit } from '@freshet/core/links';
import {
  type AvailabilityRow,
  all,
  feedLinkAvailability as availability,
  feedEntryKeys,
  feedLinks,
  isOneOf,
  items,
  subscriptions,
} from '@freshet/db';
import { type CollectResult, CollectStatus } from '@freshet/proto';
import { eq, type SQL, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { unpackEntryKeys } from './document.ts';
import { withoutRepeats } from './identity.ts';
import { leftOutOf, noticeOf } from './result.ts';
import { applyWindow, windowOf } from './window.ts';

// A link is polled by the widest limits among its subscribers, but each is told what its own would have done.

const hasWiderNeighbour = sql`(${ownLimit('itemCutoff')}, ${ownLimit('itemMaxCount')}, ${ownLimit('displayMaxAge')})
  is distinct from (${feedLinks.itemCutoff}, ${feedLinks.itemMaxCount}, ${feedLinks.displayMaxAge})`;

/** The keys of the last document's entries, or null where the link in scope goes by the subscription's own limits. */
export const entryKeysToJudge = sql<string | null>`case when ${hasWiderNeighbour}
  then (select entry_keys from ${feedEntryKeys} where feed_link_id = ${feedLinks.id}) end`;

/** What `limits` leave out of the last document. */
export function leftOutBy(
  limits: Limits,
  entryKeys: string,
  last: Pick<AvailabilityRow, 'lastSuccessAt' | 'cutShort' | 'hasMorePages'>,
) {
  const entries = unpackEntryKeys(entryKeys);
  const polledAt = +(last.lastSuccessAt ?? 0);
  const counts = applyWindow(withoutRepeats(entries), windowOf(limits, null, polledAt), polledAt);
  return leftOutOf({ ...last, ...counts, entryCount: entries.length }, limits);
}

const countJustAdded = (condition: SQL) => sql<number>`(select count(*)::int from ${items}
  where ${items.feedLinkId} = ${feedLinks.id} and ${items.fetchedAt} = ${availability.lastSuccessAt} and ${condition})`;

/** The results of polls that have just ended, by the account's own limits. */
export async function asOwnResults(
  { db, clock, settings }: CollectorOptions,
  accountId: number,
  results: CollectResult[],
) {
  const successes = results.filter(
    ({ status }) => status === CollectStatus.COLLECTED || status === CollectStatus.NOT_MODIFIED,
  );
  const linkIds = successes.map((result) => Number(result.feedLinkId));
  const rows = await db
    .select({
      own: subscriptions,
      last: availability,
      entryKeys: feedEntryKeys.entryKeys,
      added: countJustAdded(isRetained()),
      hidden: countJustAdded(all(isRetained(), isThrough(displayCutoff(settings, clock.now())))),
    })
    .from(subscriptions)
    .innerJoin(feedLinks, eq(feedLinks.id, subscriptions.feedLinkId))
    .innerJoin(availability, eq(availability.feedLinkId, feedLinks.id))
    .innerJoin(feedEntryKeys, eq(feedEntryKeys.feedLinkId, feedLinks.id))
    .where(
      all(
        eq(subscriptions.accountId, accountId),
        isOneOf(feedLinks.id, linkIds),
        sql`(${hasWiderNeighbour} or ${hasSightedItems})`,
      ),
    );
  const rowsById = new Map(rows.map((row) => [String(row.own.feedLinkId), row]));
  return results.map((result): CollectResult => {
    const row = rowsById.get(result.feedLinkId);
    if (!row) return result;
    const limits = limitsOf(row.own, settings);
    const { notice, itemsOutsideWindow } = leftOutBy(limits, row.entryKeys, row.last);
    if (result.status !== CollectStatus.COLLECTED) return { ...result, notice };
    return { ...result, itemsNew: row.added, itemsOutsideWindow, notice: noticeOf(notice, row, limits) };
  });
}
