import { invalid, quote, refusal } from '@freshet/base/errors';
import { accounts, DEFAULT_ACCOUNT_ID, feedLinks, itemStates, subscriptions } from '@freshet/db';
import type { DeleteAccountRequest } from '@freshet/proto';
import { eq } from 'drizzle-orm';
import { union } from 'drizzle-orm/pg-core';
import {
  ACCOUNT_NAME_RULE,
  type Caller,
  findAccountId,
  isAccountName,
  logChange,
  requireRole,
} from '../access/index.ts';
import { dropOwnCachedArticles, lockAccount, lockFeedLinks, reconcileLinks } from '../links/index.ts';
import type { App } from './app.ts';

export async function deleteAccount(app: App, caller: Caller, { account: name }: DeleteAccountRequest) {
  requireRole(caller, 'admin');
  if (!isAccountName(name)) throw invalid('account', `must be ${ACCOUNT_NAME_RULE}`);
  const accountId = await findAccountId(app.db, name);
  if (!accountId) throw refusal('NOT_FOUND', `no account is named ${quote(name)}`, { field: 'account' });
  if (accountId === DEFAULT_ACCOUNT_ID) {
    throw refusal('CONFLICT', `the account ${quote(name)} cannot be deleted`, { field: 'account' });
  }
  await deleteAccountRows(app, accountId);
  app.access.forgetCallers();
  logChange(app, caller, { accountId, account: name }, 'an account was deleted');
  return {};
}

/** Deletes an account, and the links and items that were there for it alone. */
function deleteAccountRows(app: App, accountId: number): Promise<void> {
  return app.db.transaction(async (tx) => {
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
    await reconcileLinks(tx, app, linkIds);
  });
}
