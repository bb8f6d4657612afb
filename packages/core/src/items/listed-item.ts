import {
  arrayText,
  builtOnce,
  feedLinks,
  itemArticles,
  itemChanges,
  itemStates,
  items,
  type Queryable,
  subscriptions,
} from '@freshet/db';
import type { FeedItem } from '@freshet/proto';
import { type Placeholder, type SQL, sql } from 'drizzle-orm';
import { isReachable, ofItsArticle, ofItsLink } from './selection.ts';

// What a statement lists of an item: its version, and all that differs from one account to the next.

/** The title of the link in scope, for the account of the subscription in scope. */
export const feedLinkTitle = sql<string>`coalesce(
  ${subscriptions.title}, nullif(${feedLinks.feedTitle}, ''), ${subscriptions.importedTitle}, '')`;

/** Its site's address, which an imported list may have given. */
export const feedLinkSiteUrl = sql<string>`coalesce(nullif(${feedLinks.siteUrl}, ''), ${subscriptions.importedSiteUrl})`;

/** Its icon. The site's is stored only when the feed's own does not load. */
export const feedLinkIconUrl = sql<string>`coalesce(nullif(${feedLinks.siteIconUrl}, ''), ${feedLinks.iconUrl})`;

/** An item as one account has it. */
export interface ListedItem {
  id: number;
  version: number;
  /** Whether its article's row counts for this account. */
  withArticle: boolean;
  contentBytes: number;
  feedTitle: string;
  read: boolean;
  saved: boolean;
  /** Null for an item with no label and no note. */
  annotations: Pick<FeedItem, 'labels' | 'note'> | null;
}

/** Whatever changes what an item shows is logged, so its last position in the log is its version. */
export const itemVersion = sql`(select coalesce(max(position + 0), 0) from ${itemChanges} where item_id = ${items.id})`;

/** A query for the `ListedItem` of an id. It gives no row if the account may not see the item. */
export const listedItem = (accountId: Placeholder, id: SQL): SQL => sql`(
  select ${items.id}, ${itemVersion} as version, ${itemArticles.itemId} is not null as "withArticle",
    coalesce(octet_length(${itemArticles.contentHtml}), octet_length(${items.contentHtml})) as "contentBytes",
    (select ${feedLinkTitle} from ${feedLinks} where ${feedLinks.id} = ${items.feedLinkId}) as "feedTitle",
    coalesce(own.read, ${items.id} <= ${subscriptions.readThrough}, false) as read, own.saved is true as saved,
    case when own.is_annotated then json_build_object('labels', own.labels, 'note', own.note) end as annotations
  from ${items} left join lateral (select * from ${subscriptions} where ${ofItsLink(accountId)} offset 0) ${subscriptions} on true
    left join ${itemArticles} on ${ofItsArticle(accountId)}
    left join lateral (
      select * from ${itemStates} where account_id = ${accountId} and item_id = ${items.id} offset 0) own on true
  where ${items.id} = ${id} and ${isReachable(accountId)} offset 0)`;

const selectListed = builtOnce((db) =>
  db
    .select({ item: sql<ListedItem>`to_json(listed)` })
    .from(sql`unnest((select ${sql.placeholder('ids')}::bigint[])) with ordinality as wanted(wanted_id, place)
      cross join lateral ${listedItem(sql.placeholder('accountId'), sql`wanted_id`)} listed`)
    .orderBy(sql`place`)
    .prepare('listed_items'),
);

/** Those of the items that the account may see, in their order. */
export async function listItems(db: Queryable, accountId: number, ids: number[]): Promise<ListedItem[]> {
  if (ids.length === 0) return [];
  const rows = await selectListed(db).execute({ accountId, ids: arrayText(ids) });
  return rows.map((row) => row.item);
}
