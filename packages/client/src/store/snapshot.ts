import type { Timeline } from './timeline.ts';
import type { ItemSnapshot } from './types.ts';

export type Connection = Pick<ItemSnapshot, 'status' | 'error'>;
export type Contents = Pick<ItemSnapshot, 'items' | 'olderItems' | 'cacheError'>;

export const EMPTY_SNAPSHOT: ItemSnapshot = {
  items: [],
  olderItems: [],
  status: 'loading',
  error: undefined,
  cacheError: undefined,
};

/** Gives `last` itself, or its lists, where nothing has changed: React compares snapshots by identity. */
export function nextSnapshot(last: ItemSnapshot, contents: Contents, { status, error }: Connection): ItemSnapshot {
  const items = reuse(last.items, contents.items);
  const olderItems = reuse(last.olderItems, contents.olderItems);
  const { cacheError } = contents;
  const hasSameItems = items === last.items && olderItems === last.olderItems;
  const hasSameState = status === last.status && error === last.error && cacheError === last.cacheError;
  return hasSameItems && hasSameState ? last : { items, olderItems, status, error, cacheError };
}

function reuse(last: Timeline, next: Timeline): Timeline {
  return last.length === next.length && last.every((item, index) => item === next[index]) ? last : next;
}
