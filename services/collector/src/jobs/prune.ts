import { MINUTE } from '@freshet/base/clock';
import { batchesOf } from '@freshet/base/collections';
import {
  admitItems,
  appendAccountChanges,
  appendRemovals,
  deleteExpiredItems,
  expireItems,
  forgetOldChanges,
  forgetOldMarks,
  releaseUnsavedItems,
} from '@freshet/core/items';
import { lockFeedLinks, lockSubscriptions, reconcileLinks, retentionCutoff } from '@freshet/core/links';
import { forgetOldAlertedEntries } from '@freshet/core/subscriptions';
import { markFullAccounts } from '@freshet/core/usage';
import {
  all,
  articleCache,
  evictExpired,
  feedLinks,
  fetchLeases,
  hostLanes,
  imageProxyCache,
  isOneOf,
  ogpCache,
  subscriptions,
  type Transaction,
} from '@freshet/db';
import { and, gt, lt, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { every, type Job } from '../queue/job.ts';

/** How many links one transaction locks. */
const BATCH = 100;
/** A copy whose clock is behind must not take that for a longer retention. */
const CLOCK_SKEW = MINUTE;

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
  for (const batch of batchesOf(ids, BATCH)) {
    await context.db.transaction(async (tx) => reconcileLinks(tx, context, await lockFeedLinks(tx, batch)));
  }
}

/** One step for some links. Gives how many items it deleted, and whether another step is needed. */
async function pruneBatch(context: CollectorOptions, tx: Transaction, ids: number[]) {
  const { clock, settings } = context;
  const linkIds = await lockFeedLinks(tx, ids);
  const ofLinks = isOneOf(subscriptions.feedLinkId, linkIds);
  await lockSubscriptions(tx, ofLinks);
  const serverKeepsLonger = sql`${retentionCutoff(settings, clock.now() + CLOCK_SKEW)} < expired_through`;
  const admissions = await admitItems(tx, context, all(ofLinks, serverKeepsLonger));
  const { removals, hasMore } = await expireItems(tx, context, ofLinks);
  const deleted = await deleteExpiredItems(tx, linkIds);
  const expiredIds = new Set(removals.map(({ itemId }) => itemId));
  await appendRemovals(tx, [...removals, ...deleted.filter(({ itemId }) => !expiredIds.has(itemId))], clock.now());
  for (const change of admissions) await appendAccountChanges(tx, change.accountId, [change], clock.now());
  return { deleted: deleted.length, hasMore: hasMore || deleted.length > 0 };
}

/** Takes from each subscription the items past its retention, and deletes those that nobody has. Gives their number. */
async function pruneItems(context: CollectorOptions, signal: AbortSignal): Promise<number> {
  const { db, clock } = context;
  await releaseUnsavedItems(db, clock.now());
  await reconcileDrifted(context);
  let pruned = 0;
  for (let after = 0; !signal.aborted; ) {
    const links = await db
      .select({ id: feedLinks.id })
      .from(feedLinks)
      .where(gt(feedLinks.id, after))
      .orderBy(feedLinks.id)
      .limit(BATCH);
    if (links.length === 0) break;
    const ids = links.map((link) => link.id);
    const { deleted, hasMore } = await db.transaction((tx) => pruneBatch(context, tx, ids));
    pruned += deleted;
    if (!hasMore) after = Math.max(...ids);
  }
  return pruned;
}

async function prune(context: CollectorOptions, signal: AbortSignal): Promise<void> {
  const { db, clock, log, settings } = context;
  const pruned = await pruneItems(context, signal);
  if (pruned > 0) log.info({ items: pruned }, 'pruned items past their retention');

  const now = clock.now();
  await forgetOldChanges(db, now, signal);
  await forgetOldMarks(db, now);
  await forgetOldAlertedEntries(db, now);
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
  await markFullAccounts(context, signal);
  log.debug('pruning ended');
}

/** Deletes items past their retention, and expired cache entries, in batches small enough to hold nothing up. */
export const startPruning = (context: CollectorOptions): Job =>
  every(context, 'prune', context.settings.pruneInterval, (signal) => prune(context, signal));
