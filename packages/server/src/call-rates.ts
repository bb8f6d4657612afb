import { type Clock, SECOND } from '@freshet/base/clock';
import { refusal } from '@freshet/base/errors';
import type { Principal } from '@freshet/core/access';
import { LRUCache } from 'lru-cache';

/** How long an account may save up its calls. */
const BURST = 2 * SECOND;
const MAX_ACCOUNTS = 10_000;

/** A token bucket for each account that has called lately. */
export class CallRates {
  readonly #buckets = new LRUCache<number, { calls: number; at: number }>({ max: MAX_ACCOUNTS });

  constructor(private readonly clock: Clock) {}

  /** Throws if the call is one too many. One that is refused costs the account nothing. */
  count({ accountId, callsPerSecond = Infinity }: Principal): void {
    if (callsPerSecond === Infinity) return;
    const now = this.clock.now();
    const interval = SECOND / callsPerSecond;
    const last = this.#buckets.get(accountId);
    const savedUp = last ? last.calls + Math.max(now - last.at, 0) / interval : Infinity;
    const calls = Math.min(savedUp, Math.max(BURST / interval, 1));
    if (calls < 1) {
      const message = `The account is at its limit of ${callsPerSecond} calls a second: try again shortly.`;
      throw refusal('ACCOUNT_LIMIT', message, { retryAfter: Math.ceil((1 - calls) * interval) });
    }
    this.#buckets.set(accountId, { calls: calls - 1, at: now });
  }
}
