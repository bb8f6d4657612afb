import { Budget } from '@freshet/base/budget';
import { type Clock, SECOND } from '@freshet/base/clock';
import { type Database, untilAborted } from '@freshet/db';
import { type Caller, claimantOf } from './caller.ts';

/** Runs a caller's costly queries in its account's turn, on a database that stops them when the caller leaves. */
export type QueryTurns = <T>(caller: Caller, work: (db: Database) => Promise<T>) => Promise<T>;

/** Costly queries get half of the connections, and one account's a fifth, so the usual ones always find one free. */
export function createQueryTurns(db: Database, clock: Clock, poolSize: number): QueryTurns {
  const turns = new Budget(clock, {
    size: Math.ceil(poolSize / 2),
    share: Math.ceil(poolSize / 5),
    maxWaiting: 256,
    longestWait: 15 * SECOND,
  });
  return (caller, work) => turns.inTurn(claimantOf(caller), () => work(untilAborted(db, caller.signal)));
}
