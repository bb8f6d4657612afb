import { hash } from 'node:crypto';
import { type Clock, SECOND, sleep } from '@freshet/clock';
import { type Database, fetchLeases } from '@freshet/db';
import { and, eq, lte } from 'drizzle-orm';
import { FetchError } from './fetch-error.ts';
import type { Fetcher } from './fetcher.ts';
import type { Route } from './lane.ts';
import type { PageFetcher } from './page.ts';

/** What it takes to fetch a page or an image and cache the result. */
export interface Outbound {
  db: Database;
  clock: Clock;
  fetcher: Fetcher;
  fetchPage: PageFetcher;
}

interface Job<T> extends Route {
  url: URL;
  /** Keeps apart the leases of different caches. */
  purpose: string;
  timeout: number;
  /** The cached result, if it is still good. */
  cached(): Promise<T | undefined>;
  /** Fetches the URL, whose turn has been taken, and caches the result. */
  fetchAndCache(): Promise<T>;
  /** Limits how many jobs are past their turn at once. */
  gate?<R>(work: () => Promise<R>): Promise<R>;
}

/** Time for redirects' turns, robots.txt and processing, on top of the request's own. */
const LEASE_MARGIN = 15 * SECOND;
const LEASE_POLL = 100;
const MAX_IN_FLIGHT = 1000;

export const cacheKey = (url: string): string => hash('sha256', url);

/** Gives a function through which simultaneous calls with one key share one run of the work. */
export function shareInFlight<T>(): (key: string, work: () => Promise<T>) => Promise<T> {
  const running = new Map<string, Promise<T>>();
  return async (key, work) => {
    const shared = running.get(key);
    if (shared) return shared;
    if (running.size >= MAX_IN_FLIGHT) throw new FetchError('busy', `${MAX_IN_FLIGHT} downloads are already under way`);
    const started = work().finally(() => running.delete(key));
    running.set(key, started);
    return started;
  };
}

/**
 * Fills a cache so that no two copies fetch the same thing: one takes a lease, and the others wait for its
 * result. The lease is taken after the turn, so a job that waits in one lane never holds up another lane.
 */
export async function fetchOnce<T>({ db, clock }: Outbound, job: Job<T>): Promise<T> {
  const cached = await job.cached();
  if (cached) return cached;
  await job.lane.turn(job.url.hostname, job.urgent);

  const key = `${job.purpose} ${cacheKey(job.url.href)}`;
  const leaseTime = job.timeout + LEASE_MARGIN;
  const attempt = async () => {
    const leasedUntil = new Date(clock.now() + leaseTime);
    const { count } = await db
      .insert(fetchLeases)
      .values({ key, leasedUntil })
      .onConflictDoUpdate({
        target: fetchLeases.key,
        set: { leasedUntil },
        setWhere: lte(fetchLeases.leasedUntil, new Date(clock.now())),
      });
    if (count === 0) return job.cached();
    try {
      return (await job.cached()) ?? (await job.fetchAndCache());
    } finally {
      await db.delete(fetchLeases).where(and(eq(fetchLeases.key, key), eq(fetchLeases.leasedUntil, leasedUntil)));
    }
  };

  const deadline = clock.now() + leaseTime + SECOND;
  do {
    const result = await (job.gate ? job.gate(attempt) : attempt());
    if (result) return result;
    await sleep(clock, LEASE_POLL);
  } while (clock.now() < deadline);
  throw new FetchError('busy', 'another copy of Freshet is still fetching it');
}
