import { DAY } from '@freshet/base/clock';
import { OWN_LINK_URL } from '@freshet/base/contract';
import type { Settings } from '@freshet/base/settings';
import {
  arrayOf,
  feedLinkAvailability as availability,
  feedLinks,
  isOneOf,
  itemArticles,
  itemStates,
  items,
  type Queryable,
  subscriptions,
} from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';
import { alias } from 'drizzle-orm/pg-core';
import type { Context } from '../context.ts';
import { ofItsArticle } from '../items/index.ts';
import { holdsItem, linkPollInterval } from '../links/index.ts';
import { loadLinkSizes } from './link-sizes.ts';

export type Usage = Record<'links' | 'pollsPerDay' | 'items' | 'bytes', number>;

export const NO_USAGE: Usage = { links: 0, pollsPerDay: 0, items: 0, bytes: 0 };

const millisecondsOf = (time: SQL) => sql`(date_part('epoch', ${time}) * 1000)`;

/** An account's own link is no feed: it is there for the items that are held in it. */
const isOfFeed = sql`${subscriptions.addedUrl} <> ${OWN_LINK_URL}`;

type Followed = {
  account: number;
  link: number;
  isPolling: boolean;
  hasFullText: boolean;
  expiredThrough: number | null;
};

const loadFollowed = (db: Queryable, accountIds: number[]) =>
  db.execute<Followed>(sql`
    select account_id::float8 as account, feed_link_id::float8 as link, paused is not true as "isPolling",
      full_text is true as "hasFullText", ${millisecondsOf(sql`expired_through`)} as "expiredThrough"
    from ${subscriptions} where ${isOneOf(subscriptions.accountId, accountIds)} and ${isOfFeed}`);

type Held = Record<'account' | 'link' | 'noteBytes' | 'count' | 'articleBytes', number>;

/** Whether the account has the `state` row's item only by holding it: it has left the link, or kept the item for longer. */
const isHeldAlone = sql`(${subscriptions.accountId} is null or exists (
  select from ${items} where id = state.item_id and time <= ${subscriptions.expiredThrough}))`;

const heldArticleBytes = sql`(select octet_length(${itemArticles.contentHtml}) from ${itemArticles}, ${items}
  where ${items.id} = state.item_id and ${ofItsArticle(alias(itemStates, 'state').accountId)})`;

/** What the accounts have saved, labelled or noted, by link. `count` and `articleBytes` are of what is held alone. */
const loadHeld = (db: Queryable, accountIds: number[]) =>
  db.execute<Held>(sql`
    select account_id::float8 as account, feed_link_id::float8 as link, sum(octet_length(note))::float8 as "noteBytes",
      count(*) filter (where is_alone)::int as count,
      coalesce(sum(${heldArticleBytes}) filter (where is_alone), 0)::float8 as "articleBytes"
    from ${itemStates} state left join (select * from ${subscriptions} where ${isOfFeed}) ${subscriptions} using (account_id, feed_link_id)
      cross join lateral (select ${isHeldAlone} as is_alone offset 0) held
    where account_id = any(${arrayOf(accountIds, 'bigint')}) and ${holdsItem} group by account_id, feed_link_id`);

/** How far back a subscription keeps its link's items. Never 0, since items are divided by it. */
const keptFor = (now: number, oldest: number | null, expiredThrough: number | null) =>
  Math.max(now - Math.max(oldest ?? now, expiredThrough ?? -Infinity), 1);

type Link = Record<'id' | 'keptForAll' | 'keptForFullText' | 'pollsPerSubscriber', number> & {
  version: string;
  oldest: number | null;
  /** Its items that are past every subscriber's retention. They cost only those who hold them. */
  expiredCount: number;
};

function loadLinks(db: Queryable, linkIds: number[], settings: Settings, now: number) {
  const interval = linkPollInterval(settings);
  const pace = sql`greatest(${interval}, ${millisecondsOf(sql`next_check_at - last_checked_at`)})`;
  const kept = sql`greatest(${now}::float8 - ${millisecondsOf(sql`greatest(oldest.time, expired_through)`)}, 1)`;
  return db.execute<Link>(sql`
    select ${feedLinks.id}::float8, concat(oldest.time, newest.id, last_new_item_at) as version,
      ${millisecondsOf(sql`oldest.time`)} as oldest, subscribers.kept_for as "keptForAll",
      subscribers.kept_for_full_text as "keptForFullText",
      (select count(*)::int from ${items} where feed_link_id = ${feedLinks.id} and time <= subscribers.expired_through) as "expiredCount",
      case when next_check_at is not null and ${interval} is not null and subscribers.polling > 0
        then ${DAY} / ${pace} / subscribers.polling else 0 end as "pollsPerSubscriber"
    from ${feedLinks} left join ${availability} on ${availability.feedLinkId} = ${feedLinks.id}
    left join lateral (select time from ${items} where feed_link_id = ${feedLinks.id} order by feed_link_id, time limit 1) oldest on true
    left join lateral (
      select id from ${items} where feed_link_id = ${feedLinks.id} order by feed_link_id desc, time desc, id desc limit 1
    ) newest on true
    cross join lateral (
      select count(*) filter (where paused is not true) as polling, sum(${kept}) as kept_for,
        sum(${kept}) filter (where full_text) as kept_for_full_text, min(coalesce(expired_through, '-infinity')) as expired_through
      from ${subscriptions} where feed_link_id = ${feedLinks.id}
    ) subscribers
    where ${isOneOf(feedLinks.id, linkIds)}`);
}

/** What each of the accounts costs, by id. `Usage` in the contract says how it is counted. */
export async function loadUsages(context: Context, tx: Queryable, accountIds: number[]) {
  const now = context.clock.now();
  const followed = await loadFollowed(tx, accountIds);
  const held = await loadHeld(tx, accountIds);
  const heldAlone = held.filter(({ count }) => count > 0);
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
  for (const { account, link: id, isPolling, hasFullText, expiredThrough } of followed) {
    const [link, size] = [links.get(id), sizes.get(id)];
    // The subscription may have ended since it was read.
    if (!link?.keptForAll || !size) continue;
    const retained = Math.max(1 - link.expiredCount / Math.max(size.items, 1), 0);
    const shareAmong = (kept: number) => retained * Math.min(keptFor(now, link.oldest, expiredThrough) / kept, 1);
    const share = shareAmong(link.keptForAll);
    const bytes = size.bytes * share + (hasFullText ? size.articleBytes * shareAmong(link.keptForFullText) : 0);
    const pollsPerDay = isPolling ? link.pollsPerSubscriber : 0;
    add(account, { links: 1, pollsPerDay, items: size.items * share, bytes });
  }
  for (const { account, link, count, articleBytes } of heldAlone) {
    const size = sizes.get(link);
    if (size?.items) add(account, { items: count, bytes: (size.bytes / size.items) * count + articleBytes });
  }
  for (const { account, noteBytes } of held) add(account, { bytes: noteBytes });
  return usages;
}

export const loadUsage = async (context: Context, tx: Queryable, accountId: number): Promise<Usage> =>
  (await loadUsages(context, tx, [accountId])).get(accountId) ?? NO_USAGE;
