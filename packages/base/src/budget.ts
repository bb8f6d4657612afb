import { type Clock, SECOND } from './clock.ts';
import { refusal } from './errors.ts';

export interface BudgetLimits {
  /** What all the work under way may cost together. One piece that costs more runs alone. */
  size: number;
  /** No owner starts more while it holds this much. */
  share: number;
  maxWaiting: number;
  /** In milliseconds. */
  longestWait: number;
}

/** Who wants room, and for how long they still do. */
export interface Claimant {
  /** Those with the same owner, such as an account, share one turn. */
  owner: string | number;
  signal?: AbortSignal;
}

interface Waiter {
  cost: number;
  admit(): void;
  refuse(error: unknown): void;
}

const busy = () =>
  refusal('SERVER_BUSY', 'The server has no room for so much just now: try again shortly.', { retryAfter: SECOND });

/** Bounds the work under way by its cost. Owners take turns, and wait only so long. */
export class Budget {
  readonly #clock: Clock;
  readonly #limits: BudgetLimits;
  readonly #held = new Map<Claimant['owner'], number>();
  /** The first owner is next, and then goes to the back. */
  readonly #waiting = new Map<Claimant['owner'], Set<Waiter>>();
  #heldInAll = 0;
  #waitingInAll = 0;

  constructor(clock: Clock, limits: BudgetLimits) {
    this.#clock = clock;
    this.#limits = limits;
  }

  async run<T>(claimant: Claimant, cost: number, work: () => Promise<T>): Promise<T> {
    const release = await this.take(claimant, cost);
    try {
      return await work();
    } finally {
      release();
    }
  }

  /** Waits for room, and gives the function that frees it. */
  take({ owner, signal }: Claimant, cost: number): Promise<() => void> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const queue = this.#waiting.get(owner) ?? new Set();
      const leave = () => {
        cancelTimer();
        signal?.removeEventListener('abort', giveUp);
        this.#waitingInAll--;
        if (queue.delete(waiter) && queue.size === 0) this.#waiting.delete(owner);
      };
      const waiter: Waiter = {
        cost,
        admit: () => {
          leave();
          resolve(this.#hold(owner, cost));
        },
        refuse: (error) => {
          leave();
          reject(error);
          this.#admitWaiting();
        },
      };
      const giveUp = () => waiter.refuse(signal?.reason);
      const cancelTimer = this.#clock.after(this.#limits.longestWait, () => waiter.refuse(busy()));
      signal?.addEventListener('abort', giveUp);
      this.#waiting.set(owner, queue.add(waiter));
      this.#waitingInAll++;
      this.#admitWaiting();
      if (this.#waitingInAll > this.#limits.maxWaiting) this.#costliestWaiter()?.refuse(busy());
    });
  }

  #hold(owner: Claimant['owner'], cost: number): () => void {
    const count = (change: number) => {
      const held = (this.#held.get(owner) ?? 0) + change;
      if (held > 0) this.#held.set(owner, held);
      else this.#held.delete(owner);
      this.#heldInAll += change;
    };
    count(cost);
    let isHeld = true;
    return () => {
      if (isHeld) count(-cost);
      isHeld = false;
      this.#admitWaiting();
    };
  }

  /** While a large piece waits for room, only pieces of a sixteenth of the budget or less may pass it. */
  #admitWaiting(): void {
    const { size, share } = this.#limits;
    let isOneAhead = false;
    for (const [owner, queue] of this.#waiting) {
      const [waiter] = queue;
      if (!waiter || (this.#held.get(owner) ?? 0) >= share) continue;
      const fits = this.#heldInAll === 0 || this.#heldInAll + waiter.cost <= size;
      if (!fits || (isOneAhead && waiter.cost > size / 16)) {
        isOneAhead = true;
        continue;
      }
      waiter.admit();
      // A map's iteration reaches what is added meanwhile, so the owner gets another turn after the rest.
      if (this.#waiting.delete(owner)) this.#waiting.set(owner, queue);
    }
  }

  /** A full queue sheds the newest of the owner who asks most, so that a flood cannot keep others out. */
  #costliestWaiter(): Waiter | undefined {
    const queues = [...this.#waiting.values()].map((queue) => [...queue]);
    const costOf = (queue: Waiter[]) => queue.reduce((sum, { cost }) => sum + cost, 0);
    return queues.reduce((worst, queue) => (costOf(queue) >= costOf(worst) ? queue : worst), []).at(-1);
  }
}
