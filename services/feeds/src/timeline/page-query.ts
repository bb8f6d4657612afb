import { changeLogHead, feedLinks, items, timeParam } from '@freshet/db';
import { cutoffOf, type Limits, selectedLinks } from '@freshet/links';
import { and, type Column, eq, gt, lte, or, type SQL, sql } from 'drizzle-orm';
import { alias } from 'drizzle-orm/pg-core';
import { type Filter, matchesItem } from './filter.ts';
import { NEWEST_FIRST } from './order.ts';
import { preferSearchIndex, shortWalk } from './search-plan.ts';

export interface PageQuery extends Filter {
  now: number;
  /** Undefined: each link's display age. Infinity: everything. */
  maxAge: number | undefined;
  distinctUrls: boolean;
  includeContent: boolean;
  after: { time: number; id: number } | undefined;
  limit: number;
}

export interface PageResult extends Record<string, unknown> {
  head: string;
  has_older: boolean;
  rows: { id: number; time: number; contentSize: number }[];
}

const twin = alias(items, 'twin');
const ofItsLink = eq(feedLinks.id, items.feedLinkId);
const hasOwnDisplayAge = sql`(${feedLinks.archive} or ${feedLinks.displayMaxAge} is not null)`;

const all = (...conditions: (SQL | undefined)[]) => and(...conditions) ?? sql`true`;

const someLink = ({ links }: Filter, condition: SQL) =>
  sql`exists (select from ${feedLinks} where ${all(selectedLinks(links), condition)})`;

/** The time at or before which the request hides the items of the link in scope. */
const ageCutoff = ({ now, maxAge }: PageQuery, settings: Limits) =>
  maxAge === undefined ? cutoffOf('displayMaxAge', settings, now) : timeParam(now - maxAge);

/** The id and time of each item on the page. */
function pageItems(query: PageQuery, settings: Limits): SQL {
  const { links, now, maxAge, after, limit } = query;
  const isSelected = (item: Record<'id' | 'search' | 'time', Column>) =>
    all(gt(item.time, ageCutoff(query, settings)), matchesItem(query, item));

  // Of the copies that the selection would show, the first stored stands, so a later one never moves a page.
  const isFirstCopy = sql`(${items.urlKey} = 0 or not exists (
    select from ${items} ${twin} join ${feedLinks} on ${feedLinks.id} = ${twin.feedLinkId}
    where ${twin.urlKey} = ${items.urlKey} and ${twin.id} < ${items.id} and ${twin.feedLinkId} <> ${items.feedLinkId}
      and ${all(selectedLinks(links), isSelected(twin))}))`;
  const isPastToken = after && sql`(${items.time}, ${items.id}) < (${timeParam(after.time)}, ${after.id})`;
  const isOnPage = all(isSelected(items), isPastToken, query.distinctUrls ? isFirstCopy : undefined);

  const pageFrom = (source: SQL | typeof items, condition?: SQL) => sql`(
    select ${items.id}, ${items.time} from ${source} join ${feedLinks} on ${ofItsLink}
    where ${all(selectedLinks(links), isOnPage, condition)} ${NEWEST_FIRST} limit ${limit})`;
  /**
   * Reads the timeline of all items, or the search index. A short walk is the start of that timeline, so if it fills
   * the page, nothing beyond it belongs there. `bound` is about items alone, as the walk sees no links.
   */
  function scan(bound?: SQL, ofLinks?: SQL): SQL {
    const complete = pageFrom(items, all(bound, ofLinks, preferSearchIndex(query)));
    const walk = shortWalk(query, 'page', all(bound, isPastToken));
    if (!walk) return complete;
    const isFilled = sql`((select count(*) from walked) = ${limit})`;
    return sql`(
      with walked as ${pageFrom(walk, ofLinks)}
      select * from walked where ${isFilled} union all select * from ${complete} complete where not ${isFilled})`;
  }
  const ofLink = (count: number, bound?: SQL) => sql`(
    select ${items.id}, ${items.time} from ${items} where ${all(ofItsLink, isOnPage, bound)} ${NEWEST_FIRST} limit ${count})`;
  /**
   * Merges the links' own timelines, which costs the same however many items other links have. Each link is first
   * asked for one item, since only the links with the newest can reach the page.
   */
  const merge = (ofLinks: SQL | undefined, bound?: SQL) => sql`(
    select newest.* from (
      select ${feedLinks}.* from ${feedLinks} cross join lateral ${ofLink(1, bound)} first
      where ${all(ofLinks)} order by first.time desc, first.id desc limit ${limit}
    ) ${feedLinks} cross join lateral ${ofLink(limit, bound)} newest ${NEWEST_FIRST} limit ${limit})`;

  const isSearch = matchesItem(query, items) !== undefined;
  if (!isSearch && selectedLinks(links)) return merge(selectedLinks(links));
  if (maxAge !== undefined || settings.displayMaxAge === Infinity) return scan();

  // Past the server's display age, only links with their own can have anything to show.
  const serverCutoff = timeParam(now - settings.displayMaxAge);
  const isOlder = lte(items.time, serverCutoff);
  const older = isSearch ? scan(isOlder, hasOwnDisplayAge) : merge(hasOwnDisplayAge, isOlder);
  return sql`(
    with recent as ${scan(gt(items.time, serverCutoff))}
    select * from recent union all
    select * from ${older} older where (select count(*) from recent) < ${limit} and ${someLink(query, hasOwnDisplayAge)}
    ${NEWEST_FIRST} limit ${limit})`;
}

