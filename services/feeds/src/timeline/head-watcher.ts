import { type Clock, sleep } from '@freshet/clock';
import { changeLogHead, type Database, feedLinkChannels, feedLinks, itemChanges, items } from '@freshet/db';
import type { LinkSelection } from '@freshet/links';
import { and, eq, gt, lte } from 'drizzle-orm';

/** A stretch of the change log, and whom it concerns. */
export interface Step {
  from: number;
  to: number;
  linkIds: Set<number>;
  channels: Set<string>;
}

/** Polling, unlike LISTEN, works on the embedded database and through a connection pooler. */
const INTERVAL = 100;

export async function readHead(db: Database): Promise<number> {
  const [head] = await db.select().from(changeLogHead);
  return head?.position ?? 0;
}

export const concerns = ({ linkIds, channels }: Step, { ids, channel }: LinkSelection): boolean =>
  (ids.length === 0 || ids.some((id) => linkIds.has(id))) && (!channel || channels.has(channel));

/** Follows the change log's head for all of this process's watchers, with one small query at a time however many wait. */
export class HeadWatcher {
  readonly #waiters = new Set<{ position: number; resolve(step: Step): void; reject(error: unknown): void }>();
  #isPolling = false;

  constructor(private readonly context: { db: Database; clock: Clock }) {}

  /** Resolves once the head is past `position`; with undefined after `ms`, or when `signal` aborts. */
  next(position: number, ms: number, signal: AbortSignal): Promise<Step | undefined> {
    return new Promise((resolve, reject) => {
      const leave = () => {
        cancelTimer();
        signal.removeEventListener('abort', giveUp);
        this.#waiters.delete(waiter);
      };
      const waiter = {
        position,
        resolve(step?: Step) {
          leave();
          resolve(step);
        },
        reject(error: unknown) {
          leave();
          reject(error);
        },
      };
      const giveUp = () => waiter.resolve();
      const cancelTimer = this.context.clock.after(ms, giveUp);
      signal.addEventListener('abort', giveUp);
      this.#waiters.add(waiter);
      if (!this.#isPolling) void this.#poll(position);
    });
  }

  async #poll(start: number): Promise<void> {
    const { db, clock } = this.context;
    this.#isPolling = true;
    let step: Step = { from: start, to: start, linkIds: new Set(), channels: new Set() };
    try {
      while (this.#waiters.size > 0) {
        const head = await readHead(db);
        if (head !== step.to) step = await this.#describe(step.to, head);
        for (const waiter of this.#waiters) if (waiter.position < head) waiter.resolve(step);
        await sleep(clock, INTERVAL);
      }
    } catch (error) {
      for (const waiter of this.#waiters) waiter.reject(error);
    } finally {
      this.#isPolling = false;
    }
  }

  async #describe(from: number, to: number): Promise<Step> {
    const { db } = this.context;
    const changed = db
      .selectDistinct({ linkId: items.feedLinkId })
      .from(itemChanges)
      .innerJoin(items, eq(items.id, itemChanges.itemId))
      .where(and(gt(itemChanges.position, from), lte(itemChanges.position, to)));
    const pruned = db.select({ linkId: feedLinks.id }).from(feedLinks).where(gt(feedLinks.prunedAt, from));
    const touched = changed.union(pruned).as('touched');
    const rows = await db
      .select({ linkId: touched.linkId, channel: feedLinkChannels.channel })
      .from(touched)
      .leftJoin(feedLinkChannels, eq(feedLinkChannels.feedLinkId, touched.linkId));
    return {
      from,
      to,
      linkIds: new Set(rows.map((row) => row.linkId)),
      channels: new Set(rows.flatMap((row) => row.channel ?? [])),
    };
  }
}
