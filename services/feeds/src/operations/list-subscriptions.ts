import type { Caller } from '@freshet/core/access';
import { feedLinkTitle } from '@freshet/core/items';
import { channelsOfSubscription, isSelectedSubscription, withoutAddresses } from '@freshet/core/links';
import { arrayText, builtOnce, channelLinks, channelRules, feedLinks, subscriptions } from '@freshet/db';
import { eq, type Placeholder, sql } from 'drizzle-orm';
import type { App } from '../app.ts';

// What an account follows, for apps that ask at every sync. Unlike the collector's lists, these count nothing.

export type Subscription = Awaited<ReturnType<typeof listSubscriptions>>[number];

const selecting = (linkIds: [] | Placeholder) =>
  builtOnce((db) =>
    db
      .select({
        id: sql<string>`${feedLinks.id}::text`,
        url: feedLinks.url,
        addedUrl: subscriptions.addedUrl,
        title: feedLinkTitle,
        siteUrl: sql<string>`coalesce(nullif(${feedLinks.siteUrl}, ''), ${subscriptions.importedSiteUrl})`,
        iconUrl: sql<string>`coalesce(nullif(${feedLinks.siteIconUrl}, ''), ${feedLinks.iconUrl})`,
        channels: channelsOfSubscription,
      })
      .from(subscriptions)
      .innerJoin(feedLinks, eq(feedLinks.id, subscriptions.feedLinkId))
      .where(isSelectedSubscription({ accountId: sql.placeholder('accountId'), linkIds }))
      .orderBy(subscriptions.id)
      .prepare('subscriptions'),
  );
const selectAll = selecting([]);
const selectSome = selecting(sql.placeholder('linkIds'));

/** Oldest first: all of the account's, or those that it has among `linkIds`. */
export async function listSubscriptions({ db, signer }: App, { accountId, role }: Caller, linkIds?: number[]) {
  const rows = await (linkIds ? selectSome : selectAll)(db).execute({ accountId, linkIds: arrayText(linkIds ?? []) });
  return rows.map((row) => {
    const link = { ...row, iconProxyUrl: signer.proxyUrl(row.iconUrl) };
    return role === 'reader' ? { ...withoutAddresses(link), addedUrl: '' } : link;
  });
}

/** By name. One that `hasRule` may show other items than those of its own links. */
export const listChannelNames = ({ db }: App, { accountId }: Caller) =>
  db
    .select({ name: sql<string>`channel`, hasRule: sql<boolean>`bool_or(has_rule)` })
    .from(sql`(
      select channel, false as has_rule from ${channelLinks} where account_id = ${accountId}
      union all select channel, true from ${channelRules} where account_id = ${accountId}) channels`)
    .groupBy(sql`channel`)
    .orderBy(sql`channel collate "C"`)
    .prepare('channel_names')
    .execute();
