import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import { accounts, subscriptions } from '@freshet/db';
import type { ListAccountsRequest } from '@freshet/proto';
import { eq, gt } from 'drizzle-orm';
import { type Caller, requireRole } from '../access/index.ts';
import { pageById } from '../requests.ts';
import type { App } from './app.ts';

export async function listAccounts({ db }: App, caller: Caller, request: ListAccountsRequest) {
  requireRole(caller, 'admin');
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
