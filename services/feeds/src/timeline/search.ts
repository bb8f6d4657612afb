// A common word is found soonest by walking the timeline, and any other through the search index. PostgreSQL cannot
// tell them apart: it guesses that a word missing from its statistics is in up to 1 item of 200, and would walk the
// whole timeline for one that is in none. So a search looks in ever longer starts of the timeline, each by a way that
// is chosen here, and stops at the first that fills the page.

import { matchesQueries, possibleMatches } from '@freshet/core/items';
import { selectedSubscriptions } from '@freshet/core/links';
import { all, items, subscriptions } from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';
import { inPageOrder, isInRange, isOfFewLinks, isPastToken, literal, pageFrom } from './conditions.ts';
import type { PageShape } from './page-shape.ts';

/** How many items a walk reads: enough for a word that is in 1 item of 100 to occur, and to fill a default page. */
export const WALK_LENGTHS = { anyMatch: 500, page: 3000, ranking: 1000 };
/** A walk of some links reads about `total` items, and at least `each` for each link. */
const LINK_WALK_LENGTHS = { total: 600, each: 6 };
/** After the walk, the index is asked about this many times the walk's span of time. */
const WINDOW_IN_WALKS = 10;
/** A ranking needs thousands of matches. Its window should hold them with some to spare, unless that is too long. */
const RANKING_WINDOW = { margin: 2, mostWalks: 400 };

/** What the stage before has found. */
const nearerMatches = sql.identifier('nearer');

/** The start of the timeline. Like every stage, it stands in for the table of items. */
const walk = (page: PageShape, condition: SQL, length: number): SQL =>
  sql`(select * from ${items} where ${condition} ${inPageOrder(page)} limit ${literal(length)}) ${items}`;

const isBefore = (page: PageShape, time: SQL) => sql`${items.time} ${sql.raw(page.oldestFirst ? '<' : '>')} ${time}`;

const timeAt = (page: PageShape, place: SQL, condition: SQL) =>
  sql`(select time from ${items} where ${condition} ${inPageOrder(page)} offset ${place} limit 1)`;

/** Repeating the query selects the same items, but squares the planner's guess at their share. */
const everyMatch = (page: PageShape, bounds: SQL, order?: SQL) =>
  possibleMatches(page, bounds, { order, hint: matchesQueries(page) });

/** How many walks long the window is. Null when the walk has found too little for one to be worth trying. */
function windowLength({ scoring, limit }: PageShape): SQL {
  const needed = Math.ceil(limit * RANKING_WINDOW.margin);
  return scoring
    ? sql`(select ${literal(needed)}::float8 / nullif(count(*), 0) from ${nearerMatches}
        having count(*) > ${literal(needed / RANKING_WINDOW.mostWalks)})`
    : sql`(select ${literal(WINDOW_IN_WALKS)} from ${nearerMatches} limit 1)`;
}

function stagesInTimeline(page: PageShape, bounds: SQL): SQL[] {
  const walkLength = page.scoring ? WALK_LENGTHS.ranking : WALK_LENGTHS.page;
  // Long items are slow to walk, and a word that is not in the first few would hardly fill the page.
  const isPromising = sql`exists (select from ${walk(page, bounds, WALK_LENGTHS.anyMatch)} where ${matchesQueries(page)})`;
  const start = timeAt(page, literal(0), bounds);
  const span = sql`${timeAt(page, literal(walkLength), bounds)} - ${start}`;
  // A walk that spans many years would put the window's end before PostgreSQL's earliest time.
  const end = sql`(select ${start} + span * ${windowLength(page)} from (select ${span} as span offset 0) walked
    where span between '-10 years' and '10 years')`;
  // A window that took in every item would only do the last stage's work twice.
  const isWorthTrying = all(
    sql`${windowLength(page)} is not null`,
    page.scoring && sql`${end} > (select min(time) from ${items} where ${bounds})`,
  );
  // With both ends given, the planner takes the window to be narrow, and reads no match outside it.
  const isInWindow = sql`${isBefore(page, end)} and not ${isBefore(page, start)}`;
  const order = inPageOrder(page);
  return [
    walk(page, all(bounds, isPromising), walkLength),
    possibleMatches(page, all(bounds, isWorthTrying, isInWindow), { order }),
    everyMatch(page, bounds, order),
  ];
}

function stagesInLinks(page: PageShape, bounds: SQL, ofLinks?: SQL, order?: SQL): SQL[] {
  const links = selectedSubscriptions(page, ofLinks);
  // As an array, the links are crossed with the word's index entries once, and not once for each.
  const isSelected = all(bounds, sql`${items.feedLinkId} = any(array(select feed_link_id from ${links}))`);
  const { total, each } = LINK_WALK_LENGTHS;
  const steps = sql`(select greatest(${literal(each)}, ${literal(total)} / greatest(count(*), 1)) from ${links})`;
  const linkEnd = timeAt(page, steps, all(sql`${items.feedLinkId} = ${subscriptions.feedLinkId}`, bounds));
  const walkEnd = page.oldestFirst
    ? sql`(select coalesce(min(${linkEnd}), 'infinity') from ${links})`
    : sql`(select coalesce(max(${linkEnd}), '-infinity') from ${links})`;
  return [
    sql`(select * from ${items} where ${all(isSelected, isBefore(page, walkEnd))} ${order} offset 0) ${items}`,
    possibleMatches(page, isSelected, { order }),
  ];
}

/** Where to look, cheapest first, for any match among some items. Each stands in for their table; the last has all. */
export function sourcesOfAnyMatch(request: PageShape, ofItems: SQL): SQL[] {
  const page = { ...request, oldestFirst: false };
  const bounds = all(ofItems, isInRange(page));
  if (isOfFewLinks(page)) return stagesInLinks(page, bounds);
  return [walk(page, bounds, WALK_LENGTHS.anyMatch), everyMatch(page, bounds)];
}

/** If a start of the timeline fills the page, nothing beyond it belongs there. */
export function search(page: PageShape, ofItems?: SQL, ofLinks?: SQL): SQL {
  const bounds = all(ofItems, isInRange(page), isPastToken(page));
  const stages = isOfFewLinks(page)
    ? stagesInLinks(page, bounds, ofLinks, inPageOrder(page))
    : stagesInTimeline(page, bounds);
  const isFilled = sql`((select count(*) from ${nearerMatches}) = ${page.limit})`;
  return stages
    .map((stage) => pageFrom(page, stage, ofLinks))
    .reduceRight(
      (further, nearer) => sql`(
        with ${nearerMatches} as ${nearer}
        select * from ${nearerMatches} where ${isFilled}
        union all select * from ${further} further where not ${isFilled})`,
    );
}
