import { Code, ConnectError } from '@connectrpc/connect';
import type { Timeline } from './timeline.ts';
import type { ItemSnapshot } from './types.ts';

export type Connection = Omit<ItemSnapshot, 'items' | 'olderItems' | 'cacheError'>;

export const EMPTY_SNAPSHOT: ItemSnapshot = {
  items: [],
  olderItems: [],
  hasMore: false,
  isLoadingMore: false,
  olderItemsHidden: false,
  status: 'loading',
  error: undefined,
  cacheError: undefined,
};

export const SIGNED_OUT = {
  ...EMPTY_SNAPSHOT,
  status: 'refused',
  error: new ConnectError('signed out', Code.Unauthenticated),
} satisfies ItemSnapshot;

/** Gives `last` itself, or its lists, where nothing has changed: React compares snapshots by identity. */
export function nextSnapshot(last: ItemSnapshot, current: ItemSnapshot): ItemSnapshot {
  const items = reuse(last.items, current.items);
  const next = { ...current, items, olderItems: reuse(last.olderItems, current.olderItems) };
  const fields = Object.keys(next) as (keyof ItemSnapshot)[];
  return fields.every((field) => next[field] === last[field]) ? last : next;
}

function reuse(last: Timeline, next: Timeline): Timeline {
  return last.length === next.length && last.every((item, index) => item === next[index]) ? last : next;
}
