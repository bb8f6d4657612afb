import type { SQL } from 'drizzle-orm';
import { PgDialect, PgPreparedQuery } from 'drizzle-orm/pg-core';
import { drizzle, type PostgresJsDatabase } from 'drizzle-orm/postgres-js';
import type { Options, Sql } from 'postgres';
import { type RunningQuery, stoppedBy, withdraw } from './intercept.ts';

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

export interface ServingOptions {
  /** Set by a process that gives out ids and cursors, which must then differ from any that a restore has lost. */
  givesOutIds?: boolean;
  log?: DatabaseLog;
}

/** A database that is migrated and watched. */
export interface ServingClient extends Client {
  /** Whether the database answers. It does not wait behind other queries, so being busy does not count against it. */
  isReachable(): Promise<boolean>;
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

const clients = new WeakMap<object, Client>();
/** For each database that `untilAborted` made, the one that it stands for. */
const bases = new WeakMap<object, Queryable>();

/** How many more connections of each pool may be in a COPY. A database shares its dialect with its transactions. */
const roomForCopies = new WeakMap<object, { count: number }>();
const dialectOf = (db: Queryable): object => Reflect.get(db, 'dialect');

/**
 * Runs `copy` unless every connection would then be in a COPY, at which the driver fails all waiting queries. So it
 * never runs on the embedded database.
 */
export async function ifRoomToCopy<T>(tx: Transaction, copy: () => Promise<T>): Promise<T | undefined> {
  const room = roomForCopies.get(dialectOf(tx));
  if (!room?.count) return undefined;
  room.count--;
  return copy().finally(() => room.count++);
}

export function databaseOn(client: Client): Database {
  const db = drizzle(client.client);
  roomForCopies.set(dialectOf(db), { count: client.client.options.max - 1 });
  clients.set(db, client);
  return db;
}

/**
 * The same database for one caller. Once `signal` aborts, no statement begins, those that wait for a connection are
 * dropped, and transactions roll back. A statement that is running is interrupted, except behind a pooler and on the
 * embedded database. Work that other callers share must not use it.
 */
export function untilAborted(base: Database, signal: AbortSignal): Database {
  const opened = clients.get(base);
  if (!opened) throw new Error('untilAborted needs the database that openDatabase gave');
  const stop = opened.canInterrupt ? (query: RunningQuery) => query.cancel() : withdraw;
  const db = drizzle({ client: stoppedBy(opened.client, signal, stop) });
  bases.set(db, base);
  return db;
}

/**
 * Gives a function that builds something on first use. A prepared statement is built once for all, and runs on the
 * database or transaction that is given. Anything else is built once for each of them.
 */
export function builtOnce<Built, Rest extends unknown[]>(build: (db: Queryable, ...rest: Rest) => Built) {
  const built = new WeakMap<object, Built>();
  let statement: Built | undefined;
  return (db: Queryable, ...rest: Rest): Built => {
    const base = bases.get(db) ?? db;
    const value = statement ?? built.get(base) ?? build(base, ...rest);
    if (value instanceof PgPreparedQuery) {
      statement = value;
      return Object.create(value, { client: { value: Reflect.get(db._.session, 'client') } });
    }
    built.set(base, value);
    return value;
  };
}

/** As a prepared statement's name, it has the server plan each run anew, for the tables as they are then. */
export const UNNAMED = undefined as never;

/** What `prepare` is to a query builder, for a statement that is written as SQL. */
export const prepareSql = (db: Queryable, name: string, statement: SQL) =>
  db._.session.prepareQuery(new PgDialect().sqlToQuery(statement), undefined, name, false);
