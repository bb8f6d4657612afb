// A common word is found soonest by walking the timeline, and any other through the search index. PostgreSQL cannot
// tell them apart: it guesses that a word missing from its statistics is in up to 1 item of 200, and would walk the
// whole timeline for one that is in none. So a search takes a short walk first, and then leans toward the index.
import { items } from '@freshet/db';
import { selectedLinks } from '@freshet/links';
import { type SQL, sql } from 'drizzle-orm';
import { type Filter, matchesItem } from './filter.ts';
import { NEWEST_FIRST } from './order.ts';

/** How many items the walk reads: enough for a word that is in 1 item of 100 to fill a default page, or to occur. */
export const WALK_LENGTHS = { page: 3000, anyMatch: 500 };

/** The newest items within `bounds`, to stand in for their table. Undefined when the request is too narrow to gain. */
export function shortWalk(filter: Filter, goal: keyof typeof WALK_LENGTHS, bounds: SQL): SQL | undefined {
  if (!filter.tsquery || filter.itemIds.length > 0 || selectedLinks(filter.links)) return undefined;
  const newest = (count: number, condition: SQL) =>
    sql`(select * from ${items} where ${condition} ${NEWEST_FIRST} limit ${count}) ${items}`;
  const firstSteps = newest(WALK_LENGTHS.anyMatch, bounds);
  if (goal === 'anyMatch') return firstSteps;
  // Long items are slow to walk, and a word that is not in the first few would hardly fill the page.
  const isPromising = sql`exists (select from ${firstSteps} where ${matchesItem(filter, items)})`;
  return newest(WALK_LENGTHS.page, sql`${bounds} and ${isPromising}`);
}

/** Repeats the query, which selects the same items but squares the planner's guess at their share. */
export const preferSearchIndex = (filter: Filter): SQL | undefined => matchesItem({ ...filter, itemIds: [] }, items);
