import { type FeedLinkRow, feedLinks, timeParam } from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';

type LimitName = 'itemCutoff' | 'itemMaxCount' | 'displayMaxAge' | 'retention';

/** Infinity is no limit. */
export type Limits = Record<LimitName, number>;

/** A link's limits: its own override, else none for an archive, else the server's. */
export function limitsOf(link: Pick<FeedLinkRow, LimitName | 'archive'>, settings: Limits): Limits {
  const limit = (name: LimitName) => (link[name] ?? (link.archive ? 0 : settings[name])) || Infinity;
  return {
    itemCutoff: limit('itemCutoff'),
    itemMaxCount: limit('itemMaxCount'),
    displayMaxAge: limit('displayMaxAge'),
    retention: limit('retention'),
  };
}

/** The same rule in SQL: the time at or before which the items of the `feed_links` row in scope are too old. */
export function cutoffOf(name: 'displayMaxAge' | 'retention', settings: Limits, now: number): SQL {
  const own = feedLinks[name];
  return sql`(case
    when ${own} > 0 then ${timeParam(now)} - ${own} * interval '1 millisecond'
    when ${own} = 0 or ${feedLinks.archive} then '-infinity'
    else ${timeParam(now - settings[name])}
  end)`;
}
