import { invalid } from '@freshet/base/errors';
import { accounts, type Database } from '@freshet/db';
import { eq } from 'drizzle-orm';
import type { Context } from '../context.ts';
import { type OwnLimits, ownLimitColumns } from './account-limits.ts';
import type { RequestHead } from './caller.ts';

export const ACCOUNT_HEADER = 'Freshet-Account';
export const DEFAULT_ACCOUNT_NAME = 'default';

/** Completes "X must be …". OpenID Connect allows a `sub` the same length. */
export const ACCOUNT_NAME_RULE = '1 to 255 characters, with no control character and no space at either end';

/** Names are compared exactly. Folding case or Unicode forms could give two people of one issuer the same account. */
export function isAccountName(name: unknown): name is string {
  return typeof name === 'string' && /^[^\p{Cc}\p{Cs}]{1,255}$/u.test(name) && name === name.trim();
}

/** The name in the account header, which is UTF-8 and may be percent-encoded. An empty one is an error, not `default`. */
export function accountNameIn({ headers, rawHeaders }: RequestHead): string | undefined {
  const header = ACCOUNT_HEADER.toLowerCase();
  const value = headers[header];
  if (value === undefined) return undefined;
  // Node would join two into one name.
  const copies = rawHeaders.filter((text, i) => i % 2 === 0 && text.toLowerCase() === header);
  if (copies.length > 1) throw invalid(ACCOUNT_HEADER, 'must be sent only once.');
  const name = decodeHeader(String(value));
  if (!isAccountName(name)) throw invalid(ACCOUNT_HEADER, `must be ${ACCOUNT_NAME_RULE}.`);
  return name;
}

function decodeHeader(value: string): string {
  try {
    // Node gives each byte of a header as one character.
    return decodeURIComponent(value.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`));
  } catch {
    throw invalid(ACCOUNT_HEADER, 'must be percent-encoded UTF-8, as encodeURIComponent writes it.');
  }
}

export async function findAccountId(db: Database, name: string): Promise<number | undefined> {
  const [found] = await db.select({ id: accounts.id }).from(accounts).where(eq(accounts.name, name));
  return found?.id;
}

/** The account of this name, which is made on first use. */
export async function ensureAccount(context: Context, name: string, requestId?: string): Promise<OwnLimits> {
  const { db, clock, log } = context;
  const [found] = await db.select(ownLimitColumns).from(accounts).where(eq(accounts.name, name));
  if (found) return found;
  const [made] = await db
    .insert(accounts)
    .values({ name, createdAt: new Date(clock.now()) })
    .onConflictDoNothing()
    .returning(ownLimitColumns);
  // Nothing comes back when another call has just made it.
  if (!made) return ensureAccount(context, name, requestId);
  log.info({ requestId, accountId: made.id, account: name }, 'an account was made');
  return made;
}
