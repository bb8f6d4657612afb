import { Freshness } from './gen/freshet/v1/feed_item_pb.ts';

const HOUR = 3_600_000;

/** Each stage, with the age at which it ends. */
const STAGES = [
  [Freshness.FRESH, HOUR],
  [Freshness.RECENT, 6 * HOUR],
  [Freshness.AGING, 12 * HOUR],
  [Freshness.OLD, 18 * HOUR],
  [Freshness.STALE, 24 * HOUR],
] as const;

/** The stage of an item whose time is `time`. Both times are dates or milliseconds since the epoch. */
export function freshnessOf(time: Date | number, now: Date | number = Date.now()): Freshness {
  const age = Number(now) - Number(time);
  return STAGES.find(([, end]) => age < end)?.[0] ?? Freshness.EXPIRED;
}

/** Whether an item whose time is `time` has reached `maxAgeMs`, 24 hours unless given. */
export function isExpired(time: Date | number, now: Date | number = Date.now(), maxAgeMs = 24 * HOUR): boolean {
  return Number(now) - Number(time) >= maxAgeMs;
}
