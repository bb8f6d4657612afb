import { failureOf, type Tracer } from '@freshet/base/tracing';
import type { Sql, TransactionSql } from 'postgres';

type Unsafe = (text: string, values?: unknown[], options?: { prepare?: boolean }) => ReturnType<Sql['unsafe']>;

/** Sends each of Drizzle's statements, on `sql` or in its transactions, through what `wrap` makes of the way to send it. */
function interceptStatements<Driver extends Sql | TransactionSql>(
  sql: Driver,
  wrap: (unsafe: Unsafe) => Unsafe,
): Driver {
  const { unsafe, begin, savepoint } = sql as unknown as Sql & TransactionSql;

  /** The work to do in a transaction or a savepoint is the last argument. */
  const scoped =
    (open: typeof begin | typeof savepoint) =>
    (...args: unknown[]) => {
      const work = args.pop() as (tx: TransactionSql) => unknown;
      return Reflect.apply(open, sql, [...args, (tx: TransactionSql) => work(interceptStatements(tx, wrap))]);
    };

  const scope = savepoint === undefined ? { begin: scoped(begin) } : { savepoint: scoped(savepoint) };
  return Object.assign(sql, { unsafe: wrap(unsafe as Unsafe) }, scope);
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
  interceptStatements(
    sql,
    (unsafe) =>
      (text, values = [], options = {}) =>
        unsafe(text, options.prepare ? values : values.map(typed), options),
  );
}

const MAX_TEXT_LENGTH = 2000;

/** Gives a span to each statement that goes through `sql` or its transactions. Parameters are never recorded. */
export function traceStatements(sql: Sql, tracer: Tracer): void {
  interceptStatements(sql, (unsafe) => (text, ...rest) => {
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
