import { create, toJson } from '@bufbuild/protobuf';
import { KB } from '@freshet/base/bytes';
import {
  type ChangeReader,
  type Changes,
  type Cursor,
  cursorFromStart,
  formatsOf,
  isEmpty,
  tsqueryOf,
  writeCursor,
} from '@freshet/core/items';
import { findAlertedEntries } from '@freshet/core/subscriptions';
import { accountChanges, type Queryable, subscriptions } from '@freshet/db';
import { WatchFeedsResponseSchema } from '@freshet/proto';
import { eq } from 'drizzle-orm';
import { union } from 'drizzle-orm/pg-core';
import type { CollectorOptions } from '../options.ts';
import { rememberItems } from './alerts.ts';
import { type LeasedWebhook, linkSelectionOf } from './webhook.ts';

/** Express takes no more by default. Only a body with a single item may be larger. */
const MAX_BODY_SIZE = 100_000;
/** What a batch aims for. It is an estimate from stored sizes, which JSON and image URLs add to. */
const BATCH_SIZE = 64 * KB;

/** The links whose items the receiver may hold, but for those that the log has forgotten. */
async function linksEverSent(db: Queryable, { accountId, feedLinkIds }: LeasedWebhook): Promise<string[]> {
  if (feedLinkIds.length > 0) return feedLinkIds.map(String);
  const links = await union(
    db.select({ id: subscriptions.feedLinkId }).from(subscriptions).where(eq(subscriptions.accountId, accountId)),
    db.select({ id: accountChanges.feedLinkId }).from(accountChanges).where(eq(accountChanges.accountId, accountId)),
  );
  return links.map((link) => String(link.id));
}

const idsOf = ({ items }: Changes) => items.map((item) => Number(item.id));

/** The next body, unless that stretch of the log holds nothing for the webhook, with its new items and the cursor after it. */
export async function loadNextDelivery(
  context: CollectorOptions & { reader: ChangeReader },
  webhook: LeasedWebhook,
  maxSize = BATCH_SIZE,
): Promise<{ body?: string; itemIds: number[]; cursor: Cursor }> {
  const { id, head, alertedThrough } = webhook;
  const alert = webhook.newItemsOnly ? { id, alertedThrough } : undefined;
  const selection = { ...linkSelectionOf(webhook), tsquery: tsqueryOf(webhook.query) };
  const request = { selection, formats: formatsOf(webhook), alert, head, maxSize };
  let { changes, cursor } = await context.reader.read({ ...request, cursor: webhook.cursor ?? cursorFromStart(head) });
  // A replay begins by dropping what the receiver holds, since some of it went while the webhook was behind.
  const isReplay = !webhook.cursor && !alert;
  if (isReplay) changes = { ...changes, removedFeedLinkIds: await linksEverSent(context.db, webhook) };
  if (alert && changes.items.length > 0) {
    const known = await findAlertedEntries(context.db, id, idsOf(changes));
    if (known.length > 0) await rememberItems(context.db, id, known);
    changes = { ...changes, items: changes.items.filter((item) => !known.includes(Number(item.id))) };
  }
  const itemIds = idsOf(changes);
  if (isEmpty(changes) && !isReplay) return { itemIds, cursor };

  const message = create(WatchFeedsResponseSchema, { ...changes, cursor: writeCursor(cursor) });
  const body = JSON.stringify({
    type: 'items.changed',
    timestamp: new Date(context.clock.now()),
    // A restored database cannot know what it has lost, but a receiver that took a later delivery can.
    previousId: webhook.pendingId ?? undefined,
    replay: isReplay || undefined,
    data: toJson(WatchFeedsResponseSchema, message),
  });
  const isTooLarge = Buffer.byteLength(body) > MAX_BODY_SIZE && changes.items.length + changes.updatedItems.length > 1;
  return isTooLarge ? loadNextDelivery(context, webhook, maxSize / 2) : { body, itemIds, cursor };
}
