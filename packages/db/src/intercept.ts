import { failureOf, type Tracer } from '@freshet/base/tracing';
import type { Sql, TransactionSql } from 'postgres';

type Unsafe = (text: string, values?: unknown[], options?: { prepare?: boolean }) => ReturnType<Sql['unsafe']>;

/** A query or a transaction of the driver's. A query has a connection once it has left the queue. */
export interface RunningQuery extends PromiseLike<unknown> {
  cancel(): Promise<void> | undefined;
  connection?: unknown;
}

/** Cancels a query only if it still waits for a connection, so that no cancel request is sent. */
export const withdraw = (query: RunningQuery) => (query.connection ? undefined : query.cancel());

/**
 * The driver's methods that Drizzle uses. Each statement, in transactions too, is sent by what `wrap` makes of the way
 * to send it, and each transaction is begun through `open`.
 */
function intercepted(sql: Sql, wrap: (unsafe: Unsafe) => Unsafe, open = (begin: () => RunningQuery) => begin()) {
  const { unsafe, begin, savepoint } = sql as Sql & TransactionSql;

  /** The work to do is the last argument. */
  function scoped(method: typeof begin | typeof savepoint, args: unknown[]): RunningQuery {
    const work = args.pop() as (tx: Sql) => unknown;
    return Reflect.apply(method, sql, [...args, (tx: Sql) => work(intercept(tx, wrap))]);
  }

  return {
    unsafe: wrap(unsafe as Unsafe),
    begin: (...args: unknown[]) => open(() => scoped(begin, args)),
    savepoint: (...args: unknown[]) => scoped(savepoint, args),
  };
}

const intercept = (sql: Sql, wrap: (unsafe: Unsafe) => Unsafe): Sql => Object.assign(sql, intercepted(sql, wrap));

/** A stand-in for the driver, which begins nothing once `signal` has aborted, and has `stop` end the rest. */
export function stoppedBy(sql: Sql, signal: AbortSignal, stop: typeof withdraw): Sql {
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
  const methods = intercepted(
    sql,
    (unsafe) =>
      (...query) =>
        watched(() => unsafe(...query)),
    watched,
  );
  return { options: { parsers: {}, serializers: {} }, ...methods } as unknown as Sql;
}

/** The type that has PostgreSQL infer a parameter's own. */
const UNKNOWN_OID = 705;
const TEXTUAL = ['string', 'number', 'boolean'];

/**
 * Saves a round trip for each statement that is not prepared. The driver would first ask for the parameters' types, to
 * know how to write them, but Drizzle has written them already.
 */
export function sendInOneTrip(sql: Sql): void {
  const typed = (value: unknown) =>
    value === null || TEXTUAL.includes(typeof value) ? sql.typed(value, UNKNOWN_OID) : value;
  intercept(
    sql,
    (unsafe) =>
      (text, values = [], options = {}) =>
        unsafe(text, options.prepare ? values : values.map(typed), options),
  );
}

const MAX_TEXT_LENGTH = 2000;

/** Gives a span to each statement that goes through `sql` or its transactions. Parameters are never recorded. */
export function traceStatements(sql: Sql, tracer: Tracer): void {
  intercept(sql, (unsafe) => (text, ...rest) => {
    const query = unsafe(text, ...rest);
    const span = tracer.startRequest(/\w+/.exec(text)?.[0].toUpperCase() ?? 'postgresql', {
      'db.system.name': 'postgresql',
      'db.query.text': text.slice(0, MAX_TEXT_LENGTH),
    });
    // The query's own `then` would send it, and it may be meant for a batch.
    if (span) {
      Promise.prototype.then.call(
        query,
        () => span.end(),
        (error) => span.end({}, failureOf(error)),
      );
    }
    return query;
  });
}
