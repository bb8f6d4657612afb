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

/** How many items a walk reads. Each costs a hundred times what an entry of an index does. */
export const WALK_LENGTH = 500;
/** A walk of some links reads about `total` items, and at least `each` for each link. */
const LINK_WALK_LENGTHS = { total: 600, each: 6 };
/**
 * After the walk, the index is asked about a window of time. At the walk's rate, it should hold this many times the
 * matches that are needed and a few more, unless that makes it too long.
 */
const WINDOW = { margin: 2, spare: 20, mostWalks: 800 };
/** The newest items may have a word more often than the rest. A window that fell a little short is followed by this one. */
const SECOND_WINDOW = { walks: 60, afterShareOfPage: 1 / 4 };

/** What the stage before has found. */
const nearerMatches = sql.identifier('nearer');

/** Has a row if any of the walk's items has the words, selected or not. */
const firstMatch = sql.identifier('first_match');
const isPromising = sql`exists (select from ${firstMatch})`;

/** The start of the timeline. Like every stage, it stands in for the table of items. */
const walk = (page: PageShape, condition: SQL): SQL =>
  sql`(select * from ${items} where ${condition} ${inPageOrder(page)} limit ${literal(WALK_LENGTH)}) ${items}`;

const isBefore = (page: PageShape, time: SQL) => sql`${items.time} ${sql.raw(page.oldestFirst ? '<' : '>')} ${time}`;

const timeAt = (page: PageShape, place: SQL, condition: SQL) =>
  sql`(select time from ${items} where ${condition} ${inPageOrder(page)} offset ${place} limit 1)`;

/** Repeating the query selects the same items, but squares the planner's guess at their share. */
const everyMatch = (page: PageShape, bounds: SQL, order?: SQL) =>
  possibleMatches(page, bounds, { order, hint: matchesQueries(page) });

/** How many walks long the window is. Null when too little was found for one to be worth trying. */
function windowLength({ limit }: PageShape): SQL {
  const needed = limit * WINDOW.margin + WINDOW.spare;
  const found = sql`greatest(count(*), 1)`;
  return sql`(select ${literal(needed)}::float8 / ${found} from ${nearerMatches}
    having ${found} > ${literal(needed / WINDOW.mostWalks)} and ${isPromising})`;
}

const secondWindowLength = ({
  limit,
}: PageShape): SQL => sql`(select ${literal(SECOND_WINDOW.walks)} from ${nearerMatches}
  having count(*) > ${literal(limit * SECOND_WINDOW.afterShareOfPage)})`;

/** The matches within so many walks' span of the timeline's start. None if `length` is null. */
function matchesInWindow(page: PageShape, bounds: SQL, length: SQL): SQL {
  const start = timeAt(page, literal(0), bounds);
  const span = sql`${timeAt(page, literal(WALK_LENGTH), bounds)} - ${start}`;
  // A walk that spans more would put the longest window's end before PostgreSQL's earliest time.
  const end = sql`(select ${start} + span * ${length} from (select ${span} as span offset 0) walked
    where span between '-5 years' and '5 years')`;
  // A window that took in every item would only do the last stage's work twice.
  const isWorthTrying = all(
    sql`${length} is not null`,
    page.scoring && sql`${end} > (select min(time) from ${items} where ${bounds})`,
  );
  // With both ends given, the planner takes the window to be narrow, and reads no match outside it.
  const isInWindow = sql`${isBefore(page, end)} and not ${isBefore(page, start)}`;
  return possibleMatches(page, all(bounds, isWorthTrying, isInWindow), { order: inPageOrder(page) });
}

function stagesInTimeline(page: PageShape, bounds: SQL): SQL[] {
  const lengths = page.scoring ? [windowLength(page)] : [windowLength(page), secondWindowLength(page)];
  return [
    walk(page, all(bounds, isPromising)),
    ...lengths.map((length) => matchesInWindow(page, bounds, length)),
    everyMatch(page, bounds, inPageOrder(page)),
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
  return [walk(page, bounds), everyMatch(page, bounds)];
}

/** If a start of the timeline fills the page, nothing beyond it belongs there. */
function firstToFill(page: PageShape, stages: SQL[], ofLinks?: SQL): SQL {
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

export function search(page: PageShape, ofItems?: SQL, ofLinks?: SQL): SQL {
  const bounds = all(ofItems, isInRange(page), isPastToken(page));
  if (isOfFewLinks(page)) return firstToFill(page, stagesInLinks(page, bounds, ofLinks, inPageOrder(page)), ofLinks);
  return sql`(
    with ${firstMatch} as (
      select from ${walk(page, bounds)} where ${matchesQueries(page)} limit 1)
    select * from ${firstToFill(page, stagesInTimeline(page, bounds), ofLinks)} found)`;
}
