import { hash } from 'node:crypto';
import type { Clock } from '@freshet/base/clock';
import { refusal } from '@freshet/base/errors';
import { MB } from '@freshet/base/settings';
import type { Caller } from '@freshet/core/access';
import type { Address } from '@freshet/core/links';
import { NO_OVERRIDES, restFor } from '@freshet/core/subscriptions';
import { FetchError, type Fetched } from '@freshet/net';
import { LRUCache } from 'lru-cache';
import type { CollectorOptions } from '../options.ts';
import { bodyHashOf, credentialsOf, fetchFeed } from '../polling/fetch-feed.ts';

export interface FetchedAddress {
  address: Address;
  response: Fetched;
}

export type AddressFetcher = ReturnType<typeof createAddressFetcher>;

const RECENT_BYTES = 16 * MB;
/** What a remembered response costs besides its body. */
const RESPONSE_BYTES = 2000;

/** Fetches the first of `addresses` that has a server behind it, ahead of any scheduled polls of its host. */
async function fetchFirstReachable(
  context: CollectorOptions,
  [address, next]: [Address, ...Address[]],
): Promise<FetchedAddress> {
  try {
    const link = { ...NO_OVERRIDES, ...address, charset: null };
    return {
      address,
      response: await fetchFeed(context, { link, lastSuccessAt: null, lastDocument: null }, { urgent: true }),
    };
  } catch (error) {
    const hasNoHttps = error instanceof FetchError && error.wasNotAnswered;
    if (next && hasNoHttps) return fetchFirstReachable(context, [next]);
    throw error;
  }
}

/**
 * Fetches what callers add, preview or look for feeds on. Keys and JWTs get a recent answer again, so that no loop of
 * such calls hammers a publisher. One that is older than the stored document, whose hash is given, will not do.
 */
export function createAddressFetcher(context: CollectorOptions) {
  const { clock, settings, keyring } = context;
  const recent = new LRUCache<string, FetchedAddress & { fetchedAt: number }>({
    maxSize: RECENT_BYTES,
    sizeCalculation: ({ response }) => response.body.length + RESPONSE_BYTES,
  });
  return async (caller: Caller, addresses: [Address, ...Address[]], storedHash?: string): Promise<FetchedAddress> => {
    if (!caller.isBounded) return fetchFirstReachable(context, addresses);
    const keyOf = (address: Address) => hash('sha256', JSON.stringify([address.url, credentialsOf(keyring, address)]));
    const [known] = addresses.flatMap((address) => recent.get(keyOf(address)) ?? []);
    const isRecent = known && clock.now() - known.fetchedAt < restFor(caller, settings);
    if (isRecent && (!storedHash || storedHash === bodyHashOf(known.response))) return known;
    const fetched = await fetchFirstReachable(context, addresses);
    recent.set(keyOf(fetched.address), { ...fetched, fetchedAt: clock.now() });
    return fetched;
  };
}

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
