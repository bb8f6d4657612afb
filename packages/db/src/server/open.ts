import type { Sql, TransactionSql } from 'postgres';
import { CLOSE_SECONDS, type Client, type ServingClient, type ServingOptions } from '../client.ts';
import { type RunningQuery, withdraw } from '../intercept.ts';
import { type MigrateOptions, migrate } from '../migrate.ts';
import { monitorServer } from './monitor.ts';
import { reachServer, type Server } from './reach.ts';

/** How long a query or transaction may wait for a free connection. */
const QUEUE_SECONDS = 15;

/** Connects to a PostgreSQL server, directly or through a pooler, and migrates it. */
export async function openServer(
  url: string,
  options: MigrateOptions & ServingOptions & { poolSize: number },
): Promise<ServingClient> {
  const server = await reachServer(url, 'read-write');
  const migrator = connectAlone(server);
  await migrate(migrator.client, options).finally(migrator.close);

  const { isBehindPooler, statementSeconds, limits } = server;
  const sessionSettings: Record<string, string> = { ...limits, default_transaction_isolation: 'read committed' };
  const pool = server.createPool({
    max: options.poolSize,
    queue_timeout: QUEUE_SECONDS,
    // For a connection that is lost without a word. Not behind a pooler: the driver's cancel crashes PgBouncer 1.18.
    query_timeout: isBehindPooler || statementSeconds === 0 ? 0 : statementSeconds + 1,
    connection: isBehindPooler ? {} : sessionSettings,
  });
  if (isBehindPooler) setLimitsInEachTransaction(pool.client, server);
  const { isReachable, stop } = monitorServer(server, pool, options);
  return {
    client: pool.client,
    canInterrupt: !isBehindPooler,
    isReachable,
    close: () => pool.client.end({ timeout: CLOSE_SECONDS }).finally(stop),
  };
}

/** One connection with none of the pool's limits: building an index or restoring a backup can take minutes. */
export function connectAlone(server: Server): Client {
  const { client } = server.createPool({ max: 1, max_lifetime: 0 });
  return { client, close: () => client.end({ timeout: 0 }) };
}

type Work = (tx: TransactionSql) => unknown;

/**
 * Behind a pooler, settings cannot be given on connecting, and `set` would leak to the pooler's other clients. So each
 * transaction, and each lone statement, brings its own.
 */
function setLimitsInEachTransaction(client: Sql, { limits, defaultIsolation }: Server): void {
  const settings = Object.entries(limits).map(([name, value]) => [name, `'${value.replaceAll("'", "''")}'`]);
  // A select would take the transaction's snapshot too early, and `set local` warns outside of a `begin`.
  const forTransaction = settings.map(([name, value]) => `set local ${name} = ${value}`).join('; ');
  const forStatement = `select ${settings.map(([name, value]) => `set_config('${name}', ${value}, true)`).join(', ')}`;
  const plain = { begin: client.begin, unsafe: client.unsafe };

  function begin(...args: [Work] | [string, Work]) {
    const [mode, work] = args.length === 1 ? ['', args[0]] : args;
    return plain.begin(`isolation level read committed ${mode}`, async (tx) => {
      await tx.unsafe(forTransaction);
      return work(tx);
    });
  }

  /** As much of the driver's query as Drizzle uses. Nothing is sent before the next tick, so `values` comes in time. */
  function unsafe(...query: Parameters<Sql['unsafe']>) {
    let asValues = false;
    const statement = plain.unsafe(...query);
    // At a stricter level even a lone update fails when it meets another, and only `begin` can choose the level.
    // A batch is one transaction too, and costs no more round trips than its statement.
    const running =
      defaultIsolation === 'read committed'
        ? client.batch([plain.unsafe(forStatement), statement])
        : begin(async (tx) => [await (asValues ? tx.unsafe(...query).values() : tx.unsafe(...query))]);
    const rows = running.then((results) => (results as unknown[]).at(-1));
    return Object.assign(rows, {
      cancel: () => withdraw(running as RunningQuery),
      values() {
        asValues = true;
        statement.values();
        return rows;
      },
    });
  }

  Object.assign(client, { begin, unsafe });
}
