import { type Database, hostLanes } from '@freshet/db';
import { and, eq, sql } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';

// A token bucket is kept as one number, the time at which it will be full again: each request moves that on
// by one interval, and may go while it is less than a burst ahead.

export interface Rate {
  /** Milliseconds between requests. */
  interval: number;
  burst: number;
}

export interface Buckets {
  /** Takes a token and gives 0, or gives the milliseconds until one can be had. */
  take(host: string, now: number): Promise<{ wait: number; isPaused: boolean }>;
  pause(host: string, until: number): Promise<void>;
}

const MAX_HOSTS = 50_000;

const waitFor = (bucket: { fullAt: number; pausedUntil: number }, { interval, burst }: Rate, now: number) =>
  Math.max(0, bucket.fullAt - (burst - 1) * interval - now, bucket.pausedUntil - now);

/** Buckets that this process has to itself. */
export function localBuckets(rate: Rate): Buckets {
  const buckets = new LRUCache<string, { fullAt: number; pausedUntil: number }>({
    maxSize: MAX_HOSTS,
    sizeCalculation: () => 1,
  });
  const bucketOf = (host: string) => {
    const bucket = buckets.get(host) ?? { fullAt: 0, pausedUntil: 0 };
    buckets.set(host, bucket);
    return bucket;
  };
  return {
    async take(host, now) {
      const bucket = bucketOf(host);
      const wait = waitFor(bucket, rate, now);
      if (wait === 0) bucket.fullAt = Math.max(bucket.fullAt, now) + rate.interval;
      return { wait, isPaused: bucket.pausedUntil > now };
    },
    async pause(host, until) {
      const bucket = bucketOf(host);
      bucket.pausedUntil = Math.max(bucket.pausedUntil, until);
    },
  };
}

/** Buckets that all copies share. With no rate, a turn costs no SQL; a pause is still stored, for claims to see. */
export function sharedBuckets(db: Database, lane: string, rate: Rate): Buckets {
  const target = [hostLanes.lane, hostLanes.host];
  const unlimited = rate.interval === 0 ? localBuckets(rate) : undefined;
  return {
    async take(host, now) {
      if (unlimited) return unlimited.take(host, now);
      const { count } = await db
        .insert(hostLanes)
        .values({ lane, host, fullAt: now + rate.interval })
        .onConflictDoUpdate({
          target,
          set: { fullAt: sql`greatest(${hostLanes.fullAt}, ${now}) + ${rate.interval}` },
          setWhere: sql`greatest(${hostLanes.fullAt} - ${(rate.burst - 1) * rate.interval}, ${hostLanes.pausedUntil}) <= ${now}`,
        })
        .prepare('take_token')
        .execute();
      if (count === 1) return { wait: 0, isPaused: false };
      const [bucket] = await db
        .select()
        .from(hostLanes)
        .where(and(eq(hostLanes.lane, lane), eq(hostLanes.host, host)));
      return { wait: Math.max(1, bucket ? waitFor(bucket, rate, now) : 0), isPaused: (bucket?.pausedUntil ?? 0) > now };
    },
    async pause(host, until) {
      await unlimited?.pause(host, until);
      await db
        .insert(hostLanes)
        .values({ lane, host, pausedUntil: until })
        .onConflictDoUpdate({ target, set: { pausedUntil: sql`greatest(${hostLanes.pausedUntil}, ${until})` } });
    },
  };
}
