import type { FeedItem } from '@freshet/proto';
import type { Freshet } from '../freshet.ts';
import { SIGNED_OUT } from './snapshot.ts';
import { type Timeline, withState } from './timeline.ts';
import type { ItemState } from './types.ts';

/** The server's limit. */
const MAX_IDS_PER_UPDATE = 1000;

/** A list, as its session sees it. */
export interface Member {
  change(edit: (held: Timeline) => Timeline): Promise<void>;
  notify(): void;
  /** Stops, and lets go of every item. */
  end(): Promise<void>;
}

/** What one app's lists share: the changes of state that the server has yet to take, and signing out. */
export class Session {
  readonly members = new Set<Member>();
  #hasEnded = false;
  readonly #freshet: Freshet;
  /** In the order they were made. They lie over the held items, so undoing one is only dropping it. */
  readonly #pending = new Set<{ ids: Set<string>; state: ItemState }>();
  /** An item must be the same object in one snapshot and the next. */
  #overlaid = new WeakMap<FeedItem, FeedItem>();
  #sending: Promise<unknown> = Promise.resolve();

  constructor(freshet: Freshet) {
    this.#freshet = freshet;
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  /** The item as it will be once the server has taken every pending change. */
  withPending(item: FeedItem): FeedItem {
    if (this.#pending.size === 0) return item;
    const overlaid =
      this.#overlaid.get(item) ??
      [...this.#pending].reduce((last, { ids, state }) => (ids.has(item.id) ? withState(last, state) : last), item);
    this.#overlaid.set(item, overlaid);
    return overlaid;
  }

  async updateItems(itemIds: readonly string[], state: ItemState): Promise<void> {
    const calls: Promise<void>[] = [];
    for (let i = 0; i < itemIds.length; i += MAX_IDS_PER_UPDATE) {
      const batch = itemIds.slice(i, i + MAX_IDS_PER_UPDATE);
      calls.push(
        this.showWhileSending(batch, state, () => this.#freshet.feeds.updateItems({ ...state, itemIds: batch })),
      );
    }
    await Promise.all(calls);
  }

  /** Shows a change at once, and keeps it if `send` succeeds. Changes are sent one at a time, so that the last wins. */
  async showWhileSending(itemIds: readonly string[], state: ItemState, send: () => Promise<unknown>): Promise<void> {
    const ids = new Set(itemIds);
    const change = { ids, state };
    this.#pending.add(change);
    this.#announce();
    const keep = (held: Timeline) => held.map((item) => (ids.has(item.id) ? withState(item, state) : item));
    const sent = this.#sending.then(async () => {
      if (this.#hasEnded) throw SIGNED_OUT.error;
      await send();
      await Promise.all([...this.members].map((member) => member.change(keep)));
    });
    this.#sending = sent.catch(() => undefined);
    try {
      await sent;
    } finally {
      this.#pending.delete(change);
      this.#announce();
    }
  }

  async end(): Promise<void> {
    this.#hasEnded = true;
    await Promise.all([...this.members].map((member) => member.end()));
  }

  #announce(): void {
    this.#overlaid = new WeakMap();
    for (const member of this.members) member.notify();
  }
}
