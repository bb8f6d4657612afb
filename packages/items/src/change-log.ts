import { arrayOf, changeLogHead, feedLinks, isOneOf, itemChanges, type Transaction } from '@freshet/db';
import { sql } from 'drizzle-orm';

/** The first step of every transaction that writes items. */
export async function lockFeedLinks(tx: Transaction, ids: number[]): Promise<void> {
  await tx
    .select({ id: feedLinks.id })
    .from(feedLinks)
    .where(isOneOf(feedLinks.id, ids))
    .orderBy(feedLinks.id)
    .for('no key update');
}

/**
 * The last step of every transaction that writes items. Moving the head locks its row until commit, so
 * positions become visible in order and a watcher can never pass one that is still to come. Taken any earlier,
 * that lock would make all writers take turns.
 */
export async function appendChanges(tx: Transaction, added: number[], updated: number[]): Promise<void> {
  const ids = [...added, ...updated];
  if (ids.length === 0) return;
  await tx.execute(sql`
    with head as (update ${changeLogHead} set position = position + ${ids.length} returning position)
    insert into ${itemChanges} (position, item_id, is_new)
    select head.position - ${ids.length} + nth, id, nth <= ${added.length}
    from head, unnest(${arrayOf(ids, 'bigint')}) with ordinality as changed(id, nth)
    on conflict (item_id, is_new) do update set position = excluded.position`);
}
