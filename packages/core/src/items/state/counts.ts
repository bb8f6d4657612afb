import { all, arrayOf, channelLinks, itemStates, items, type Queryable, subscriptions } from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';
import {
  type ChannelRule,
  displayCutoff,
  hasSightedItems,
  holdsItem,
  isAfter,
  type LinksContext,
  ofLink,
} from '../../links/index.ts';
import { fromSelectedItems, isRead, isShown, type Selection, termsOf } from '../selection.ts';

/**
 * To be joined to `subscriptions`: a table `counts`, of how many items each has within its display age (`shown`),
 * and how many of those are `unread`.
 */
export function countsOnDisplay({ clock, settings }: LinksContext): SQL {
  const cutoff = displayCutoff(settings, clock.now());
  const isPastMark = sql`${items.id} > ${subscriptions.readThrough}`;
  const isPlain = sql`(${subscriptions.filterTsquery} is null and not ${hasSightedItems})`;
  const isKept = sql`(not ${items.isRemoved} and coalesce(${items.time} > ${subscriptions.expiredThrough}, true))`;
  const isKeptByState = sql`(${isKept} or ${holdsItem})`;
  // Few items have a state of their own, so all are counted as if none had, and the counts are then corrected.
  const fromIndexes = sql`
    select count(*) as shown, count(*) filter (where ${isPastMark}) as unread
    from ${items} where ${all(isPlain, ofLink, sql`${items.time} > greatest(${cutoff}, ${subscriptions.expiredThrough})`, sql`not ${items.isRemoved}`)}
    union all
    select sum(${isKeptByState}::int - (${isKept})::int),
      sum((${isKeptByState} and coalesce(not state.read, ${isPastMark}))::int - (${isKept} and ${isPastMark})::int)
    from ${itemStates} state cross join lateral (
      select * from ${items} where ${ofLink} and time = state.item_time and id = state.item_id offset 0
    ) ${items}
    where ${isPlain} and state.account_id = ${subscriptions.accountId} and state.feed_link_id = ${subscriptions.feedLinkId}
      and state.item_time > ${cutoff}`;
  const itemByItem = sql`
    select count(*), count(*) filter (where not ${isRead(subscriptions.accountId)})
    from ${items} where ${all(sql`not ${isPlain}`, ofLink, isAfter(cutoff), isShown(subscriptions.accountId))}`;
  return sql`lateral (
    select sum(shown)::int as shown, sum(unread)::int as unread from (${fromIndexes} union all ${itemByItem}) parts) counts`;
}

/** The end of a query for the selected items that are within their display age. */
const matchesOnDisplay = ({ clock, settings }: LinksContext, selection: Selection) =>
  sql`${fromSelectedItems(selection)} and ${isAfter(displayCutoff(settings, clock.now()))}`;

/** A word of a tsquery, with its weights and prefix mark. */
const LEXEME = /'(?:[^']|'')*'(?::[*A-D]+)?/g;

/** Nested by halves, since PostgreSQL recurses once for each level. */
function anyOf(lexemes: string[]): string {
  const half = lexemes.length >> 1;
  return half === 0 ? lexemes.join('') : `(${anyOf(lexemes.slice(0, half))} | ${anyOf(lexemes.slice(half))})`;
}

interface CountedChannel extends ChannelRule {
  /** Whether it takes an item that has none of its query's words: it has no query, or one that excludes. */
  takesAnyItem: boolean;
}

/**
 * By channel and link, the same two counts of what these channels' exclusions leave out. Only an item that has one of
 * their words can be left out, so the search index finds those, and each is read once for all the channels.
 */
function countsOfExcluded(context: LinksContext, accountId: number, channels: CountedChannel[]): SQL {
  const rules = channels.flatMap(({ name, tsquery }) => (tsquery ? { name, tsquery } : []));
  const tsquery = anyOf([...new Set(rules.flatMap((rule) => rule.tsquery.match(LEXEME) ?? []))]);
  return sql`
    with rules as materialized (
      select * from json_to_recordset(${JSON.stringify(rules)}::json) as rules(name text, tsquery tsquery)
    )
    select name as channel, feed_link_id, count(*) as shown, count(*) filter (where not is_read) as unread from (
      select ${items.feedLinkId}, ${termsOf(accountId, items)} || '' as terms, ${isRead(accountId)} as is_read
      ${matchesOnDisplay(context, { accountId, linkIds: [], tsquery })} offset 0
    ) suspects join rules on not terms @@ tsquery group by 1, 2`;
}

/** Each channel's links, items on display and unread ones, by name. A link is counted once, however many it is in. */
export async function countChannels(
  db: Queryable,
  context: LinksContext,
  accountId: number,
  channels: CountedChannel[],
) {
  const namesOf = (test: (channel: CountedChannel) => boolean) =>
    arrayOf(
      channels.filter(test).map(({ name }) => name),
      'text',
    );
  const rows = await db
    .select({
      name: sql<string>`channel`,
      feedLinkCount: sql<number>`count(*)::int`,
      itemCount: sql<number>`coalesce(sum(shown), 0)::int`,
      unreadCount: sql<number>`coalesce(sum(unread), 0)::int`,
    })
    .from(sql`(
      with members as materialized (
        select channel, feed_link_id from ${channelLinks}
        where account_id = ${accountId} and channel = any(${namesOf((it) => !it.allLinks)})
        union all
        select channel, feed_link_id from unnest(${namesOf((it) => it.allLinks)}) channel, ${subscriptions} where account_id = ${accountId}
      ), whole as materialized (
        select feed_link_id, shown, unread from ${subscriptions}, ${countsOnDisplay(context)}
        where account_id = ${accountId}
          and feed_link_id in (select feed_link_id from members where channel = any(${namesOf((it) => it.takesAnyItem)}))
      ), left_out as materialized (${countsOfExcluded(
        context,
        accountId,
        channels.filter((it) => it.takesAnyItem),
      )})
      select channel, whole.shown - coalesce(left_out.shown, 0) as shown, whole.unread - coalesce(left_out.unread, 0) as unread
      from members left join whole using (feed_link_id) left join left_out using (channel, feed_link_id)) counted`)
    .groupBy(sql`channel`)
    .prepare('channel_counts')
    .execute();

  const counts = new Map(rows.map((row) => [row.name, row]));
  // One after another, so that an account with many keyword channels takes one connection.
  for (const channel of channels.filter((it) => !it.takesAnyItem)) {
    const [matches] = await db.execute(sql`
      select count(*)::int as "itemCount", (count(*) filter (where not ${isRead(accountId)}))::int as "unreadCount"
      ${matchesOnDisplay(context, { accountId, linkIds: [], channel })}`);
    Object.assign(counts.get(channel.name) ?? {}, matches);
  }
  return counts;
}
