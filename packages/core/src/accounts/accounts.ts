import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import { invalid, quote, refusal } from '@freshet/base/errors';
import { accounts, DEFAULT_ACCOUNT_ID, subscriptions } from '@freshet/db';
import { type DeleteAccountRequest, type ListAccountsRequest, Role } from '@freshet/proto';
import { eq, gt } from 'drizzle-orm';
import { ACCOUNT_NAME_RULE, accountDeleted, type Caller, isAccountName } from '../access/index.ts';
import { deleteAccount } from '../links/index.ts';
import { pageById } from '../requests.ts';
import type { App } from './app.ts';

const ROLES = { admin: Role.ADMIN, member: Role.MEMBER, reader: Role.READER };

export async function getCaller({ db }: App, { accountId, role }: Caller) {
  const [account] = await db.select({ name: accounts.name }).from(accounts).where(eq(accounts.id, accountId));
  if (!account) throw accountDeleted();
  return { account: account.name, role: ROLES[role] };
}

export async function listAccounts({ db }: App, _caller: Caller, request: ListAccountsRequest) {
  const feedLinkCount = db.$count(subscriptions, eq(subscriptions.accountId, accounts.id));
  const { page, nextPageToken } = await pageById('accounts', request, (afterId, limit) =>
    db
      .select({ id: accounts.id, name: accounts.name, createdAt: accounts.createdAt, feedLinkCount })
      .from(accounts)
      .where(gt(accounts.id, afterId))
      .orderBy(accounts.id)
      .limit(limit),
  );
  return {
    accounts: page.map(({ name, feedLinkCount, createdAt }) => ({
      name,
      feedLinkCount,
      createdAt: timestampFromDate(createdAt),
    })),
    nextPageToken,
  };
}

export async function removeAccount(app: App, _caller: Caller, { account: name }: DeleteAccountRequest) {
  const { db, access } = app;
  if (!isAccountName(name)) throw invalid('account', `must be ${ACCOUNT_NAME_RULE}`);
  const [account] = await db.select({ id: accounts.id }).from(accounts).where(eq(accounts.name, name));
  if (!account) throw refusal('NOT_FOUND', `no account is named ${quote(name)}`, { field: 'account' });
  if (account.id === DEFAULT_ACCOUNT_ID) {
    throw refusal('CONFLICT', `the account ${quote(name)} cannot be deleted`);
  }
  await deleteAccount(app, account.id);
  access.forgetCallers();
  return {};
}
