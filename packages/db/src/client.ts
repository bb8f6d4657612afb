import type { Options, Sql } from 'postgres';

/** A database, as the driver sees it. */
export interface Client {
  client: Sql;
  close(): Promise<void>;
}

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
