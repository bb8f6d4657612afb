import { sleep } from '@freshet/base/clock';
import type { Context } from '../../context.ts';
import { loadLogHead } from './cursor.ts';
import { describeStep, type Step } from './step.ts';

/** Polling, unlike LISTEN, works on the embedded database and through a connection pooler. */
const INTERVAL = 100;

interface Waiter {
  accountId: number;
  position: number;
  end(outcome: Step | Promise<never>): void;
}

/** Follows the change log's head for all of this process's watchers, with one small query at a time however many wait. */
export class HeadWatcher {
  readonly #waiters = new Set<Waiter>();
  #isPolling = false;

  constructor(private readonly context: Pick<Context, 'db' | 'clock'>) {}

  /** Resolves once the head is past `position`; with undefined after `ms`, or when `signal` aborts. */
  next(accountId: number, position: number, ms: number, signal: AbortSignal): Promise<Step | undefined> {
    return new Promise((resolve) => {
      const end = (outcome?: Step | Promise<never>) => {
        cancelTimer();
        signal.removeEventListener('abort', giveUp);
        this.#waiters.delete(waiter);
        resolve(outcome);
      };
      const waiter = { accountId, position, end };
      const giveUp = () => end();
      const cancelTimer = this.context.clock.after(ms, giveUp);
      signal.addEventListener('abort', giveUp);
      this.#waiters.add(waiter);
      if (!this.#isPolling) void this.#poll(position);
    });
  }

  async #poll(start: number): Promise<void> {
    const { db, clock } = this.context;
    this.#isPolling = true;
    let step: Step = { from: start, to: start, accounts: new Map() };
    try {
      while (this.#waiters.size > 0) {
        const head = await loadLogHead(db);
        if (head !== step.to) {
          const accountIds = new Set([...this.#waiters].map((waiter) => waiter.accountId));
          step = await describeStep(db, step.to, head, [...accountIds]);
        }
        for (const waiter of this.#waiters) if (waiter.position < head) waiter.end(step);
        await sleep(clock, INTERVAL);
      }
    } catch (error) {
      for (const waiter of this.#waiters) waiter.end(Promise.reject(error));
    } finally {
      this.#isPolling = false;
    }
  }
}
