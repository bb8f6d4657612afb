import { randomBytes } from 'node:crypto';
import { create } from '@bufbuild/protobuf';
import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import { MAX_NAME_LENGTH } from '@freshet/base/contract';
import { withoutAddresses } from '@freshet/content/feeds/feed-path.ts';
import { type Caller, logChange, requireRole } from '@freshet/core/access';
import { Grants } from '@freshet/core/accounts';
import { loadSelectionToStore } from '@freshet/core/items';
import { loadSelectedLinkIds } from '@freshet/core/links';
import { checkText, pageById } from '@freshet/core/requests.ts';
import { hashOfToken } from '@freshet/core/secrets';
import { feedLinks, isOneOf, type ShareRow, shares } from '@freshet/db';
import {
  type CreateShareRequest,
  type DeleteShareRequest,
  type FeedItem,
  FetchFeedsRequestSchema,
  type ListSharesRequest,
} from '@freshet/proto';
import { eq } from 'drizzle-orm';
import type { App } from '../app.ts';
import { fetchFeeds } from './fetch-feeds.ts';

export const SHARE_ROUTE = '/shares/';
const SHARED_ITEMS = 50;

const grants = new Grants(shares, { noun: 'share', field: 'share_id', verb: 'delete', max: 100 });

export const shareUrl = ({ publicUrl }: App, secret: string, extension: string): string =>
  `${publicUrl()}${SHARE_ROUTE}${secret}.${extension}`;

/** Never cached, so that deleting a share ends it at once on every copy. */
export async function findShare({ db }: App, secret: string): Promise<ShareRow | undefined> {
  const [share] = await db
    .select()
    .from(shares)
    .where(eq(shares.hash, hashOfToken(secret)));
  return share;
}

/** A reader's items lack only their own feed's address, and only one that seems to hold a key. Shares show none. */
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

function toShare({ id, title, feedLinkIds, channel, query, label, saved, includePrivate, createdAt }: ShareRow) {
  const selection = { feedLinkIds: feedLinkIds.map(String), channel, query, label, saved, includePrivate };
  return { id: String(id), title, ...selection, createdAt: timestampFromDate(createdAt) };
}

export async function createShare(app: App, caller: Caller, request: CreateShareRequest) {
  requireRole(caller, 'member');
  checkText('title', request.title, MAX_NAME_LENGTH);
  const { selection, columns } = await loadSelectionToStore(app.db, caller, request);
  const secret = randomBytes(32).toString('base64url');
  const values = {
    ...columns,
    accountId: caller.accountId,
    hash: hashOfToken(secret),
    title: request.title.trim() || 'Shared items',
    label: selection.label ?? '',
    saved: request.saved,
    includePrivate: request.includePrivate,
    createdAt: new Date(app.clock.now()),
  };
  const [row] = await grants.add(app.db, caller, (tx) => tx.insert(shares).values(values).returning());
  logChange(app, caller, { shareId: row?.id }, 'a share was made');
  return { share: row && toShare(row), url: shareUrl(app, secret, 'atom') };
}

export async function listShares({ db }: App, caller: Caller, request: ListSharesRequest) {
  requireRole(caller, 'member');
  const { page, nextPageToken } = await pageById('shares', request, (afterId, limit) =>
    db.select().from(shares).where(grants.after(caller, afterId)).orderBy(shares.id).limit(limit),
  );
  return { shares: page.map(toShare), nextPageToken };
}

export async function deleteShare({ db, log }: App, caller: Caller, { shareId }: DeleteShareRequest) {
  requireRole(caller, 'member');
  await grants.delete(db, caller, shareId);
  logChange({ log }, caller, { shareId: Number(shareId) }, 'a share was deleted');
  return {};
}
