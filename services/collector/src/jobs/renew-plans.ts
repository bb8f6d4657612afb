import { SECOND } from '@freshet/base/clock';
import { items } from '@freshet/db';
import { sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { type WakeableJob, whenWoken } from '../queue/job.ts';

/** Up to twice this many pages, any plan is quick. */
const FEW_PAGES = 16;

/**
 * PostgreSQL keeps a statement's plan until a table's statistics change, and one made for a small store reads every
 * item. A first import outgrows it in seconds, long before autovacuum comes by. So whenever the items have doubled, one
 * cheap column is analysed, which has every connection plan anew.
 */
export function startRenewingPlans(context: CollectorOptions): WakeableJob {
  const { db } = context;
  return whenWoken(context, 'renew-plans', SECOND, async () => {
    const doubled = await db.execute(sql`
      select from pg_class where oid = 'items'::regclass
        and pg_relation_size(oid) / current_setting('block_size')::int > 2::bigint * greatest(relpages, ${FEW_PAGES})`);
    if (doubled.length > 0) await db.execute(sql`analyze (skip_locked) ${items} (time)`);
  });
}
