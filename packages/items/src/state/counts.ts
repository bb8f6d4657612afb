import type { Clock } from '@freshet/clock';
import { all, itemStates, items, type Queryable, subscriptions } from '@freshet/db';
import { displayCutoff, isSelectedSubscription, type Limits } from '@freshet/links';
import { type SQL, sql } from 'drizzle-orm';
import { isRead, isSelectedItem, ofItsLink, passesFilter, type Selection } from '../selection.ts';

export interface CountContext {
  clock: Clock;
  settings: Limits;
}

/** How many items the `subscriptions` row in scope has within its display age, or how many of those are unread. */
export function countOnDisplay({ clock, settings }: CountContext, which: 'all' | 'unread'): SQL<number> {
  const isOnDisplay = sql`${items.feedLinkId} = ${subscriptions.feedLinkId} and ${items.time} > ${displayCutoff(settings, clock.now())}`;
  const isOfLink = sql`state.account_id = ${subscriptions.accountId} and state.feed_link_id = ${subscriptions.feedLinkId}`;
  const countsByDefault = all(
    sql`not ${items.isRemoved}`,
    which === 'unread' && sql`${items.id} > ${subscriptions.readThrough}`,
  );
  const countsByState = all(
    sql`(not ${items.isRemoved} or state.saved)`,
    which === 'unread' && sql`not coalesce(state.read, ${items.id} <= ${subscriptions.readThrough})`,
  );
  // Few items have a state of their own, so all are counted as if none had, and the count is then corrected. Without
  // a filter, that reads the index alone.
  const count = (filter?: SQL) => sql`
    (select count(*) from ${items} where ${all(isOnDisplay, countsByDefault, filter)}) + (
      select coalesce(sum((${countsByState})::int - (${countsByDefault})::int), 0)
      from ${itemStates} state cross join lateral (select * from ${items} where id = state.item_id offset 0) ${items}
      where ${all(isOfLink, sql`state.item_time > ${displayCutoff(settings, clock.now())}`, filter)})`;
  return sql`(case when ${subscriptions.filterTsquery} is null then ${count()} else ${count(passesFilter())} end)::int`;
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
