import { isDeepStrictEqual } from 'node:util';
import { all, insertRows, isOneOf, itemStates, items, subscriptions, type Transaction } from '@freshet/db';
import { eq, sql } from 'drizzle-orm';
import { lockSubscriptions } from '../../links/index.ts';
import { type AccountChange, appendAccountChanges } from '../change-log/append.ts';
import { isReachable, isRead, ofItsLink, ofItsState } from '../selection.ts';
import { holds, isAnnotated, type StateChange, stateAfter } from './item-state.ts';

/**
 * The states of those of the items that exist for the account. Their subscriptions are locked, so they stay as read.
 * Set `after` on those that are to change, and pass them to `writeStates`.
 */
export async function lockStates(tx: Transaction, accountId: number, ids: number[]) {
  const itsLinks = sql`select feed_link_id from ${items} where ${isOneOf(items.id, ids)}`;
  await lockSubscriptions(tx, sql`account_id = ${accountId} and feed_link_id in (${itsLinks})`);
  const rows = await tx
    .select({
      itemId: items.id,
      feedLinkId: items.feedLinkId,
      itemTime: items.time,
      state: {
        read: isRead(accountId),
        saved: sql<boolean>`${itemStates.saved} is true`,
        labels: sql<string[]>`to_json(coalesce(${itemStates.labels}, '{}'))`,
        note: sql<string>`coalesce(${itemStates.note}, '')`,
      },
      unsavedAt: itemStates.unsavedAt,
      readThrough: subscriptions.readThrough,
    })
    .from(items)
    .leftJoin(subscriptions, ofItsLink(accountId))
    .leftJoin(itemStates, ofItsState(accountId))
    .where(all(isOneOf(items.id, ids), isReachable(accountId)));
  return rows.map((row) => ({ ...row, after: row.state }));
}

type LockedState = Awaited<ReturnType<typeof lockStates>>[number];

/** Stores the states that differ, and gives what must be logged of that. */
export async function writeStates(tx: Transaction, accountId: number, locked: LockedState[], now: number) {
  const rows = locked.flatMap(({ state: before, after, readThrough, ...item }) => {
    if (isDeepStrictEqual(before, after)) return [];
    const isReadAnyway = item.itemId <= (readThrough ?? 0);
    const unsavedAt = holds(before) ? new Date(now) : item.unsavedAt;
    return {
      ...item,
      ...after,
      accountId,
      read: after.read === isReadAnyway ? null : after.read,
      isAnnotated: isAnnotated(after),
      unsavedAt: holds(after) ? null : unsavedAt,
    };
  });
  if (rows.length === 0) return [];
  const changedIds = rows.map((row) => row.itemId);
  await tx.delete(itemStates).where(all(eq(itemStates.accountId, accountId), isOneOf(itemStates.itemId, changedIds)));
  const exceptions = rows.filter((row) => row.saved || row.isAnnotated || row.unsavedAt || row.read !== null);
  if (exceptions.length > 0) await tx.execute(insertRows(itemStates, exceptions));
  return rows.map(({ feedLinkId, itemId }): AccountChange => ({ kind: 'state', feedLinkId, itemId }));
}

/** Changes those of the items that exist for the locked account, and gives their ids. It must end the transaction. */
export async function changeStates(
  tx: Transaction,
  accountId: number,
  ids: number[],
  change: StateChange,
  now: number,
) {
  const found = await lockStates(tx, accountId, ids);
  for (const item of found) item.after = stateAfter(item.state, change);
  await appendAccountChanges(tx, accountId, await writeStates(tx, accountId, found, now), now);
  return found.map((item) => item.itemId);
}
