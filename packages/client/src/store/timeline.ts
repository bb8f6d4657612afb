import { timestampFromMs } from '@bufbuild/protobuf/wkt';
import { type FeedItem, freshnessOf, isExpired } from '@freshet/proto';
import { timeOf } from '../messages.ts';
import type { ItemState } from './types.ts';

/** Items, in their list's order. */
export type Timeline = readonly FeedItem[];

export type Order = (a: FeedItem, b: FeedItem) => number;

export const keyOf = (item: FeedItem) => `${item.feedLinkId}\n${item.id}`;

/** Ties go by id, as on the server. */
export const newestFirst: Order = (a, b) =>
  timeOf(b) - timeOf(a) || b.id.length - a.id.length || Number(b.id > a.id) - Number(b.id < a.id);

export const oldestFirst: Order = (a, b) => newestFirst(b, a);

/** Only the server can rank, so items stay in the order in which they were listed. */
export const asListed: Order = () => 0;

/** `incoming` replaces or joins what is held. An item keeps the `fetchedAt` that it had when first saved. */
export function merge(held: Timeline, incoming: readonly FeedItem[], order: Order, now: number): Timeline {
  const byKey = new Map(held.map((item) => [keyOf(item), item]));
  for (const item of incoming) {
    const fetchedAt = byKey.get(keyOf(item))?.fetchedAt ?? item.fetchedAt ?? timestampFromMs(now);
    byKey.set(keyOf(item), { ...item, fetchedAt });
  }
  return [...byKey.values()].sort(order);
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
  const isOlder = (item: FeedItem) => isExpired(timeOf(item), now, maxAgeMs);
  return [timeline.filter((item) => !isOlder(item)), timeline.filter(isOlder)];
}

/** The item in that state: the same object when it already is. */
export function withState(item: FeedItem, state: ItemState): FeedItem {
  const { read = item.read, saved = item.saved, note = item.note } = state;
  const labels = changeLabels(item.labels, state.addLabels, state.removeLabels);
  const hasSameLabels = labels.length === item.labels.length && labels.every((label) => item.labels.includes(label));
  const isUnchanged = read === item.read && saved === item.saved && note === item.note && hasSameLabels;
  return isUnchanged ? item : { ...item, read, saved, labels, note };
}

export const changeLabels = (labels: string[] = [], added: string[] = [], removed: string[] = []): string[] =>
  added.length + removed.length === 0
    ? labels
    : [...new Set([...labels.filter((label) => !removed.includes(label)), ...added])].sort();

/** Whether two timelines hold the very same objects. */
export const isSame = (a: Timeline, b: Timeline): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index]);
