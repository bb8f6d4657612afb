import { type Clock, sleep } from '@freshet/base/clock';
import type { Logger } from '@freshet/base/log';
import { isDatabaseUnavailable } from '@freshet/db';

export interface Job {
  /** Takes no more work, and resolves when what is under way has ended. */
  stop(): Promise<void>;
}

export interface WakeableJob extends Job {
  /** Looks for work now. */
  wake(): void;
}

export interface JobContext {
  clock: Clock;
  log: Logger;
}

/** A job outlives its failures. An outage of the database is the watchdog's to report, once rather than by every task. */
export function logFailure(log: Logger, job: string, err: unknown): void {
  log[isDatabaseUnavailable(err) ? 'debug' : 'error']({ job, err }, 'a background job failed; it will be tried again');
}

/** Runs `work` now, and again `interval` after each run began, but never two at once. */
export function every(
  { clock, log }: JobContext,
  name: string,
  interval: number,
  work: (signal: AbortSignal) => Promise<void>,
): Job {
  const stopping = new AbortController();
  async function run(): Promise<void> {
    while (!stopping.signal.aborted && interval !== Infinity) {
      const isDue = sleep(clock, interval, stopping.signal);
      await work(stopping.signal).catch((error) => logFailure(log, name, error));
      await isDue;
    }
  }
  const running = run();
  return {
    stop() {
      stopping.abort();
      return running;
    },
  };
}