/** Whether the age limit hides an item that matches. */
function hasOlder(query: PageQuery, settings: Limits): SQL {
  const { links, now, maxAge } = query;
  if (maxAge === Infinity) return sql`false`;
  const cutoff = ageCutoff(query, settings);
  const isHidden = all(ofItsLink, lte(items.time, cutoff), matchesItem(query, items));
  // Nothing newer than this is hidden. When no item is that old, no link needs asking.
  const latestCutoff =
    maxAge === undefined
      ? sql`greatest(
          case when ${someLink(query, sql`${hasOwnDisplayAge} is not true`)} then ${timeParam(now - settings.displayMaxAge)} end,
          (select max(${cutoff}) from ${feedLinks} where ${all(selectedLinks(links), hasOwnDisplayAge)}))`
      : cutoff;
  const mayBeHidden = lte(items.time, latestCutoff);
  // The order keeps the planner from betting on an early match in a sequential scan.
  const hidden = matchesItem(query, items)
    ? sql`${feedLinks} join ${items} on ${all(isHidden, mayBeHidden, preferSearchIndex(query))}
        where ${all(selectedLinks(links))} order by time desc`
    : sql`${feedLinks} cross join lateral (select from ${items} where ${isHidden} order by time limit 1) oldest
        where ${all(selectedLinks(links))}`;
  const walk = shortWalk(query, 'anyMatch', mayBeHidden);
  const isAnyHidden = or(
    walk && sql`exists (select from ${walk} join ${feedLinks} on ${all(isHidden, selectedLinks(links))})`,
    sql`(select true from ${hidden} limit 1)`,
  );
  return sql`((select min(${items.time}) from ${items}) <= ${latestCutoff} and ${isAnyHidden}) is true`;
}

/**
 * One statement, so one snapshot: the ids of a page, whether the age limit hides anything, and the change log's
 * head. A watch from that head therefore gets exactly what the page could not see.
 */
export function pageQuery(query: PageQuery, settings: Limits): SQL {
  const contentSize = query.includeContent
    ? sql`(select octet_length(content_html) from ${items} where id = page.id)`
    : sql`0`;
  return sql`
    select position as head, ${hasOlder(query, settings)} as has_older, (
      select coalesce(json_agg(
        json_build_object('id', id, 'time', extract(epoch from time) * 1000, 'contentSize', ${contentSize}) ${NEWEST_FIRST}
      ), '[]') from ${pageItems(query, settings)} page
    ) as rows
    from ${changeLogHead}`;
}
