import { SECOND } from '@freshet/base/clock';
import { feedLinkAvailability, items } from '@freshet/db';
import { getTableName, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { type WakeableJob, whenWoken } from '../queue/job.ts';

/** Up to twice this many pages, any plan is quick. */
const FEW_PAGES = 16;
const CHEAP_COLUMNS = [items.time, feedLinkAvailability.isActive];

/**
 * PostgreSQL keeps a statement's plan until a table's statistics change, and one made for a small store reads every
 * item. A first import outgrows it in seconds, long before autovacuum comes by. So whenever the items or the
 * links have doubled, one cheap column is analysed, which has every connection plan anew.
 */
export function startRenewingPlans(context: CollectorOptions): WakeableJob {
  const { db } = context;
  return whenWoken(context, 'renew-plans', SECOND, async () => {
    for (const { table, name } of CHEAP_COLUMNS) {
      const doubled = await db.execute(sql`
        select from pg_class where oid = ${getTableName(table)}::text::regclass
          and pg_relation_size(oid) / current_setting('block_size')::int > 2::bigint * greatest(relpages, ${FEW_PAGES})`);
      if (doubled.length > 0) await db.execute(sql`analyze (skip_locked) ${table} (${sql.identifier(name)})`);
    }
  });
}
