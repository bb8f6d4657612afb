import type { LookupAddress, LookupOptions } from 'node:dns';
import { lookup, Resolver } from 'node:dns/promises';
import type { LookupFunction } from 'node:net';
import { FetchError } from './fetch-error.ts';

/** A name whose servers are dead. */
const NO_ANSWER = ['ETIMEOUT', 'ESERVFAIL'];

export const notPublic = (address: string) =>
  new FetchError('blocked', `the address ${address} is not public; FRESHET_ALLOW_NETWORKS can allow it`);

/**
 * The system's resolver knows the hosts file and search domains, but Node runs it two names at a time and cannot
 * cancel it, so a few dead domains would stall all others. It is asked only once a plain query has had an answer.
 */
async function resolve(hostname: string, options: LookupOptions, resolver: Resolver): Promise<LookupAddress[]> {
  try {
    if (hostname.includes('.')) {
      await resolver.resolve4(hostname).catch((error) => NO_ANSWER.includes(error.code) && Promise.reject(error));
    }
    return await lookup(hostname, { ...options, all: true });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new FetchError('unreachable', `the DNS name ${hostname} could not be resolved (${code})`);
  }
}

/** Hands the socket only addresses that the policy allows, so what was checked is what is dialled. */
export function guardedLookup(
  isAllowed: (address: string) => boolean,
  resolver = new Resolver({ timeout: 2000, tries: 2 }),
): LookupFunction {
  return (hostname, options, callback) =>
    resolve(hostname, options, resolver).then(
      (addresses) => {
        const allowed = addresses.filter(({ address }) => isAllowed(address));
        const [first] = allowed;
        if (!first) return callback(notPublic(addresses[0]?.address ?? hostname), []);
        return options.all ? callback(null, allowed) : callback(null, first.address, first.family);
      },
      (error) => callback(error, []),
    );
}
