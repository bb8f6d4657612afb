import {
  accountChanges,
  accounts,
  builtOnce,
  changeLogHead,
  itemChanges,
  itemRemovals,
  items,
  type Queryable,
  subscriptions,
} from '@freshet/db';
import { sql } from 'drizzle-orm';

/** Past this many changes of other accounts, reading a list again is quicker than looking through them. */
const MAX_LOOKED_THROUGH = 2000;

const selectIsUnchanged = builtOnce((db) => {
  const [accountId, since] = [sql.placeholder('accountId'), sql`(select ${sql.placeholder('since')}::bigint)`];
  const ofAccount = sql`${subscriptions} where account_id = ${accountId}`;
  const isUnchanged = sql<boolean>`case
    when position = ${since} then true
    when position - ${since} not between 0 and ${MAX_LOOKED_THROUGH} then false
    else not exists (select from ${accountChanges} where account_id = ${accountId} and position > ${since})
      and not exists (select from ${accounts} where id = ${accountId} and forgotten_through > ${since})
      and not exists (select from ${ofAccount} and (forgotten_through > ${since} or feed_link_id = any(array(
        select feed_link_id from ${itemRemovals} where position > ${since} union
        select (select feed_link_id from ${items} where id = item_id) from ${itemChanges} where position > ${since}))))
    end`;
  return db.select({ isUnchanged }).from(changeLogHead).prepare('is_unchanged');
});

/** Whether the log shows that nothing has happened to the account or to its links' items after a position. */
export async function isUnchangedSince(db: Queryable, accountId: number, since: number): Promise<boolean> {
  const [row] = await selectIsUnchanged(db).execute({ accountId, since });
  return row?.isUnchanged ?? false;
}
