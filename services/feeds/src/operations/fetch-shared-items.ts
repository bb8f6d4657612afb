import { create } from '@bufbuild/protobuf';
import { withoutAddresses } from '@freshet/content/feeds/feed-path.ts';
import type { Caller } from '@freshet/core/access';
import { loadSelectedLinkIds } from '@freshet/core/links';
import { feedLinks, isOneOf, type ShareRow } from '@freshet/db';
import { type FeedItem, FetchFeedsRequestSchema } from '@freshet/proto';
import type { App } from '../app.ts';
import { fetchFeeds } from './fetch-feeds.ts';

const SHARED_ITEMS = 50;

/** An address may hold a key, and paid feeds repeat it in their entries. */
async function withoutFeedAddresses({ db }: App, items: FeedItem[]): Promise<FeedItem[]> {
  const linkIds = items.map((item) => Number(item.feedLinkId));
  const { id, url, firstUrl } = feedLinks;
  const links = await db.select({ url, firstUrl }).from(feedLinks).where(isOneOf(id, linkIds));
  return withoutAddresses([...new Set(links.flatMap((link) => [link.url, link.firstUrl]))], items);
}

/** A share's newest items. The caller is a reader of its account. */
export async function fetchSharedItems(app: App, caller: Caller, share: ShareRow): Promise<FeedItem[]> {
  const { accountId, feedLinkIds: linkIds } = share;
  const feedLinkIds = linkIds.length > 0 ? (await loadSelectedLinkIds(app.db, { accountId, linkIds })).map(String) : [];
  // An empty list would select every link.
  if (linkIds.length > 0 && feedLinkIds.length === 0) return [];

  const { channel, query, label } = share;
  const selection = { feedLinkIds, channel, query, label, saved: share.saved || undefined, maxAge: {} };
  function fetchPage(page: { pageSize: number; pageToken?: string; includeContent?: true }) {
    const request = {
      ...create(FetchFeedsRequestSchema, { ...selection, ...page }),
      omitsPrivate: !share.includePrivate,
    };
    return fetchFeeds(app, caller, request);
  }
  const { items, nextPageToken: pageToken } = await fetchPage({ pageSize: SHARED_ITEMS, includeContent: true });
  // Huge items end a page early. The rest go without their content.
  const pageSize = SHARED_ITEMS - items.length;
  if (pageToken && pageSize > 0) items.push(...(await fetchPage({ pageSize, pageToken })).items);
  return withoutFeedAddresses(app, items);
}
