import { forgetOldChanges } from '@freshet/core/items';
import { articleCache, evictExpired, fetchLeases, hostLanes, imageProxyCache, ogpCache } from '@freshet/db';
import { and, lt } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { every, type Job } from '../queue/job.ts';
import { pruneItems } from './prune-items.ts';

async function prune(context: CollectorOptions, signal: AbortSignal): Promise<void> {
  const { db, clock, log, settings } = context;
  const pruned = await pruneItems(context, signal);
  if (pruned > 0) log.info({ items: pruned }, 'pruned items past their retention');

  const now = clock.now();
  await forgetOldChanges(db, now, signal);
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
  log.debug('pruning ended');
}

/** Deletes items past their retention, and expired cache entries, in batches small enough to hold nothing up. */
export const startPruning = (context: CollectorOptions): Job =>
  every(context, 'prune', context.settings.pruneInterval, (signal) => prune(context, signal));
