import { all, itemStates, items } from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';
import { inPageOrder, literal, type PageRequest, pageFrom, pageTime } from '../page-request.ts';

/** Walks the account's saved items in order, however old they are. */
export function savedItems(page: PageRequest): SQL {
  const { accountId, after, oldestFirst, limit } = page;
  const isPastToken = after && sql`item_time ${sql.raw(oldestFirst ? '>=' : '<=')} ${pageTime(after.time)}`;
  return sql`(
    select saved.* from (
      select item_id as id, item_time as time from ${itemStates}
      where ${all(sql`account_id = ${accountId} and saved`, isPastToken)}
    ) saved cross join lateral ${pageFrom(page, items, sql`${items.id} = saved.id`)} as selected(selected_id, selected_time)
    ${inPageOrder(page)} limit ${literal(limit)})`;
}
