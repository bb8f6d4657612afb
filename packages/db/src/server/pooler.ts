import type { Sql, TransactionSql } from 'postgres';
import { type RunningQuery, withdraw } from '../client.ts';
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

  /** As much of the driver's query as Drizzle uses. Nothing is sent before the next tick, so `values` comes in time. */
  function unsafe(...query: Parameters<Sql['unsafe']>) {
    let asValues = false;
    const statement = plain.unsafe(...query);
    // At a stricter level even a lone update fails when it meets another, and only `begin` can choose the level.
    // A batch is one transaction too, and costs no more round trips than its statement.
    const running =
      defaultIsolation === 'read committed'
        ? client.batch([plain.unsafe(forStatement), statement])
        : begin(async (tx) => [await (asValues ? tx.unsafe(...query).values() : tx.unsafe(...query))]);
    const rows = running.then((results) => (results as unknown[]).at(-1));
    return Object.assign(rows, {
      cancel: () => withdraw(running as RunningQuery),
      values() {
        asValues = true;
        statement.values();
        return rows;
      },
    });
  }

  Object.assign(client, { begin, unsafe });
}
