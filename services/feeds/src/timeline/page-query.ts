import { changeLogHead, feedLinks, items, timeParam } from '@freshet/db';
import { cutoffOf, type Limits, selectedLinks } from '@freshet/items';
import { and, type Column, eq, gt, lte, type SQL, sql } from 'drizzle-orm';
import { alias } from 'drizzle-orm/pg-core';
import { type Filter, matchesItem } from './filter.ts';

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
const NEWEST_FIRST = sql`order by time desc, id desc`;
const hasOwnDisplayAge = sql`(${feedLinks.archive} or ${feedLinks.displayMaxAge} is not null)`;

const all = (...conditions: (SQL | undefined)[]) => and(...conditions) ?? sql`true`;

/**
 * One statement, so one snapshot: the ids of a page, whether the age limit hides anything, and the change log's
 * head. A watch from that head therefore gets exactly what the page could not see.
 */
export function pageQuery(query: PageQuery, settings: Limits): SQL {
  const { links, now, maxAge, after, limit } = query;
  const cutoff = maxAge === undefined ? cutoffOf('displayMaxAge', settings, now) : timeParam(now - maxAge);
  const isSelected = (item: Record<'id' | 'search' | 'time', Column>) =>
    all(gt(item.time, cutoff), matchesItem(query, item));

  // Of the copies that the selection would show, the first stored stands, so a later one never moves a page.
  const isFirstCopy = sql`(${items.urlKey} = 0 or not exists (
    select from ${items} ${twin} join ${feedLinks} on ${feedLinks.id} = ${twin.feedLinkId}
    where ${twin.urlKey} = ${items.urlKey} and ${twin.id} < ${items.id} and ${twin.feedLinkId} <> ${items.feedLinkId}
      and ${all(selectedLinks(links), isSelected(twin))}))`;
  const isOnPage = all(
    isSelected(items),
    after && sql`(${items.time}, ${items.id}) < (${timeParam(after.time)}, ${after.id})`,
    query.distinctUrls ? isFirstCopy : undefined,
  );

  /** Walks the timeline of all items, or the search index. */
  const scan = (bound?: SQL) => sql`(
    select ${items.id}, ${items.time} from ${items} join ${feedLinks} on ${ofItsLink}
    where ${all(selectedLinks(links), isOnPage, bound)} ${NEWEST_FIRST} limit ${limit})`;
  /** Merges the links' own timelines, which costs the same however many items other links have. */
  const merge = (ofLinks: SQL | undefined, bound?: SQL) => sql`(
    select newest.* from ${feedLinks} cross join lateral (
      select ${items.id}, ${items.time} from ${items} where ${all(ofItsLink, isOnPage, bound)} ${NEWEST_FIRST} limit ${limit}
    ) newest where ${all(ofLinks)} ${NEWEST_FIRST} limit ${limit})`;

  const isSearch = matchesItem(query, items) !== undefined;
  // Past the server's display age, only links with their own can have anything to show.
  const serverCutoff = timeParam(now - settings.displayMaxAge);
  function page(): SQL {
    if (!isSearch && selectedLinks(links)) return merge(selectedLinks(links));
    if (maxAge !== undefined || settings.displayMaxAge === Infinity) return scan();
    const isOlder = lte(items.time, serverCutoff);
    const older = isSearch
      ? scan(all(isOlder, hasOwnDisplayAge, sql`exists (select from ${feedLinks} where ${hasOwnDisplayAge})`))
      : merge(hasOwnDisplayAge, isOlder);
    return sql`(${scan(gt(items.time, serverCutoff))} union all ${older} ${NEWEST_FIRST} limit ${limit})`;
  }

  function hasOlder(): SQL {
    if (maxAge === Infinity) return sql`false`;
    const isHidden = all(ofItsLink, lte(items.time, cutoff), matchesItem(query, items));
    // Without a search, each link is asked for its oldest item only.
    const hidden = isSearch
      ? sql`${feedLinks} join ${items} on ${isHidden}`
      : sql`${feedLinks} cross join lateral (select from ${items} where ${isHidden} order by time limit 1) oldest`;
    // Spares asking every link when no item at all is old enough.
    const latestCutoff = sql`greatest(
      ${maxAge === undefined ? serverCutoff : cutoff}, (select max(${cutoff}) from ${feedLinks} where ${hasOwnDisplayAge}))`;
    return sql`(coalesce((select min(${items.time}) from ${items}) <= ${latestCutoff}, false)
      and exists (select from ${hidden} where ${all(selectedLinks(links))}))`;
  }

  const contentSize = query.includeContent
    ? sql`(select octet_length(content_html) from ${items} where id = page.id)`
    : sql`0`;
  return sql`
    select position as head, ${hasOlder()} as has_older, (
      select coalesce(json_agg(
        json_build_object('id', id, 'time', extract(epoch from time) * 1000, 'contentSize', ${contentSize}) ${NEWEST_FIRST}
      ), '[]') from ${page()} page
    ) as rows
    from ${changeLogHead}`;
}
