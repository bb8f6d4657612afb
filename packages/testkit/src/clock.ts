import { type Clock, systemClock } from '@freshet/base/clock';

interface Timer {
  at: number;
  callback(): void;
  cancel?(): void;
}

/** Runs with real time, and also jumps. */
export class TestClock implements Clock {
  readonly #timers = new Set<Timer>();
  #offset = 0;

  now(): number {
    return Date.now() + this.#offset;
  }

  after(ms: number, callback: () => void): () => void {
    const timer: Timer = { at: this.now() + ms, callback };
    this.#timers.add(timer);
    this.#arm(timer);
    return () => {
      timer.cancel?.();
      this.#timers.delete(timer);
    };
  }

  /** Jumps ahead. Every timer that is passed fires, a request's time-out included. */
  advance(ms: number): void {
    this.#offset += ms;
    for (const timer of this.#timers) this.#arm(timer);
  }

  #arm(timer: Timer): void {
    timer.cancel?.();
    timer.cancel = systemClock.after(Math.max(timer.at - this.now(), 0), () => {
      this.#timers.delete(timer);
      timer.callback();
    });
  }
}
