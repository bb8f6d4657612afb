import type { Sql, TransactionSql } from 'postgres';
import type { Server } from './reach.ts';

type Work = (tx: TransactionSql) => unknown;

/**
 * Behind a pooler, settings cannot be given on connecting, and `set` would leak to the pooler's other clients. So
 * each transaction sets its own. A lone statement saves those round trips, and the driver's cancelling limits its time.
 */
export function setLimitsInEachTransaction(client: Sql, { limits, defaultIsolation }: Server): void {
  const setLimits = Object.entries(limits)
    .map(([name, value]) => `set local ${name} = '${value.replaceAll("'", "''")}'`)
    .join('; ');
  const plainBegin = client.begin;

  function begin(...args: [Work] | [string, Work]) {
    const [mode, work] = args.length === 1 ? ['', args[0]] : args;
    return plainBegin(`isolation level read committed ${mode}`, async (tx) => {
      await tx.unsafe(setLimits);
      return work(tx);
    });
  }

  /** As much of the driver's lazy query as Drizzle uses. */
  const unsafe = (...query: Parameters<Sql['unsafe']>) => ({
    values: () => begin((tx) => tx.unsafe(...query).values()),
    // biome-ignore lint/suspicious/noThenProperty: It must not run until it is known whether `values` is wanted.
    then: (...handlers: Parameters<Promise<unknown>['then']>) => begin((tx) => tx.unsafe(...query)).then(...handlers),
  });

  Object.assign(client, { begin });
  // At a stricter level even a lone update fails when it meets another, so it too needs a transaction.
  if (defaultIsolation !== 'read committed') Object.assign(client, { unsafe });
}
