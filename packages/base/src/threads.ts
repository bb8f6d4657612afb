import pLimit from 'p-limit';
import { Piscina } from 'piscina';
import { type Clock, MINUTE } from './clock.ts';
import { codeOf } from './errors.ts';

interface PoolOptions {
  /** The bundle whose exports the threads run. */
  file: string;
  maxThreads: number;
  /** For each thread. A low limit also makes V8 collect garbage sooner. */
  heapMb: number;
  idleTimeout?: number;
  /** On Linux, the threads then give way to those that answer calls. */
  isBackground?: boolean;
}

/** A task took too long or filled its heap. That cost its thread, and nothing else. */
export class OverLimitError extends Error {}

/**
 * Runs the functions of `Tasks` in threads. They are pure, so one pool serves a whole process and is never closed:
 * it has no thread until one is needed, and an idle one holds no process open. Callers bound the queue.
 */
export function threadPool<Tasks extends Record<string, (input: never) => unknown>>(options: PoolOptions) {
  const { file, maxThreads, heapMb, idleTimeout = MINUTE, isBackground = false } = options;
  let threads: Piscina | undefined;
  // Tasks wait here and not in Piscina, so that the wait does not count against their time.
  const inTurn = pLimit(maxThreads);

  async function runTimed(name: string, input: unknown, clock: Clock, timeLimit: number) {
    threads ??= new Piscina({
      filename: file,
      minThreads: 0,
      maxThreads,
      idleTimeout,
      // Otherwise a thread waits for work without turning its event loop, and a library's queued callbacks pile up.
      atomics: 'disabled',
      niceIncrement: isBackground && process.platform === 'linux' ? 5 : 0,
      resourceLimits: { maxOldGenerationSizeMb: heapMb, maxYoungGenerationSizeMb: 24 },
    });
    const overdue = new AbortController();
    const cancel = clock.after(timeLimit, () => overdue.abort());
    try {
      return await threads.run(input, { name, signal: overdue.signal });
    } catch (error) {
      const isOutOfMemory = codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY';
      throw overdue.signal.aborted || isOutOfMemory ? new OverLimitError(name, { cause: error }) : error;
    } finally {
      cancel();
    }
  }

  return {
    run: <Name extends keyof Tasks & string>(
      name: Name,
      input: Parameters<Tasks[Name]>[0],
      { clock, timeLimit }: { clock: Clock; timeLimit: number },
    ): Promise<ReturnType<Tasks[Name]>> => inTurn(runTimed, name, input, clock, timeLimit),
  };
}
