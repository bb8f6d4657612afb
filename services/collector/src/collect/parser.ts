import { availableParallelism } from 'node:os';
import { type Clock, formatDuration, MINUTE, SECOND, systemClock } from '@freshet/clock';
import { FetchError } from '@freshet/fetch';
import pLimit from 'p-limit';
import { Piscina } from 'piscina';
import type * as tasks from './parse-thread.ts';
import parseThread from './parse-thread.ts?thread';

type Tasks = typeof tasks;

export type Parser = ReturnType<typeof startParser>;

interface PoolOptions {
  maxThreads: number;
  heapMb: number;
  idleTimeout: number;
  /** For one parse. Past it the thread is ended, and another takes its place. */
  timeLimit: number;
}

const LARGE_DOCUMENT = 512 * 1024;

/** A low heap limit also makes V8 collect garbage sooner. On Linux, the threads give way to those that answer calls. */
function startPool(clock: Clock, { maxThreads, heapMb, idleTimeout, timeLimit }: PoolOptions) {
  const threads = new Piscina({
    filename: parseThread,
    minThreads: 0,
    maxThreads,
    idleTimeout,
    // Otherwise a thread waits for work without turning its event loop, and feedparser's queued callbacks pile up.
    atomics: 'disabled',
    niceIncrement: process.platform === 'linux' ? 5 : 0,
    resourceLimits: { maxOldGenerationSizeMb: heapMb, maxYoungGenerationSizeMb: 24 },
  });
  async function runTimed(name: string, input: unknown) {
    const overdue = new AbortController();
    const cancel = clock.after(timeLimit, () => overdue.abort());
    try {
      return await threads.run(input, { name, signal: overdue.signal });
    } catch (error) {
      if (!overdue.signal.aborted) throw error;
      throw new FetchError('broken', `reading the document took more than ${formatDuration(timeLimit)}`);
    } finally {
      cancel();
    }
  }
  // Documents wait here and not in the pool, so that the wait does not count against their time.
  const inTurn = pLimit(maxThreads);
  return { run: (name: string, input: unknown) => inTurn(runTimed, name, input), close: () => threads.destroy() };
}

/** Parses off the main thread, and large documents apart from the rest, so they stall nothing. Callers bound the queue. */
export function startParser(clock = systemClock) {
  const maxThreads = Math.min(Math.max(availableParallelism() - 1, 1), 4);
  const usual = startPool(clock, { maxThreads, heapMb: 256, idleTimeout: MINUTE, timeLimit: 20 * SECOND });
  const large = startPool(clock, { maxThreads: 1, heapMb: 1024, idleTimeout: 5 * SECOND, timeLimit: 2 * MINUTE });
  return {
    parse: <Name extends keyof Tasks>(
      name: Name,
      input: Parameters<Tasks[Name]>[0],
    ): Promise<ReturnType<Tasks[Name]>> => (input.bytes.length > LARGE_DOCUMENT ? large : usual).run(name, input),
    close: () => Promise.all([usual.close(), large.close()]),
  };
}
