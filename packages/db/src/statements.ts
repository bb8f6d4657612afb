import { PgPreparedQuery } from 'drizzle-orm/pg-core';
import { drizzle } from 'drizzle-orm/postgres-js';
import type { Sql, TransactionSql } from 'postgres';
import { type Client, type Database, type Queryable, type RunningQuery, withdraw } from './client.ts';

const clients = new WeakMap<object, Client>();
/** For each database that `untilAborted` made: the one that it stands for, and its own way to the driver. */
const views = new WeakMap<object, { base: object; client: object }>();

export function databaseOn(client: Client): Database {
  const db = drizzle(client.client);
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

  function watched<Query extends RunningQuery>(start: () => Query): Query {
    signal.throwIfAborted();
    const query = start();
    // A cancel that cannot reach the server leaves the statement to its time-out.
    const onAbort = () => void stop(query)?.catch(() => {});
    const forget = () => signal.removeEventListener('abort', onAbort);
    signal.addEventListener('abort', onAbort);
    query.then(forget, forget);
    return query;
  }

  /** As much of the driver as Drizzle uses. */
  const driverOn = (sql: Sql | TransactionSql): object => ({
    options: { parsers: {}, serializers: {} },
    unsafe: (...query: Parameters<Sql['unsafe']>) => watched(() => sql.unsafe(...query)),
    begin: (work: (tx: object) => unknown) => watched(() => (sql as Sql).begin((tx) => work(driverOn(tx)))),
    savepoint: (work: (tx: object) => unknown) => (sql as TransactionSql).savepoint((tx) => work(driverOn(tx))),
  });

  const client = driverOn(opened.client);
  const db = drizzle({ client: client as Sql });
  views.set(db, { base, client });
  return db;
}

/** Gives a function that builds a prepared statement the first time that it meets each database or transaction. */
export function builtOnce<Statement>(build: (db: Queryable) => Statement): (db: Queryable) => Statement {
  const built = new WeakMap<object, Statement>();
  return (db) => {
    const { base = db, client } = views.get(db) ?? {};
    const statement = built.get(base) ?? build(base as Queryable);
    built.set(base, statement);
    // Callers share the statement, and each runs it under its own signal.
    return client && statement instanceof PgPreparedQuery
      ? Object.create(statement, { client: { value: client } })
      : statement;
  };
}
