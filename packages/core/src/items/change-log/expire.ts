import { DAY } from '@freshet/base/clock';
import { accountChanges, accounts, type Database, feedLinks, itemRemovals, timeParam } from '@freshet/db';
import { sql } from 'drizzle-orm';

const KEEP = 7 * DAY;
const BATCH = 5000;

const LOGS = [
  { log: itemRemovals, owner: feedLinks, ownerId: itemRemovals.feedLinkId },
  { log: accountChanges, owner: accounts, ownerId: accountChanges.accountId },
];

/** Forgets old removals and account changes. Their links and accounts note it, so that older cursors are refused. */
export async function expireChanges(db: Database, now: number, signal: AbortSignal): Promise<void> {
  for (const { log, owner, ownerId } of LOGS) {
    for (let hasMore = true; hasMore && !signal.aborted; ) {
      // An owner that is locked is passed over, since waiting for it would take locks out of their order.
      const { count } = await db.execute(sql`
        with expired as (
          select position, owner_id from (
            select position, logged_at, ${ownerId} as owner_id from ${log} order by position limit ${BATCH}
          ) oldest where logged_at < ${timeParam(now - KEEP)}
        ), noted as (
          update ${owner}
          set forgotten_through = greatest(forgotten_through, (select max(position) from expired where owner_id = id))
          where id in (select id from ${owner} where id in (select owner_id from expired) for no key update skip locked)
          returning id
        )
        delete from ${log} where position in (select position from expired join noted on id = owner_id)`);
      hasMore = count > 0;
    }
  }
}
