import { allReadThrough, heldStates, isOfHeldItems, matchesQueries } from '@freshet/core/items';
import { isSelectedSubscription, selectedSubscriptions } from '@freshet/core/links';
import { all, itemStates, items, subscriptions, timeParam } from '@freshet/db';
import { lte, or, type SQL, sql } from 'drizzle-orm';
import { ageCutoff, hasOwnDisplayAge, isWanted, joinSubscriptions, someSubscription } from './conditions.ts';
import type { PageShape } from './page-shape.ts';
import { sourcesOfAnyMatch } from './search.ts';

/** Nothing newer than this is hidden. */
function latestCutoff(page: PageShape): SQL {
  if (page.ageLimit !== 'display age') return ageCutoff(page);
  const followsServer = someSubscription(page, sql`${hasOwnDisplayAge} is not true`);
  return sql`greatest(
    case when ${followsServer} then ${timeParam(page.displayCutoff)} end,
    (select max(${ageCutoff(page)}) from ${subscriptions} where ${isSelectedSubscription(page)} and ${hasOwnDisplayAge}))`;
}

const isAnyHiddenIn = (page: PageShape, source: SQL | typeof items, isHidden: SQL) =>
  sql`exists (select from ${source} ${joinSubscriptions(page)} where ${isHidden})`;

const doesAnyLinkHide = (page: PageShape, isHidden: SQL) => sql`(
  select true from ${selectedSubscriptions(page)} cross join lateral (
    select from ${items} where ${all(
      sql`${items.feedLinkId} = ${subscriptions.feedLinkId}`,
      page.read === false && sql`${items.id} > ${allReadThrough}`,
      isHidden,
    )} order by time desc limit 1
  ) hidden limit 1)`;

function isAnyHidden(page: PageShape): SQL | undefined {
  const isHidden = all(lte(items.time, ageCutoff(page)), isWanted(page));
  const mayBeHidden = lte(items.time, latestCutoff(page));
  if (page.itemIds || page.storyId) return isAnyHiddenIn(page, items, all(isHidden, mayBeHidden));
  if (isOfHeldItems(page)) {
    const isAmongSaved = sql`${items.id} in (select item_id from ${itemStates} where ${heldStates(page)})`;
    return isAnyHiddenIn(page, items, all(isHidden, mayBeHidden, isAmongSaved));
  }
  if (!matchesQueries(page)) return doesAnyLinkHide(page, isHidden);
  return or(...sourcesOfAnyMatch(page, mayBeHidden).map((source) => isAnyHiddenIn(page, source, isHidden)));
}

/** Whether the age limit hides an item that matches. When no item at all is that old, no link needs asking. */
export function hasOlderItems(page: PageShape): SQL {
  if (page.ageLimit === 'none') return sql`false`;
  return sql`((select min(${items.time}) from ${items}) <= ${latestCutoff(page)} and ${isAnyHidden(page)}) is true`;
}
