import { MB } from '@freshet/base/bytes';
import { sharedRun } from '@freshet/base/clock';
import type { Sql } from 'postgres';

const VACUUM_INTERVAL_MS = 60_000;
const LOG_CHECK_INTERVAL_MS = 1000;
const MAX_LOG_BYTES = 32 * MB;

/** PGlite has no background processes, so this stands in for autovacuum and the checkpointer. Returns how to stop. */
export function scheduleMaintenance(client: Sql): () => void {
  const timers = [
    repeat(VACUUM_INTERVAL_MS, () => maintain(client)),
    repeat(LOG_CHECK_INTERVAL_MS, () => limitLog(client)),
  ];
  return () => timers.forEach(clearInterval);
}

function repeat(ms: number, work: () => Promise<void>): NodeJS.Timeout {
  // A failed pass leaves its work for the next, and whatever broke it shows in the queries that callers make.
  const pass = sharedRun(() => work().catch(() => {}));
  return setInterval(pass, ms).unref();
}

/** Takes a checkpoint if the write-ahead log has grown long since the last, so that its files are reused. */
async function limitLog(client: Sql): Promise<void> {
  const [log] = await client`
    select pg_current_wal_insert_lsn() - redo_lsn > ${MAX_LOG_BYTES} as "isLong" from pg_control_checkpoint()`;
  if (log?.isLong) await client.unsafe('checkpoint');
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
