import type { Clock } from '@freshet/base/clock';
import { all, itemStates, items, type Queryable, subscriptions } from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';
import { displayCutoff, isSelectedSubscription, type Limits } from '../../links/index.ts';
import {
  isRead,
  isRetained,
  isSelectedItem,
  ofItsLink,
  passesFilter,
  possibleMatches,
  type Selection,
} from '../selection.ts';

export interface CountContext {
  clock: Clock;
  settings: Limits;
}

/**
 * To be joined to `subscriptions`: a table `counts`, of how many items each has within its display age (`shown`),
 * and how many of those are `unread`.
 */
export function countsOnDisplay({ clock, settings }: CountContext): SQL {
  const cutoff = displayCutoff(settings, clock.now());
  const ofLink = sql`${items.feedLinkId} = ${subscriptions.feedLinkId}`;
  const [isKept, isPastMark] = [isRetained(), sql`${items.id} > ${subscriptions.readThrough}`];
  const isKeptByState = sql`(${isKept} or state.saved)`;
  // Few items have a state of their own, so all are counted as if none had, and the counts are then corrected.
  const parts = (passes: SQL) => sql`
    select count(*) as shown, count(*) filter (where ${isPastMark}) as unread
    from ${items} where ${all(passes, ofLink, sql`${items.time} > greatest(${cutoff}, ${subscriptions.expiredThrough})`, sql`not ${items.isRemoved}`)}
    union all
    select sum(${isKeptByState}::int - (${isKept})::int),
      sum((${isKeptByState} and coalesce(not state.read, ${isPastMark}))::int - (${isKept} and ${isPastMark})::int)
    from ${itemStates} state cross join lateral (
      select * from ${items} where ${ofLink} and time = state.item_time and id = state.item_id offset 0
    ) ${items}
    where ${passes} and state.account_id = ${subscriptions.accountId} and state.feed_link_id = ${subscriptions.feedLinkId}
      and state.item_time > ${cutoff}`;
  // Without a filter, indexes alone are read.
  return sql`lateral (
    select sum(shown)::int as shown, sum(unread)::int as unread from (
      ${parts(sql`${subscriptions.filterTsquery} is null`)} union all
      ${parts(all(sql`${subscriptions.filterTsquery} is not null`, passesFilter()))}
    ) parts) counts`;
}

/** The same two counts, for the matches of a query. */
export async function countMatches(db: Queryable, { clock, settings }: CountContext, selection: Selection) {
  const [counts = { itemCount: 0, unreadCount: 0 }] = await db
    .select({
      itemCount: sql<number>`count(*)::int`,
      unreadCount: sql<number>`(count(*) filter (where not ${isRead(selection.accountId)}))::int`,
    })
    .from(possibleMatches(selection))
    .innerJoin(subscriptions, ofItsLink(selection.accountId))
    .where(
      all(
        isSelectedSubscription(selection),
        isSelectedItem(selection),
        sql`${items.time} > ${displayCutoff(settings, clock.now())}`,
      ),
    );
  return counts;
}
