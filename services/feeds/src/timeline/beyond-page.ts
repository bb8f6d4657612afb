// What a response says of the items beyond its page. Their order does not matter, so they are found more simply.

import { isAmongHeld, isOfHeldItems, matchesQueries } from '@freshet/core/items';
import { boundOf, isSelectedSubscription, isThrough, selectedSubscriptions } from '@freshet/core/links';
import { all, items, subscriptions, timeParam } from '@freshet/db';
import { gt, lte, or, type SQL, sql } from 'drizzle-orm';
import {
  ageCutoff,
  hasOwnDisplayAge,
  isOfLink,
  isOnPage,
  isWanted,
  joinSubscriptions,
  literal,
  someSubscription,
} from './conditions.ts';
import type { PageShape } from './page-shape.ts';
import { sourcesOfAnyMatch } from './search.ts';

/** How many items are counted, and how many of the newest matches are ranked. */
export const MAX_TOTAL = 10_000;

/** The earliest or the latest of the selected subscriptions' cutoffs. */
function outerCutoff(page: PageShape, which: 'min' | 'max'): SQL {
  if (page.ageLimit !== 'display age') return ageCutoff(page);
  const followsServer = someSubscription(page, sql`${hasOwnDisplayAge} is not true`);
  return sql`${sql.raw(which === 'min' ? 'least' : 'greatest')}(
    case when ${followsServer} then ${timeParam(page.displayCutoff)} end,
    (select ${sql.raw(which)}(${which === 'min' ? boundOf(ageCutoff(page)) : ageCutoff(page)}) from ${subscriptions}
      where ${isSelectedSubscription(page)} and ${hasOwnDisplayAge}))`;
}

/**
 * Queries for up to `limit` of the request's items that meet a condition, cheapest first. Only the last is sure to
 * find them. `bounds` follows from the condition, and needs no subscription.
 */
function queriesFor(page: PageShape, condition: SQL, bounds: SQL, limit: number): SQL[] {
  const among = (source: SQL | typeof items, ...narrower: SQL[]) =>
    sql`(select true from ${source} ${joinSubscriptions(page)} where ${all(condition, ...narrower)} limit ${literal(limit)})`;
  if (page.itemIds || page.storyId) return [among(items, bounds)];
  if (isOfHeldItems(page)) return [among(items, bounds, isAmongHeld(page))];
  if (matchesQueries(page)) return sourcesOfAnyMatch(page, bounds).map((source) => among(source));
  return [
    sql`(select true from ${selectedSubscriptions(page)} cross join lateral (
      select from ${items} where ${all(isOfLink(page), condition)} order by time desc limit ${literal(limit)}
    ) of_link limit ${literal(limit)})`,
  ];
}

/** Whether the age limit hides an item that matches. When no item at all is that old, no link needs asking. */
export function hasOlderItems(page: PageShape): SQL {
  if (page.ageLimit === 'none') return sql`false`;
  const latestCutoff = outerCutoff(page, 'max');
  const isTooOld = page.ageLimit === 'display age' ? isThrough(ageCutoff(page)) : lte(items.time, ageCutoff(page));
  const isHidden = all(isTooOld, isWanted(page));
  const isAnyHidden = or(...queriesFor(page, isHidden, lte(items.time, latestCutoff), 1));
  return sql`((select min(${items.time}) from ${items}) <= ${latestCutoff} and ${isAnyHidden}) is true`;
}

/** How many items the request selects on all its pages, up to one more than `MAX_TOTAL`. */
export function totalOf(request: PageShape): SQL {
  const page = { ...request, after: undefined, arrivedBy: undefined };
  const selected = queriesFor(page, isOnPage(page), gt(items.time, outerCutoff(page, 'min')), MAX_TOTAL + 1).at(-1);
  return sql`(select count(*) from ${selected} selected)`;
}
