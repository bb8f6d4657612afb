import { type Clock, DAY } from '@freshet/base/clock';
import { OWN_LINK_URL } from '@freshet/base/contract';
import type { Settings } from '@freshet/base/settings';
import {
  arrayOf,
  feedLinkAvailability as availability,
  type Database,
  feedLinks,
  isOneOf,
  itemStates,
  items,
  type Queryable,
  subscriptions,
} from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';
import { holdsItem } from '../links/index.ts';
import { loadLinkSizes } from './link-sizes.ts';

export interface UsageContext {
  db: Database;
  clock: Clock;
  settings: Settings;
}

export type Usage = Record<'links' | 'pollsPerDay' | 'items' | 'bytes', number>;

export const NO_USAGE: Usage = { links: 0, pollsPerDay: 0, items: 0, bytes: 0 };

const millisecondsOf = (time: SQL) => sql`(date_part('epoch', ${time}) * 1000)`;

/** An account's own link is no feed: it is there for the items that are held in it. */
const isOfFeed = sql`${subscriptions.addedUrl} <> ${OWN_LINK_URL}`;

type Followed = { account: number; link: number; isPolling: boolean; expiredThrough: number | null };

const loadFollowed = (db: Queryable, accountIds: number[]) =>
  db.execute<Followed>(sql`
    select account_id::float8 as account, feed_link_id::float8 as link, paused is not true as "isPolling",
      ${millisecondsOf(sql`expired_through`)} as "expiredThrough"
    from ${subscriptions} where ${isOneOf(subscriptions.accountId, accountIds)} and ${isOfFeed}`);

type Held = { account: number; link: number; count: number; noteBytes: number; isFollowed: boolean };

/** What the accounts have saved, labelled or noted, by link. */
const loadHeld = (db: Queryable, accountIds: number[]) =>
  db.execute<Held>(sql`
    select account_id::float8 as account, feed_link_id::float8 as link, count(*)::int as count,
      sum(octet_length(note))::float8 as "noteBytes", exists (
        select from ${subscriptions} where account_id = state.account_id and feed_link_id = state.feed_link_id and ${isOfFeed}
      ) as "isFollowed"
    from ${itemStates} state where account_id = any(${arrayOf(accountIds, 'bigint')}) and ${holdsItem}
    group by account_id, feed_link_id`);

/** How far back a subscription keeps its link's items. Never 0, since items are divided by it. */
const keptFor = (now: number, oldest: number | null, expiredThrough: number | null) =>
  Math.max(now - Math.max(oldest ?? now, expiredThrough ?? -Infinity), 1);

type Link = { id: number; version: string; oldest: number | null; keptForAll: number; pollsPerSubscriber: number };

function loadLinks(db: Queryable, linkIds: number[], { pollInterval }: Settings, now: number) {
  const interval = sql`coalesce(${feedLinks.pollInterval}, ${pollInterval === Infinity ? null : pollInterval}::bigint)`;
  const pace = sql`greatest(${interval}, ${millisecondsOf(sql`next_check_at - last_checked_at`)})`;
  const keptFrom = millisecondsOf(sql`greatest(oldest.time, expired_through)`);
  return db.execute<Link>(sql`
    select ${feedLinks.id}::float8, concat(oldest.time, newest.id, last_new_item_at) as version,
      ${millisecondsOf(sql`oldest.time`)} as oldest, subscribers.kept_for as "keptForAll",
      case when next_check_at is not null and ${interval} is not null and subscribers.polling > 0
        then ${DAY} / ${pace} / subscribers.polling else 0 end as "pollsPerSubscriber"
    from ${feedLinks} left join ${availability} on ${availability.feedLinkId} = ${feedLinks.id}
    left join lateral (select time from ${items} where feed_link_id = ${feedLinks.id} order by feed_link_id, time limit 1) oldest on true
    left join lateral (
      select id from ${items} where feed_link_id = ${feedLinks.id} order by feed_link_id desc, time desc, id desc limit 1
    ) newest on true
    cross join lateral (
      select count(*) filter (where paused is not true) as polling, sum(greatest(${now}::float8 - ${keptFrom}, 1)) as kept_for
      from ${subscriptions} where feed_link_id = ${feedLinks.id}
    ) subscribers
    where ${isOneOf(feedLinks.id, linkIds)}`);
}

/** What each of the accounts costs, by id. `Usage` in the contract says how it is counted. */
export async function loadUsages(context: UsageContext, tx: Queryable, accountIds: number[]) {
  const now = context.clock.now();
  const followed = await loadFollowed(tx, accountIds);
  const held = await loadHeld(tx, accountIds);
  const heldAlone = held.filter(({ isFollowed }) => !isFollowed);
  const linkIds = [...new Set([...followed, ...heldAlone].map(({ link }) => link))];
  const links = new Map((await loadLinks(tx, linkIds, context.settings, now)).map((link) => [link.id, link]));
  const versions = new Map([...links].map(([id, { version }]) => [id, version]));
  // An import puts items among the older ones of an account's own link.
  for (const { link, count } of heldAlone) versions.set(link, `${links.get(link)?.version} ${count}`);
  const sizes = await loadLinkSizes(context, tx, versions);

  const usages = new Map(accountIds.map((id) => [id, { ...NO_USAGE }]));
  function add(account: number, more: Partial<Usage>): void {
    const usage = usages.get(account) as Usage;
    for (const [name, amount] of Object.entries(more)) usage[name as keyof Usage] += amount;
  }
  for (const { account, link: id, isPolling, expiredThrough } of followed) {
    const [link, size] = [links.get(id), sizes.get(id)];
    // The subscription may have ended since it was read.
    if (!link?.keptForAll || !size) continue;
    const share = Math.min(keptFor(now, link.oldest, expiredThrough) / link.keptForAll, 1);
    const pollsPerDay = isPolling ? link.pollsPerSubscriber : 0;
    add(account, { links: 1, pollsPerDay, items: size.items * share, bytes: size.bytes * share });
  }
  for (const { account, link, count } of heldAlone) {
    const size = sizes.get(link);
    if (size?.items) add(account, { items: count, bytes: (size.bytes / size.items) * count });
  }
  for (const { account, noteBytes } of held) add(account, { bytes: noteBytes });
  return usages;
}

export const loadUsage = async (context: UsageContext, tx: Queryable, accountId: number): Promise<Usage> =>
  (await loadUsages(context, tx, [accountId])).get(accountId) ?? NO_USAGE;
