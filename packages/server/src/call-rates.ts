import { type Clock, SECOND } from '@freshet/base/clock';
import { refusal } from '@freshet/base/errors';
import { nextTokenAt, withTokenTaken } from '@freshet/base/token-bucket';
import type { Principal } from '@freshet/core/access';
import { LRUCache } from 'lru-cache';

/** How many seconds' worth of calls an account may save up. */
const BURST_SECONDS = 2;
const MAX_ACCOUNTS = 10_000;

/** A token bucket for each account that has called lately. */
export class CallRates {
  readonly #fullAt = new LRUCache<number, number>({ max: MAX_ACCOUNTS });

  constructor(private readonly clock: Clock) {}

  /** Throws if the call is one too many. One that is refused costs the account nothing. */
  count({ accountId, callsPerSecond = Infinity }: Principal): void {
    if (callsPerSecond === Infinity) return;
    const now = this.clock.now();
    const rate = { interval: SECOND / callsPerSecond, burst: Math.max(BURST_SECONDS * callsPerSecond, 1) };
    const fullAt = this.#fullAt.get(accountId) ?? 0;
    const wait = Math.round(nextTokenAt(fullAt, rate) - now);
    // A wait of more than one interval is left over from a lower limit, or from before the clock was set back.
    const isStale = wait > Math.ceil(rate.interval);
    if (wait > 0 && !isStale) {
      const message = `The account is at its limit of ${callsPerSecond} calls a second: try again shortly.`;
      throw refusal('ACCOUNT_LIMIT', message, { retryAfter: wait });
    }
    this.#fullAt.set(accountId, withTokenTaken(isStale ? 0 : fullAt, rate, now));
  }
}
