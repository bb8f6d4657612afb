import {
  articleCache,
  changeLogHead,
  evictExpired,
  feedLinks,
  fetchLeases,
  hostLanes,
  imageProxyCache,
  isOneOf,
  itemChanges,
  items,
  ogpCache,
  prunedItems,
} from '@freshet/db';
import { lockFeedLinks } from '@freshet/items';
import { cutoffOf } from '@freshet/links';
import { and, lt, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { every, type Job } from '../queue/job.ts';

const BATCH = 500;

const IDENTITY = sql.raw('id, feed_link_id, url_key, guid_key, title_key, text_key, published_at, fingerprint');

/** Prunes one batch from the links from `firstLinkId` on, and gives the link to go on from. */
async function pruneItems({ db, clock, settings }: CollectorOptions, firstLinkId: number) {
  const isPastRetention = sql`${items.feedLinkId} = ${feedLinks.id} and ${items.time} <= ${cutoffOf('retention', settings, clock.now())}`;
  const rows = await db.execute<{ id: string; link_id: string }>(sql`
    select old.id, ${feedLinks.id} as link_id from ${feedLinks}
    cross join lateral (select ${items.id} from ${items} where ${isPastRetention} order by ${items.time} limit ${BATCH}) old
    where ${feedLinks.id} >= ${firstLinkId} order by ${feedLinks.id} limit ${BATCH}`);
  if (rows.length === 0) return undefined;
  const linkIds = rows.map((row) => Number(row.link_id));

  await db.transaction(async (tx) => {
    await lockFeedLinks(tx, linkIds);
    // The retention is checked again under the lock: the link may have just become an archive.
    const marks = await tx.execute<{ id: string; through: string }>(sql`
      with gone as (
        delete from ${items} using ${feedLinks}
        where ${isOneOf(
          items.id,
          rows.map((row) => Number(row.id)),
        )} and ${isPastRetention}
        returning ${items}.*
      ), remembered as (
        insert into ${prunedItems} (${IDENTITY}) select ${IDENTITY} from gone
      )
      select gone.feed_link_id as id, max(position) as through
      from gone join ${itemChanges} on item_id = gone.id and is_new group by gone.feed_link_id`);
    // A pruning takes a position of its own, so that a cursor can tell whether it came before or after.
    await tx.execute(sql`
      with head as (update ${changeLogHead} set position = position + 1 returning position)
      update ${feedLinks} set pruned_at = head.position, pruned_through = greatest(pruned_through, marks.through)
      from head, json_to_recordset(${JSON.stringify(marks)}::json) as marks(id bigint, through bigint)
      where ${feedLinks.id} = marks.id`);
  });
  return { count: rows.length, nextLinkId: Math.max(...linkIds) };
}

async function prune(context: CollectorOptions, signal: AbortSignal): Promise<void> {
  const { db, clock, log, settings } = context;
  let pruned = 0;
  for (let batch = await pruneItems(context, 0); batch; ) {
    pruned += batch.count;
    batch = signal.aborted ? undefined : await pruneItems(context, batch.nextLinkId);
  }
  if (pruned > 0) log.info({ items: pruned }, 'pruned items past their retention');

  const now = clock.now();
  // An expired thumbnail is kept for one more lifetime, to be served while its origin is down.
  const caches = [
    [imageProxyCache, now - settings.imageTtl],
    [articleCache, now],
    [ogpCache, now],
  ] as const;
  for (const [cache, expiredBefore] of caches) {
    while (!signal.aborted && (await evictExpired(db, cache, expiredBefore)));
  }
  await db.delete(fetchLeases).where(lt(fetchLeases.leasedUntil, new Date(now)));
  await db.delete(hostLanes).where(and(lt(hostLanes.fullAt, now), lt(hostLanes.pausedUntil, now)));
}

/** Deletes items past their retention, and expired cache entries, in batches small enough to hold nothing up. */
export const startPruning = (context: CollectorOptions): Job =>
  every(context, 'prune', context.settings.pruneInterval, (signal) => prune(context, signal));
