import { timestampFromMs } from '@bufbuild/protobuf/wkt';
import { type FeedItem, freshnessOf, isExpired } from '@freshet/proto';
import { timeOf } from '../time-of.ts';

/** Items, newest first. */
export type Timeline = readonly FeedItem[];

export const keyOf = (item: FeedItem) => `${item.feedLinkId}\n${item.id}`;

/** Ties go by id, so that the order is the same after every save and reload. */
function newestFirst(a: FeedItem, b: FeedItem): number {
  return timeOf(b) - timeOf(a) || b.id.length - a.id.length || Number(b.id > a.id) - Number(b.id < a.id);
}

/** `incoming` replaces or joins what is held. An item keeps the `fetchedAt` that it had when first saved. */
export function merge(held: Timeline, incoming: readonly FeedItem[], now: number): Timeline {
  const byKey = new Map(held.map((item) => [keyOf(item), item]));
  for (const item of incoming) {
    const fetchedAt = byKey.get(keyOf(item))?.fetchedAt ?? item.fetchedAt ?? timestampFromMs(now);
    byKey.set(keyOf(item), { ...item, fetchedAt });
  }
  return [...byKey.values()].sort(newestFirst);
}

/** Brings each item's `freshness` up to `now`. An item whose stage is unchanged stays the same object. */
export function age(timeline: Timeline, now: number): Timeline {
  return timeline.map((item) => {
    const freshness = freshnessOf(timeOf(item), now);
    return freshness === item.freshness ? item : { ...item, freshness };
  });
}

/** Splits at an age: the items under it, and the rest. */
export function splitAt(timeline: Timeline, maxAgeMs: number, now: number): [Timeline, Timeline] {
  const first = timeline.findIndex((item) => isExpired(timeOf(item), now, maxAgeMs));
  return first < 0 ? [timeline, []] : [timeline.slice(0, first), timeline.slice(first)];
}
