import { failureOf, type Tracer } from '@freshet/base/tracing';
import type { Sql } from 'postgres';
import { interceptStatements } from './intercept.ts';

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
