import { MAX_PAGE_SIZE } from '@freshet/base/contract';
import { type FeedItem, isExpired } from '@freshet/proto';
import type { Freshet } from '../freshet.ts';
import { timeOf } from '../messages.ts';
import { type ListRules, requestOf } from './list-rules.ts';
import type { Timeline } from './timeline.ts';
import type { ItemSelection } from './types.ts';

/** How far the server's pages have been read. */
export interface Place {
  /** Empty when there is no more to load. */
  pageToken: string;
  /** The last item listed. */
  end: FeedItem | undefined;
}

interface Pages extends Place {
  items: FeedItem[];
  /** These two are the first page's. */
  cursor: string;
  olderItemsHidden: boolean;
}

interface Reach {
  /** Where to go on from; the start when empty. */
  pageToken: string;
  /** The fewest items to read. */
  count: number;
  /** Items on show. The reading goes on to the last of them, so that a reader keeps their place. */
  shown: Timeline;
}

/** How many more items to ask for; 0 when `listed` is enough. */
function stillWanted(listed: Timeline, { count, shown }: Reach, { order, maxItems }: ListRules): number {
  const last = listed.at(-1);
  const unreached = last ? shown.filter((item) => order(item, last) > 0).length : shown.length;
  const arrivals = listed.length - (shown.length - unreached);
  // After a long absence, so much has arrived that the old place is not worth reaching.
  const toPlace = unreached > 0 && arrivals < MAX_PAGE_SIZE ? Math.max(unreached, arrivals) : 0;
  return Math.max(0, Math.min(Math.max(count - listed.length, toPlace), maxItems - listed.length, MAX_PAGE_SIZE));
}

/** Reads pages of a list until they cover `reach`. */
export async function readPages(
  { feeds }: Freshet,
  rules: ListRules,
  reach: Reach,
  { now, signal }: { now: number; signal: AbortSignal },
): Promise<Pages> {
  const items: FeedItem[] = [];
  async function readPage(pageToken: string) {
    const pageSize = stillWanted(items, reach, rules);
    const page = await feeds.fetchFeeds({ ...requestOf(rules.selection), pageSize, pageToken }, { signal });
    items.push(...page.items);
    // An archive's listing goes on far past the age at which a store stops showing items.
    const isPastAge =
      !rules.selection.oldestFirst && page.items.some((item) => isExpired(timeOf(item), now, rules.maxAgeMs));
    return isPastAge ? { ...page, nextPageToken: '' } : page;
  }
  const first = await readPage(reach.pageToken);
  let pageToken = first.nextPageToken;
  while (pageToken && stillWanted(items, reach, rules) > 0) pageToken = (await readPage(pageToken)).nextPageToken;
  return { items, pageToken, end: items.at(-1), cursor: first.watchCursor, olderItemsHidden: first.olderItemsHidden };
}

/** The selection's unread items of any age, ungrouped and newest first. */
export async function fetchUnread(freshet: Freshet, selection: ItemSelection, limit: number) {
  const plain = { groupByStory: false, distinctUrls: false, oldestFirst: false, byRelevance: false };
  const request = requestOf({ ...selection, ...plain, includeSnippet: false, read: false, maxAgeMs: Infinity });
  const unread: Pick<FeedItem, 'id' | 'storyId'>[] = [];
  for await (const { id, storyId } of freshet.items(request)) {
    if (unread.push({ id, storyId }) === limit) break;
  }
  return unread;
}
