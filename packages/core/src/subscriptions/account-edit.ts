import { batchesOf } from '@freshet/base/collections';
import { accounts, all, isOneOf, items, subscriptions, type Transaction } from '@freshet/db';
import { eq, ne, sql } from 'drizzle-orm';
import type { Caller } from '../access/index.ts';
import type { Context } from '../context.ts';
import {
  type AccountChange,
  appendAccountChanges,
  appendChanges,
  appendRemovals,
  expireItems,
  queueArticles,
  type Removal,
} from '../items/index.ts';
import { lockAccount, lockSubscriptions, reconcileLinks } from '../links/index.ts';
import type { Keyring } from '../secrets/index.ts';
import { loadRoom, type Room } from '../usage/index.ts';
import { restFor } from './overrides.ts';

const CHANGES_PER_STATEMENT = 10_000;

type EditContext = Context & { keyring: Keyring };

/** One transaction on one account's subscriptions and channels. */
export interface AccountEdit extends Pick<EditContext, 'clock' | 'settings' | 'keyring'> {
  tx: Transaction;
  caller: Caller;
  accountId: number;
  now: number;
  /** What the account's streams and webhooks must hear. It is logged as the transaction ends. */
  changes: AccountChange[];
  removals: Removal[];
  addedItemIds: number[];
  /** To be called with the locked links whose subscriptions began, changed or ended. */
  reconcile(linkIds: number[]): Promise<void>;
  /** To be called before storing more for the account. It throws if the account is full, and measures it only once. */
  loadRoom(): Promise<Room>;
}

/** Runs `work` with the caller's account locked, all or nothing. */
export function editAccount<T>(
  context: EditContext,
  caller: Caller,
  work: (edit: AccountEdit) => Promise<T>,
): Promise<T> {
  const { db, clock, settings, keyring } = context;
  const { accountId } = caller;
  return db.transaction(async (tx) => {
    await lockAccount(tx, accountId);
    await tx.update(accounts).set({ revision: sql`revision + 1` }).where(eq(accounts.id, accountId));
    async function reconcile(linkIds: number[]): Promise<void> {
      const { wantFullText, haveNewWindow } = await reconcileLinks(tx, context, linkIds, restFor(caller, settings));
      for (const id of wantFullText) await queueArticles(tx, eq(items.feedLinkId, id));
      if (haveNewWindow.length === 0) return;
      // Before a wider window brings older entries, the other subscribers catch up with their retention.
      const others = all(isOneOf(subscriptions.feedLinkId, haveNewWindow), ne(subscriptions.accountId, accountId));
      await lockSubscriptions(tx, others);
      edit.removals = edit.removals.concat((await expireItems(tx, context, others)).removals);
    }
    let room: Promise<Room> | undefined;
    const edit: AccountEdit = {
      tx,
      caller,
      accountId,
      clock,
      settings,
      keyring,
      now: clock.now(),
      changes: [],
      removals: [],
      addedItemIds: [],
      reconcile,
      loadRoom: () => (room ??= loadRoom(context, tx, caller)),
    };
    const result = await work(edit);
    await appendRemovals(tx, edit.removals, edit.now);
    await appendChanges(tx, edit.addedItemIds, []);
    for (const changes of batchesOf(edit.changes, CHANGES_PER_STATEMENT))
      await appendAccountChanges(tx, accountId, changes, edit.now);
    return result;
  });
}
