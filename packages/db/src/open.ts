import { tracer } from '@freshet/base/tracing';
import { type Database, databaseOn, type ServingClient } from './client.ts';
import { type EmbeddedOptions, openEmbedded } from './embedded/open.ts';
import { sendInOneTrip, traceStatements } from './intercept.ts';
import { openServer } from './server/open.ts';

export type { Database, Queryable, Transaction } from './client.ts';
export { Engine } from './embedded/engine.ts';
export { BackupError, DatabaseStartError, isDatabaseUnavailable, isStatementTimeout } from './errors.ts';
export type { MigrationStep } from './migrate.ts';

export interface DatabaseOptions extends EmbeddedOptions {
  /** A PostgreSQL server. Unset: the embedded database in `dataDir`. */
  url: string | undefined;
  /** The most connections to a server for queries; one more watches it. */
  poolSize: number;
}

interface OpenDatabase extends Pick<ServingClient, 'isReachable'> {
  db: Database;
  /** Gives running queries a few seconds, then closes every connection. */
  close(): Promise<void>;
}

/** Connects and brings the schema up to date, or throws a DatabaseStartError. */
export async function openDatabase(options: DatabaseOptions): Promise<OpenDatabase> {
  const client = await (options.url === undefined ? openEmbedded(options) : openServer(options.url, options));
  sendInOneTrip(client.client);
  if (tracer) traceStatements(client.client, tracer);
  return { db: databaseOn(client), isReachable: client.isReachable, close: client.close };
}
