import type { Clock } from '@freshet/clock';
import type { FeedItem } from '@freshet/proto';
import type { ItemCache } from './cache.ts';
import type { Contents } from './snapshot.ts';
import { age, keyOf, merge, splitAt, type Timeline } from './timeline.ts';

export interface Limits {
  maxAgeMs: number;
  retentionMs: number;
  maxItems: number;
}

/** The items that a store holds, in memory and in the cache. Changes apply one at a time, in the order asked. */
export class Holdings {
  #timeline: Timeline = [];
  #cacheError: Error | undefined;
  readonly #cache: ItemCache;
  readonly #limits: Limits;
  readonly #clock: Clock;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(cache: ItemCache, limits: Limits, clock: Clock) {
    this.#cache = cache;
    this.#limits = limits;
    this.#clock = clock;
  }

  /** What is held, as old as it is at `now`. */
  at(now: number): Contents {
    this.#timeline = age(this.#timeline, now);
    const [items, olderItems] = splitAt(this.#timeline, this.#limits.maxAgeMs, now);
    return { items, olderItems, cacheError: this.#cacheError };
  }

  open(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#attempt(async () => {
        this.#timeline = merge([], await this.#cache.read(), this.#clock.now());
      });
      await this.#commit([], () => true);
    });
  }

  save(items: readonly FeedItem[]): Promise<void> {
    return this.#inTurn(() => this.#commit(items, () => true));
  }

  /** Saves a whole listing. An item young enough to be in it, and missing, is gone from the server. */
  replace(items: readonly FeedItem[]): Promise<void> {
    return this.#inTurn(() => {
      const [, older] = splitAt(this.#timeline, this.#limits.maxAgeMs, this.#clock.now());
      const staying = new Set([...items, ...older].map(keyOf));
      return this.#commit(items, (item) => staying.has(keyOf(item)));
    });
  }

  clear(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#attempt(() => this.#cache.clear());
      this.#timeline = [];
    });
  }

  async #commit(incoming: readonly FeedItem[], stays: (item: FeedItem) => boolean): Promise<void> {
    const now = this.#clock.now();
    const [retained] = splitAt(merge(this.#timeline, incoming, now).filter(stays), this.#limits.retentionMs, now);
    const next = retained.slice(0, this.#limits.maxItems);
    const [incomingKeys, nextKeys] = [new Set(incoming.map(keyOf)), new Set(next.map(keyOf))];
    const put = next.filter((item) => incomingKeys.has(keyOf(item)));
    const remove = this.#timeline.filter((item) => !nextKeys.has(keyOf(item)));
    if (put.length + remove.length === 0) return;
    await this.#attempt(() => this.#cache.write({ put, remove }));
    this.#timeline = next;
  }

  /** A browser may refuse or run out of storage, which must not stop the reading. */
  async #attempt(work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
      this.#cacheError = undefined;
    } catch (cause) {
      this.#cacheError = new Error(`IndexedDB failed: ${cause}`, { cause });
    }
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const turn = this.#queue.then(work);
    this.#queue = turn.catch(() => undefined);
    return turn;
  }
}
