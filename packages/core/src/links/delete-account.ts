import { accounts, type Database, feedLinks, itemStates, subscriptions } from '@freshet/db';
import { eq } from 'drizzle-orm';
import { union } from 'drizzle-orm/pg-core';
import { dropOwnCachedArticles } from './articles.ts';
import { lockAccount, lockFeedLinks } from './locks.ts';
import { type LinksContext, reconcileLinks } from './reconcile.ts';

/** Deletes an account, and the links and items that were there for it alone. */
export function deleteAccount(context: LinksContext & { db: Database }, accountId: number): Promise<void> {
  return context.db.transaction(async (tx) => {
    await lockAccount(tx, accountId);
    const links = await union(
      tx.select({ id: feedLinks.id }).from(feedLinks).where(eq(feedLinks.ownerAccountId, accountId)),
      tx.select({ id: subscriptions.feedLinkId }).from(subscriptions).where(eq(subscriptions.accountId, accountId)),
      tx.select({ id: itemStates.feedLinkId }).from(itemStates).where(eq(itemStates.accountId, accountId)),
    );
    const linkIds = await lockFeedLinks(
      tx,
      links.map((link) => link.id),
    );
    await dropOwnCachedArticles(tx, accountId);
    await tx.delete(accounts).where(eq(accounts.id, accountId));
    await reconcileLinks(tx, context, linkIds);
  });
}
