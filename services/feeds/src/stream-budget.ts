import { setImmediate } from 'node:timers/promises';
import { type Clock, SECOND } from '@freshet/base/clock';
import { KB, MB } from '@freshet/base/settings';
import { Counter, Gauge, type Registry } from 'prom-client';

/** The messages that callers have not taken yet. Each is in memory about three times, as an object and as bytes. */
const MAX_HELD = 32 * MB;
/** The last quarter is kept for small messages, so that live updates pass while replays wait. */
const MAX_HELD_FOR_LARGE = 24 * MB;
const SMALL = 16 * KB;

const MIN_BATCH_SIZE = 32 * KB;
const MAX_BATCH_SIZE = 512 * KB;

/** How much is serialised between two turns of the event loop. */
const SLICE = 64 * KB;

/** While others wait for room, a caller has this long to take a message. */
const GRACE = 2 * SECOND;

interface Holder {
  size: number;
  /** When its message was handed over; undefined while the room is only reserved. */
  sentAt?: number;
  cutOff(): void;
}

/** One stream's part of the budget. It holds one message at a time. */
export interface StreamShare {
  /** Takes room for a message that is about to be sent, if there is any. */
  tryHold(size: number): boolean;
  /** Resolves once that much room is reserved, or the stream has ended. */
  reserve(size: number): Promise<void>;
  release(): void;
  close(): void;
}

/** Bounds the memory of all streams together: batches shrink as streams multiply, and at last the stalled are cut off. */
export class StreamBudget {
  readonly #holders = new Set<Holder>();
  readonly #waiting = new Map<Holder, { size: number; resolve(): void }>();
  #held = 0;
  #isSweepSet = false;
  #slice = { size: 0, begun: Promise.resolve() };
  readonly #cutOffs: Counter;

  constructor(private readonly context: { clock: Clock; metrics: Registry }) {
    const registers = [context.metrics];
    this.#cutOffs = new Counter({
      name: 'freshet_streams_cut_off_total',
      help: 'Streams that had stopped reading, and were ended to make room for others.',
      registers,
    });
    const held: Gauge = new Gauge({
      name: 'freshet_stream_held_bytes',
      help: 'About how much streams have been sent and have not taken yet.',
      registers,
      collect: () => held.set(this.#held),
    });
  }

  /** It halves rather than slides, so that streams at the same place still share a read. */
  get batchSize(): number {
    const share = 2 ** Math.floor(Math.log2(MAX_HELD / 16 / this.#holders.size));
    return Math.min(Math.max(share, MIN_BATCH_SIZE), MAX_BATCH_SIZE);
  }

  /** Whether it would be too much for every stream to keep a message of this size. */
  isOverShare(size: number): boolean {
    return size * this.#holders.size > MAX_HELD;
  }

  /** Resolves when a message may be sent. One read can feed thousands of streams, and other calls must get in between. */
  pace(size: number): Promise<void> {
    if (this.#slice.size >= SLICE) this.#slice = { size: 0, begun: this.#slice.begun.then(() => setImmediate()) };
    this.#slice.size += size;
    return this.#slice.begun;
  }

  /** Counts a stream until `close` is called. */
  open(cutOff: () => void, signal: AbortSignal): StreamShare {
    const holder: Holder = { size: 0, cutOff };
    const stopWaiting = () => {
      this.#waiting.get(holder)?.resolve();
      this.#waiting.delete(holder);
    };
    const release = () => {
      this.#resize(holder, 0);
      this.#admitWaiting();
    };
    this.#holders.add(holder);
    signal.addEventListener('abort', stopWaiting);
    return {
      tryHold: (size) => {
        const mayGoFirst = size <= SMALL || this.#waiting.size === 0;
        if (size > holder.size && !(mayGoFirst && this.#fits(size))) return false;
        this.#resize(holder, size);
        holder.sentAt = this.context.clock.now();
        return true;
      },
      reserve: (size) =>
        new Promise((resolve) => {
          if (signal.aborted) return resolve();
          this.#waiting.set(holder, { size, resolve });
          release();
        }),
      release,
      close: () => {
        this.#holders.delete(holder);
        stopWaiting();
        release();
      },
    };
  }

  #fits(size: number): boolean {
    return this.#held === 0 || this.#held + size <= (size <= SMALL ? MAX_HELD : MAX_HELD_FOR_LARGE);
  }

  #resize(holder: Holder, size: number): void {
    this.#held += size - holder.size;
    holder.size = size;
    holder.sentAt = undefined;
  }

  #admitWaiting(): void {
    for (const [holder, { size, resolve }] of this.#waiting) {
      if (!this.#fits(size)) break;
      this.#waiting.delete(holder);
      this.#resize(holder, size);
      resolve();
    }
    if (this.#waiting.size > 0) this.#sweepSoon();
  }

  #sweepSoon(): void {
    if (this.#isSweepSet) return;
    this.#isSweepSet = true;
    this.context.clock.after(GRACE / 4, () => {
      this.#isSweepSet = false;
      this.#cutOffStalled();
      this.#admitWaiting();
    });
  }

  /** Cuts off those that have stalled longest, until there will be room for all that wait. */
  #cutOffStalled(): void {
    if (this.#waiting.size === 0) return;
    let excess = [...this.#waiting.values()].reduce((sum, { size }) => sum + size, this.#held - MAX_HELD_FOR_LARGE);
    const sentAt = (holder: Holder) => holder.sentAt ?? Infinity;
    const stalled = [...this.#holders].filter((holder) => sentAt(holder) <= this.context.clock.now() - GRACE);
    for (const holder of stalled.sort((a, b) => sentAt(a) - sentAt(b))) {
      if (excess <= 0) return;
      excess -= holder.size;
      this.#resize(holder, 0);
      holder.cutOff();
      this.#cutOffs.inc();
    }
  }
}
