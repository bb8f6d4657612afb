// A common word is found soonest by walking the timeline, and any other through the search index. PostgreSQL cannot
// tell them apart: it guesses that a word missing from its statistics is in up to 1 item of 200, and would walk the
// whole timeline for one that is in none. So a search takes a short walk first, and then leans toward the index.
import { all, items } from '@freshet/db';
import { matchesQueries } from '@freshet/items';
import { namesLinks } from '@freshet/links';
import { type SQL, sql } from 'drizzle-orm';
import { inPageOrder, isPastToken, literal, type PageRequest, pageFrom } from '../page-request.ts';

/** How many items the walk reads: enough for a word that is in 1 item of 100 to fill a default page, or to occur. */
export const WALK_LENGTHS = { page: 3000, anyMatch: 500 };

/** The leading items within `bounds`, to stand in for their table. Undefined when the request is too narrow to gain. */
export function shortWalk(page: PageRequest, goal: keyof typeof WALK_LENGTHS, bounds: SQL): SQL | undefined {
  const matches = matchesQueries(page);
  if (!matches || page.itemIds.length > 0 || namesLinks(page)) return undefined;
  const leading = (count: number, condition: SQL) =>
    sql`(select * from ${items} where ${condition} ${inPageOrder(page)} limit ${literal(count)}) ${items}`;
  const firstSteps = leading(WALK_LENGTHS.anyMatch, bounds);
  if (goal === 'anyMatch') return firstSteps;
  // Long items are slow to walk, and a word that is not in the first few would hardly fill the page.
  return leading(WALK_LENGTHS.page, sql`${bounds} and exists (select from ${firstSteps} where ${matches})`);
}

/** Repeats the query, which selects the same items but squares the planner's guess at their share. */
export const preferSearchIndex = (page: PageRequest): SQL | undefined => matchesQueries(page);

/** A short walk is the start of the timeline, so if it fills the page, nothing beyond it belongs there. */
export function search(page: PageRequest, ofItems?: SQL, ofLinks?: SQL): SQL {
  const complete = pageFrom(page, items, all(ofItems, ofLinks, preferSearchIndex(page)));
  const walk = shortWalk(page, 'page', all(ofItems, isPastToken(page)));
  if (!walk) return complete;
  const isFilled = sql`((select count(*) from walked) = ${page.limit})`;
  return sql`(
    with walked as ${pageFrom(page, walk, ofLinks)}
    select * from walked where ${isFilled} union all select * from ${complete} complete where not ${isFilled})`;
}
