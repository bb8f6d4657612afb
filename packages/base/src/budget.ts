import { setImmediate, setTimeout } from 'node:timers/promises';
import { KB, MB } from './bytes.ts';
import { type Clock, SECOND } from './clock.ts';
import { addToCount, sumOf } from './collections.ts';
import { refusal } from './errors.ts';

interface BudgetLimits {
  /** What all claims may hold together. One at a time may go past it, if it is larger or has begun and must grow. */
  size: number;
  /** Further room for tiny claims, and for owners who hold at most a quarter of it. */
  reserve?: number;
  /** An owner who holds this much waits with its other claims. */
  share?: number;
  /** What the claims that wait may ask for together. */
  maxWaiting?: number;
  /** In milliseconds. */
  longestWait?: number;
}

/** Each service has one budget of these bytes for its heavy work. Each is in memory about three times. */
export const HEAVY_WORK = {
  size: 24 * MB,
  reserve: 8 * MB,
  share: 12 * MB,
  maxWaiting: 512 * MB,
  longestWait: 10 * SECOND,
} satisfies BudgetLimits;

/** A message or a download up to this size is not heavy work. */
export const LIGHT = 128 * KB;

export interface Claimant {
  /** Claims with the same owner, such as an account or a publisher's host, share one turn. */
  owner: string | number;
  /** Ends a wait. */
  signal?: AbortSignal;
  /** The operator's own calls take their turns, but have no share to keep within. */
  isUnbounded?: boolean;
  /** It is never refused, so the number of such claims needs a bound of its own. */
  isPatient?: boolean;
  /** Drops a client that has stalled. */
  cutOff?(): void;
}

/** One piece of work's part of a budget. */
export interface Claim {
  readonly size: number;
  /** Grows to at least `size`, if that needs no wait. */
  tryHold(size: number): boolean;
  /** Grows to at least `size` in its owner's turn, or fails with SERVER_BUSY. */
  hold(size: number): Promise<void>;
  /** For a body of which `size` bytes have come. Gives a promise when no more may be read until it resolves. */
  receive(size: number, statedSize?: number): Promise<void> | undefined;
  /** Says that only its client holds it up now, so that it may be cut off. `unsent` is all that it still holds. */
  awaitClient(unsent?: number): void;
  release(): void;
  /** Releases it for good. */
  close(): void;
}

interface Holder extends Claimant {
  size: number;
  isClosed: boolean;
  wait?: { size: number; end(error?: unknown): void };
}

/** Of the reserve, what counts as a tiny claim. */
const TINY = 1 / 512;
/** While room is short, a client has this long to take or send what it holds, and a second more for each megabyte. */
const GRACE = 2 * SECOND;

const busy = () =>
  refusal('SERVER_BUSY', 'The server has no room for so much just now: try again shortly.', { retryAfter: SECOND });

const wanted = ({ wait, size }: Holder) => (wait ? wait.size - size : 0);

/** Bounds the work under way by its size. Owners take turns, and wait only so long. */
export class Budget {
  /** Called for each client that is cut off. */
  onCutOff = () => {};
  /** What all claims hold, and what those that wait ask for. Only the budget changes these. */
  held = 0;
  waiting = 0;
  readonly #limits: Required<BudgetLimits>;
  readonly #heldByOwner = new Map<Claimant['owner'], number>();
  /** The first owner is next, and then goes to the back. */
  readonly #queues = new Map<Claimant['owner'], Holder[]>();
  /** Since when each has waited for its client, the earliest first. */
  readonly #stalled = new Map<Holder, number>();
  /** The claim that may go past the size. Without one, claims that must grow could wait for each other for ever. */
  #overdrawn: Holder | undefined;
  #isSweepSet = false;

  constructor(
    private readonly clock: Clock,
    limits: BudgetLimits,
  ) {
    this.#limits = { reserve: 0, share: Infinity, maxWaiting: Infinity, longestWait: Infinity, ...limits };
  }

