import { isOneOf, itemStates, items, prunedItems, type Transaction } from '@freshet/db';
import { sql } from 'drizzle-orm';

const IDENTITY = sql.raw('id, feed_link_id, url_key, guid_key, title_key, text_key, published_at, fingerprint');

/** Whether any account has saved the item in scope. */
export const hasSaver = sql`exists (select from ${itemStates} where item_id = ${items.id} and saved)`;

/**
 * Deletes items of locked links, and remembers them so that they stay away. A saved item is only hidden from everyone
 * else. Gives what to pass to `appendRemovals`.
 */
export async function removeItems(tx: Transaction, ids: number[]): Promise<{ id: number; feedLinkId: number }[]> {
  if (ids.length === 0) return [];
  const rows = await tx.execute<{ id: string; feed_link_id: string }>(sql`
    with deleted as (
      delete from ${items} where ${isOneOf(items.id, ids)} and not ${hasSaver} returning ${IDENTITY}
    ), remembered as (
      insert into ${prunedItems} (${IDENTITY}) select * from deleted
    ), hidden as (
      update ${items} set is_removed = true where ${isOneOf(items.id, ids)} and not is_removed and ${hasSaver}
      returning id, feed_link_id
    )
    select id, feed_link_id from deleted union all select * from hidden`);
  return rows.map((row) => ({ id: Number(row.id), feedLinkId: Number(row.feed_link_id) }));
}
