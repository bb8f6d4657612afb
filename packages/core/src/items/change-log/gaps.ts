import { DAY } from '@freshet/base/clock';
import { refusal } from '@freshet/base/errors';
import {
  accountChanges,
  accounts,
  type Database,
  feedLinks,
  isOneOf,
  itemRemovals,
  itemStates,
  type Queryable,
  subscriptions,
  type Transaction,
  timeParam,
} from '@freshet/db';
import { sql } from 'drizzle-orm';
import { holdsItem, isSelectedSubscription, type LinkSelection, lockSubscriptions } from '../../links/index.ts';
import { type Cursor, isLost, lostCursor } from './cursor.ts';

// What the log no longer has, and which cursors are refused for it. Only an account's own losses count.

const KEEP = 7 * DAY;
const BATCH = 5000;

/** Whether the `item_removals` row in scope is about the `subscriptions` row in scope, which is of the same link. */
export const concernsSubscription = sql`(${itemRemovals.position} > ${subscriptions.since}
  and coalesce(${subscriptions.accountId} = any(${itemRemovals.accountIds}), true))`;

const oldestOf = (log: typeof itemRemovals | typeof accountChanges, now: number) => sql`(
  select * from (select * from ${log} order by position limit ${BATCH}) oldest where logged_at < ${timeParam(now - KEEP)})`;

async function forgetRemovals(tx: Transaction, now: number): Promise<number> {
  const old = oldestOf(itemRemovals, now);
  const links = await tx.execute<{ id: string }>(sql`
    select id from ${feedLinks} where id in (select feed_link_id from ${old} old) for no key update skip locked`);
  if (links.length === 0) return 0;
  const linkIds = links.map((link) => Number(link.id));
  await lockSubscriptions(tx, isOneOf(subscriptions.feedLinkId, linkIds));
  await tx.execute(sql`
    with forgotten as (
      delete from ${itemRemovals} where position in (select position from ${old} old) and ${isOneOf(itemRemovals.feedLinkId, linkIds)}
      returning *
    )
    update ${subscriptions} set forgotten_through = greatest(forgotten_through, newest) from (
      select account_id as account, feed_link_id as link, max(position) as newest
      from forgotten ${itemRemovals} join ${subscriptions} using (feed_link_id) where ${concernsSubscription} group by 1, 2
    ) concerned where account_id = account and feed_link_id = link`);
  return links.length;
}

async function forgetAccountChanges(db: Database, now: number): Promise<number> {
  const { count } = await db.execute(sql`
    with old as ${oldestOf(accountChanges, now)}, noted as (
      update ${accounts}
      set forgotten_through = greatest(forgotten_through, (select max(position) from old where account_id = id))
      where id in (select id from ${accounts} where id in (select account_id from old) for no key update skip locked)
      returning id
    )
    delete from ${accountChanges} where position in (select position from old join noted on id = account_id)`);
  return count;
}

/** Forgets old removals and account changes. Those of a link or an account that is busy are left for the next time. */
export async function forgetOldChanges(db: Database, now: number, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && (await db.transaction((tx) => forgetRemovals(tx, now))));
  while (!signal.aborted && (await forgetAccountChanges(db, now)));
}

const tooOld = (reason: string) => refusal('CURSOR_LOST', `cursor is too old: ${reason}; begin again with from_start`);

/**
 * Throws `out_of_range` if the log no longer has all that a reader at `cursor` is owed: a selected item that arrived
 * after `unseenAfter` has expired since the cursor was made, or removals after it are forgotten. By default, what
 * a replay from the start has not reached yet may go: it promises what is stored, and a long one must be able to finish.
 */
export async function checkNoGap(db: Queryable, selection: LinkSelection, cursor: Cursor, unseenAfter?: number) {
  const { accountId } = selection;
  const caughtUpTo = Math.max(cursor.position, cursor.origin);
  const isSelected = isSelectedSubscription(selection);
  const [gap] = await db.execute<{ pruned: string | null; is_forgotten: boolean; is_lost: boolean }>(sql`
    select (
        select min(feed_link_id + 0) from ${itemRemovals} join ${subscriptions} using (feed_link_id)
        where position > ${cursor.asOf} and arrival > greatest(${unseenAfter ?? caughtUpTo}, since)
          and ${isSelected} and ${concernsSubscription} and not exists (
            select from ${itemStates} state where account_id = ${accountId} and item_id = ${itemRemovals.itemId} and ${holdsItem})
      ) as pruned,
      forgotten_through > ${caughtUpTo}
        or exists (select from ${subscriptions} where ${isSelected} and forgotten_through > ${caughtUpTo}) as is_forgotten,
      ${isLost(cursor.asOf)} as is_lost
    from ${accounts} where id = ${accountId}`);
  if (gap?.is_lost) throw lostCursor('cursor');
  if (gap?.pruned) throw tooOld(`items of feed link ${gap.pruned} that came after it were pruned`);
  if (gap?.is_forgotten) throw tooOld('removals and changes of state are kept for 7 days');
}
