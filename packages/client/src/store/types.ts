import type { ConnectError } from '@connectrpc/connect';
import type { Clock } from '@freshet/clock';
import type { FeedItem } from '@freshet/proto';

export interface ItemStoreOptions {
  /** Names the IndexedDB database: `freshet` by default. Give each server, user and selection its own. */
  name?: string | undefined;
  /** Only this channel's items. */
  channel?: string | undefined;
  /** Only these links' items. */
  feedLinkIds?: string[] | undefined;
  /** Items of this age leave `items` for `olderItems`. 24 hours by default; Infinity is no limit. */
  maxAgeMs?: number | undefined;
  /** Items of this age are deleted, on opening and at each save. 7 days by default; Infinity is no limit. */
  retentionMs?: number | undefined;
  /** Only this many of the newest items are kept. 1,000 by default. */
  maxItems?: number | undefined;
  /** The time between listings; the stream covers what is between. 30 minutes by default. */
  refreshIntervalMs?: number | undefined;
  /** The system's clock by default; give another in tests. */
  clock?: Clock | undefined;
}

export interface ItemSnapshot {
  /** Newest first, with `freshness` kept up to date as time passes. */
  readonly items: readonly FeedItem[];
  /** Cached items that are past `maxAgeMs`, newest first. */
  readonly olderItems: readonly FeedItem[];
  /**
   * - `loading`: the server has not answered yet, and the items are the cache's.
   * - `live`: the last word from the server was good.
   * - `offline`: the server is out of reach or failing, and is being tried again.
   * - `refused`: the server gave an error that cannot heal, such as `unauthenticated`.
   */
  readonly status: 'loading' | 'live' | 'offline' | 'refused';
  /** Why the status is `offline` or `refused`. */
  readonly error: ConnectError | undefined;
  /** Why IndexedDB last failed, such as a full disk. The store goes on in memory. */
  readonly cacheError: Error | undefined;
}

/** A timeline cached in IndexedDB. Its functions need no `this`, so they can be passed as they are. */
export interface ItemStore {
  /** Calls `listener` after each change. The store refreshes and follows the server while it has a listener. */
  readonly subscribe: (listener: () => void) => () => void;
  /** The same object until something changes. */
  readonly getSnapshot: () => ItemSnapshot;
  /** Writes items, updates the snapshot and notifies. */
  readonly save: (items: readonly FeedItem[]) => Promise<void>;
  /** Lists the timeline now. It never rejects: a failure shows in the snapshot. */
  readonly refresh: () => Promise<void>;
  /** Deletes every cached item, as on signing out. Unsubscribe first, or the next refresh brings them back. */
  readonly clear: () => Promise<void>;
}
