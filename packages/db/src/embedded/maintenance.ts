import type { Sql } from 'postgres';

const INTERVAL_MS = 60_000;

/** PGlite has no background processes, so this stands in for autovacuum and the checkpointer. Returns how to stop. */
export function scheduleMaintenance(client: Sql): () => void {
  // A failed pass leaves its work for the next, and whatever broke it shows in the queries that callers make.
  const timer = setInterval(() => maintain(client).catch(() => {}), INTERVAL_MS).unref();
  return () => clearInterval(timer);
}

/** Vacuums and analyses by autovacuum's default thresholds, then lets the write-ahead log be recycled. */
export async function maintain(client: Sql): Promise<void> {
  const tables = await client<{ name: string }[]>`
    select relid::regclass::text as name
    from pg_stat_user_tables join pg_class on pg_class.oid = relid
    where n_dead_tup > 50 + 0.2 * greatest(reltuples, 0) or n_mod_since_analyze > 50 + 0.1 * greatest(reltuples, 0)`;
  // A statement for each table, so that other queries get their turn in between.
  for (const { name } of tables) await client.unsafe(`vacuum (analyze) ${name}`);
  await client.unsafe('checkpoint');
}
