import { ConnectError, type FeedItem } from '@freshet/client';
import { useEffect, useState } from 'preact/hooks';
import type { Route } from '../state/route.ts';
import { useSession } from '../state/session.ts';

const PAGE_SIZE = 100;

export interface Listing {
  /** Unset until the server has answered. */
  items?: FeedItem[];
  nextPageToken?: string;
  olderItemsHidden?: boolean;
  error?: ConnectError;
}

export function requestOf({ channel, feed, query, older }: Route) {
  return { channel, query, feedLinkIds: feed ? [feed] : [], maxAge: older ? { seconds: 0n } : undefined };
}

/**
 * The server's pages for one selection, fetched until they hold `wanted` items. When `version` changes they are
 * fetched anew, and the old ones stay on show meanwhile so that the list does not blink.
 */
export function useListing(route: Route, version: string, wanted: number): Listing {
  const { feeds } = useSession().freshet;
  const key = `${route.older} ${version}`;
  const [held, setHeld] = useState<Listing & { key?: string }>({});
  const pages = held.key === key ? held : undefined;
  const pageToken = pages?.nextPageToken ?? '';
  const earlier = pages?.items ?? [];
  const needsPage = !pages || (pageToken !== '' && !pages.error && earlier.length < wanted);

  useEffect(() => {
    if (!needsPage) return;
    const call = new AbortController();
    const hold = (listing: Listing) => call.signal.aborted || setHeld({ ...listing, key });
    feeds.fetchFeeds({ ...requestOf(route), pageSize: PAGE_SIZE, pageToken }, { signal: call.signal }).then(
      (page) => hold({ ...page, items: [...earlier, ...page.items] }),
      (cause) => hold({ ...pages, error: ConnectError.from(cause) }),
    );
    return () => call.abort();
  }, [feeds, key, pageToken, needsPage]);
  return held;
}
