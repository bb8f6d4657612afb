import { heldStates, isOfHeldItems, matchesQueries } from '@freshet/core/items';
import { selectedSubscriptions } from '@freshet/core/links';
import { all, isOneOf, itemStates, items, subscriptions } from '@freshet/db';
import { gt, lte, type SQL, sql } from 'drizzle-orm';
import {
  hasOwnDisplayAge,
  inPageOrder,
  isOfFewLinks,
  isOfLink,
  isOnPage,
  literal,
  pageFrom,
  pageTime,
  someSubscription,
} from './conditions.ts';
import type { PageShape } from './page-shape.ts';
import { search } from './search.ts';

/** The id and time of each item on the page, by the plan that reads the fewest others. */
export function pageItems(page: PageShape): SQL {
  // An index finds these at once.
  if (page.candidateIds) return pageFrom(page, items, isOneOf(items.id, page.candidateIds));
  if (page.itemIds || page.storyId) return pageFrom(page, items);
  if (isOfHeldItems(page)) return savedItems(page);
  if (matchesQueries(page)) return splitAtDisplayAge(page, search, search);
  if (isOfFewLinks(page) || page.read !== undefined) return mergeLinks(page);
  return splitAtDisplayAge(page, walkTimeline, mergeLinks);
}

/** Walks the timeline of all items, which is quickest when most of them are the account's. */
const walkTimeline = (page: PageShape, ofItems?: SQL, ofLinks?: SQL): SQL =>
  pageFrom(page, items, all(ofItems, ofLinks));

/**
 * Merges the links' own timelines, which costs the same however many items other links have. Each link is first
 * asked for one item. If those fill a page, only their links can reach it, and only with items no further on.
 */
function mergeLinks(page: PageShape, ofItems?: SQL, ofLinks?: SQL): SQL {
  const limit = literal(page.limit);
  const ofLink = (count: SQL, bound?: SQL) => sql`(
    select ${items.id}, ${items.time} from ${items}
    where ${all(isOfLink(page), isOnPage(page), ofItems, bound)} ${inPageOrder(page)} limit ${count})`;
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

/** Walks the account's held items in order, however old they are. */
function savedItems(page: PageShape): SQL {
  const { after, oldestFirst, limit } = page;
  const isPastToken = after && sql`item_time ${sql.raw(oldestFirst ? '>=' : '<=')} ${pageTime(after.time)}`;
  return sql`(
    select saved.* ${page.scoring && sql`, score`} from (
      select item_id as id, item_time as time from ${itemStates}
      where ${all(heldStates(page), isPastToken)}
    ) saved cross join lateral ${pageFrom(page, items, sql`${items.id} = saved.id`)} as selected(selected_id, selected_time)
    ${inPageOrder(page)} limit ${literal(limit)})`;
}

/** A way to find a page, which can be narrowed to some items and some subscriptions. */
type Plan = (page: PageShape, ofItems?: SQL, ofLinks?: SQL) => SQL;

/** Past the server's display age, only subscriptions with their own have anything to show, so only they are asked. */
function splitAtDisplayAge(page: PageShape, forRecent: Plan, forOlder: Plan): SQL {
  if (page.ageLimit !== 'display age' || page.settings.displayMaxAge === Infinity) return forRecent(page);
  const serverCutoff = pageTime(page.displayCutoff);
  const mayReachPage = page.oldestFirst ? sql`true` : sql`(select count(*) from recent) < ${page.limit}`;
  return sql`(
    with recent as ${forRecent(page, gt(items.time, serverCutoff))}
    select * from recent union all
    select * from ${forOlder(page, lte(items.time, serverCutoff), hasOwnDisplayAge)} older
    where ${mayReachPage} and ${someSubscription(page, hasOwnDisplayAge)}
    ${inPageOrder(page)} limit ${literal(page.limit)})`;
}
