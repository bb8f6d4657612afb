import {
  accountChanges,
  arrayOf,
  changeLogHead,
  isOneOf,
  itemChanges,
  itemRemovals,
  subscriptions,
  type Transaction,
  timeParam,
} from '@freshet/db';
import { sql } from 'drizzle-orm';

// Appending is the last step of a transaction. Moving the head locks its row until commit, so positions become
// visible in order and a reader can never pass one that is still to come. Taken any earlier, that lock would make
// all writers take turns.

/** A table `head`, whose `before` is the position before the `count` that this takes. */
const takePositions = (count: number) =>
  sql`head as (update ${changeLogHead} set position = position + ${count} returning position - ${count} as before)`;

/**
 * Logs new and updated items. Updates that `keepsWords` cannot take an item out of a query's matches, and those
 * `ofArticle` are heard only with full text. A backfill's items are updates to all but archives.
 */
export async function appendChanges(
  tx: Transaction,
  added: number[],
  updated: number[],
  { keepsWords = false, ofArticle = false, isBackfill = false } = {},
): Promise<void> {
  const ids = [...added, ...updated];
  if (ids.length === 0) return;
  await tx.execute(sql`
    with ${takePositions(ids.length)}
    insert into ${itemChanges} (position, item_id, is_new, keeps_words, of_article, is_backfill)
    select head.before + nth, id, nth <= ${added.length}, nth > ${added.length} and ${keepsWords}, ${ofArticle}, ${isBackfill}
    from head, unnest(${arrayOf(ids, 'bigint')}) with ordinality as changed(id, nth)
    on conflict (item_id, is_new, keeps_words, of_article) do update set position = excluded.position`);
}

export type Removal = Omit<typeof itemRemovals.$inferInsert, 'position' | 'loggedAt'>;

export async function appendRemovals(tx: Transaction, removals: Removal[], now: number) {
  if (removals.length === 0) return;
  await tx.execute(sql`
    with ${takePositions(removals.length)}
    insert into ${itemRemovals} (position, item_id, feed_link_id, account_ids, is_expiry, arrival, logged_at)
    select head.before + row_number() over (), removal.*, ${timeParam(now)}
    from head, json_to_recordset(${JSON.stringify(removals)}::json)
      as removal("itemId" bigint, "feedLinkId" bigint, "accountIds" bigint[], "isExpiry" boolean, arrival bigint)`);
}

export type AccountChange = Omit<typeof accountChanges.$inferInsert, 'position' | 'accountId' | 'loggedAt'>;

export async function appendAccountChanges(tx: Transaction, accountId: number, changes: AccountChange[], now: number) {
  if (changes.length === 0) return;
  const subscribed = changes.flatMap(({ kind, feedLinkId }) => (kind === 'subscribed' ? feedLinkId : []));
  await tx.execute(sql`
    with ${takePositions(changes.length)}, logged as (
      insert into ${accountChanges} (position, account_id, kind, feed_link_id, item_id, channel, admitted_through, logged_at)
      select head.before + row_number() over (), ${accountId}, change.*, ${timeParam(now)}
      from head, json_to_recordset(${JSON.stringify(changes)}::json)
        as change(kind text, "feedLinkId" bigint, "itemId" bigint, channel text, "admittedThrough" timestamptz)
      returning position, kind, feed_link_id
    )
    update ${subscriptions} set since = logged.position from logged
    where logged.kind = 'subscribed' and account_id = ${accountId} and ${subscriptions.feedLinkId} = logged.feed_link_id
      and ${isOneOf(subscriptions.feedLinkId, subscribed)}`);
}
