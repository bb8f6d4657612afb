import { type Database, type DatabaseLog, databaseOn, type ServingClient } from './client.ts';
import type { Engine } from './embedded/engine.ts';
import { openEmbedded } from './embedded/open.ts';
import type { MigrateOptions } from './migrate.ts';
import { openServer } from './server/open.ts';

export type { Database, Queryable, Transaction } from './client.ts';
export { Engine } from './embedded/engine.ts';
export { BackupError, DatabaseStartError, isDatabaseUnavailable, isStatementTimeout } from './errors.ts';
export type { MigrationStep } from './migrate.ts';

export interface DatabaseOptions extends MigrateOptions {
  /** A PostgreSQL server. Unset: the embedded database in `dataDir`. */
  url: string | undefined;
  dataDir: string;
  /** An engine for `dataDir` that the caller starts once and keeps, since starting one takes a second. */
  engine?: Engine;
  /** The most connections to a server for queries; one more watches it. */
  poolSize: number;
  /** Set by a process that gives out ids and cursors, which must then differ from any that a restore has lost. */
  givesOutIds?: boolean;
  log?: DatabaseLog;
}

interface OpenDatabase extends Pick<ServingClient, 'isReachable'> {
  db: Database;
  /** Gives running queries a few seconds, then closes every connection. */
  close(): Promise<void>;
}

/** Connects and brings the schema up to date, or throws a DatabaseStartError. */
export async function openDatabase(options: DatabaseOptions): Promise<OpenDatabase> {
  const client = await (options.url === undefined ? openEmbedded(options) : openServer(options.url, options));
  return { db: databaseOn(client), isReachable: client.isReachable, close: client.close };
}
