import { DAY } from '@freshet/base/clock';
import {
  accounts,
  alertedItems,
  all,
  arrayOf,
  asJson,
  feedDocuments,
  intervalOf,
  isOneOf,
  isTimedBySighting,
  itemChanges,
  itemStates,
  items,
  prunedItems,
  type Queryable,
  subscriptions,
  type Transaction,
  timeParam,
  webhooks,
} from '@freshet/db';
import { not, or, type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import {
  hasKeeper,
  hasSightedItems,
  isAfter,
  isThrough,
  type LinksContext,
  limitInForce,
  lockSubscriptions,
  ofLink,
  ownTime,
  rereadDocuments,
  retentionCutoff,
} from '../links/index.ts';
import type { AccountChange, Removal } from './change-log/append.ts';

// How items leave an account, and come back. Each subscription has the items after its own `expired_through`, whatever
// the store keeps for others, and an item is deleted once no subscription has it. The links must be locked.

/** How many of one link's items expire, or are deleted, at a time. */
const BATCH = 500;
const KEEP_UNSAVED = DAY;

const REMEMBERED = sql.raw(
  'id, feed_link_id, url_key, guid_key, title_key, text_key, published_at, fingerprint, time, is_withdrawn',
);

const expiredThrough = sql`coalesce(${subscriptions.expiredThrough}, '-infinity')`;

/** Of a group of `subscriptions` rows, for one of `items`: a `Removal`'s accounts. */
const concernedAccounts = sql`case
  when count(*) < (select count(*) from ${subscriptions} everyone where everyone.feed_link_id = ${items.feedLinkId})
  then array_agg(${subscriptions.accountId}) end`;

/** Deletes items, and remembers them so that they are not taken for new. A saved one is only hidden from everyone else. */
async function removeItems(tx: Transaction, ids: SQL): Promise<Removal[]> {
  const [row] = await tx.execute<{ gone: Removal[] }>(sql`
    with going as materialized (${ids}), deleted as (
      delete from ${items} where id = any(array(select id from going)) and not ${hasKeeper} returning ${REMEMBERED}
    ), remembered as (
      insert into ${prunedItems} (${REMEMBERED}, alerted_webhook_ids)
      select *, (select array_agg(webhook_id) from ${alertedItems} where item_id = deleted.id) from deleted
    ), hidden as (
      update ${items} set is_removed = true where id = any(array(select id from going)) and not is_removed and ${hasKeeper}
    )
    select ${asJson(sql`select id as "itemId", feed_link_id as "feedLinkId", false as "isExpiry", '{}'::bigint[] as "accountIds"
      from ${items} where id = any(array(select id from going))`)} as gone`);
  return row?.gone ?? [];
}

/** Removes, for good, the items whose publisher has deleted the entries with these guids. */
export async function withdrawItems(
  tx: Transaction,
  links: { linkId: number; guidKeys: number[] }[],
): Promise<Removal[]> {
  const isNamed = (table: typeof items | typeof prunedItems) =>
    all(
      or(...links.map((it) => sql`(${table.feedLinkId} = ${it.linkId} and ${isOneOf(table.guidKey, it.guidKeys)})`)),
      not(table.isWithdrawn),
    );
  if (links.length === 0) return [];
  const withdraw = (table: typeof items | typeof prunedItems) =>
    tx
      .update(table)
      .set({ isWithdrawn: true })
      .where(isNamed(table))
      .returning({ itemId: table.id, feedLinkId: table.feedLinkId });
  const [pruned, stored] = [await withdraw(prunedItems), await withdraw(items)];
  if (stored.length > 0) {
    const [ids, linkIds] = [stored.map((item) => item.itemId), stored.map((item) => item.feedLinkId)];
    await lockSubscriptions(tx, isOneOf(subscriptions.feedLinkId, linkIds));
    await removeItems(tx, sql`select id from ${items} where ${isOneOf(items.id, ids)}`);
  }
  // Even those for whom the item has expired are told, since they may have archived it.
  return [...pruned, ...stored].map((item) => ({ ...item, isExpiry: false }));
}

/** Moves locked subscriptions towards their retention, by a batch of items at most. */
export async function expireItems(tx: Transaction, { clock, settings }: LinksContext, ofSubscriptions: SQL) {
  const cutoff = retentionCutoff(settings, clock.now());
  // An entry that only a neighbour's wider window took in is not one that this account's cursors can have missed.
  const window = limitInForce('itemCutoff', settings);
  const wasOwed = sql`(${window} = 0 or ${items.time} >= ${items.fetchedAt} - ${intervalOf(window)})`;
  // The last query still sees each subscription as it was before the update.
  const [row] = await tx.execute<{ removals: Removal[]; hasMore: boolean }>(sql`
    with steps as (
      select account_id as account, feed_link_id as link, ${cutoff} as cutoff, coalesce((
        select time from ${items} where ${ofLink} and time > ${expiredThrough} and time <= ${cutoff}
        order by time offset ${BATCH - 1} limit 1), ${cutoff}) as through
      from ${subscriptions} where ${ofSubscriptions} and ${cutoff} > ${expiredThrough}
    ), moved as (
      update ${subscriptions} set expired_through = through from steps where account_id = account and feed_link_id = link
    )
    select exists (select from steps where through < cutoff) as "hasMore", ${asJson(sql`
      select ${items.id} as "itemId", ${items.feedLinkId} as "feedLinkId", ${concernedAccounts} as "accountIds", true as "isExpiry",
        case when owed.was then (select position from ${itemChanges} where item_id = ${items.id} and is_new) end as arrival
      from steps join ${subscriptions} on account_id = account and feed_link_id = link
        join ${items} on ${ofLink} and ${isAfter(expiredThrough)} and ${isThrough(sql`through`)} and not is_removed
        cross join lateral (select ${wasOwed} as was) owed
      group by ${items.id}, owed.was`)} as removals`);
  return row ?? { removals: [], hasMore: false };
}

/**
 * Deletes a batch of the items that none of the links' locked subscriptions has any more. Their removals concern no
 * account, and are for whoever keeps a copy of what is stored.
 */
export function deleteExpiredItems(tx: Transaction, linkIds: number[]): Promise<Removal[]> {
  const expiredForAll = sql`(select min(${expiredThrough}) from ${subscriptions} where feed_link_id = link.id)`;
  const isYoungerForOne = sql`exists (
    select from ${subscriptions} where ${ofLink} and ${hasSightedItems} and ${ownTime()} > ${expiredThrough})`;
  return removeItems(
    tx,
    sql`select old.id from unnest(${arrayOf(linkIds, 'bigint')}) link(id) cross join lateral (
      (select id from ${items} where feed_link_id = link.id and time <= ${expiredForAll} and not is_removed
        and not (${isTimedBySighting(items)} and ${isYoungerForOne}) order by time limit ${BATCH})
      union all
      (select id from ${items} where feed_link_id = link.id and is_removed and not ${hasKeeper} limit ${BATCH})
    ) old`,
  );
}

/**
 * Gives locked subscriptions, whose retention has grown, the stored items that it admits. They come as new and unread,
 * as do the pruned ones that the next poll finds in the feed.
 */
export async function admitItems(tx: Transaction, { clock, settings }: LinksContext, ofSubscriptions: SQL) {
  const cutoff = retentionCutoff(settings, clock.now());
  const rows = await tx.execute<{ account: string; link: string; through: string; has_items: boolean }>(sql`
    with widened as (
      select account_id as account, feed_link_id as link, read_through as mark, ${cutoff} as cutoff, expired_through as through
      from ${subscriptions} where ${ofSubscriptions} and ${cutoff} < expired_through
    ), moved as (
      update ${subscriptions} set expired_through = nullif(cutoff, '-infinity')
      from widened where account_id = account and feed_link_id = link
    ), admitted as (
      select account, link, mark, ${items.id}, time from widened join ${subscriptions} on account_id = account and feed_link_id = link
        join ${items} on ${ofLink} and ${isAfter(sql`cutoff`)} and ${isThrough(sql`through`)}
    ), unread as (
      insert into ${itemStates} (account_id, item_id, feed_link_id, item_time, read, saved)
      select account, id, link, time, case when id <= mark then false end, false from admitted
      where id <= mark or exists (select from ${itemStates} where account_id = account and item_id = id)
      on conflict (account_id, item_id) do update set read = excluded.read where not (${itemStates.saved} or ${itemStates.isAnnotated})
    )
    select account, link, to_json(through) as through, (account, link) in (select account, link from admitted) as has_items
    from widened`);
  await rereadDocuments(
    tx,
    rows.map((row) => Number(row.link)),
  );
  return rows
    .filter((row) => row.has_items)
    .map((row): AccountChange & { accountId: number } => ({
      accountId: Number(row.account),
      kind: 'admitted',
      feedLinkId: Number(row.link),
      admittedThrough: new Date(row.through),
    }));
}

/**
 * The link's items that are timed by their sighting, and that its last document lists. With no document, any may be.
 * Those that are `is_gone` come back only when the feed is read whole.
 */
export function sightedItems(linkId: SQLWrapper | number): SQL {
  const rowsOf = (table: typeof items | typeof prunedItems, isGone: SQLWrapper) => sql`
    select time, ${isGone} as is_gone from ${table} left join ${feedDocuments} document using (feed_link_id)
    where feed_link_id = ${linkId} and ${isTimedBySighting(table)} and not is_withdrawn
      and coalesce(fingerprint = any(document.known_fingerprints), true)`;
  return sql`(${rowsOf(items, items.isRemoved)} union all ${rowsOf(prunedItems, sql`true`)}) sighted`;
}

/** Has new subscriptions count the age of undated items from now. Gives the links that must be read again for them. */
export async function noteSightedItems(tx: Transaction, { clock, settings }: LinksContext, ofSubscriptions: SQL) {
  const count = sql`nullif(${limitInForce('itemMaxCount', settings)}, 0)`;
  const rows = await tx.execute<{ link: string; lacks_some: boolean }>(sql`
    with found as (
      select account_id as account, feed_link_id as link, newest.* from ${subscriptions} cross join lateral (
        select array_agg(distinct time order by time) as times, bool_or(is_gone) as lacks_some
        from (select * from ${sightedItems(subscriptions.feedLinkId)} order by time desc limit ${count}) in_window
      ) newest where ${ofSubscriptions} and times is not null
    )
    update ${subscriptions} set sighted_times = times, subscribed_at = ${timeParam(clock.now())}, unlisted_ids = array(
      select id from ${items} join ${feedDocuments} document using (feed_link_id)
      where feed_link_id = link and time = any(times) and fingerprint <> all(document.known_fingerprints))
    from found where account_id = account and feed_link_id = link returning link, lacks_some`);
  const linkIds = rows.filter((row) => row.lacks_some).map((row) => Number(row.link));
  await rereadDocuments(tx, linkIds);
  return linkIds;
}

/** Whether the row in scope is of an item that is gone, and that a subscription would have if its feed listed it. */
export const mayReturn = (table: typeof items | typeof prunedItems): SQL<boolean> =>
  sql`(${all(
    table === items && sql`${items.isRemoved}`,
    not(table.isWithdrawn),
    sql`exists (select from ${subscriptions} where feed_link_id = ${table.feedLinkId} and ${ownTime(table)} > ${expiredThrough})`,
  )})`;

/**
 * Forgets those of the items that were pruned, which have been stored anew, and shows those that were only hidden, as
 * unread. `newIds` gives each one's id by the one it had.
 */
export async function restoreItems(tx: Transaction, newIds: Map<number, number>): Promise<void> {
  if (newIds.size === 0) return;
  const ids = [...newIds.keys()];
  await tx.execute(sql`
    with forgotten as (
      delete from ${prunedItems} where ${isOneOf(prunedItems.id, ids)} returning id, alerted_webhook_ids
    ), alerted as (
      insert into ${alertedItems} (webhook_id, item_id)
      select webhook.id, new_id
      from forgotten join unnest(${arrayOf(ids, 'bigint')}, ${arrayOf([...newIds.values()], 'bigint')}) renamed(id, new_id) using (id)
        join ${webhooks} webhook on webhook.id = any(alerted_webhook_ids) for key share of webhook
    ), shown as (
      update ${items} set is_removed = false where ${isOneOf(items.id, ids)} returning id, feed_link_id, time
    )
    insert into ${itemStates} (account_id, item_id, feed_link_id, item_time, read, saved)
    select account_id, shown.id, feed_link_id, time, false, false
    from shown join ${subscriptions} using (feed_link_id) where shown.id <= read_through
    on conflict do nothing`);
}

/** Stops keeping the items that were unsaved over a day ago. A busy account is left for the next time. */
export async function releaseUnsavedItems(db: Queryable, now: number): Promise<void> {
  const isDue = sql`unsaved_at < ${timeParam(now - KEEP_UNSAVED)}`;
  const saysMore = sql`(read is not null and exists (
    select from ${subscriptions} where account_id = state.account_id and feed_link_id = state.feed_link_id))`;
  await db.execute(sql`
    with locked as (
      select id from ${accounts} where id in (select account_id from ${itemStates} where ${isDue}) for no key update skip locked
    ), dropped as (
      delete from ${itemStates} state using locked where account_id = locked.id and ${isDue} and not ${saysMore}
    )
    update ${itemStates} state set unsaved_at = null from locked where account_id = locked.id and ${isDue} and ${saysMore}`);
}
