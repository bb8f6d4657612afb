import type { PostgresJsDatabase } from 'drizzle-orm/postgres-js';
import type { Options, Sql } from 'postgres';

export type Database = PostgresJsDatabase;
export type Transaction = Parameters<Parameters<Database['transaction']>[0]>[0];
/** Inside a transaction, query only through it: the embedded database has one connection, and the transaction holds it. */
export type Queryable = Database | Transaction;

/** A database, as the driver sees it. */
export interface Client {
  client: Sql;
  /** Whether a statement that is running can be cancelled. */
  canInterrupt?: boolean;
  close(): Promise<void>;
}

/** A database that is migrated and watched. */
export interface ServingClient extends Client {
  /** Whether the database answers. It does not wait behind other queries, so being busy does not count against it. */
  isReachable(): Promise<boolean>;
}

/** A query or a transaction of the driver's. A query has a connection once it has left the queue. */
export interface RunningQuery extends PromiseLike<unknown> {
  cancel(): Promise<void> | undefined;
  connection?: unknown;
}

/** Cancels a query only if it still waits for a connection, so that no cancel request is sent. */
export const withdraw = (query: RunningQuery) => (query.connection ? undefined : query.cancel());

/** How long closing waits for running queries. */
export const CLOSE_SECONDS = 3;

export const driverOptions = {
  onnotice: () => {},
  // Looking up custom types can open a second connection, which the embedded engine does not have.
  fetch_types: false,
  // The driver's own back-off grows to 20 s, which would be added to every outage.
  backoff: 0.25,
} satisfies Options<Record<string, never>>;

/** Where trouble with the database itself is reported. */
export type DatabaseLog = Record<'warn' | 'error', (message: string) => void>;

/** For a transaction that may take minutes, whatever limits the role or the server has. */
export const LIFT_TIME_LIMITS = 'set local statement_timeout = 0; set local idle_in_transaction_session_timeout = 0';
