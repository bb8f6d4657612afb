import { fromSelectedItems, type Selection } from '@freshet/core/items';
import { alertedItems, isOneOf, items, type Queryable, type Transaction, webhooks } from '@freshet/db';
import { eq, sql } from 'drizzle-orm';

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
