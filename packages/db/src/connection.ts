import { drizzle, type PostgresJsDatabase } from 'drizzle-orm/postgres-js';
import type { DatabaseLog } from './client.ts';
import type { Engine } from './embedded/engine.ts';
import { openEmbedded } from './embedded/open.ts';
import type { MigrateOptions } from './migrate.ts';
import { openServer } from './server/open.ts';

export { Engine } from './embedded/engine.ts';
export { BackupError, DatabaseStartError, isDatabaseUnavailable, isStatementTimeout } from './errors.ts';
export type { MigrationStep } from './migrate.ts';

export type Database = PostgresJsDatabase;
export type Transaction = Parameters<Parameters<Database['transaction']>[0]>[0];
/** Inside a transaction, query only through it: the embedded database has one connection, and the transaction holds it. */
export type Queryable = Database | Transaction;

export interface DatabaseOptions {
  /** A PostgreSQL server. Unset: the embedded database in `dataDir`. */
  url: string | undefined;
  dataDir: string;
  /** An engine for `dataDir` that the caller starts once and keeps, since starting one takes a second. */
  engine?: Engine;
  /** The most connections to a server for queries; one more watches it. */
  poolSize: number;
  migrationsDir: string;
  migrationSteps?: MigrateOptions['migrationSteps'];
  /** Told about each step that may take a while. */
  onProgress?: (sentence: string) => void;
  log?: DatabaseLog;
}

export interface OpenDatabase {
  db: Database;
  /** Gives running queries a few seconds, then closes every connection. */
  close(): Promise<void>;
}

/** Connects and brings the schema up to date, or throws a DatabaseStartError. */
export async function openDatabase(options: DatabaseOptions): Promise<OpenDatabase> {
  const { client, close } = await (options.url === undefined
    ? openEmbedded(options)
    : openServer(options.url, options));
  return { db: drizzle(client), close };
}
