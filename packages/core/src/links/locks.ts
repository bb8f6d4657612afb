import { accounts, feedLinks, isOneOf, subscriptions, type Transaction } from '@freshet/db';
import { eq, type SQL, sql } from 'drizzle-orm';
import { accountDeleted } from '../access/caller.ts';

// Locks are taken in one order, so that writers never deadlock: the account, then links by id, then
// subscriptions by link and account, and last the change log's head.

/** The first step of every transaction that changes what an account follows, has read or has saved. */
export async function lockAccount(tx: Transaction, id: number): Promise<void> {
  const [account] = await tx.select({ id: accounts.id }).from(accounts).where(eq(accounts.id, id)).for('no key update');
  if (!account) throw accountDeleted();
}

/** Comes before writing the links' items or subscriptions. Takes ids or a query for them, and gives those still there. */
export async function lockFeedLinks(tx: Transaction, ids: number[] | SQL): Promise<number[]> {
  const locked = await tx
    .select({ id: feedLinks.id })
    .from(feedLinks)
    .where(Array.isArray(ids) ? isOneOf(feedLinks.id, ids) : sql`${feedLinks.id} in (${ids})`)
    .orderBy(feedLinks.id)
    .for('no key update');
  return locked.map((link) => link.id);
}

/**
 * An account locks its own before it marks a link's items, and whoever deletes items locks all of their link's. So no
 * item goes as it is being saved, and marking takes no lock that another account's marking needs.
 */
export async function lockSubscriptions(tx: Transaction, condition: SQL): Promise<void> {
  await tx.execute(sql`
    select count(*) from (
      select from ${subscriptions} where ${condition} order by feed_link_id, account_id for no key update) locked`);
}
