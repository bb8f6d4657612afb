import { type Caller, requireRole } from '@freshet/core/access';
import { checkNoGap } from '@freshet/core/items';
import { loadChannelRule } from '@freshet/core/links';
import { type Transaction, webhooks } from '@freshet/db';
import type { UpdateWebhookRequest } from '@freshet/proto';
import { eq } from 'drizzle-orm';
import type { App } from '../app.ts';
import {
  generateSecret,
  hasFallenBehind,
  isOwnWebhook,
  linkSelectionOf,
  type StoredWebhook,
  toWebhook,
  unknownWebhook,
  webhookColumns,
} from '../webhooks/webhook.ts';

/** The place to go on from; null if the webhook fell behind the log while it was paused or failing. */
async function placeToResume(tx: Transaction, webhook: StoredWebhook): Promise<StoredWebhook['cursor']> {
  const { accountId, cursor } = webhook;
  if (!cursor || !webhook.dueAt) return cursor;
  const channel = webhook.channel ? await loadChannelRule(tx, accountId, webhook.channel) : undefined;
  try {
    await checkNoGap(tx, { ...linkSelectionOf(webhook), channel }, cursor);
    return cursor;
  } catch (error) {
    if (hasFallenBehind(error)) return null;
    throw error;
  }
}

/** Resuming also ends a back-off, so that a receiver that has been mended need not wait. */
async function resumed(tx: Transaction, webhook: StoredWebhook, now: Date) {
  const isWaiting = webhook.dueAt !== null && webhook.leaseToken === null;
  return {
    cursor: await placeToResume(tx, webhook),
    dueAt: isWaiting ? now : webhook.dueAt,
    failureCount: 0,
    failingSince: null,
  };
}

export async function updateWebhook(app: App, caller: Caller, request: UpdateWebhookRequest) {
  requireRole(caller, 'member');
  const { accountId } = caller;
  const { webhookId, paused } = request;
  const now = new Date(app.clock.now());
  const secret = request.rotateSecret ? generateSecret() : undefined;
  const updated = await app.db.transaction(async (tx) => {
    const [webhook] = await tx
      .select(webhookColumns)
      .from(webhooks)
      .where(isOwnWebhook(accountId, webhookId))
      .for('update');
    if (!webhook) throw unknownWebhook(webhookId);
    const changes = {
      paused: paused ?? webhook.paused,
      ...(paused === false && (await resumed(tx, webhook, now))),
      ...(secret && { secret: app.keyring.seal(secret), previousSecret: webhook.secret, rotatedAt: now }),
    };
    await tx.update(webhooks).set(changes).where(eq(webhooks.id, webhook.id));
    return { ...webhook, ...changes };
  });
  app.deliveries.wake();
  return { webhook: toWebhook(app.keyring, updated), secret };
}
