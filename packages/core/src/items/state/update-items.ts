import type { Clock } from '@freshet/base/clock';
import { unknownId } from '@freshet/base/errors';
import {
  all,
  type Database,
  insertRows,
  isOneOf,
  itemStates,
  items,
  subscriptions,
  type Transaction,
} from '@freshet/db';
import { eq, sql } from 'drizzle-orm';
import { lockAccount, lockSubscriptions } from '../../links/index.ts';
import { parseId } from '../../requests.ts';
import { appendAccountChanges } from '../change-log/append.ts';
import { isReachable, isRead, isSaved, ofItsLink } from '../selection.ts';

export interface StateContext {
  db: Database;
  clock: Clock;
}

interface StateChange {
  read?: boolean;
  saved?: boolean;
}

/** Changes those of the items that exist for the locked account, and gives their ids. It must end the transaction. */
export async function changeStates(
  tx: Transaction,
  accountId: number,
  ids: number[],
  change: StateChange,
  now: number,
) {
  const itsLinks = sql`select feed_link_id from ${items} where ${isOneOf(items.id, ids)}`;
  await lockSubscriptions(tx, sql`account_id = ${accountId} and feed_link_id in (${itsLinks})`);
  const isOwnState = all(eq(itemStates.accountId, accountId), eq(itemStates.itemId, items.id));
  const found = await tx
    .select({
      itemId: items.id,
      feedLinkId: items.feedLinkId,
      itemTime: items.time,
      read: isRead(accountId),
      saved: isSaved(accountId),
      unsavedAt: itemStates.unsavedAt,
      readThrough: subscriptions.readThrough,
    })
    .from(items)
    .leftJoin(subscriptions, ofItsLink(accountId))
    .leftJoin(itemStates, isOwnState)
    .where(all(isOneOf(items.id, ids), isReachable(accountId)));

  const rows = found.flatMap(({ readThrough, ...before }) => {
    const { read = before.read, saved = before.saved } = change;
    if (read === before.read && saved === before.saved) return [];
    const isReadAnyway = before.itemId <= (readThrough ?? 0);
    const unsavedAt = before.saved ? new Date(now) : before.unsavedAt;
    return {
      ...before,
      accountId,
      read: read === isReadAnyway ? null : read,
      saved,
      unsavedAt: saved ? null : unsavedAt,
    };
  });
  if (rows.length > 0) {
    const changedIds = rows.map((row) => row.itemId);
    await tx.delete(itemStates).where(all(eq(itemStates.accountId, accountId), isOneOf(itemStates.itemId, changedIds)));
    const exceptions = rows.filter((row) => row.saved || row.unsavedAt || row.read !== null);
    if (exceptions.length > 0) await tx.execute(insertRows(itemStates, exceptions));
    const changes = rows.map(({ feedLinkId, itemId }) => ({ kind: 'state' as const, feedLinkId, itemId }));
    await appendAccountChanges(tx, accountId, changes, now);
  }
  return found.map((item) => item.itemId);
}

/** Marks items read or unread, saved or not. If any is unknown to the account, none is changed. */
export function updateItemStates(
  { db, clock }: StateContext,
  accountId: number,
  itemIds: string[],
  change: StateChange,
) {
  return db.transaction(async (tx) => {
    await lockAccount(tx, accountId);
    const known = new Set(await changeStates(tx, accountId, itemIds.map(parseId), change, clock.now()));
    const unknown = itemIds.find((id) => !known.has(parseId(id)));
    if (unknown !== undefined) throw unknownId('item_ids', 'item', unknown);
  });
}
