import type { Clock } from '@freshet/clock';
import { all, itemStates, items, type Queryable, subscriptions } from '@freshet/db';
import { displayCutoff, isSelectedSubscription, type Limits } from '@freshet/links';
import { type SQL, sql } from 'drizzle-orm';
import { allReadThrough, isRead, isSelectedItem, ofItsLink, passesFilter, type Selection } from '../selection.ts';

export interface CountContext {
  clock: Clock;
  settings: Limits;
}

/** How many items the `subscriptions` row in scope has within its display age, or how many of those are unread. */
export function countOnDisplay({ clock, settings }: CountContext, which: 'all' | 'unread'): SQL<number> {
  const isUnread = sql`${items.id} > ${allReadThrough} and not coalesce(state.read, ${items.id} <= ${subscriptions.readThrough})`;
  // States are joined rather than asked for item by item, and without a filter the index alone is read.
  const count = (filter?: SQL) => sql`(
    select count(*)::int from ${items} left join ${itemStates} state
      on state.account_id = ${subscriptions.accountId} and state.feed_link_id = ${subscriptions.feedLinkId}
        and state.item_id = ${items.id}
    where ${all(
      sql`${items.feedLinkId} = ${subscriptions.feedLinkId} and ${items.time} > ${displayCutoff(settings, clock.now())}`,
      sql`(not ${items.isRemoved} or state.saved)`,
      which === 'unread' && isUnread,
      filter,
    )})`;
  return sql`(case when ${subscriptions.filterTsquery} is null then ${count()} else ${count(passesFilter())} end)`;
}

/** The same two counts, for the matches of a query. */
export async function countMatches(db: Queryable, { clock, settings }: CountContext, selection: Selection) {
  const [counts = { itemCount: 0, unreadCount: 0 }] = await db
    .select({
      itemCount: sql<number>`count(*)::int`,
      unreadCount: sql<number>`(count(*) filter (where not ${isRead(selection.accountId)}))::int`,
    })
    .from(items)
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
