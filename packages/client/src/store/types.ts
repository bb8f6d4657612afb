import type { ConnectError } from '@connectrpc/connect';
import type { Clock } from '@freshet/base/clock';
import type { FeedItem } from '@freshet/proto';

/** Which items a list holds, as in `FetchFeeds`. */
export interface ItemSelection {
  /** Only this channel's items. */
  channel?: string | undefined;
  /** Only these links' items. */
  feedLinkIds?: string[] | undefined;
  /** Only these items, at any age; at most 200. */
  itemIds?: string[] | undefined;
  /** Only items that match this search. */
  query?: string | undefined;
  /** Only read items, or only unread ones. */
  read?: boolean | undefined;
  /** Only saved items, or only the others. */
  saved?: boolean | undefined;
  /** Only items with this label, at any age. */
  label?: string | undefined;
  /** Only items that have a note, at any age. */
  noted?: boolean | undefined;
  /** Only items of this time or later, in milliseconds since 1970, at any age. */
  sinceMs?: number | undefined;
  /** Only items before this time, at any age. */
  untilMs?: number | undefined;
  /** Only the items of this story. */
  storyId?: string | undefined;
  /** One item for each story, with its `storySize`. */
  groupByStory?: boolean | undefined;
  /** One item for each article that several feeds carry. */
  distinctUrls?: boolean | undefined;
  oldestFirst?: boolean | undefined;
  /** The best matches of `query` first. */
  byRelevance?: boolean | undefined;
  /** Fills `snippetHtml`. */
  includeSnippet?: boolean | undefined;
  /** Items that stop matching `read`, `saved`, `label` or `noted` stay until `refresh` or the next subscription. */
  keepChanged?: boolean | undefined;
}

/** What to change in items. Whatever is not named stays as it is. */
export interface ItemState {
  read?: boolean;
  saved?: boolean;
  addLabels?: string[];
  removeLabels?: string[];
  /** Replaces the note; an empty one removes it. */
  note?: string;
}

export interface ItemStoreOptions extends ItemSelection, Pick<ItemViewsOptions, 'refreshIntervalMs' | 'clock'> {
  /** Names the IndexedDB database: `freshet` by default. Give each server and selection its own; accounts are kept apart. */
  name?: string | undefined;
  /** Items of this age leave `items` for `olderItems`. 24 hours by default, but no limit with `saved` or `itemIds`. */
  maxAgeMs?: number | undefined;
  /** Items of this age are deleted, on opening and at each save. 7 days by default; Infinity is no limit. */
  retentionMs?: number | undefined;
  /** Only this many of the newest items are kept. 1,000 by default. */
  maxItems?: number | undefined;
}

export interface ViewSelection extends ItemSelection {
  /** Unset: each link's display age, so that an archive shows everything. Infinity: all that the server has. */
  maxAgeMs?: number | undefined;
}

export interface ItemViewsOptions {
  /** Names the IndexedDB database: `freshet views` by default. Give each server its own; accounts are kept apart. */
  name?: string | undefined;
  /** How many items a view starts with, and `loadMore` adds. 50 by default. */
  pageSize?: number | undefined;
  /** The links of a channel that has no query, if the app knows them. Its view can then be filled while offline. */
  linksOfChannel?: ((channel: string) => readonly string[]) | undefined;
  /** A view grows no longer than this. 5,000 by default. */
  maxItems?: number | undefined;
  /** The time between listings; the stream covers what is between. 30 minutes by default. */
  refreshIntervalMs?: number | undefined;
  /** The system's clock by default; give another in tests. */
  clock?: Clock | undefined;
}

export interface ItemSnapshot {
  /** In the selection's order, with `freshness` kept up to date as time passes. */
  readonly items: readonly FeedItem[];
  /** Cached items that are past `maxAgeMs`, newest first. */
  readonly olderItems: readonly FeedItem[];
  /** Whether `loadMore` would add items. */
  readonly hasMore: boolean;
  readonly isLoadingMore: boolean;
  /** Whether the server has items that only their age keeps out. A `maxAgeMs` of Infinity shows them. */
  readonly olderItemsHidden: boolean;
  /** How many items, of any list, have a mark that the server has yet to acknowledge. */
  readonly waitingMarks: number;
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

export interface SubscribeOptions {
  /** The same reader is back, as from another tab, so the items that `keepChanged` holds stay. */
  resumes?: boolean;
}

/** A live list of items, cached in IndexedDB. Its functions need no `this`, so they can be passed as they are. */
export interface ItemStore {
  /** Calls `listener` after each change. The store refreshes and follows the server while it has a listener. */
  readonly subscribe: (listener: () => void, options?: SubscribeOptions) => () => void;
  /** The same object until something changes. */
  readonly getSnapshot: () => ItemSnapshot;
  /** Lists the items now. It never rejects: a failure shows in the snapshot. */
  readonly refresh: () => Promise<void>;
  /** Adds the next page. It never rejects: after a failure, the page comes when the server is back. */
  readonly loadMore: () => Promise<void>;
  /**
   * Marks, labels or notes items. It shows at once, and waits in IndexedDB, through outages and reloads, until the
   * server has it; then it resolves. What the server refuses is undone, and rejects.
   */
  readonly updateItems: (itemIds: readonly string[], state: ItemState) => Promise<void>;
  /**
   * Marks the selection read, as far as the list has heard of it. It shows at once, and is undone if it fails. It gives the ids of
   * the items that were unread, with which to undo it: all that are held, and the newest 5,000 of the selection.
   * `except` names held items that the app has not shown yet; they stay unread.
   */
  readonly markAllRead: (options?: { except?: readonly string[] }) => Promise<string[]>;
  /** Writes items that came from elsewhere, updates the snapshot and notifies. */
  readonly save: (items: readonly FeedItem[]) => Promise<void>;
  /** Deletes every cached item, as on signing out. Unsubscribe first, or the next refresh brings them back. */
  readonly clear: () => Promise<void>;
}

export interface ForgetOptions {
  /** Keeps unsent marks for when their account signs in again, as suits a token that has only expired. */
  keepMarks?: boolean;
}

/** Every list that an app shows. A change of state in one shows in all at once. */
export interface ItemViews {
  /** The live list of a selection: the same object for the same selection, so it can be asked for while rendering. */
  readonly view: (selection?: ViewSelection) => ItemStore;
  /** As on a store. */
  readonly updateItems: ItemStore['updateItems'];
  /**
   * Signs out for good: stops and empties every view of this `name`, in every tab, and deletes all that is cached under
   * it. Their status becomes `refused`, with `unauthenticated`. Make new views for the next sign-in.
   */
  readonly forget: (options?: ForgetOptions) => Promise<void>;
}
