import { randomUUID } from 'node:crypto';
import { startPostgres } from '@freshet/testkit/postgres';
import postgres, { type Sql } from 'postgres';
import { cpuSecondsOf, parentOf } from './program.ts';
import type { Scope } from './scope.ts';

export interface Database {
  url: string;
  sql: Sql;
  /** Does now what the server would otherwise do in the background, during the other side's turn. */
  settle(): Promise<void>;
  count(table: string): Promise<number>;
  bytes(): Promise<number>;
  /** Of the whole server. */
  cpuSeconds(): Promise<number>;
}

export interface DatabaseServer {
  create(scope: Scope): Promise<Database>;
}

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

export async function startDatabaseServer(serverScope: Scope): Promise<DatabaseServer> {
  const server = await serverScope.own(
    () => startPostgres(POSTGRES_SETTINGS),
    (started) => started.remove(),
  );
  const admin = await connect(serverScope, server.url, 1);
  const [backend] = await admin`select pg_backend_pid() as pid`;
  const serverPid = await parentOf(backend?.pid);
  return {
    async create(scope) {
      const name = `bench_${randomUUID().slice(0, 8)}`;
      await scope.own(
        () => admin`create database ${admin(name)}`,
        () => admin`drop database ${admin(name)} with (force)`,
      );
      const url = new URL(name, server.url).href;
      const sql = await connect(scope, url, 16);
      async function settle() {
        await sql`vacuum analyze`;
        await sql`checkpoint`;
      }
      return {
        url,
        sql,
        settle,
        count: async (table) => Number((await sql`select count(*) from ${sql(table)}`)[0]?.count),
        bytes: async () => Number((await sql`select pg_database_size(current_database()) as size`)[0]?.size),
        cpuSeconds: () => cpuSecondsOf(serverPid),
      };
    },
  };
}
