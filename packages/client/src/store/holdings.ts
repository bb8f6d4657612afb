import type { Clock } from '@freshet/base/clock';
import type { Cache } from './cache.ts';
import type { ListRules } from './list-rules.ts';
import { age, keyOf, merge, splitAt, type Timeline } from './timeline.ts';

/** The items that a list holds, in memory and in the cache. Changes apply one at a time, in the order asked. */
export class Holdings {
  #timeline: Timeline = [];
  #cacheError: Error | undefined;
  #opened: { accountKey: string; cache: Cache } | undefined;
  readonly #cacheOf: (accountKey: string) => Cache;
  readonly #rules: ListRules;
  readonly #clock: Clock;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(cacheOf: (accountKey: string) => Cache, rules: ListRules, clock: Clock) {
    this.#cacheOf = cacheOf;
    this.#rules = rules;
    this.#clock = clock;
  }

  /** What is held, with its freshness as of now. */
  get timeline(): Timeline {
    this.#timeline = age(this.#timeline, this.#clock.now());
    return this.#timeline;
  }

  get cacheError(): Error | undefined {
    return this.#cacheError;
  }

  /** Holds that account's cached items, in place of any other's. */
  open(accountKey: string): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#opened?.accountKey === accountKey) return;
      const cache = this.#cacheOf(accountKey);
      this.#opened = { accountKey, cache };
      this.#timeline = [];
      await this.#attempt(async () => {
        this.#timeline = merge([], await cache.read(), this.#rules.order, this.#clock.now());
      });
      await this.#commit((held) => held);
    });
  }

  change(edit: (held: Timeline) => Timeline): Promise<void> {
    return this.#inTurn(() => this.#commit(edit));
  }

  clear(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#attempt(async () => this.#opened?.cache.clear());
      this.#timeline = [];
    });
  }

  async #commit(edit: (held: Timeline) => Timeline): Promise<void> {
    const held = this.#timeline;
    const [retained] = splitAt(edit(held), this.#rules.retentionMs, this.#clock.now());
    const all = retained.slice(0, this.#rules.maxItems);
    const [unchanged, keys] = [new Set(held), new Set(all.map(keyOf))];
    const put = all.filter((item) => !unchanged.has(item));
    const remove = held.filter((item) => !keys.has(keyOf(item)));
    if (put.length + remove.length === 0) return;
    await this.#attempt(async () => this.#opened?.cache.write({ put, remove, all }));
    this.#timeline = all;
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
