import { randomUUID } from 'node:crypto';
import { backOff } from '@freshet/base/back-off';
import { DAY, HOUR, SECOND } from '@freshet/base/clock';
import type { ChangeReader } from '@freshet/core/items';
import { type Queryable, webhooks } from '@freshet/db';
import { basicAuthorizationOf, FetchError } from '@freshet/net';
import { Webhook as Signer } from 'standardwebhooks';
import type { CollectorOptions } from '../options.ts';
import type { Slot } from '../queue/worker.ts';
import { rememberItems } from './alerts.ts';
import { loadNextDelivery } from './next-delivery.ts';
import { nextPart, withSmallerPart } from './parts.ts';
import { dueUnlessCaughtUp, hasFallenBehind, type LeasedWebhook, webhookLeases } from './webhook.ts';

const TIMEOUT = 20 * SECOND;
const RETRIES = { first: 3 * SECOND, growth: 3, longest: 6 * HOUR, jitter: 0.2 };
const GIVE_UP_AFTER = 3 * DAY;
/** How long the old secret signs too, after a rotation. */
const SECRET_OVERLAP = DAY;
const FELL_BEHIND = 'it fell behind the change log, and will replay from the start when it is resumed';

interface DeliveryContext extends CollectorOptions {
  reader: ChangeReader;
  countAttempt(outcome: 'delivered' | 'failed', ms: number): void;
}

/** `held` is how many bytes its turn keeps in memory. */
export type WebhookTask = LeasedWebhook & { held: number };

/** A webhook as it stood a moment ago, with its stored delivery. */
type Delivery = LeasedWebhook & { pendingId: string; pendingBody: string };

const newDeliveryId = () => `msg_${randomUUID()}`;

/** Stores any new delivery, and starts the lease anew so that it outlasts the attempt. Undefined if that was lost. */
async function beginAttempt(db: Queryable, now: number, webhook: LeasedWebhook, next?: Partial<Delivery>) {
  const { paused, secret, previousSecret, rotatedAt, cursor, pendingBody } = webhooks;
  const [row] = await webhookLeases
    .renew(db, now, [webhook], next)
    .returning({ paused, secret, previousSecret, rotatedAt, cursor, ...(!next && { pendingBody }) });
  return row && ({ ...webhook, ...row, ...next } as Delivery);
}

/** The delivery to send: the pending one, or else a new one. With none, the lease has been given back. */
async function prepareDelivery(context: DeliveryContext, webhook: LeasedWebhook): Promise<Delivery | undefined> {
  const { db, clock, log } = context;
  if (webhook.isPending) return beginAttempt(db, clock.now(), webhook);
  try {
    const { body, itemIds, cursor } = await loadNextDelivery(context, webhook);
    if (body) {
      const changes = { pendingId: newDeliveryId(), pendingBody: body, cursor };
      if (!webhook.newItemsOnly) return await beginAttempt(db, clock.now(), webhook, changes);
      // Stored together, so that a crash can neither lose an item nor put it in a second body.
      return await db.transaction(async (tx) => {
        const delivery = await beginAttempt(tx, clock.now(), webhook, changes);
        if (delivery) await rememberItems(tx, webhook.id, itemIds);
        return delivery;
      });
    }
    await webhookLeases.release(db, webhook, {
      cursor,
      dueAt: dueUnlessCaughtUp(webhook, cursor.position, clock.now()),
    });
  } catch (error) {
    if (!hasFallenBehind(error)) throw error;
    log.warn({ webhookId: webhook.id, reason: FELL_BEHIND }, 'a webhook was paused');
    await webhookLeases.release(db, webhook, { cursor: null, paused: true, lastError: FELL_BEHIND });
  }
  return undefined;
}

