import { inArray, lt, sql } from 'drizzle-orm';
import type { Database } from './connection.ts';
import type { CacheTable } from './schema/caches.ts';

const BATCH = 500;

/** What a row costs besides its value, so that remembered failures count toward the cap too. */
const ROW_BYTES = 300;

/** Deletes one batch of entries that expired before `time`, and says whether there may be more. */
export async function evictExpired(db: Database, cache: CacheTable, time: number): Promise<boolean> {
  const expired = db
    .select({ key: cache.key })
    .from(cache)
    .where(lt(cache.expiresAt, new Date(time)))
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
        ) newest_first
        where kept > ${Math.floor(maxBytes - slack)}
      )`);
  };
}
