import { type Caller, logChange, requireRole } from '@freshet/core/access';
import { webhooks } from '@freshet/db';
import type { DeleteWebhookRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { isOwnWebhook, unknownWebhook } from '../webhooks/webhook.ts';

export async function deleteWebhook({ db, log }: App, caller: Caller, { webhookId }: DeleteWebhookRequest) {
  requireRole(caller, 'member');
  const { accountId } = caller;
  const { count } = await db.delete(webhooks).where(isOwnWebhook(accountId, webhookId));
  if (count === 0) throw unknownWebhook(webhookId);
  logChange({ log }, caller, { webhookId: Number(webhookId) }, 'a webhook was deleted');
  return {};
}
