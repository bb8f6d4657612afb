import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import type { Settings } from '@freshet/base/settings';
import { accounts, type Queryable, subscriptions } from '@freshet/db';
import type { ListAccountsRequest } from '@freshet/proto';
import { eq, gt } from 'drizzle-orm';
import { accountLimitsOf, type Caller, type OwnLimits, ownLimitColumns, requireRole } from '../access/index.ts';
import { pageById } from '../requests.ts';
import { loadUsage, loadUsages, NO_USAGE, type Usage } from '../usage/index.ts';
import type { App } from './app.ts';

const usageToWire = ({ links, pollsPerDay, items, bytes }: Usage) => ({
  links,
  pollsPerDay: Math.round(pollsPerDay * 100) / 100,
  items: BigInt(Math.round(items)),
  bytes: BigInt(Math.round(bytes)),
});

export function limitsToWire(own: OwnLimits, settings: Settings) {
  const toWire = (limits: Omit<OwnLimits, 'id'>) => {
    const [maxLinks, maxBytes, callsPerSecond] = [limits.maxLinks, limits.maxBytes, limits.callsPerSecond].map(
      (limit) => (limit === Infinity ? 0 : (limit ?? undefined)),
    );
    return { maxLinks, maxBytes: maxBytes === undefined ? undefined : BigInt(maxBytes), callsPerSecond };
  };
  const hasOwn = (own.maxLinks ?? own.maxBytes ?? own.callsPerSecond) !== null;
  return { limits: toWire(accountLimitsOf(own, settings)), ownLimits: hasOwn ? toWire(own) : undefined };
}

/** An account that has not been made has none. */
export async function loadOwnLimits(db: Queryable, id: number): Promise<OwnLimits> {
  const [own] = await db.select(ownLimitColumns).from(accounts).where(eq(accounts.id, id));
  return own ?? { id, maxLinks: null, maxBytes: null, callsPerSecond: null };
}

export async function getUsage(app: App, caller: Caller) {
  requireRole(caller, 'member');
  const usage = await app.inQueryTurn(caller, (db) => loadUsage(app, db, caller.accountId));
  return { usage: usageToWire(usage), ...limitsToWire(await loadOwnLimits(app.db, caller.accountId), app.settings) };
}

export async function listAccounts(app: App, caller: Caller, request: ListAccountsRequest) {
  requireRole(caller, 'admin');
  const feedLinkCount = app.db.$count(subscriptions, eq(subscriptions.accountId, accounts.id));
  const { page, nextPageToken } = await pageById('accounts', request, (afterId, limit) =>
    app.db
      .select({ ...ownLimitColumns, name: accounts.name, createdAt: accounts.createdAt, feedLinkCount })
      .from(accounts)
      .where(gt(accounts.id, afterId))
      .orderBy(accounts.id)
      .limit(limit),
  );
  const ids = page.map((account) => account.id);
  const usages = await app.inQueryTurn(caller, (db) => loadUsages(app, db, ids));
  return {
    accounts: page.map((account) => ({
      name: account.name,
      feedLinkCount: account.feedLinkCount,
      createdAt: timestampFromDate(account.createdAt),
      usage: usageToWire(usages.get(account.id) ?? NO_USAGE),
      ...limitsToWire(account, app.settings),
    })),
    nextPageToken,
  };
}
