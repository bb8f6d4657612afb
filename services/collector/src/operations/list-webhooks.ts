import { type Caller, requireRole } from '@freshet/core/access';
import { pageById } from '@freshet/core/requests.ts';
import { webhooks } from '@freshet/db';
import type { ListWebhooksRequest } from '@freshet/proto';
import { and, eq, gt } from 'drizzle-orm';
import type { App } from '../app.ts';
import { toWebhook, webhookColumns } from '../webhooks/webhook.ts';

export async function listWebhooks({ db, keyring }: App, caller: Caller, request: ListWebhooksRequest) {
  requireRole(caller, 'member');
  const { accountId } = caller;
  const { page, nextPageToken } = await pageById('webhooks', request, (afterId, limit) =>
    db
      .select(webhookColumns)
      .from(webhooks)
      .where(and(eq(webhooks.accountId, accountId), gt(webhooks.id, afterId)))
      .orderBy(webhooks.id)
      .limit(limit),
  );
  return { webhooks: page.map((row) => toWebhook(keyring, row)), nextPageToken };
}
