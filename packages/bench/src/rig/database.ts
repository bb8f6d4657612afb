import { randomUUID } from 'node:crypto';
import { startPostgres } from '@freshet/testkit/postgres';
import postgres from 'postgres';
import { cpuSecondsOf, parentOf } from './program.ts';
import type { Scope } from './scope.ts';
import { waitUntil } from './timing.ts';

export type DatabaseServer = Awaited<ReturnType<typeof startDatabaseServer>>;
export type Database = Awaited<ReturnType<DatabaseServer>>;

/** Every side gets the same server. fsync and synchronous_commit stay on. */
export const POSTGRES_SETTINGS = {
  shared_buffers: '1GB',
  maintenance_work_mem: '1GB',
  max_wal_size: '8GB',
  checkpoint_timeout: '30min',
  max_connections: 200,
  track_commit_timestamp: 'on',
};

const connect = (scope: Scope, url: string, max: number) =>
  scope.own(
    () => postgres(url, { max, onnotice: () => undefined }),
    (sql) => sql.end({ timeout: 0 }),
  );

/** Gives the function that makes a database on it. */
export async function startDatabaseServer(serverScope: Scope) {
  const server = await serverScope.own(
    () => startPostgres(POSTGRES_SETTINGS),
    (started) => started.remove(),
  );
  const admin = await connect(serverScope, server.url, 1);
  const [backend] = await admin`select pg_backend_pid() as pid`;
  const serverPid = await parentOf(backend?.pid);
  return async (scope: Scope) => {
    const name = `bench_${randomUUID().slice(0, 8)}`;
    await scope.own(
      () => admin`create database ${admin(name)}`,
      () => admin`drop database ${admin(name)} with (force)`,
    );
    const url = new URL(name, server.url).href;
    const sql = await connect(scope, url, 16);
    return {
      url,
      sql,
      /** Does now what the server would otherwise do in the background, during the other side's turn. */
      async settle() {
        await sql`vacuum analyze`;
        await sql`checkpoint`;
      },
      /** `rows` is a table with a `where` clause. */
      waitForNo: (rows: string, limit?: number) =>
        waitUntil(`no ${rows}`, async () => (await sql`select 1 from ${sql.unsafe(rows)} limit 1`).length === 0, limit),
      count: async (table: string) => Number((await sql`select count(*) from ${sql(table)}`)[0]?.count),
      bytes: async () => Number((await sql`select pg_database_size(current_database()) as size`)[0]?.size),
      /** Of the whole server. */
      cpuSeconds: () => cpuSecondsOf(serverPid),
    };
  };
}
