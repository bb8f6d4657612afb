import { type FeedLinkRow, feedLinks, subscriptions, timeParam } from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';

type LimitName = 'itemCutoff' | 'itemMaxCount' | 'displayMaxAge' | 'retention';

/** Infinity is no limit. */
export type Limits = Record<LimitName, number>;

/** The limits of a link or a subscription: its own, else none for an archive, else the server's. */
export function limitsOf(own: Pick<FeedLinkRow, LimitName> & { archive?: boolean | null }, settings: Limits): Limits {
  const limit = (name: LimitName) => (own[name] ?? (own.archive ? 0 : settings[name])) || Infinity;
  return {
    itemCutoff: limit('itemCutoff'),
    itemMaxCount: limit('itemMaxCount'),
    displayMaxAge: limit('displayMaxAge'),
    retention: limit('retention'),
  };
}

const cutoff = (ownAge: SQL, serverAge: number, now: number): SQL => sql`(case
  when ${ownAge} > 0 then ${timeParam(now)} - ${ownAge} * interval '1 millisecond'
  when ${ownAge} = 0 then '-infinity'
  else ${timeParam(now - serverAge)}
end)`;

/** The same rule in SQL: the time at or before which the items of the `feed_links` row in scope are too old. */
export const cutoffOf = (name: 'displayMaxAge' | 'retention', settings: Limits, now: number): SQL =>
  cutoff(sql`${feedLinks[name]}`, settings[name], now);

/** The time at or before which the `subscriptions` row in scope hides items. */
export const displayCutoff = (settings: Limits, now: number): SQL =>
  cutoff(
    sql`coalesce(${subscriptions.displayMaxAge}, case when ${subscriptions.archive} then 0 end)`,
    settings.displayMaxAge,
    now,
  );
