import { hash } from 'node:crypto';
import { type Clock, SECOND } from '@freshet/base/clock';
import { refusal } from '@freshet/base/errors';
import { LRUCache } from 'lru-cache';
import type { Principal } from './caller.ts';

/** How long a key that was revoked on another copy may still begin a call. */
const MAX_AGE = 2 * SECOND;
const MAX_REMEMBERED = 10_000;
/** Calls that wait to be identified count against no other limit, and anyone can send one. */
const MAX_WAITING = 2000;

/** Remembers for a moment whom one kind of credential stands for, so that a burst of calls costs one look-up. */
export class RecentCallers {
  readonly #lookUps: LRUCache<string, Promise<Principal>>;
  readonly #lookUp: (credential: string) => Promise<Principal>;
  #waiting = 0;

  constructor(clock: Clock, lookUp: (credential: string) => Promise<Principal>) {
    const perf = { now: () => clock.now() };
    this.#lookUps = new LRUCache({ max: MAX_REMEMBERED, ttl: MAX_AGE, ttlResolution: 0, perf });
    this.#lookUp = lookUp;
  }

  async find(credential: string): Promise<Principal> {
    if (this.#waiting >= MAX_WAITING) {
      throw refusal('SERVER_BUSY', `${MAX_WAITING} tokens are being checked: try again shortly.`);
    }
    // A JWT can be as long as the headers allow; its digest is not.
    const digest = hash('sha256', credential, 'base64');
    let lookUp = this.#lookUps.get(digest);
    if (!lookUp) {
      lookUp = this.#lookUp(credential);
      this.#lookUps.set(digest, lookUp);
      const forget = () => this.#lookUps.delete(digest);
      // Another copy may make the account at any moment.
      lookUp.then(({ unmadeAccountName }) => unmadeAccountName && forget(), forget);
    }
    this.#waiting++;
    return lookUp.finally(() => this.#waiting--);
  }

  clear(): void {
    this.#lookUps.clear();
  }
}
