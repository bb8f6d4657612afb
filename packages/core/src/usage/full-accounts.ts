import { formatSize, GB } from '@freshet/base/bytes';
import { expiringCache } from '@freshet/base/cache';
import { type Clock, MINUTE } from '@freshet/base/clock';
import { refusal } from '@freshet/base/errors';
import { accounts, all, builtOnce, feedLinks, type Queryable, subscriptions } from '@freshet/db';
import { eq, gt, type SQL, sql } from 'drizzle-orm';
import { accountDeleted, accountLimitsOf, ownLimitColumns, type Principal } from '../access/index.ts';
import type { Context } from '../context.ts';
import { loadUsage, loadUsages } from './usage.ts';

const ACCOUNTS_AT_ONCE = 50;

/** What a caller may still store. */
export interface Room {
  maxLinks: number;
  /** Throws unless that many more bytes fit, beside those that were taken before. */
  takeBytes(bytes: number): void;
}

/** Measuring takes milliseconds, so an account with more room than this is measured only once a minute. */
const AMPLE_ROOM = GB;
const measuredOf = builtOnce((_db, clock: Clock) =>
  expiringCache<number, { bytes: number }>(clock, { max: 10_000, ttl: MINUTE }),
);

async function loadStored(context: Context, tx: Queryable, accountId: number, maxBytes: number) {
  if (maxBytes === Infinity) return { bytes: 0 };
  const measured = measuredOf(context.db, context.clock);
  const last = measured.get(accountId);
  if (last && maxBytes - last.bytes > AMPLE_ROOM) return last;
  const stored = { bytes: (await loadUsage(context, tx, accountId)).bytes };
  measured.set(accountId, stored);
  return stored;
}

/** Throws if the caller's account is already past its limit of bytes. */
export async function loadRoom(context: Context, tx: Queryable, caller: Principal): Promise<Room> {
  if (!caller.isBounded) return { maxLinks: Infinity, takeBytes() {} };
  const [own] = await tx.select(ownLimitColumns).from(accounts).where(eq(accounts.id, caller.accountId));
  if (!own) throw accountDeleted();
  const { maxLinks, maxBytes } = accountLimitsOf(own, context.settings);
  const stored = await loadStored(context, tx, own.id, maxBytes);
  function takeBytes(bytes: number): void {
    stored.bytes += bytes;
    if (stored.bytes <= maxBytes) return;
    const amount = `${bytes > 0 ? 'would store at least' : 'stores'} ${formatSize(stored.bytes)}`;
    throw refusal('ACCOUNT_LIMIT', `the account ${amount}; the limit is ${formatSize(maxBytes)}`);
  }
  takeBytes(0);
  return { maxLinks, takeBytes };
}

/** Whether only full accounts follow the `feed_links` row in scope. Nothing is collected for such a link. */
export const isOnlyForFullAccounts: SQL<boolean> = sql`not exists (
  select from ${subscriptions} follower join ${accounts} owner on owner.id = follower.account_id
  where follower.feed_link_id = ${feedLinks}.id and not owner.is_full)`;

/** Notes which of some accounts are past their limit of bytes. Gives the last one's id. */
async function markBatch(context: Context, which: SQL): Promise<number | undefined> {
  const { db, settings, log } = context;
  const rows = await db
    .select({ ...ownLimitColumns, name: accounts.name, wasFull: accounts.isFull })
    .from(accounts)
    .where(which)
    .orderBy(accounts.id)
    .limit(ACCOUNTS_AT_ONCE);
  const limitedIds = rows.filter((row) => accountLimitsOf(row, settings).maxBytes < Infinity).map((row) => row.id);
  const usages = limitedIds.length > 0 ? await loadUsages(context, db, limitedIds) : undefined;
  for (const row of rows) {
    const isFull = (usages?.get(row.id)?.bytes ?? 0) > accountLimitsOf(row, settings).maxBytes;
    if (isFull === row.wasFull) continue;
    // Its limit may have been raised while it was being measured.
    const hasSameLimit = sql`${accounts.maxBytes} is not distinct from ${row.maxBytes}`;
    const { count } = await db
      .update(accounts)
      .set({ isFull })
      .where(all(eq(accounts.id, row.id), hasSameLimit));
    if (isFull && count > 0)
      log.warn({ accountId: row.id, account: row.name }, 'an account is past its limit of bytes');
  }
  return rows.at(-1)?.id;
}

export async function markFullAccounts(context: Context, signal: AbortSignal): Promise<void> {
  let after: number | undefined = 0;
  while (after !== undefined && !signal.aborted) after = await markBatch(context, gt(accounts.id, after));
}

/** Lets collecting resume for an account that was full, if it has room now. */
export async function recheckIfFull(context: Context, accountId: number): Promise<void> {
  await markBatch(context, all(eq(accounts.id, accountId), eq(accounts.isFull, true)));
}