  heldBy(owner: Claimant['owner']): number {
    return this.#heldByOwner.get(owner) ?? 0;
  }

  waitingOf(owner: Claimant['owner']): number {
    return this.#queues.get(owner)?.length ?? 0;
  }

  /** Runs `work` in one place of a budget that counts places. */
  async inTurn<T>(claimant: Claimant, work: () => Promise<T>): Promise<T> {
    const claim = this.open(claimant);
    try {
      await claim.hold(1);
      return await work();
    } finally {
      claim.close();
    }
  }

  /** Gives a claim that holds nothing yet. */
  open(claimant: Claimant): Claim {
    const holder: Holder = { size: 0, isClosed: false, ...claimant };
    const release = () => {
      if (holder.size === 0 && !holder.wait) return;
      holder.wait?.end(busy());
      this.#settle(holder, 0);
    };
    return {
      get size() {
        return holder.size;
      },
      tryHold: (size) => this.#tryHold(holder, size),
      hold: async (size) => (this.#tryHold(holder, size) ? undefined : this.#wait(holder, size)),
      receive: (size, statedSize = 0) => {
        if (size <= Math.max(holder.size, holder.wait?.size ?? 0, LIGHT)) return undefined;
        const expected = statedSize >= size ? statedSize : Math.ceil(size * 1.25);
        return this.#tryHold(holder, expected) ? undefined : this.#wait(holder, expected);
      },
      awaitClient: (unsent) => {
        if (holder.isClosed) return;
        if (unsent !== undefined) this.#settle(holder, unsent);
        if (holder.size === 0) return;
        if (!this.#stalled.has(holder)) this.#stalled.set(holder, this.clock.now());
        this.#sweepSoon();
      },
      release,
      close() {
        holder.isClosed = true;
        release();
      },
    };
  }

  #tryHold(holder: Holder, size: number): boolean {
    if (size <= holder.size) {
      this.#stalled.delete(holder);
      return true;
    }
    return !holder.isClosed && !holder.wait && this.#grant(holder, size, this.#queues.size > 0);
  }

  /** Only light claims may pass those that wait. */
  #grant(holder: Holder, size: number, isBehindOthers: boolean): boolean {
    const { size: room, reserve, share } = this.#limits;
    const ownersOthers = this.heldBy(holder.owner) - holder.size;
    const isLight = size <= reserve * TINY || ownersOthers + size <= reserve / 4;
    const isWithinShare = isLight || holder.isUnbounded || ownersOthers < share;
    const total = this.held - (this.#overdrawn?.size ?? 0) - holder.size + size;
    const fits = isLight ? total <= room + reserve : total <= room && isWithinShare && !isBehindOthers;
    if (!fits && this.#overdrawn !== holder) {
      const needsOverdraft = holder.size > 0 || (size > room && isWithinShare);
      if (this.#overdrawn || !needsOverdraft) return false;
      this.#overdrawn = holder;
    }
    holder.wait?.end();
    this.#resize(holder, size);
    return true;
  }

  #wait(holder: Holder, size: number): Promise<void> {
    const { owner, signal, isPatient } = holder;
    const { maxWaiting, longestWait } = this.#limits;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (holder.isClosed) throw busy();
      holder.wait?.end(busy());
      this.#stalled.delete(holder);
      const queue = this.#queues.get(owner) ?? [];
      const queued = isPatient ? 0 : size - holder.size;
      const end = (error?: unknown) => {
        cancelTimer?.();
        signal?.removeEventListener('abort', onAbort);
        holder.wait = undefined;
        this.waiting -= queued;
        queue.splice(queue.indexOf(holder), 1);
        if (queue.length === 0) this.#queues.delete(owner);
        if (error) reject(error);
        else resolve();
      };
      const giveUp = (error: unknown) => {
        end(error);
        this.#admitWaiting();
      };
      const onAbort = () => giveUp(signal?.reason);
      const isTimed = !isPatient && longestWait < Infinity;
      const cancelTimer = isTimed ? this.clock.after(longestWait, () => giveUp(busy())) : undefined;
      signal?.addEventListener('abort', onAbort);
      holder.wait = { size, end };
      this.waiting += queued;
      // What has begun goes before its owner's new work, since it holds room until it is done.
      const firstNew = holder.size > 0 ? queue.findIndex((other) => other.size === 0) : -1;
      queue.splice(firstNew < 0 ? queue.length : firstNew, 0, holder);
      this.#queues.set(owner, queue);
      this.#admitWaiting();
      while (this.waiting > Math.max(maxWaiting, queued)) this.#newestOfGreediest()?.wait?.end(busy());
    });
  }

  #admitWaiting(): void {
    let isOneAhead = false;
    for (const [owner, queue] of this.#queues) {
      const [holder] = queue;
      if (!holder?.wait) continue;
      if (!this.#grant(holder, holder.wait.size, isOneAhead)) {
        // Room is saved up for a claim that lacks nothing else.
        const isWithinShare = holder.isUnbounded || this.heldBy(owner) < this.#limits.share;
        isOneAhead ||= isWithinShare && holder.wait.size <= this.#limits.size;
      } else if (this.#queues.delete(owner)) {
        // A map's iteration reaches what is added meanwhile, so the owner gets another turn after the rest.
        this.#queues.set(owner, queue);
      }
    }
    this.#sweepSoon();
  }

  /** A full queue sheds from the owner who asks most, so that a flood cannot keep others out. */
  #newestOfGreediest(): Holder | undefined {
    const queues = [...this.#queues.values()].map((queue) => queue.filter(({ isPatient }) => !isPatient));
    return queues.reduce((most, queue) => (sumOf(queue, wanted) >= sumOf(most, wanted) ? queue : most), []).at(-1);
  }

  #resize(holder: Holder, size: number): void {
    addToCount(this.#heldByOwner, holder.owner, size - holder.size);
    this.held += size - holder.size;
    holder.size = size;
    this.#stalled.delete(holder);
  }

  /** The claim will not grow again. */
  #settle(holder: Holder, size: number): void {
    if (this.#overdrawn === holder) this.#overdrawn = undefined;
    this.#resize(holder, size);
    this.#admitWaiting();
  }

  #sweepSoon(): void {
    const isShort = this.#queues.size > 0 || this.held > this.#limits.size + this.#limits.reserve;
    if (this.#isSweepSet || this.#stalled.size === 0 || !isShort) return;
    this.#isSweepSet = true;
    this.clock.after(GRACE / 4, () => {
      this.#isSweepSet = false;
      this.#cutOffStalled();
      this.#admitWaiting();
    });
  }

  /** Cuts off those that have stalled longest, until there will be room for all that wait. */
  #cutOffStalled(): void {
    let excess = this.held + sumOf([...this.#queues.values()].flat(), wanted) - this.#limits.size;
    for (const [holder, stalledAt] of this.#stalled) {
      const { size } = holder;
      if (excess <= 0 || this.clock.now() < stalledAt + GRACE + (size / MB) * SECOND) continue;
      excess -= size;
      this.#settle(holder, 0);
      holder.cutOff?.();
      this.onCutOff();
    }
  }
}

/** How much is serialised between two turns of the event loop. */
const SLICE = 64 * KB;

/** Resolves when a message of this size may be serialised, which blocks the thread. */
export type Pace = (size: number) => Promise<void>;

/**
 * Other calls get in between messages, and while claims wait for room in the budget they get two thirds of the time.
 * That is the thread's real time, so it is not the clock's.
 */
export function pacer(budget: Budget): Pace {
  let slice = { size: 0, begun: Promise.resolve() };
  async function rest(): Promise<void> {
    const start = performance.now();
    await setImmediate();
    if (budget.waiting > 0) await setTimeout(Math.min(2 * (performance.now() - start), SECOND));
  }
  return (size) => {
    const { begun } = slice;
    slice.size += size;
    if (slice.size >= SLICE) slice = { size: 0, begun: begun.then(rest) };
    return begun;
  };
}