/** Makes one attempt, signed anew as the Standard Webhooks specification says, and gives why it failed. */
async function post(context: DeliveryContext, delivery: Delivery, body: Buffer): Promise<FetchError | undefined> {
  const { fetcher, clock, keyring } = context;
  const { pendingId, secret, previousSecret, rotatedAt } = delivery;
  const now = clock.now();
  const url = new URL(keyring.open(delivery.url));
  // Left in the URL, a password with a bare % could not be decoded.
  const authorization = basicAuthorizationOf(url);
  url.username = url.password = '';
  const secrets =
    previousSecret && rotatedAt && now < +rotatedAt + SECRET_OVERLAP ? [secret, previousSecret] : [secret];
  const headers = {
    ...(authorization && { authorization }),
    'content-type': 'application/json',
    'webhook-id': pendingId,
    'webhook-timestamp': String(Math.floor(now / SECOND)),
    'webhook-signature': secrets
      .map((it) => new Signer(keyring.open(it)).sign(pendingId, new Date(now), body))
      .join(' '),
  };
  const { status, retryAt } = await fetcher.post(url, { body, headers, timeout: TIMEOUT });
  return status >= 200 && status < 300 ? undefined : FetchError.ofStatus(url.hostname, status, retryAt);
}

function afterSuccess({ clock, log }: DeliveryContext, delivery: Delivery, part: ReturnType<typeof nextPart>) {
  const { rest, shortenedItemId } = part;
  const now = clock.now();
  if (shortenedItemId) log.warn({ webhookId: delivery.id, itemId: shortenedItemId }, 'a webhook shortened an item');
  return {
    pendingId: rest ? newDeliveryId() : delivery.pendingId,
    pendingBody: rest ?? null,
    pendingPartSize: rest ? delivery.pendingPartSize : null,
    failureCount: 0,
    failingSince: null,
    lastError: shortenedItemId ? `item ${shortenedItemId} was too large for the receiver, and was shortened` : null,
    lastSuccessAt: new Date(now),
    dueAt: rest ? new Date(now) : dueUnlessCaughtUp(delivery, delivery.cursor?.position ?? 0, now),
  };
}

/** When the webhook tries again, and with what; or that it pauses. */
function afterFailure({ clock, log }: DeliveryContext, delivery: Delivery, failure: FetchError) {
  const { message, status, retryAt = 0 } = failure;
  const now = clock.now();
  const smaller = status === 413 && withSmallerPart(delivery);
  if (smaller) {
    return { ...smaller, pendingId: newDeliveryId(), lastError: message, dueAt: new Date(Math.max(now, retryAt)) };
  }

  const failingSince = delivery.failingSince ?? new Date(now);
  const failureCount = delivery.failureCount + 1;
  const hasGivenUp = now - +failingSince >= GIVE_UP_AFTER;
  const pauses = hasGivenUp || status === 410;
  // The reason is left out of the log: it names the receiver's host, which may itself be the secret.
  if (pauses) log.warn({ webhookId: delivery.id, status }, 'a webhook was paused');
  return {
    failingSince,
    failureCount,
    dueAt: new Date(Math.max(now + backOff(failureCount, RETRIES), retryAt)),
    lastError: hasGivenUp ? `${message}; paused after three days of failures` : message,
    paused: pauses || undefined,
  };
}

/** One turn of a leased webhook: at most one attempt, and then it queues again behind the others. */
export async function deliver(context: DeliveryContext, task: WebhookTask, slot: Slot): Promise<void> {
  const { db, clock } = context;
  const delivery = await prepareDelivery(context, task);
  if (!delivery) return;
  if (delivery.paused) return webhookLeases.release(db, delivery);

  const part = nextPart(delivery);
  const body = Buffer.from(part.body);
  const startedAt = clock.now();
  task.held = delivery.pendingBody.length + body.length;
  const failure = await slot.waitFor(post(context, delivery, body)).catch(FetchError.ofAny);
  // Being cut off by our own shutdown says nothing of the receiver.
  if (failure?.wasNotAsked) return webhookLeases.release(db, delivery);
  context.countAttempt(failure ? 'failed' : 'delivered', clock.now() - startedAt);
  const changes = failure ? afterFailure(context, delivery, failure) : afterSuccess(context, delivery, part);
  await webhookLeases.release(db, delivery, changes);
}
