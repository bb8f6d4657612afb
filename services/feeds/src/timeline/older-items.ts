import { all, items, subscriptions, timeParam } from '@freshet/db';
import { allReadThrough, matchesQueries } from '@freshet/items';
import { isSelectedSubscription, selectedSubscriptions } from '@freshet/links';
import { lte, or, type SQL, sql } from 'drizzle-orm';
import {
  ageCutoff,
  hasOwnDisplayAge,
  isWanted,
  joinSubscriptions,
  type PageRequest,
  someSubscription,
} from './page-request.ts';
import { preferSearchIndex, shortWalk } from './plans/search.ts';

/** Nothing newer than this is hidden. */
function latestCutoff(page: PageRequest): SQL {
  if (page.maxAge !== undefined) return ageCutoff(page);
  const followsServer = someSubscription(page, sql`${hasOwnDisplayAge} is not true`);
  return sql`greatest(
    case when ${followsServer} then ${timeParam(page.now - page.settings.displayMaxAge)} end,
    (select max(${ageCutoff(page)}) from ${subscriptions} where ${isSelectedSubscription(page)} and ${hasOwnDisplayAge}))`;
}

function isAnyMatchHidden(page: PageRequest, isHidden: SQL): SQL | undefined {
  const mayBeHidden = lte(items.time, latestCutoff(page));
  const walk = shortWalk({ ...page, oldestFirst: false }, 'anyMatch', mayBeHidden);
  return or(
    walk && sql`exists (select from ${walk} ${joinSubscriptions(page)} where ${isHidden})`,
    // The order keeps the planner from betting on an early match in a sequential scan.
    sql`(select true from ${items} ${joinSubscriptions(page)}
      where ${all(isHidden, mayBeHidden, preferSearchIndex(page))} order by time desc limit 1)`,
  );
}

const doesAnyLinkHide = (page: PageRequest, isHidden: SQL) => sql`(
  select true from ${selectedSubscriptions(page)} cross join lateral (
    select from ${items} where ${all(
      sql`${items.feedLinkId} = ${subscriptions.feedLinkId}`,
      page.read === false && sql`${items.id} > ${allReadThrough}`,
      isHidden,
    )} order by time desc limit 1
  ) hidden limit 1)`;

/** Whether the age limit hides an item that matches. When no item at all is that old, no link needs asking. */
export function hasOlderItems(page: PageRequest): SQL {
  if (page.maxAge === Infinity) return sql`false`;
  const isHidden = all(lte(items.time, ageCutoff(page)), isWanted(page));
  const isNarrow = matchesQueries(page) || page.itemIds.length > 0 || page.storyId !== undefined || page.saved;
  const isAnyHidden = isNarrow ? isAnyMatchHidden(page, isHidden) : doesAnyLinkHide(page, isHidden);
  return sql`((select min(${items.time}) from ${items}) <= ${latestCutoff(page)} and ${isAnyHidden}) is true`;
}
