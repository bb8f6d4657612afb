import { SECOND } from '@freshet/base/clock';
import type { Database } from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';
import { type Job, type JobContext, type WakeableJob, whenWoken } from './job.ts';

/** What a worker is given. */
export interface QueueContext extends JobContext {
  db: Database;
  lookout: Lookout;
}

/** A cheap condition that says whether a job has work. Undefined when the job need not be told. */
export type IsDue = (now: number) => SQL | undefined;

const SHORTEST_WAIT = SECOND / 4;
const LONGEST_WAIT = 2 * SECOND;
/** The next look comes after this share of the time for which there has been no work. */
const SHARE_OF_QUIET = 0.25;
const MIN_SPACING = 50;

/**
 * Notices work that has fallen due, or that another copy or service has queued, with one statement for all jobs.
 * Polling, unlike LISTEN, works on the embedded database and through a connection pooler.
 */
export class Lookout implements Job {
  /** Whether this copy fetches feeds faster than it can save them. Work that can wait then gives way. */
  isCollectingBehind = () => false;
  /** The same is set while tasks that are done in batches have a backlog. */
  areBatchesBehind = false;
  readonly #watched = new Map<{ wake(): void }, IsDue>();
  readonly #looking: WakeableJob;
  #lastWorkAt: number;
  #next = { at: Infinity, cancel() {} };

  constructor(private readonly context: Omit<QueueContext, 'lookout'>) {
    this.#lastWorkAt = context.clock.now();
    this.#looking = whenWoken(context, 'lookout', MIN_SPACING, () => this.#look());
  }

  /** Wakes the job whenever it has work. */
  watch<Watched extends { wake(): void }>(job: Watched, isDue: IsDue): Watched {
    this.#watched.set(job, isDue);
    return job;
  }

  /** Work tends to bring more, so looks are frequent for a while. */
  noteWork(): void {
    this.#lastWorkAt = this.context.clock.now();
    if (this.#next.at > this.#lastWorkAt + SHORTEST_WAIT) this.#planNext();
  }

  lookNow(): void {
    this.#looking.wake();
  }

  async stop(): Promise<void> {
    await this.#looking.stop();
    this.#next.cancel();
    this.#next.at = -Infinity;
  }

  #planNext(): void {
    const { clock } = this.context;
    const now = clock.now();
    const wait = Math.min(Math.max((now - this.#lastWorkAt) * SHARE_OF_QUIET, SHORTEST_WAIT), LONGEST_WAIT);
    this.#next.cancel();
    this.#next = { at: now + wait, cancel: clock.after(wait, this.#looking.wake) };
  }

  async #look(): Promise<void> {
    const { db, clock } = this.context;
    this.#planNext();
    const watched = [...this.#watched];
    const conditions = watched.map(([, isDue]) => isDue(clock.now()) ?? sql`false`);
    const [row] = await db.execute<{ due: boolean[] }>(
      sql`select to_json(array[${sql.join(conditions, sql`, `)}]::boolean[]) as due`,
    );
    for (const [index, [job]] of watched.entries()) if (row?.due[index]) job.wake();
  }
}
