import { type FeedItem, Freshness, type ItemSnapshot, isExpired, timeOf } from '@freshet/client';
import type { Feed } from '../feeds/directory.ts';
import type { Route } from '../state/route.ts';

export interface Sources {
  route: Route;
  /** The store: live, and there when the server is not. */
  snapshot: Pick<ItemSnapshot, 'items' | 'olderItems'>;
  /** The server's pages for this route, which add searches, archives and older items. Unset until it has answered. */
  listed: readonly FeedItem[] | undefined;
  feeds: readonly Feed[];
  now: number;
}

/** The items to show, newest first, and whether any are held back by their age. */
export function selectItems({ route, snapshot, listed, feeds, now }: Sources): {
  items: FeedItem[];
  hasOlder: boolean;
} {
  const feedsById = new Map(feeds.map((feed) => [feed.id, feed]));
  const candidates = new Map(listed?.map((item) => [item.id, item]));
  const isSelected = ({ feedLinkId }: FeedItem) =>
    !route.query &&
    (!route.feed || feedLinkId === route.feed) &&
    (!route.channel || feedsById.get(feedLinkId)?.channels.includes(route.channel));

  // The store's copy is the newer one. Its older items have gaps, so they only stand in for a silent server.
  for (const item of snapshot.items) if (isSelected(item) || candidates.has(item.id)) candidates.set(item.id, item);
  for (const item of snapshot.olderItems)
    if (listed ? candidates.has(item.id) : isSelected(item)) candidates.set(item.id, item);

  // An item that the server lists though it has expired comes under a longer display age than the page knows of.
  const archived = new Set(listed?.filter((item) => item.freshness === Freshness.EXPIRED).map(({ id }) => id));
  const isOnDisplay = (item: FeedItem) => {
    const displayMs = feedsById.get(item.feedLinkId)?.displayMs;
    return route.older || archived.has(item.id) || displayMs === 0 || !isExpired(timeOf(item), now, displayMs);
  };
  const items = [...candidates.values()].filter(isOnDisplay);
  items.sort((a, b) => timeOf(b) - timeOf(a) || b.id.localeCompare(a.id, 'en', { numeric: true }));
  const hasAgedOut = snapshot.olderItems.some(
    (item) => feedsById.has(item.feedLinkId) && isSelected(item) && !isOnDisplay(item),
  );
  return { items, hasOlder: hasAgedOut || items.length < candidates.size };
}
