import { setMaxListeners } from 'node:events';
import { type Clock, MINUTE, SECOND, sleep } from '@freshet/base/clock';
import type { Rate } from '@freshet/base/token-bucket';
import { type Database, hostLanes } from '@freshet/db';
import { and, eq, sql } from 'drizzle-orm';
import { FetchError, stopping } from './fetch-error.ts';
import { type Delay, delayOf, HostLimiter } from './host-limiter.ts';

export type LaneName = keyof typeof LANES;

/**
 * `defaultPause` follows a 429 without Retry-After. On demand there is none: someone is waiting. A `shared` lane keeps
 * its buckets in the database, so that its rate is for all copies together.
 */
const LANES = {
  collect: { burst: 5, maxWait: 30 * SECOND, defaultPause: MINUTE, shared: true },
  background: { burst: 8, maxWait: 30 * SECOND, defaultPause: MINUTE, shared: true },
  on_demand: { burst: 20, maxWait: 10 * SECOND, defaultPause: 0, shared: false },
};

const BUCKET_KEY = [hostLanes.lane, hostLanes.host];
const MAX_WAITING_PER_HOST = 200;
/** DNS has no longer names, and an index would refuse one that is much longer. */
export const MAX_HOST_LENGTH = 253;

/** The lane that a request takes. An urgent request goes ahead of the others that wait for its host. */
export interface Route {
  lane: Lane;
  urgent?: boolean;
}

interface Waiter {
  since: number;
  urgent: boolean;
  resolve(): void;
  reject(error: unknown): void;
}

interface LaneOptions {
  db: Database;
  clock: Clock;
  /** Requests a second for each host; Infinity for no limit. */
  rate: number;
  onWait(ms: number): void;
}

/** A rate limit for each host, with a queue for each host, so that no host waits for another. */
export class Lane {
  readonly #limits;
  readonly #rate: Rate;
  readonly #hosts: HostLimiter;
  readonly #queues = new Map<string, Waiter[]>();
  readonly #closing = new AbortController();

  constructor(
    readonly name: LaneName,
    private readonly options: LaneOptions,
  ) {
    // Each host that waits listens for it.
    setMaxListeners(0, this.#closing.signal);
    this.#limits = LANES[name];
    this.#rate = { interval: SECOND / options.rate, burst: this.#limits.burst };
    this.#hosts = new HostLimiter(options.clock, { rate: this.#rate });
  }

  /** How many requests to one host are worth having under way: a burst, or two seconds' worth. */
  get usefulConcurrency(): number {
    return Math.max(this.#limits.burst, Math.ceil(this.options.rate * 2));
  }

  /** Resolves when a request to `host` may go; rejects when that would take too long. */
  turn(host: string, urgent = false): Promise<void> {
    return new Promise((resolve, reject) => {
      if (host.length > MAX_HOST_LENGTH)
        throw new FetchError('ADDRESS_BLOCKED', `its host is over ${MAX_HOST_LENGTH} characters long`);
      const waiter = { since: this.options.clock.now(), urgent, resolve, reject };
      const queue = this.#queues.get(host);
      if (!queue) return void this.#serve(host, [waiter]);
      if (queue.length >= MAX_WAITING_PER_HOST) {
        return reject(new FetchError('SERVER_BUSY', `${MAX_WAITING_PER_HOST} requests already wait for ${host}`));
      }
      const place = urgent ? queue.findIndex((other) => !other.urgent) : -1;
      queue.splice(place < 0 ? queue.length : place, 0, waiter);
    });
  }

  /** Heeds a 429. */
  async pause(host: string, retryAt: number | undefined): Promise<void> {
    const now = this.options.clock.now();
    const until = retryAt ?? now + this.#limits.defaultPause;
    if (until <= now) return;
    this.#hosts.pause(host, until);
    if (!this.#limits.shared) return;
    await this.options.db
      .insert(hostLanes)
      .values({ lane: this.name, host, pausedUntil: until })
      .onConflictDoUpdate({
        target: BUCKET_KEY,
        set: { pausedUntil: sql`greatest(${hostLanes.pausedUntil}, ${until})` },
      });
  }

  /** Turns away all who wait, and all who come later. */
  close(): void {
    this.#closing.abort();
  }

  async #serve(host: string, queue: Waiter[]): Promise<void> {
    const { clock, onWait } = this.options;
    const { signal } = this.#closing;
    this.#queues.set(host, queue);
    try {
      while (queue.length > 0) {
        if (signal.aborted) throw stopping();
        const delay = await this.#takeToken(host);
        if (delay) {
          this.#turnAwayLate(host, queue, delay);
          if (queue.length > 0) await sleep(clock, delay.until - clock.now(), signal);
          continue;
        }
        const next = queue.shift() as Waiter;
        onWait(clock.now() - next.since);
        next.resolve();
      }
    } catch (error) {
      for (const waiter of queue) waiter.reject(error);
    } finally {
      this.#queues.delete(host);
    }
  }

  async #takeToken(host: string): Promise<Delay | undefined> {
    const { interval, burst } = this.#rate;
    // With no rate there is nothing to share, so a turn costs no SQL.
    if (!this.#limits.shared || interval === 0) return this.#hosts.takeToken(host);
    const { db, clock } = this.options;
    const now = clock.now();
    const { count } = await db
      .insert(hostLanes)
      .values({ lane: this.name, host, fullAt: now + interval })
      .onConflictDoUpdate({
        target: BUCKET_KEY,
        set: { fullAt: sql`greatest(${hostLanes.fullAt}, ${now}) + ${interval}` },
        setWhere: sql`greatest(${hostLanes.fullAt} - ${(burst - 1) * interval}, ${hostLanes.pausedUntil}) <= ${now}`,
      })
      .prepare('take_token')
      .execute();
    if (count === 1) return undefined;
    const [bucket = { fullAt: now, pausedUntil: now }] = await db
      .select()
      .from(hostLanes)
      .where(and(eq(hostLanes.lane, this.name), eq(hostLanes.host, host)));
    return delayOf(bucket, this.#rate, now);
  }

  #turnAwayLate(host: string, queue: Waiter[], { until, isPaused }: Delay): void {
    const seconds = Math.ceil((until - this.options.clock.now()) / SECOND);
    const message = `${host} has no turn free for ${seconds} s (${isPaused ? 'it answered 429' : 'its rate limit'})`;
    for (const waiter of queue.splice(0)) {
      if (until - waiter.since <= this.#limits.maxWait) queue.push(waiter);
      else
        waiter.reject(new FetchError(isPaused ? 'PUBLISHER_RATE_LIMITED' : 'SERVER_BUSY', message, { retryAt: until }));
    }
  }
}
