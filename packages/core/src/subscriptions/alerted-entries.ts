// A feed that is removed and added again, or that moves off a shared link, gives its entries again as new items. An
// alert knows those by what it had sent of the old link.

import { DAY } from '@freshet/base/clock';
import {
  alertedEntries,
  alertedItems,
  arrayOf,
  items,
  prunedItems,
  type Queryable,
  timeParam,
  webhooks,
} from '@freshet/db';
import { lt, sql } from 'drizzle-orm';
import type { AccountEdit } from './account-edit.ts';

const KEPT_FOR = 7 * DAY;

const KEYS = sql.raw('guid_key, url_key, fingerprint');
const IDENTITY = sql`${KEYS}, title_key, text_key, published_at`;

/** Comes before the account leaves a link, which may delete the link's items. */
export async function keepAlertedEntries({ tx, accountId, now }: AccountEdit, linkId: number): Promise<void> {
  await tx.execute(sql`
    insert into ${alertedEntries} (webhook_id, left_at, ${IDENTITY})
    select distinct on (alert.id, ${KEYS}) alert.id, ${timeParam(now)}, ${IDENTITY}
    from (select id, alerted_through from ${webhooks} where account_id = ${accountId} and new_items_only for key share) alert
      cross join lateral (
        select ${IDENTITY} from ${items} where feed_link_id = ${linkId} and (${items.id} <= alerted_through
          or exists (select from ${alertedItems} where webhook_id = alert.id and item_id = ${items.id}))
        union all
        select ${IDENTITY} from ${prunedItems} where feed_link_id = ${linkId} and alert.id = any(alerted_webhook_ids)
      ) known
    on conflict (webhook_id, ${KEYS}) do update set left_at = excluded.left_at`);
}

/** Those of the items whose entries the alert knows. A title alone is no proof. */
export async function findAlertedEntries(db: Queryable, webhookId: number, itemIds: number[]): Promise<number[]> {
  const found = await db.execute<{ id: string }>(sql`
    select id from ${items} item where id = any(${arrayOf(itemIds, 'bigint')}) and exists (
      select from ${alertedEntries} known
      where webhook_id = ${webhookId} and (known.guid_key, known.url_key) = (item.guid_key, item.url_key)
        and (known.fingerprint = item.fingerprint or (item.guid_key, item.url_key) <> (0, 0)
          and (known.title_key = nullif(item.title_key, 0) or known.published_at = item.published_at)))`);
  return found.map((item) => Number(item.id));
}

export async function forgetOldAlertedEntries(db: Queryable, now: number): Promise<void> {
  await db.delete(alertedEntries).where(lt(alertedEntries.leftAt, new Date(now - KEPT_FOR)));
}
