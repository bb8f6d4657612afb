import type { Clock } from '@freshet/base/clock';
import { refusal } from '@freshet/base/errors';
import type { Caller } from '@freshet/core/access';
import { FetchError } from '@freshet/net';

/** Each holds a whole document in memory. */
const MAX_CALLS = 128;
/** A slow publisher holds a call for seconds, so one key or JWT must not be able to take them all. */
const MAX_CALLS_OF_ACCOUNT = 16;
const TOO_MANY = 'too many feeds are already being added; ImportOpml adds many at once';

/** Runs the part of an operation that asks a publisher for a feed, or refuses it when too many are under way. */
export type WhileFetching = <Result>(caller: Caller, work: () => Promise<Result>) => Promise<Result>;

export function limitFetchingCalls(clock: Clock): WhileFetching {
  const calls = new Set<{ accountId: number }>();
  return async ({ accountId, isBounded }, work) => {
    if (calls.size >= MAX_CALLS) throw refusal('SERVER_BUSY', TOO_MANY);
    const ownCount = [...calls].filter((other) => other.accountId === accountId).length;
    if (isBounded && ownCount >= MAX_CALLS_OF_ACCOUNT) throw refusal('ACCOUNT_LIMIT', TOO_MANY);
    const call = { accountId };
    calls.add(call);
    try {
      return await work();
    } catch (error) {
      throw error instanceof FetchError ? error.toConnectError('could not get a feed from url', clock.now()) : error;
    } finally {
      calls.delete(call);
    }
  };
}
