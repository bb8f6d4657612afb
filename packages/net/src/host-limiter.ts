import { type BackOff, backOff } from '@freshet/base/back-off';
import { type Clock, MINUTE, SECOND } from '@freshet/base/clock';
import { nextTokenAt, type Rate, withTokenTaken } from '@freshet/base/token-bucket';
import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';

/** A host's token bucket. */
interface Bucket {
  fullAt: number;
  pausedUntil: number;
}

/** Why a host has no token to give. */
export interface Delay {
  until: number;
  /** The host itself has asked us to wait. */
  isPaused: boolean;
}

interface HostLimits {
  /** Requests under way to one host. */
  perHost?: number;
  rate?: Rate;
}

interface HostRecord extends Bucket {
  /** Requests in a row that went unanswered. */
  silences: number;
  restsUntil: number;
}

const MAX_HOSTS = 50_000;
const NO_RATE: Rate = { interval: 0, burst: 1 };
const SILENCES_TO_REST = 3;
const REST: BackOff = { first: 30 * SECOND, longest: 10 * MINUTE };

export const delayOf = ({ fullAt, pausedUntil }: Bucket, rate: Rate, now: number): Delay => ({
  until: Math.max(nextTokenAt(fullAt, rate), pausedUntil),
  isPaused: pausedUntil > now,
});

/** What one process may ask of each host: how often, how much at once, and when not at all. */
export class HostLimiter {
  readonly #perHost: number;
  readonly #rate: Rate;
  readonly #inUse = new Map<string, { count: number; place?: LimitFunction }>();
  // `max` would allocate every entry at once.
  readonly #records = new LRUCache<string, HostRecord>({ maxSize: MAX_HOSTS, sizeCalculation: () => 1 });

  constructor(
    private readonly clock: Clock,
    { perHost = Infinity, rate = NO_RATE }: HostLimits,
  ) {
    this.#perHost = perHost;
    this.#rate = rate;
  }

  /** Takes one of the host's tokens, or says why there is none. */
  takeToken(host: string): Delay | undefined {
    const now = this.clock.now();
    const record = this.#recordOf(host);
    const delay = delayOf(record, this.#rate, now);
    if (delay.until > now) return delay;
    record.fullAt = withTokenTaken(record.fullAt, this.#rate, now);
    return undefined;
  }

  pause(host: string, until: number): void {
    const record = this.#recordOf(host);
    record.pausedUntil = Math.max(record.pausedUntil, until);
  }

  /** Runs `work` once there is a place for it. */
  async run<T>(host: string, work: () => Promise<T>): Promise<T> {
    const use = this.#use(host);
    use.place ??= pLimit(this.#perHost);
    try {
      return await use.place(work);
    } finally {
      this.#release(host);
    }
  }

  /** For a caller that keeps within `spare` itself. Counts a request until the result is called, once. */
  hold(host: string): () => void {
    this.#use(host);
    return () => this.#release(host);
  }

  underWay(host: string): number {
    return this.#inUse.get(host)?.count ?? 0;
  }

  /** How many more requests the host may have under way. */
  spare(host: string): number {
    const { silences = 0, restsUntil = 0 } = this.#records.peek(host) ?? {};
    if (restsUntil > this.clock.now()) return 0;
    return Math.max((silences < SILENCES_TO_REST ? this.#perHost : 1) - this.underWay(host), 0);
  }

  /** What each host has to spare, if that is less than `perHost`. */
  narrowed(): Map<string, number> {
    const spares = [...this.#inUse.keys(), ...this.#records.keys()].map((host) => [host, this.spare(host)] as const);
    return new Map(spares.filter(([, spare]) => spare < this.#perHost));
  }

  /** After three in a row a host rests, longer each time. Between rests it gets one request at a time. */
  recordSilence(host: string): void {
    const now = this.clock.now();
    const record = this.#recordOf(host);
    // Requests that were under way when the rest began tell nothing new.
    if (now < record.restsUntil) return;
    const rests = ++record.silences - SILENCES_TO_REST + 1;
    if (rests > 0) record.restsUntil = now + backOff(rests, REST);
  }

  recordAnswer(host: string): void {
    const record = this.#records.peek(host);
    if (record) record.silences = record.restsUntil = 0;
  }

  #recordOf(host: string): HostRecord {
    const record = this.#records.get(host) ?? { fullAt: 0, pausedUntil: 0, silences: 0, restsUntil: 0 };
    this.#records.set(host, record);
    return record;
  }

  #use(host: string) {
    const use = this.#inUse.get(host) ?? { count: 0 };
    this.#inUse.set(host, use);
    use.count++;
    return use;
  }

  #release(host: string): void {
    const use = this.#inUse.get(host);
    if (use && --use.count === 0) this.#inUse.delete(host);
  }
}
