import { startPostgres } from './postgres.ts';

/** A global set-up for vitest: the run's test databases are made on one throwaway server. */
export async function setup(): Promise<() => Promise<void>> {
  const server = await startPostgres({ fsync: 'off', max_connections: 200 });
  process.env.FRESHET_TEST_DATABASE_URL = server.url;
  return server.remove;
}
