import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import { accounts, subscriptions } from '@freshet/db';
import type { ListAccountsRequest } from '@freshet/proto';
import { eq, gt } from 'drizzle-orm';
import { type Caller, ownLimitColumns, requireRole } from '../access/index.ts';
import { pageById } from '../requests.ts';
import { loadUsages, NO_USAGE } from '../usage/index.ts';
import type { App } from './app.ts';
import { limitsToWire, usageToWire } from './get-usage.ts';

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
