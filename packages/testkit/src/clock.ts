import type { Clock } from '@freshet/base/clock';

interface Timer {
  at: number;
  callback(): void;
  handle?: NodeJS.Timeout;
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
      clearTimeout(timer.handle);
      this.#timers.delete(timer);
    };
  }

  /** Jumps ahead. Every timer that is passed fires, a request's time-out included. */
  advance(ms: number): void {
    this.#offset += ms;
    for (const timer of this.#timers) this.#arm(timer);
  }

  #arm(timer: Timer): void {
    clearTimeout(timer.handle);
    const fire = () => {
      this.#timers.delete(timer);
      timer.callback();
    };
    timer.handle = setTimeout(fire, Math.min(Math.max(timer.at - this.now(), 0), 2 ** 31 - 1));
  }
}
