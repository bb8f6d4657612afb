import { randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { SECOND } from '@freshet/base/clock';
import { webhooks } from '@freshet/db';
import { FetchError } from '@freshet/net';
import type { Slot } from '../queue/worker.ts';
import type { DeliveryContext } from './context.ts';
import { dueUnlessCaughtUp, isStillLeased, LEASE, type LeasedWebhook, release } from './lease.ts';
import { readNextDelivery } from './next-delivery.ts';
import { afterFailure, type FailedAttempt } from './retry.ts';
import { signedHeaders } from './secrets.ts';
import { hasFallenBehind } from './selection.ts';

const TIMEOUT = 20 * SECOND;
const FELL_BEHIND = 'it fell behind the change log, and will replay from the start when it is resumed';

/** A stored delivery, with its webhook as it stood a moment ago. */
interface Delivery {
  webhook: LeasedWebhook;
  id: string;
  body: Buffer;
}

/** Stores `changes`, and starts the lease anew so that it outlasts the attempt. Undefined if the lease was lost. */
async function beginAttempt(
  { db, clock }: DeliveryContext,
  webhook: LeasedWebhook,
  changes: { pendingId: string; pendingBody?: string; cursor?: LeasedWebhook['cursor'] },
): Promise<Delivery | undefined> {
  const { paused, secret, previousSecret, rotatedAt, cursor, pendingBody } = webhooks;
  const [row] = await db
    .update(webhooks)
    .set({ ...changes, dueAt: new Date(clock.now() + LEASE) })
    .where(isStillLeased(webhook))
    .returning({ paused, secret, previousSecret, rotatedAt, cursor, ...(!changes.pendingBody && { pendingBody }) });
  if (!row) return undefined;
  const { pendingBody: stored, ...current } = row;
  return {
    webhook: { ...webhook, ...current },
    id: changes.pendingId,
    body: Buffer.from(changes.pendingBody ?? String(stored)),
  };
}

/** The delivery to send: the pending one, or else a new one. With none, the lease has been given back. */
async function prepare(context: DeliveryContext, webhook: LeasedWebhook): Promise<Delivery | undefined> {
  if (webhook.pendingId) return beginAttempt(context, webhook, { pendingId: webhook.pendingId });
  try {
    const { body, cursor } = await readNextDelivery(context, webhook);
    if (body)
      return await beginAttempt(context, webhook, { pendingId: `msg_${randomUUID()}`, pendingBody: body, cursor });
    await release(context, webhook, {
      cursor,
      dueAt: dueUnlessCaughtUp(webhook, cursor.position, context.clock.now()),
    });
  } catch (error) {
    if (!hasFallenBehind(error)) throw error;
    context.log.warn({ webhookId: webhook.id, reason: FELL_BEHIND }, 'a webhook was paused');
    await release(context, webhook, { cursor: null, paused: true, lastError: FELL_BEHIND });
  }
  return undefined;
}

/** Makes one attempt, and gives why it failed. */
async function post(
  { fetcher, clock, keyring }: DeliveryContext,
  delivery: Delivery,
): Promise<FailedAttempt | undefined> {
  const url = new URL(keyring.open(delivery.webhook.url));
  const headers = {
    'content-type': 'application/json',
    ...signedHeaders(keyring, delivery.webhook, delivery, clock.now()),
  };
  const { status, retryAt } = await fetcher.post(url, { body: delivery.body, headers, timeout: TIMEOUT });
  if (status >= 200 && status < 300) return undefined;
  return { status, retryAt, message: `${url.hostname} answered HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim() };
}

async function recordSuccess(context: DeliveryContext, webhook: LeasedWebhook): Promise<void> {
  const now = context.clock.now();
  await release(context, webhook, {
    pendingId: null,
    pendingBody: null,
    failureCount: 0,
    failingSince: null,
    lastError: null,
    lastSuccessAt: new Date(now),
    dueAt: dueUnlessCaughtUp(webhook, webhook.cursor?.position ?? 0, now),
  });
}

async function recordFailure(context: DeliveryContext, webhook: LeasedWebhook, failure: FailedAttempt): Promise<void> {
  const { pauses, ...health } = afterFailure(webhook, failure, context.clock.now());
  // The reason is left out of the log: it names the receiver's host, which may itself be the secret.
  if (pauses) context.log.warn({ webhookId: webhook.id, status: failure.status }, 'a webhook was paused');
  await release(context, webhook, { ...health, paused: pauses || undefined });
}

/** One turn of a leased webhook: at most one attempt, and then it queues again behind the others. */
export async function deliver(
  context: DeliveryContext,
  leased: LeasedWebhook,
  slot: Slot & { holds(bytes: number): void },
): Promise<void> {
  const { clock } = context;
  const delivery = await prepare(context, leased);
  if (!delivery) return;
  const { webhook } = delivery;
  const startedAt = clock.now();
  const handBack = () => release(context, webhook, { dueAt: new Date(startedAt) });
  if (webhook.paused) return handBack();

  slot.holds(delivery.body.length);
  const failure = await slot.waitFor(post(context, delivery)).catch((error) => {
    if (error instanceof FetchError) return error;
    throw error;
  });
  // Being cut off by our own shutdown says nothing of the receiver.
  if (failure instanceof FetchError && failure.wasNotAsked) return handBack();
  context.onAttempt(failure ? 'failed' : 'delivered', clock.now() - startedAt);
  await (failure ? recordFailure(context, webhook, failure) : recordSuccess(context, webhook));
}
