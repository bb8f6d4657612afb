import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import { apiKeys } from '@freshet/db';
import type { ListApiKeysRequest } from '@freshet/proto';
import { and, eq, gt } from 'drizzle-orm';
import { type Caller, requireRole } from '../access/index.ts';
import { pageById } from '../requests.ts';
import type { App } from './app.ts';

export function toApiKey({ id, label, readOnly, createdAt }: typeof apiKeys.$inferSelect) {
  return { id: String(id), label, readOnly, createdAt: timestampFromDate(createdAt) };
}

export async function listApiKeys({ db }: App, caller: Caller, request: ListApiKeysRequest) {
  requireRole(caller, 'member');
  const { accountId } = caller;
  const { page, nextPageToken } = await pageById('keys', request, (afterId, limit) =>
    db
      .select()
      .from(apiKeys)
      .where(and(eq(apiKeys.accountId, accountId), gt(apiKeys.id, afterId)))
      .orderBy(apiKeys.id)
      .limit(limit),
  );
  return { apiKeys: page.map(toApiKey), nextPageToken };
}
