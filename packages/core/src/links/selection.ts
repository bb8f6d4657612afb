import { MAX_NAME_LENGTH, OWN_LINK_URL } from '@freshet/base/contract';
import { unknownId } from '@freshet/base/errors';
import { secretPrefixOf, withoutAddresses } from '@freshet/content/feeds/feed-path.ts';
import {
  builtOnce,
  channelLinks,
  channelRules,
  isOneOf,
  itemStates,
  items,
  type Queryable,
  subscriptions,
} from '@freshet/db';
import type { FeedLink } from '@freshet/proto';
import { and, eq, type Placeholder, type SQL, sql } from 'drizzle-orm';
import { checkCount, checkText, parseId } from '../requests.ts';

/** A channel as it stood when it was read. One that does not exist has no links. */
export interface ChannelRule<Later = never> {
  name: string | Later;
  allLinks: boolean;
  tsquery: string | null | Later;
}

/**
 * Which of an account's subscriptions a request is about. With no ids and no channel, all of them. In a statement that
 * is built once, `Later` is the placeholder that stands for a value.
 */
export interface LinkSelection<Later = never> {
  accountId: number | Later;
  linkIds: number[] | Later;
  channel?: ChannelRule<Later>;
}

const MAX_IDS = 1000;

const selectRule = builtOnce((db) =>
  db
    .select({ allLinks: channelRules.allLinks, tsquery: channelRules.tsquery })
    .from(channelRules)
    .where(
      and(eq(channelRules.accountId, sql.placeholder('accountId')), eq(channelRules.channel, sql.placeholder('name'))),
    )
    .prepare('channel_rule'),
);

export async function loadChannelRule(db: Queryable, accountId: number, name: string): Promise<ChannelRule> {
  const [rule] = await selectRule(db).execute({ accountId, name });
  return { name, allLinks: false, tsquery: null, ...rule };
}

/** The ids of the selected links that the account follows. */
export async function loadSelectedLinkIds(db: Queryable, selection: LinkSelection): Promise<number[]> {
  const rows = await db
    .select({ id: subscriptions.feedLinkId })
    .from(subscriptions)
    .where(isSelectedSubscription(selection));
  return rows.map((row) => row.id);
}

/** Checks the request's `feed_link_ids` and `channel`. An id that the account does not follow is an error. */
export async function loadLinkSelection(
  db: Queryable,
  { accountId }: { accountId: number },
  { feedLinkIds, channel = '' }: { feedLinkIds: string[]; channel?: string },
): Promise<LinkSelection> {
  checkCount('feed_link_ids', feedLinkIds, MAX_IDS);
  checkText('channel', channel, MAX_NAME_LENGTH);
  const linkIds = [...new Set(feedLinkIds.map(parseId))];
  if (linkIds.length > 0) {
    const known = new Set(await loadSelectedLinkIds(db, { accountId, linkIds }));
    const unknown = feedLinkIds.find((id) => !known.has(parseId(id)));
    if (unknown !== undefined) throw unknownId('feed_link_ids', 'feed link', unknown);
  }
  const name = channel.trim();
  return { accountId, linkIds, channel: name ? await loadChannelRule(db, accountId, name) : undefined };
}

/** Whether the item in scope is of the link of the `subscriptions` row in scope. */
export const ofLink = sql`${items.feedLinkId} = ${subscriptions.feedLinkId}`;

/** Whether the `item_states` row in scope gives its account the item at any age: it is saved, labelled or noted. */
export const holdsItem = sql`(saved or is_annotated)`;

/** Whether that row keeps its item in the store. */
export const keepsItem = sql`(${holdsItem} or unsaved_at is not null)`;

/** Whether any account keeps the item in scope. */
export const hasKeeper = sql`exists (select from ${itemStates} state where state.item_id = ${items.id} and ${keepsItem})`;

/** The channels of the `subscriptions` row in scope. */
export const channelsOfSubscription = sql<string[]>`(
  select coalesce(json_agg(channel order by channel collate "C"), '[]') from ${channelLinks}
  where account_id = ${subscriptions}.account_id and feed_link_id = ${subscriptions}.feed_link_id
)`;

/** Stands in for a table of the account's channels, with whether each `has_rule`. One may be listed many times. */
export const channelsOfAccount = (accountId: number): SQL => sql`(
  select channel, false as has_rule from ${channelLinks} where account_id = ${accountId}
  union all select channel, true from ${channelRules} where account_id = ${accountId}) channels`;

const hasIds = (ids: number[] | Placeholder) => !Array.isArray(ids) || ids.length > 0;

/** Whether the selection is less than all of the account's links. */
export const namesLinks = ({ linkIds, channel }: LinkSelection<Placeholder>): boolean =>
  hasIds(linkIds) || (channel !== undefined && !channel.allLinks);

/** The condition that the `subscriptions` row in scope is selected. */
export function isSelectedSubscription({ accountId, linkIds, channel }: LinkSelection<Placeholder>): SQL {
  const conditions = [eq(subscriptions.accountId, accountId)];
  if (hasIds(linkIds)) conditions.push(isOneOf(subscriptions.feedLinkId, linkIds));
  if (channel && !channel.allLinks) {
    conditions.push(sql`${subscriptions.feedLinkId} in (
      select feed_link_id from ${channelLinks} where account_id = ${accountId} and channel = ${channel.name})`);
  }
  return sql`(${sql.join(conditions, sql` and `)})`;
}

/**
 * The selected subscriptions, to stand in for their table. They are planned apart, which keeps them on their index:
 * beside costly work for each, or with a limit, reading every account's would look no dearer.
 */
export const selectedSubscriptions = (selection: LinkSelection<Placeholder>, condition?: SQL): SQL =>
  sql`(
    with selected as materialized (select * from ${subscriptions} where ${and(isSelectedSubscription(selection), condition)})
    select * from selected) ${subscriptions}`;

/** Plain data without those of a link's addresses that may hold a key. Paid feeds repeat theirs in what they publish. */
export function withoutKeyedAddresses<Value>(addresses: string[], value: Value): Value {
  const keyed = [...new Set(addresses)].filter((address) => address.includes('?') || secretPrefixOf(address));
  return withoutAddresses(keyed, value);
}

/** A link for a read-only caller. A private feed's URL is a secret, and its site's URL can give it away. */
export function withoutLinkAddresses<Link extends Pick<FeedLink, 'url' | 'siteUrl' | 'iconUrl' | 'iconProxyUrl'>>(
  link: Link,
): Link {
  if (link.url === OWN_LINK_URL) return link;
  // A proxy URL spells out its source, and a relative icon has the feed's path.
  const secretPrefix = secretPrefixOf(link.url);
  const shown = withoutKeyedAddresses([link.url], link);
  const hidesIcon = shown.iconUrl !== link.iconUrl || (secretPrefix && link.iconUrl.startsWith(secretPrefix));
  return { ...shown, url: '', siteUrl: '', iconUrl: '', iconProxyUrl: hidesIcon ? '' : link.iconProxyUrl };
}
