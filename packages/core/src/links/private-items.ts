import { urlKeyOf } from '@freshet/content/keys.ts';
import {
  all,
  feedLinks,
  type ItemColumns,
  isOneOf,
  items,
  subscriptions,
  type Transaction,
  waitingMarks,
} from '@freshet/db';
import { type Column, eq, not, type Placeholder, type SQL, sql } from 'drizzle-orm';

// An item is private if it may have come from behind a login. While its link has credentials, those say so, and polls
// need not think of it. An item that outlasts them, or that was imported, has a mark of its own.

const hasCredentials = sql`coalesce(${feedLinks.authorization}, ${feedLinks.requestHeaders}) is not null`;

const linksWithCredentials = (which: SQL) =>
  sql`(select ${feedLinks.id} from ${feedLinks} where ${which} and ${hasCredentials})`;

export const isPrivateItem = (accountId: number | Placeholder | Column, item: ItemColumns = items): SQL<boolean> =>
  sql`(${item.isPrivate} or ${item.feedLinkId} in ${linksWithCredentials(eq(feedLinks.ownerAccountId, accountId))})`;

async function markPrivate(tx: Transaction, which: SQL): Promise<void> {
  await tx
    .update(items)
    .set({ isPrivate: true })
    .where(all(which, not(items.isPrivate)));
}

/** Comes before locked links lose any credentials that they have. */
export const keepItemsPrivate = (tx: Transaction, linkIds: number[]): Promise<void> =>
  markPrivate(tx, sql`${items.feedLinkId} in ${linksWithCredentials(isOneOf(feedLinks.id, linkIds))}`);

export const markItemsPrivate = (tx: Transaction, ids: number[]): Promise<void> =>
  markPrivate(tx, isOneOf(items.id, ids));

/** The keys by which an import names those of the account's feeds that have credentials, or some of them. */
export async function loadPrivateFeedKeys(tx: Transaction, accountId: number, linkIds?: number[]): Promise<number[]> {
  const addresses = await tx
    .select({ url: feedLinks.url, firstUrl: feedLinks.firstUrl, addedUrl: subscriptions.addedUrl })
    .from(feedLinks)
    .innerJoin(subscriptions, eq(subscriptions.feedLinkId, feedLinks.id))
    .where(all(eq(feedLinks.ownerAccountId, accountId), hasCredentials, linkIds && isOneOf(feedLinks.id, linkIds)));
  return addresses.flatMap(Object.values).map(urlKeyOf);
}

/** Marks what the locked account has imported of those feeds. */
export async function keepImportsPrivate(tx: Transaction, accountId: number, linkIds: number[]): Promise<void> {
  const feedKeys = await loadPrivateFeedKeys(tx, accountId, linkIds);
  if (feedKeys.length === 0) return;
  const isOfFeeds = isOneOf(waitingMarks.feedKey, feedKeys);
  await markPrivate(
    tx,
    sql`${items.id} in (select stand_in_id from ${waitingMarks} where account_id = ${accountId} and ${isOfFeeds})`,
  );
}
