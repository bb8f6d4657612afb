import { SECOND, sleep, systemClock } from '@freshet/base/clock';
import type { TransactionSql } from 'postgres';
import { cannot } from '../errors.ts';
import { openLedger } from '../migrate.ts';
import { type BackupOptions, withConnection } from './database.ts';

// A restore and a new data key both take away the key that a running copy holds. Whatever that copy encrypted
// afterwards would be lost, and no copy could start again.

/** Even an idle copy reads `change_log_head` every 10 seconds. */
const LONGEST_SILENCE = 12 * SECOND;
const INTERVAL = 100;

/**
 * Throws if a copy comes to wait for the tables that `tx` has locked. A session alone is no sign of one, since it may
 * be a pooler's or another program's.
 */
export async function refuseRunningCopies(tx: TransactionSql): Promise<void> {
  for (let waited = 0; waited < LONGEST_SILENCE; waited += INTERVAL) {
    await tx`select pg_stat_clear_snapshot()`;
    const others = await tx<{ isWaiting: boolean }[]>`
      select pid in (select pid from pg_locks where locktype = 'relation' and not granted)
        and pg_backend_pid() = any(pg_blocking_pids(pid)) as "isWaiting"
      from pg_stat_activity where datname = current_database() and usename is not null and pid <> pg_backend_pid()`;
    if (others.length === 0) return;
    if (others.some((other) => other.isWaiting))
      throw new Error('Freshet is using the database; stop every copy first');
    await sleep(systemClock, INTERVAL);
  }
}

/** Throws a DatabaseStartError if a copy is running on the server. The embedded database admits one process anyway. */
export async function requireStopped(options: BackupOptions): Promise<void> {
  if (options.url === undefined) return;
  await withConnection(options, 'read-write', (client) =>
    client.begin(async (tx) => {
      if (!(await openLedger(tx)).exists) return;
      await tx`lock table change_log_head`;
      await refuseRunningCopies(tx);
    }),
  ).catch(cannot('go on'));
}
