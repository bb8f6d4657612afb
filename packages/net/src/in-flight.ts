import { FetchError } from './fetch-error.ts';

const MAX_IN_FLIGHT = 1000;

/** Gives a function through which simultaneous calls with one key share one run of the work. */
export function shareInFlight<T>(): (key: string, work: () => Promise<T>) => Promise<T> {
  const running = new Map<string, Promise<T>>();
  return async (key, work) => {
    const shared = running.get(key);
    if (shared) return shared;
    if (running.size >= MAX_IN_FLIGHT)
      throw new FetchError('SERVER_BUSY', `${MAX_IN_FLIGHT} downloads are already under way`);
    const started = work().finally(() => running.delete(key));
    running.set(key, started);
    return started;
  };
}
