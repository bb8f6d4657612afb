import { accounts } from '@freshet/db';
import { Role } from '@freshet/proto';
import { eq } from 'drizzle-orm';
import { accountDeleted, type Caller } from '../access/index.ts';
import { defaultsToWire } from '../subscriptions/index.ts';
import type { App } from './app.ts';

const ROLES = { admin: Role.ADMIN, member: Role.MEMBER, reader: Role.READER };

export async function getCaller({ db }: App, { accountId, role, unmadeAccountName }: Caller) {
  if (unmadeAccountName) return { account: unmadeAccountName, role: ROLES[role] };
  const [account] = await db
    .select({ name: accounts.name, defaults: accounts.defaultOverrides })
    .from(accounts)
    .where(eq(accounts.id, accountId));
  if (!account) throw accountDeleted();
  return { account: account.name, role: ROLES[role], defaultOverrides: defaultsToWire(account.defaults) };
}
