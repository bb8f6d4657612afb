import { invalid, quote, refusal } from '@freshet/base/errors';
import { accounts, DEFAULT_ACCOUNT_ID } from '@freshet/db';
import type { DeleteAccountRequest } from '@freshet/proto';
import { eq } from 'drizzle-orm';
import { ACCOUNT_NAME_RULE, type Caller, isAccountName, requireRole } from '../access/index.ts';
import { deleteAccount as deleteAccountRows } from '../links/index.ts';
import type { App } from './app.ts';

export async function deleteAccount(app: App, caller: Caller, { account: name }: DeleteAccountRequest) {
  requireRole(caller, 'admin');
  const { db, access } = app;
  if (!isAccountName(name)) throw invalid('account', `must be ${ACCOUNT_NAME_RULE}`);
  const [account] = await db.select({ id: accounts.id }).from(accounts).where(eq(accounts.name, name));
  if (!account) throw refusal('NOT_FOUND', `no account is named ${quote(name)}`, { field: 'account' });
  if (account.id === DEFAULT_ACCOUNT_ID) {
    throw refusal('CONFLICT', `the account ${quote(name)} cannot be deleted`, { field: 'account' });
  }
  await deleteAccountRows(app, account.id);
  access.forgetCallers();
  return {};
}
