import type { LookupAddress } from 'node:dns';
import { lookup, Resolver } from 'node:dns/promises';
import { readFile } from 'node:fs/promises';
import pLimit from 'p-limit';
import { FetchError } from './fetch-error.ts';
import { shareInFlight } from './in-flight.ts';

export type Lookup = (hostname: string) => Promise<LookupAddress[]>;

/** The machine's ways of knowing a name. */
const MACHINE = {
  systemLookup: (hostname: string) => lookup(hostname, { all: true }),
  // A plain DNS query takes no thread. A resolver keeps the name servers that it started with, so each gets a new one.
  query: (hostname: string) => new Resolver({ timeout: 2000, tries: 2 }).resolve4(hostname),
  readHostsFile: () => readFile('/etc/hosts', 'utf8').catch(() => ''),
};

/** A name whose servers are dead. */
const NO_ANSWER = ['ETIMEOUT', 'ESERVFAIL'];
const MAX_WAITING = 16;

/**
 * The system's resolver decides, as it does for curl. But Node runs it two names at a time and cannot cancel it,
 * so two dead domains would stall all others. Names that may be slow therefore share one of the two threads, and
 * the other is kept for names that are known to be quick.
 */
export function createLookup({ systemLookup, query, readHostsFile } = MACHINE): Lookup {
  const slowThread = pLimit(1);
  const share = shareInFlight<LookupAddress[]>();

  async function isQuick(hostname: string): Promise<boolean> {
    const listed = (await readHostsFile()).replace(/#.*/g, '').toLowerCase().split(/\s+/);
    if (listed.includes(hostname)) return true;
    return query(hostname).then(
      () => true,
      (error) => !NO_ANSWER.includes(error.code),
    );
  }

  async function resolve(hostname: string): Promise<LookupAddress[]> {
    const isTaken = slowThread.activeCount + slowThread.pendingCount > 0;
    if (isTaken && (await isQuick(hostname))) return systemLookup(hostname);
    if (slowThread.pendingCount >= MAX_WAITING) throw Object.assign(new Error('no answer'), { code: 'ETIMEOUT' });
    return slowThread(systemLookup, hostname);
  }

  return (hostname) =>
    share(hostname, () =>
      resolve(hostname).catch(({ code }) => {
        throw new FetchError('PUBLISHER_UNREACHABLE', `the DNS name ${hostname} could not be resolved (${code})`);
      }),
    );
}
