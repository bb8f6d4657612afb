import type { ListRules } from './list-rules.ts';
import type { Session } from './session.ts';
import { age, isSame, merge, splitAt, type Timeline } from './timeline.ts';

/** The items that a list holds, in memory and in the cache. Changes apply one at a time, in the order asked. */
export class Holdings {
  /** Why the cache last failed, if it did. */
  cacheError: Error | undefined;
  #timeline: Timeline = [];
  #accountKey: string | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly session: Session,
    private readonly rules: ListRules,
  ) {}

  /** What is held, with its freshness as of now. */
  get timeline(): Timeline {
    this.#timeline = age(this.#timeline, this.session.clock.now());
    return this.#timeline;
  }

  /** Holds that account's cached items, in place of any other's. */
  open(accountKey: string): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#accountKey === accountKey) return;
      this.#accountKey = accountKey;
      this.#timeline = [];
      await this.#attempt(async () => {
        const cached = await this.session.storage.readList([accountKey, this.rules.key]);
        this.#timeline = merge([], cached, this.rules.order, this.session.clock.now());
      });
      await this.#commit((held) => held);
    });
  }

  change(edit: (held: Timeline) => Timeline): Promise<void> {
    return this.#inTurn(() => this.#commit(edit));
  }

  /** Fills an empty list from the account's other cached lists, for want of the server. */
  borrow(): Promise<void> {
    return this.#inTurn(async () => {
      const { storage, clock } = this.session;
      const { borrow, order } = this.rules;
      if (!borrow || this.#accountKey === undefined || this.#timeline.length > 0) return;
      const lists = await storage.readLists(this.#accountKey).catch(() => []);
      await this.#commit(() => merge([], borrow(lists, clock.now()), order, clock.now()));
    });
  }

  async #commit(edit: (held: Timeline) => Timeline): Promise<void> {
    const held = this.#timeline;
    const [retained] = splitAt(edit(held), this.rules.retentionMs, this.session.clock.now());
    const all = retained.slice(0, this.rules.maxItems);
    if (isSame(all, held)) return;
    const accountKey = this.#accountKey;
    if (accountKey !== undefined) {
      const cached = all.slice(0, this.rules.maxCached);
      await this.#attempt(() => this.session.storage.writeList([accountKey, this.rules.key], cached));
    }
    this.#timeline = all;
  }

  /** A browser may refuse or run out of storage, which must not stop the reading. */
  async #attempt(work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
      this.cacheError = undefined;
    } catch (cause) {
      this.cacheError = new Error(`IndexedDB failed: ${cause}`, { cause });
    }
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const turn = this.#queue.then(work);
    this.#queue = turn.catch(() => undefined);
    return turn;
  }
}
