import { setImmediate, setTimeout } from 'node:timers/promises';
import type { Budget } from './budget.ts';
import { SECOND } from './clock.ts';
import { KB } from './settings/settings.ts';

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
