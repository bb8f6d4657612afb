import { type FeedLinkRow, feedLinks, intervalOf, type SubscriptionRow, subscriptions, timeParam } from '@freshet/db';
import { type Placeholder, type SQL, sql } from 'drizzle-orm';

export const LIMIT_NAMES = ['itemCutoff', 'itemMaxCount', 'displayMaxAge', 'retention'] as const;
type LimitName = (typeof LIMIT_NAMES)[number];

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

const cutoff = (ownAge: SQL, serverAge: number, now: number | Placeholder): SQL => sql`(case
  when ${ownAge} > 0 then ${timeParam(now)} - ${intervalOf(ownAge)}
  when ${ownAge} = 0 then '-infinity'
  else ${serverAge === Infinity ? sql`'-infinity'` : sql`${timeParam(now)} - ${intervalOf(serverAge)}`}
end)`;

/** The same rule in SQL: the time at or before which the `feed_links` row in scope hides items. */
export const linkDisplayCutoff = (settings: Limits, now: number): SQL =>
  cutoff(sql`${feedLinks.displayMaxAge}`, settings.displayMaxAge, now);

/** How often the `feed_links` row in scope is polled, in milliseconds. Null if only on request. */
export const linkPollInterval = ({ pollInterval }: { pollInterval: number }): SQL =>
  sql`coalesce(${feedLinks.pollInterval}, ${pollInterval === Infinity ? null : pollInterval}::bigint)`;

/** The limit that the `subscriptions` row in scope sets itself: null follows the server, and 0 is no limit. */
export const ownLimit = (name: LimitName): SQL =>
  sql`coalesce(${subscriptions[name]}, case when ${subscriptions.archive} then 0 end)`;

/** The limit that holds for it: its own, or else the server's. */
export const limitInForce = (name: LimitName, settings: Limits): SQL =>
  sql`coalesce(${ownLimit(name)}, ${settings[name] === Infinity ? 0 : settings[name]}::bigint)`;

/** The time at or before which the `subscriptions` row in scope hides items. */
export const displayCutoff = (settings: Pick<Limits, 'displayMaxAge'>, now: number | Placeholder): SQL =>
  cutoff(ownLimit('displayMaxAge'), settings.displayMaxAge, now);

/** The time at or before which items are past its own retention. */
export const retentionCutoff = (settings: Limits, now: number): SQL =>
  cutoff(ownLimit('retention'), settings.retention, now);

type CollectionOverrides = Pick<FeedLinkRow, keyof Limits | 'paused' | 'pollInterval' | 'fullText'>;

export type RequestedLimits = CollectionOverrides & Pick<SubscriptionRow, 'archive'>;

/** How a link is collected and kept, so that none of its subscriptions gets less than it asks for. */
export function mostGenerous(
  requested: RequestedLimits[],
  settings: Limits & { pollInterval: number },
): CollectionOverrides {
  /** A link goes on following the server's setting unless someone asks for more than that. */
  function widest(name: keyof Limits): number | null {
    const own = requested.filter((it) => it[name] !== null || it.archive);
    const limit = Math.max(...own.map((it) => limitsOf(it, settings)[name]));
    if (own.length === 0 || (own.length < requested.length && limit < settings[name])) return null;
    return limit === Infinity ? 0 : limit;
  }

  const polling = requested.filter((it) => !it.paused);
  const shortest = Math.min(...polling.map((it) => it.pollInterval ?? settings.pollInterval));
  return {
    paused: polling.length === 0 || null,
    pollInterval: polling.some((it) => it.pollInterval === shortest) ? shortest : null,
    itemCutoff: widest('itemCutoff'),
    itemMaxCount: widest('itemMaxCount'),
    displayMaxAge: widest('displayMaxAge'),
    retention: widest('retention'),
    fullText: requested.some((it) => it.fullText) || null,
  };
}
