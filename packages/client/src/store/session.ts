import { Code, ConnectError } from '@connectrpc/connect';
import type { Clock } from '@freshet/base/clock';
import type { FeedItem } from '@freshet/proto';
import type { Freshet } from '../freshet.ts';
import { type Marks, Outbox } from './outbox.ts';
import { Storage } from './storage.ts';
import { type Timeline, withState } from './timeline.ts';
import type { ForgetOptions } from './types.ts';

export const SIGNED_OUT = new ConnectError('signed out', Code.Unauthenticated);

/** A list, as its session sees it. */
export interface Member {
  change(edit: (held: Timeline) => Timeline): Promise<void>;
  notify(): void;
  /** Stops, and lets go of every item. */
  end(): Promise<void>;
}

function withMarks(item: FeedItem, marks: Marks): FeedItem {
  const marked = withState(item, marks.get(item.id) ?? {});
  const savedStoryItemIds = item.savedStoryItemIds.filter((id) => marks.get(id)?.saved !== false);
  return savedStoryItemIds.length < item.savedStoryItemIds.length ? { ...marked, savedStoryItemIds } : marked;
}

/** What one app's lists share: storage, the marks that the server has yet to take, and signing out. */
export class Session {
  readonly members = new Set<Member>();
  readonly storage: Storage;
  readonly outbox: Outbox;
  hasEnded = false;
  /** An item must be the same object in one snapshot and the next. */
  #overlaid = new WeakMap<FeedItem, FeedItem>();

  constructor(
    readonly freshet: Freshet,
    name: string,
    readonly clock: Clock,
  ) {
    this.storage = new Storage(name, clock);
    this.outbox = new Outbox({
      freshet,
      clock,
      storage: this.storage,
      onChange: () => {
        this.#overlaid = new WeakMap();
        for (const member of this.members) member.notify();
      },
      onDelivered: (marks) => {
        const keep = (held: Timeline) => held.map((item) => withMarks(item, marks));
        return Promise.all([...this.members].map((member) => member.change(keep)));
      },
    });
    this.outbox.sendNow();
  }

  /** The item as it will be once the server has taken every waiting mark. */
  withWaitingMarks(item: FeedItem): FeedItem {
    if (this.outbox.waiting.size === 0) return item;
    const overlaid = this.#overlaid.get(item) ?? withMarks(item, this.outbox.waiting);
    this.#overlaid.set(item, overlaid);
    return overlaid;
  }

  async end(options: ForgetOptions): Promise<void> {
    this.hasEnded = true;
    this.outbox.close(SIGNED_OUT);
    await Promise.all([this.storage.forget(options), ...[...this.members].map((member) => member.end())]);
  }
}
