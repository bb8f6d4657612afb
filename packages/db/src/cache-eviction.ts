import { and, inArray, lt, sql } from 'drizzle-orm';
import type { Database } from './open.ts';
import { articleCache, type CacheTable } from './schema/caches.ts';
import { articleFetches } from './schema/item-parts.ts';
import { items } from './schema/items.ts';
import { itemStates } from './schema/subscriptions.ts';

const BATCH = 500;

/** What a row costs besides its value, so that remembered failures count toward the cap too. */
const ROW_BYTES = 300;

/** An article stays while an account that fetched it has its item saved, since the page may be gone for good. */
const isEvictable = (cache: CacheTable) =>
  cache === articleCache
    ? sql`not exists (
        select from ${articleFetches} fetched join ${items} on ${items.urlKey} = fetched.url_key
          join ${itemStates} state on state.account_id = fetched.account_id and state.item_id = ${items.id}
        where fetched.key = ${articleCache.key} and state.saved)`
    : sql`true`;

/** Deletes one batch of entries that expired before `time`, and says whether there may be more. */
export async function evictExpired(db: Database, cache: CacheTable, time: number): Promise<boolean> {
  const expired = db
    .select({ key: cache.key })
    .from(cache)
    .where(and(lt(cache.expiresAt, new Date(time)), isEvictable(cache)))
    .limit(BATCH)
    .for('update', { skipLocked: true });
  const { count } = await db.delete(cache).where(inArray(cache.key, expired));
  return count === BATCH;
}

/**
 * Gives a function to call after each write. Whenever a twentieth of `maxBytes` has been written, it evicts
 * the oldest entries that do not fit. Writers keep the cap themselves, since the collector may be down.
 */
export function cacheCap(db: Database, cache: CacheTable, maxBytes: number): (writtenBytes: number) => Promise<void> {
  const slack = maxBytes / 20;
  let written = 0;
  return async (bytes) => {
    written += bytes + ROW_BYTES;
    if (written < slack) return;
    written = 0;
    await db.execute(sql`
      delete from ${cache} where ${cache.key} in (
        select key from (
          select key, sum(size_bytes + ${ROW_BYTES}) over (order by checked_at desc, key) as kept from ${cache}
          where ${isEvictable(cache)}
        ) newest_first
        where kept > ${Math.floor(maxBytes - slack)}
      )`);
  };
}
