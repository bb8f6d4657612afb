import { FetchError } from './fetch-error.ts';

const MAX_IN_FLIGHT = 1000;

/**
 * Gives a function through which simultaneous calls with one key share one run of the work. The work's signal aborts
 * when those of all its callers have.
 */
export function shareInFlight<T>() {
  const running = new Map<string, { result: Promise<T>; callers: number; controller: AbortController }>();

  function start(key: string, work: (signal: AbortSignal) => Promise<T>) {
    if (running.size >= MAX_IN_FLIGHT)
      throw new FetchError('SERVER_BUSY', `${MAX_IN_FLIGHT} downloads are already under way`);
    const controller = new AbortController();
    const result = work(controller.signal).finally(() => controller.signal.aborted || running.delete(key));
    const run = { result, callers: 0, controller };
    running.set(key, run);
    return run;
  }

  return async (key: string, work: (signal: AbortSignal) => Promise<T>, signal?: AbortSignal): Promise<T> => {
    signal?.throwIfAborted();
    const run = running.get(key) ?? start(key, work);
    const leave = () => {
      if (--run.callers > 0 || running.get(key) !== run) return;
      running.delete(key);
      run.controller.abort();
    };
    run.callers++;
    signal?.addEventListener('abort', leave);
    return run.result.finally(() => signal?.removeEventListener('abort', leave));
  };
}
