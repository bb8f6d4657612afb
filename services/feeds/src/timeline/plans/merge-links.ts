import { allReadThrough } from '@freshet/core/items';
import { selectedSubscriptions } from '@freshet/core/links';
import { all, items, subscriptions } from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';
import { inPageOrder, isOnPage, literal, type PageRequest } from '../page-request.ts';

/**
 * Merges the links' own timelines, which costs the same however many items other links have. Each link is first
 * asked for one item. If those fill a page, only their links can reach it, and only with items no further on.
 */
export function mergeLinks(page: PageRequest, ofItems?: SQL, ofLinks?: SQL): SQL {
  const limit = literal(page.limit);
  const ofLink = (count: SQL, bound?: SQL) => sql`(
    select ${items.id}, ${items.time} from ${items} where ${all(
      sql`${items.feedLinkId} = ${subscriptions.feedLinkId}`,
      page.read === false && sql`${items.id} > ${allReadThrough}`,
      isOnPage(page),
      ofItems,
      bound,
    )} ${inPageOrder(page)} limit ${count})`;
  const [direction, furthest, isWithin] = page.oldestFirst
    ? [sql`asc`, sql`max(first_time)`, sql`${items.time} <= coalesce(page_end, 'infinity')`]
    : [sql`desc`, sql`min(first_time)`, sql`${items.time} >= coalesce(page_end, '-infinity')`];
  return sql`(
    select merged.* from (
      select *, case when count(*) over () = ${limit} then ${furthest} over () end as page_end from (
        select ${subscriptions}.*, first.time as first_time
        from ${selectedSubscriptions(page, ofLinks)} cross join lateral ${ofLink(literal(1))} first
        order by first.time ${direction}, first.id ${direction} limit ${limit}
      ) leading_links
    ) ${subscriptions} cross join lateral ${ofLink(limit, isWithin)} merged ${inPageOrder(page)} limit ${limit})`;
}
