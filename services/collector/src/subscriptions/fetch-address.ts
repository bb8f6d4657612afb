import { hash } from 'node:crypto';
import { MB } from '@freshet/base/bytes';
import { expiringCache } from '@freshet/base/cache';
import type { Caller } from '@freshet/core/access';
import type { Address } from '@freshet/core/links';
import { NO_OVERRIDES } from '@freshet/core/subscriptions';
import { FetchError, type Fetched } from '@freshet/net';
import type { CollectorOptions } from '../options.ts';
import { bodyHashOf, credentialsOf, fetchFeed, type LinkToPoll } from '../polling/fetch-feed.ts';
import type { Addresses } from './address.ts';

interface FetchedAddress {
  address: Address;
  response: Fetched;
}

export type AddressFetcher = ReturnType<typeof createAddressFetcher>;

const RECENT_BYTES = 16 * MB;
/** What a remembered response costs besides its body. */
const RESPONSE_BYTES = 2000;
/** A parsed document is several times its bytes. */
const DOCUMENT_WEIGHT = 4;

/** Fetches the first of `addresses` that has a server behind it, ahead of any scheduled polls of its host. */
async function fetchFirstReachable(
  context: CollectorOptions,
  caller: Caller,
  [address, next]: Addresses,
  limits?: LinkToPoll['link'],
): Promise<FetchedAddress> {
  const { claim, signal } = caller;
  try {
    const link = { ...NO_OVERRIDES, fromPage: false, ...limits, ...address, charset: null, pageRule: null };
    return {
      address,
      response: await fetchFeed(
        context,
        { link, lastSuccessAt: null, lastDocument: null },
        { urgent: true, claim, signal },
      ),
    };
  } catch (error) {
    const hasNoHttps = error instanceof FetchError && error.wasNotAnswered;
    if (next && hasNoHttps) return fetchFirstReachable(context, caller, [next], limits);
    throw error;
  }
}

/**
 * Fetches what callers add, preview or look for feeds on. Keys and JWTs get a recent answer again, so that no loop of
 * such calls hammers a publisher. One that is older than the stored link's last document will not do.
 */
export function createAddressFetcher(context: CollectorOptions) {
  const { clock, settings, keyring } = context;
  const recent = expiringCache<string, FetchedAddress>(clock, {
    ttl: settings.accountMinPollInterval,
    maxSize: RECENT_BYTES,
    sizeCalculation: ({ response }) => response.body.length + RESPONSE_BYTES,
  });

  async function fetchOrRecall(caller: Caller, addresses: Addresses, stored?: LinkToPoll) {
    const storedHash = stored?.lastDocument?.bodyHash;
    if (!caller.isBounded) return fetchFirstReachable(context, caller, addresses, stored?.link);
    const fromPage = stored?.link.fromPage ?? false;
    const keyOf = (address: Address) =>
      hash('sha256', JSON.stringify([address.url, fromPage, credentialsOf(keyring, address)]));
    const [known] = addresses.flatMap((address) => recent.get(keyOf(address)) ?? []);
    if (known && (!storedHash || storedHash === bodyHashOf(known.response))) return known;
    const fetched = await fetchFirstReachable(context, caller, addresses, stored?.link);
    recent.set(keyOf(fetched.address), fetched);
    return fetched;
  }

  return async (...[caller, ...what]: Parameters<typeof fetchOrRecall>): Promise<FetchedAddress> => {
    const fetched = await fetchOrRecall(caller, ...what);
    await caller.claim.hold(fetched.response.body.length * DOCUMENT_WEIGHT);
    return fetched;
  };
}
