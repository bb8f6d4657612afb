import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import { Code, ConnectError } from '@connectrpc/connect';
import { accounts, DEFAULT_ACCOUNT_ID, subscriptions } from '@freshet/db';
import { type DeleteAccountRequest, type ListAccountsRequest, Role } from '@freshet/proto';
import { eq, gt } from 'drizzle-orm';
import { ACCOUNT_NAME_RULE, accountDeleted, type Caller, isAccountName } from '../access/index.ts';
import { deleteAccount } from '../links/index.ts';
import { invalid, pageById, quote } from '../requests.ts';
import type { Context } from './context.ts';

const ROLES = { admin: Role.ADMIN, member: Role.MEMBER, reader: Role.READER };

export async function getCaller({ db }: Context, { accountId, role }: Caller) {
  const [account] = await db.select({ name: accounts.name }).from(accounts).where(eq(accounts.id, accountId));
  if (!account) throw accountDeleted();
  return { account: account.name, role: ROLES[role] };
}

export async function listAccounts({ db }: Context, request: ListAccountsRequest) {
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

export async function removeAccount(context: Context, { account: name }: DeleteAccountRequest) {
  const { db, access } = context;
  if (!isAccountName(name)) throw invalid(`account must be ${ACCOUNT_NAME_RULE}`);
  const [account] = await db.select({ id: accounts.id }).from(accounts).where(eq(accounts.name, name));
  if (!account) throw new ConnectError(`no account is named ${quote(name)}`, Code.NotFound);
  if (account.id === DEFAULT_ACCOUNT_ID) {
    throw new ConnectError(`the account ${quote(name)} cannot be deleted`, Code.FailedPrecondition);
  }
  await deleteAccount(context, account.id);
  access.forgetCallers();
  return {};
}
