import { backOff } from '@freshet/base/back-off';
import { MINUTE, SECOND } from '@freshet/base/clock';
import { all, type Held, isDatabaseUnavailable, Leases, type TaskKind, tasks } from '@freshet/db';
import { FetchError } from '@freshet/net';
import { eq, isNull, lte, type SQL, sql } from 'drizzle-orm';
import { logFailure, type WakeableJob } from './job.ts';
import type { QueueContext } from './lookout.ts';
import { Worker, type WorkerOptions } from './worker.ts';

/** Its `id` is its subject's. */
export interface LeasedTask extends Held {
  host: string;
  /** This one included. */
  attempts: number;
}

/** It need not be renewed: work that is done twice finds the first result in a cache, or on its subject. */
const LEASE = MINUTE;
const MAX_ATTEMPTS = 5;
const RETRIES = { first: 30 * SECOND, growth: 4 };
const RELEASE_INTERVAL = SECOND / 2;
const MAX_ERROR_LENGTH = 300;

/** When a task that failed is tried again: after 30 s, then 2, 8 and 32 minutes. Undefined when it is given up. */
export function nextAttemptAt(error: unknown, attempts: number, now: number): number | undefined {
  const failure = error instanceof FetchError ? error : undefined;
  if ((failure && !failure.isTransient) || attempts >= MAX_ATTEMPTS) return undefined;
  return Math.max(now + backOff(attempts, RETRIES), failure?.retryAt ?? 0);
}

const hasWaited = (now: number) => lte(tasks.leasedUntil, new Date(now));

/** The stored tasks of one kind: how they are leased, retried and ended. */
export class TaskQueue {
  readonly leases: Leases<typeof tasks>;
  readonly isReady: SQL;
  /** Each claim first ends these, in one statement. */
  readonly #done: LeasedTask[] = [];
  #releasedAt = -Infinity;

  constructor(
    private readonly context: QueueContext,
    private readonly kind: TaskKind,
  ) {
    this.leases = new Leases(tasks, tasks.subjectId, LEASE, eq(tasks.kind, kind));
    this.isReady = all(eq(tasks.kind, kind), isNull(tasks.leasedUntil));
  }

  /** Starts the worker that does these tasks, and records how each ended. */
  startWorker<Task extends LeasedTask>(options: Omit<WorkerOptions<Task>, 'name' | 'isDue'>): WakeableJob {
    const worker = new Worker<Task>(this.context, {
      ...options,
      name: this.kind,
      isDue: (now) => sql`exists (select from ${tasks} where ${this.isReady})
        or exists (select from ${tasks} where ${eq(tasks.kind, this.kind)} and ${hasWaited(now)})`,
      work: async (task, slot) => {
        try {
          if (task.attempts <= MAX_ATTEMPTS) await options.work(task, slot);
          this.#done.push(task);
        } catch (error) {
          await this.#fail(task, error);
        }
      },
    });
    const endLastTasks = () => this.#endDone().catch((error) => logFailure(this.context.log, this.kind, error));
    return { wake: () => worker.wake(), stop: () => worker.stop().then(endLastTasks) };
  }

  /** Leases the tasks whose subject ids the query from `pick` selects and locks. */
  async claim(pick: () => Promise<SQL | undefined>): Promise<LeasedTask[]> {
    const { db, clock } = this.context;
    await this.#endDone();
    await this.#releaseDue();
    const picked = await pick();
    if (!picked) return [];
    const { subjectId, leaseToken, host, attempts } = tasks;
    // Attempts are counted here, so that even a task that crashes the process has only so many.
    return this.leases
      .take(db, clock.now(), picked, { attempts: sql`${attempts} + 1` })
      .returning({ id: subjectId, leaseToken, host, attempts });
  }

  /** A task that is locked is being queued again, and waiting for that could deadlock. */
  async #endDone(): Promise<void> {
    const { leases } = this;
    if (this.#done.length === 0) return;
    await this.context.db.delete(tasks).where(leases.isPicked(leases.pick(leases.areHeld(this.#done.splice(0)))));
  }

  /** Makes ready the tasks whose lease or back-off has ended. Claims then never have to read past held ones. */
  async #releaseDue(): Promise<void> {
    const { db, clock } = this.context;
    const now = clock.now();
    if (now - this.#releasedAt < RELEASE_INTERVAL) return;
    this.#releasedAt = now;
    const due = this.leases.pick(hasWaited(now));
    await db.update(tasks).set({ leasedUntil: null, lastError: null }).where(this.leases.isPicked(due));
  }

  /** Holds a failed task for its next attempt, or gives it up. */
  async #fail(task: LeasedTask, error: unknown): Promise<void> {
    const { db, clock, log } = this.context;
    const failure = error instanceof FetchError ? error : undefined;
    if (!failure) logFailure(log, this.kind, error);
    // Nothing can be recorded now; the task is tried again when its lease ends.
    if (isDatabaseUnavailable(error)) return;

    const now = clock.now();
    const retryAt = failure?.wasNotAsked ? (failure.retryAt ?? now + SECOND) : nextAttemptAt(error, task.attempts, now);
    if (retryAt === undefined) return void this.#done.push(task);
    await this.leases.release(db, task, {
      leasedUntil: new Date(retryAt),
      attempts: failure?.wasNotAsked ? task.attempts - 1 : task.attempts,
      lastError: failure?.message.slice(0, MAX_ERROR_LENGTH) ?? 'an internal error; the log has the cause',
    });
  }
}
