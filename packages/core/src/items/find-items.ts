import { withoutUrlsUnder } from '@freshet/content/feeds/feed-path.ts';
import { urlKeyOf } from '@freshet/content/keys.ts';
import { all, feedLinks, isOneOf, itemFindings, items, type Queryable, subscriptions } from '@freshet/db';
import { eq, getTableColumns, type SQL, sql } from 'drizzle-orm';
import { withoutKeyedAddresses } from '../links/index.ts';
import { isReachable, ofItsLink } from './selection.ts';

const { search: _search, contentHtml: _contentHtml, ...columns } = getTableColumns(items);

/** These need the item's row of `item_findings`, if it has one, in scope. */
export const shownImageUrl = sql<string>`coalesce(nullif(${items.ogImageUrl}, ''), ${itemFindings.imageUrl}, '')`;
export const shownTitle = sql<string>`coalesce(nullif(${items.title}, ''), ${itemFindings.title}, '')`;
export const shownDescription = sql<string>`coalesce(nullif(${items.description}, ''), ${itemFindings.description}, '')`;

/** An item's columns but for its content. They need its `item_findings` in scope. */
export const shownColumns = { ...columns, title: shownTitle, ogImageUrl: shownImageUrl, description: shownDescription };

/** Where the feed of the item in scope is, and where it first was. */
export const feedAddresses = sql<string[]>`(
  select json_build_array(link.url, link.first_url) from ${feedLinks} link where link.id = ${items.feedLinkId})`;

export type FeedSecrets = { secretPrefix: string; feedAddresses: string[] };

/** Plain data about an item, for a read-only caller: without the URLs that could give away a key of its feed. */
export const withoutFeedSecrets = <Value>(item: FeedSecrets, value: Value): Value =>
  withoutKeyedAddresses(item.feedAddresses, withoutUrlsUnder(item.secretPrefix, value));

export type FoundItem = Awaited<ReturnType<typeof findItems>>[number];

const MAX_ITEMS_OF_PAGE = 100;

const reachableItems = (db: Queryable, accountId: number, condition: SQL) =>
  db
    .select({ ...shownColumns, feedAddresses, isFollowed: sql<boolean>`${subscriptions.accountId} is not null` })
    .from(items)
    .leftJoin(itemFindings, eq(itemFindings.itemId, items.id))
    .leftJoin(subscriptions, ofItsLink(accountId))
    .where(all(condition, isReachable(accountId)));

/** Those of the items that exist for the account, without their content. */
export const findItems = (db: Queryable, accountId: number, ids: number[]) =>
  reachableItems(db, accountId, isOneOf(items.id, ids));

/** The account's items whose page is `url`, the fullest first. */
export const findItemsOfPage = (db: Queryable, accountId: number, url: string) =>
  reachableItems(db, accountId, all(eq(items.urlKey, urlKeyOf(url)), eq(items.url, url)))
    .orderBy(sql`octet_length(${items.contentHtml}) desc`, items.id)
    .limit(MAX_ITEMS_OF_PAGE);

/** The HTML that an item's feed carried, whether or not it has an article. Empty if the item is gone. */
export async function loadFeedContent(db: Queryable, itemId: number): Promise<string> {
  const [row] = await db.select({ html: items.contentHtml }).from(items).where(eq(items.id, itemId));
  return row?.html ?? '';
}
