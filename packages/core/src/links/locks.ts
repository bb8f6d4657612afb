import { refusal } from '@freshet/base/errors';
import { accounts, feedLinks, isOneOf, type Transaction } from '@freshet/db';
import { eq } from 'drizzle-orm';

// Locks are taken in one order, so that writers never deadlock: the account, then links by id, and last the
// change log's head.

/** The first step of every transaction that changes what an account follows, has read or has saved. */
export async function lockAccount(tx: Transaction, id: number): Promise<void> {
  const [account] = await tx.select({ id: accounts.id }).from(accounts).where(eq(accounts.id, id)).for('no key update');
  if (!account) throw refusal('UNAUTHENTICATED', 'the account has been deleted');
}

/** Comes before writing the links' items or subscriptions. Gives the ids of the links that are still there. */
export async function lockFeedLinks(tx: Transaction, ids: number[]): Promise<number[]> {
  const locked = await tx
    .select({ id: feedLinks.id })
    .from(feedLinks)
    .where(isOneOf(feedLinks.id, ids))
    .orderBy(feedLinks.id)
    .for('no key update');
  return locked.map((link) => link.id);
}
