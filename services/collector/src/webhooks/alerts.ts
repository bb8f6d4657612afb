import { fromSelectedItems, type Selection } from '@freshet/core/items';
import {
  accountChanges,
  alertedItems,
  arrayOf,
  isOneOf,
  items,
  prunedItems,
  type Queryable,
  subscriptions,
  type Transaction,
  webhooks,
} from '@freshet/db';
import { eq, sql } from 'drizzle-orm';
import type { StoredWebhook } from './webhook.ts';

// An alert sends an item when it first matches, so it remembers those that have, for as long as they are stored.

/** Bounds the work of making an alert. */
const MAX_EARLIER_MATCHES = 10_000;

/** An item that is being deleted is passed over, since waiting for it could deadlock. */
export async function rememberItems(db: Queryable, webhookId: number, itemIds: number[]): Promise<void> {
  await db.execute(sql`
    insert into ${alertedItems} (webhook_id, item_id)
    select ${webhookId}, id from ${items} where ${isOneOf(items.id, itemIds)} for key share skip locked
    on conflict do nothing`);
}

/** Keeps a new alert from sending what matches already, when that is next edited or gets its full text. */
export async function rememberEarlierMatches(tx: Transaction, webhookId: number, selection: Selection): Promise<void> {
  const matches = await tx.execute<{ id: string }>(sql`
    select ${items.id} ${fromSelectedItems(selection)} order by ${items.id} desc limit ${MAX_EARLIER_MATCHES + 1}`);
  const ids = matches.map((match) => Number(match.id));
  await rememberItems(tx, webhookId, ids);
  const alertedThrough = ids[MAX_EARLIER_MATCHES];
  if (alertedThrough) await tx.update(webhooks).set({ alertedThrough }).where(eq(webhooks.id, webhookId));
}

/**
 * Remembers and gives those of these items that the alert knows from a link that its account has lately left. A
 * subscription that moves off a shared link gets the same entries again, as new items.
 */
export async function rememberMovedItems(db: Queryable, alert: StoredWebhook, itemIds: number[]): Promise<number[]> {
  const isTwin = sql`twin.feed_link_id in (select feed_link_id from left_links)
    and (twin.guid_key, twin.url_key) = (item.guid_key, item.url_key)
    and (twin.fingerprint = item.fingerprint or (item.guid_key, item.url_key) <> (0, 0)
      and (twin.title_key = nullif(item.title_key, 0) or twin.published_at = item.published_at))`;
  const moved = await db.execute<{ id: string }>(sql`
    with left_links as materialized (
      select feed_link_id from ${accountChanges} where account_id = ${alert.accountId} and kind = 'reset'
      except select feed_link_id from ${subscriptions} where account_id = ${alert.accountId}
    )
    select id from ${items} item where id = any(${arrayOf(itemIds, 'bigint')}) and exists (select from left_links) and (
      exists (select from ${items} twin where ${isTwin} and (twin.id <= ${alert.alertedThrough}
        or exists (select from ${alertedItems} where webhook_id = ${alert.id} and item_id = twin.id)))
      or exists (select from ${prunedItems} twin where ${isTwin} and ${alert.id} = any(alerted_webhook_ids)))`);
  const ids = moved.map((item) => Number(item.id));
  if (ids.length > 0) await rememberItems(db, alert.id, ids);
  return ids;
}
