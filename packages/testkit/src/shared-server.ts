import { startPgBouncer, startPostgres } from './postgres.ts';

/** A global set-up for vitest: the run's test databases are on one throwaway server, behind a transaction pooler. */
export async function setup(): Promise<() => Promise<void>> {
  const server = await startPostgres({ fsync: 'off', max_connections: 200 });
  const pooler = await startPgBouncer(server.url, { pool_mode: 'transaction' });
  process.env.FRESHET_TEST_DATABASE_URL = pooler.url;
  return () => pooler.remove().finally(server.remove);
}
