import { CLOSE_SECONDS, type Client, type ServingClient } from '../client.ts';
import { type MigrateOptions, migrate } from '../migrate.ts';
import { type MonitorOptions, monitorServer } from './monitor.ts';
import { setLimitsInEachTransaction } from './pooler.ts';
import { reachServer, type Server } from './reach.ts';

/** How long a query or transaction may wait for a free connection. */
const QUEUE_SECONDS = 15;

/** Connects to a PostgreSQL server, directly or through a pooler, and migrates it. */
export async function openServer(
  url: string,
  options: MigrateOptions & MonitorOptions & { poolSize: number },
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
