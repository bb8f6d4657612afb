import type { PendingQuery, Row, Sql, TransactionSql } from 'postgres';
import type { Server } from './reach.ts';

type Work = (tx: TransactionSql) => unknown;

/**
 * Behind a pooler, settings cannot be given on connecting, and `set` would leak to the pooler's other clients. So each
 * transaction, and each lone statement, brings its own.
 */
export function setLimitsInEachTransaction(client: Sql, { limits, defaultIsolation }: Server): void {
  const settings = Object.entries(limits).map(([name, value]) => [name, `'${value.replaceAll("'", "''")}'`]);
  // A select would take the transaction's snapshot too early, and `set local` warns outside of a `begin`.
  const forTransaction = settings.map(([name, value]) => `set local ${name} = ${value}`).join('; ');
  const forStatement = `select ${settings.map(([name, value]) => `set_config('${name}', ${value}, true)`).join(', ')}`;
  const plain = { begin: client.begin, unsafe: client.unsafe };

  function begin(...args: [Work] | [string, Work]) {
    const [mode, work] = args.length === 1 ? ['', args[0]] : args;
    return plain.begin(`isolation level read committed ${mode}`, async (tx) => {
      await tx.unsafe(forTransaction);
      return work(tx);
    });
  }

  async function runAlone(query: Parameters<Sql['unsafe']>, asValues: boolean): Promise<unknown> {
    const on = ({ unsafe }: Pick<Sql, 'unsafe'>) =>
      (asValues ? unsafe(...query).values() : unsafe(...query)) as PendingQuery<Row[]>;
    // At a stricter level even a lone update fails when it meets another, and only `begin` can choose the level.
    if (defaultIsolation !== 'read committed') return begin(on);
    // A batch is one transaction, and costs no more round trips than its statement.
    const [, rows] = await client.batch([plain.unsafe(forStatement), on(plain)]);
    return rows;
  }

  /** As much of the driver's lazy query as Drizzle uses. */
  const unsafe = (...query: Parameters<Sql['unsafe']>) => ({
    values: () => runAlone(query, true),
    // biome-ignore lint/suspicious/noThenProperty: It must not run until it is known whether `values` is wanted.
    then: (...handlers: Parameters<Promise<unknown>['then']>) => runAlone(query, false).then(...handlers),
  });

  Object.assign(client, { begin, unsafe });
}
