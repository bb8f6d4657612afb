import { appendRemovals, hasSaver, removeItems } from '@freshet/core/items';
import { cutoffOf, lockFeedLinks, reconcileLinks } from '@freshet/core/links';
import { changeLogHead, feedLinks, isOneOf, itemChanges, items, subscriptions } from '@freshet/db';
import { sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';

const BATCH = 500;

/**
 * Reconciles the links that may have drifted from their subscriptions: which of several is the most generous depends
 * on the server's settings, and a link that nobody follows goes with its last saved item.
 */
async function reconcileDrifted(context: CollectorOptions): Promise<void> {
  const rows = await context.db.execute<{ id: string }>(sql`
    select feed_link_id as id from ${subscriptions} group by feed_link_id
    having count(*) > 1
      and sum(num_nonnulls(poll_interval_ms, item_cutoff_ms, item_max_count, display_max_age_ms, retention_ms)) > 0
    union all
    select id from ${feedLinks} where not exists (select from ${subscriptions} where feed_link_id = ${feedLinks.id})`);
  const ids = rows.map((row) => Number(row.id));
  for (let start = 0; start < ids.length; start += BATCH) {
    await context.db.transaction(async (tx) =>
      reconcileLinks(tx, context, await lockFeedLinks(tx, ids.slice(start, start + BATCH))),
    );
  }
}

/** Prunes one batch from the links from `firstLinkId` on, and gives the link to go on from. */
async function pruneBatch({ db, clock, settings }: CollectorOptions, firstLinkId: number) {
  // A saved item is only hidden, and with no subscriber there is nobody to hide it from.
  const isOutOfSight = sql`(${items.isRemoved} or not exists (select from ${subscriptions} where feed_link_id = ${feedLinks.id}))`;
  const isPrunable = sql`${items.feedLinkId} = ${feedLinks.id}
    and ${items.time} <= ${cutoffOf('retention', settings, clock.now())} and not (${isOutOfSight} and ${hasSaver})`;
  const rows = await db.execute<{ id: string; link_id: string }>(sql`
    select old.id, ${feedLinks.id} as link_id from ${feedLinks}
    cross join lateral (select ${items.id} from ${items} where ${isPrunable} order by ${items.time} limit ${BATCH}) old
    where ${feedLinks.id} >= ${firstLinkId} order by ${feedLinks.id} limit ${BATCH}`);
  if (rows.length === 0) return undefined;
  const itemIds = rows.map((row) => Number(row.id));
  const linkIds = rows.map((row) => Number(row.link_id));

  await db.transaction(async (tx) => {
    await lockFeedLinks(tx, linkIds);
    // The retention is checked again under the lock: the link may have just become an archive.
    const due = await tx.execute<{ id: string; link_id: string; arrival: string | null }>(sql`
      select ${items.id}, ${feedLinks.id} as link_id, position as arrival
      from ${items} join ${feedLinks} on ${isPrunable} left join ${itemChanges} on item_id = ${items.id} and is_new
      where ${isOneOf(items.id, itemIds)}`);
    const dueIds = due.map((item) => Number(item.id));
    await appendRemovals(tx, await removeItems(tx, dueIds), clock.now());
    // With the pruning's own position, a cursor can tell whether it came before or after.
    await tx.execute(sql`
      update ${feedLinks}
      set pruned_at = (select position from ${changeLogHead}), pruned_through = greatest(pruned_through, arrival)
      from (
        select link_id, max(arrival) as arrival
        from json_to_recordset(${JSON.stringify(due)}::json) as due(link_id bigint, arrival bigint) group by link_id
      ) newest where id = link_id`);
  });
  return { count: rows.length, nextLinkId: Math.max(...linkIds) };
}

/** Deletes the items that are past their link's retention, and gives how many that was. */
export async function pruneItems(context: CollectorOptions, signal: AbortSignal): Promise<number> {
  await reconcileDrifted(context);
  let pruned = 0;
  for (let batch = await pruneBatch(context, 0); batch; ) {
    pruned += batch.count;
    batch = signal.aborted ? undefined : await pruneBatch(context, batch.nextLinkId);
  }
  return pruned;
}
