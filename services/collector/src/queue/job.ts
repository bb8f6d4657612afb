import { setImmediate } from 'node:timers/promises';
import { sleep } from '@freshet/base/clock';
import type { Logger } from '@freshet/base/log';
import { tracer } from '@freshet/base/tracing';
import type { Context } from '@freshet/core/context.ts';
import { isDatabaseUnavailable } from '@freshet/db';

export interface Job {
  /** Takes no more work, and resolves when what is under way has ended. */
  stop(): Promise<void>;
}

export interface WakeableJob extends Job {
  /** Looks for work now. */
  wake(): void;
}

export type JobContext = Pick<Context, 'clock' | 'log'>;

/** A job outlives its failures. An outage of the database is the watchdog's to report, once rather than by every task. */
export function logFailure(log: Logger, job: string, err: unknown): void {
  log[isDatabaseUnavailable(err) ? 'debug' : 'error']({ job, err }, 'a background job failed; it will be tried again');
}

type Work = (signal: AbortSignal) => Promise<void>;

/** Runs `work` now, and again after each wake. Runs never overlap, and they begin at least `spacing` apart. */
export function whenWoken({ clock, log }: JobContext, name: string, spacing: number, work: Work): WakeableJob {
  const stopping = new AbortController();
  const { signal } = stopping;
  let isWanted = false;
  let running: Promise<void> | undefined;

  async function run(): Promise<void> {
    while (isWanted) {
      // Wakes that come together, as when a batch ends, share one run.
      await setImmediate();
      if (signal.aborted) return;
      isWanted = false;
      const isSpaced = spacing > 0 && sleep(clock, spacing, signal);
      await work(signal).catch((error) => logFailure(log, name, error));
      await isSpaced;
    }
    running = undefined;
  }
  function wake(): void {
    isWanted = true;
    running ??= tracer ? tracer.apart(run) : run();
  }

  wake();
  return {
    wake,
    async stop() {
      stopping.abort();
      await running;
    },
  };
}

/** Runs `work` now, and again `interval` after each run began. With Infinity, it never runs. */
export function every(context: JobContext, name: string, interval: number, work: Work): Job {
  if (interval === Infinity) return { stop: async () => {} };
  const { wake, stop } = whenWoken(context, name, interval, (signal) => {
    wake();
    return work(signal);
  });
  return { stop };
}

/** Several jobs as one. */
export const together = (...jobs: (Job | WakeableJob | undefined)[]): WakeableJob => ({
  wake() {
    for (const job of jobs) if (job && 'wake' in job) job.wake();
  },
  stop: async () => void (await Promise.all(jobs.map((job) => job?.stop()))),
});
