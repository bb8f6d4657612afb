import type { Caller } from '@freshet/core/access';
import { feedLinkIconUrl, feedLinkSiteUrl, feedLinkTitle } from '@freshet/core/items';
import { channelsOfAccount, channelsOfSubscription, withoutLinkAddresses } from '@freshet/core/links';
import {
  accountChanges,
  all,
  arrayText,
  builtOnce,
  epochMs,
  feedLinks,
  isOneOf,
  items,
  subscriptions,
} from '@freshet/db';
import { eq, type SQL, sql } from 'drizzle-orm';
import type { App } from '../app.ts';

// What an account follows, for apps that ask at every sync. Unlike the collector's lists, these count nothing.

export type Subscription = Awaited<ReturnType<typeof listSubscriptions>>[number];

/**
 * When the subscription in scope was given the items that its link already had. They arrived for the account only then.
 * Null if there were none, and after the week for which the change log keeps it.
 */
export const stockedAt = sql`(select logged_at from ${accountChanges} change
  where change.position = ${subscriptions.since} and change.kind = 'subscribed'
    and change.account_id = ${subscriptions.accountId} and change.feed_link_id = ${subscriptions.feedLinkId})`;

const selecting = (ofItems?: SQL) =>
  builtOnce((db) =>
    db
      .select({
        id: sql<string>`${feedLinks.id}::text`,
        url: feedLinks.url,
        addedUrl: subscriptions.addedUrl,
        title: feedLinkTitle,
        siteUrl: feedLinkSiteUrl,
        iconUrl: feedLinkIconUrl,
        channels: channelsOfSubscription,
        // Only items need it, and a long list would be slower with it.
        stockedAt: (ofItems ? sql`coalesce(${epochMs(stockedAt)}, 0)` : sql`0`).mapWith(Number),
      })
      .from(subscriptions)
      .innerJoin(feedLinks, eq(feedLinks.id, subscriptions.feedLinkId))
      .where(all(eq(subscriptions.accountId, sql.placeholder('accountId')), ofItems))
      .orderBy(subscriptions.id)
      .prepare('subscriptions'),
  );
const selectAll = selecting();
const selectOfItems = selecting(
  sql`${subscriptions.feedLinkId} = any(array(select distinct feed_link_id from ${items} where ${isOneOf(items.id, sql.placeholder('itemIds'))}))`,
);

/** Oldest first: all of the account's, or those that brought any of `itemIds`. */
export async function listSubscriptions({ db, signer }: App, { accountId, role }: Caller, itemIds?: number[]) {
  const rows = await (itemIds ? selectOfItems : selectAll)(db).execute({
    accountId,
    itemIds: arrayText(itemIds ?? []),
  });
  return rows.map((row) => {
    const link = { ...row, iconProxyUrl: signer.proxyUrl(row.iconUrl) };
    return role === 'reader' ? { ...withoutLinkAddresses(link), addedUrl: '' } : link;
  });
}

/** By name. One that `hasRule` may show other items than those of its own links. */
export const listChannelNames = ({ db }: App, { accountId }: Caller) =>
  db
    .select({ name: sql<string>`channel`, hasRule: sql<boolean>`bool_or(has_rule)` })
    .from(channelsOfAccount(accountId))
    .groupBy(sql`channel`)
    .orderBy(sql`channel collate "C"`)
    .prepare('channel_names')
    .execute();
