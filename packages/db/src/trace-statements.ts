import { failureOf, type Tracer } from '@freshet/base/tracing';
import type { Sql, TransactionSql } from 'postgres';

const MAX_TEXT_LENGTH = 2000;

/** Gives a span to each statement that goes through `sql` or its transactions. Parameters are never recorded. */
export function traceStatements<Driver extends Sql | TransactionSql>(sql: Driver, tracer: Tracer): Driver {
  const { unsafe, begin, savepoint } = sql as unknown as Sql & TransactionSql;

  function tracedUnsafe(...[text, ...rest]: Parameters<Sql['unsafe']>) {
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
  }

  /** The work to do in a transaction or a savepoint is the last argument. */
  const tracedScope =
    (open: typeof begin | typeof savepoint) =>
    (...args: unknown[]) => {
      const work = args.pop() as (tx: TransactionSql) => unknown;
      return Reflect.apply(open, sql, [...args, (tx: TransactionSql) => work(traceStatements(tx, tracer))]);
    };

  const scope = savepoint === undefined ? { begin: tracedScope(begin) } : { savepoint: tracedScope(savepoint) };
  return Object.assign(sql, { unsafe: tracedUnsafe }, scope);
}
