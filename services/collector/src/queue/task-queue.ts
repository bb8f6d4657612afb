import { MINUTE, SECOND } from '@freshet/base/clock';
import { isDatabaseUnavailable, isOneOf, type TaskKind, tasks } from '@freshet/db';
import { FetchError } from '@freshet/net';
import { and, eq, isNull, lte, type SQL, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { logFailure } from './job.ts';

export interface LeasedTask {
  subjectId: number;
  position: number;
  host: string;
  /** This one included. */
  attempts: number;
}

/** It need not be renewed: work that is done twice finds the first result in a cache, or on its subject. */
const LEASE = MINUTE;
const MAX_ATTEMPTS = 5;
const FIRST_RETRY = 30 * SECOND;
const RELEASE_INTERVAL = SECOND / 2;
const MAX_ERROR_LENGTH = 300;

/** When a task that failed is tried again: after 30 s, then 2, 8 and 32 minutes. Undefined when it is given up. */
export function nextAttemptAt(error: unknown, attempts: number, now: number): number | undefined {
  const failure = error instanceof FetchError ? error : undefined;
  if ((failure && !failure.isTransient) || attempts >= MAX_ATTEMPTS) return undefined;
  return Math.max(now + FIRST_RETRY * 4 ** (attempts - 1), failure?.retryAt ?? 0);
}

/** The stored tasks of one kind: how they are leased, retried and ended. */
export class TaskQueue {
  readonly isReady: SQL;
  #releasedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly context: Pick<CollectorOptions, 'db' | 'clock' | 'log'>,
    private readonly kind: TaskKind,
  ) {
    this.isReady = sql`${eq(tasks.kind, kind)} and ${isNull(tasks.heldUntil)}`;
  }

  /** Makes ready the tasks whose lease or back-off has ended. Claims then never have to read past held ones. */
  async releaseDue(): Promise<void> {
    const { db, clock } = this.context;
    const now = clock.now();
    if (now - this.#releasedAt < RELEASE_INTERVAL) return;
    this.#releasedAt = now;
    await db
      .update(tasks)
      .set({ heldUntil: null, lastError: null })
      .where(this.#unlocked(lte(tasks.heldUntil, new Date(now))));
  }

  /** Leases the tasks whose subject ids `picked` selects and locks. */
  async lease(picked: SQL): Promise<LeasedTask[]> {
    const { db, clock } = this.context;
    const { subjectId, position, host, attempts } = tasks;
    const leased = await db
      .update(tasks)
      .set({ heldUntil: new Date(clock.now() + LEASE), attempts: sql`${attempts} + 1` })
      .where(and(eq(tasks.kind, this.kind), sql`${subjectId} = any(array(${picked}))`))
      .returning({ subjectId, position, host, attempts });
    // Attempts are counted here, so that even a task that crashes the process has only so many.
    await this.end(leased.filter((task) => task.attempts > MAX_ATTEMPTS));
    return leased.filter((task) => task.attempts <= MAX_ATTEMPTS);
  }

  async end(ended: LeasedTask[]): Promise<void> {
    if (ended.length > 0) await this.context.db.delete(tasks).where(this.#unlocked(this.#stillAre(ended)));
  }

  /** Holds a failed task for its next attempt, or gives it up. */
  async fail(task: LeasedTask, error: unknown): Promise<void> {
    const { db, clock, log } = this.context;
    if (!(error instanceof FetchError)) logFailure(log, this.kind, error);
    // Nothing can be recorded now; the task is tried again when its lease ends.
    if (isDatabaseUnavailable(error)) return;

    const wasNotTried = error instanceof FetchError && error.wasNotAsked;
    const retryAt = wasNotTried
      ? (error.retryAt ?? clock.now() + SECOND)
      : nextAttemptAt(error, task.attempts, clock.now());
    if (retryAt === undefined) return this.end([task]);
    const reason = error instanceof FetchError ? error.message : 'an internal error; the log has the cause';
    await db
      .update(tasks)
      .set({
        heldUntil: new Date(retryAt),
        attempts: wasNotTried ? task.attempts - 1 : task.attempts,
        lastError: reason.slice(0, MAX_ERROR_LENGTH),
      })
      .where(and(eq(tasks.kind, this.kind), this.#stillAre([task])));
  }

  /** These tasks, unless they have been queued again since they were leased. */
  #stillAre(leased: LeasedTask[]): SQL {
    const subjectIds = leased.map((task) => task.subjectId);
    const positions = leased.map((task) => task.position);
    return sql`${isOneOf(tasks.subjectId, subjectIds)} and ${isOneOf(tasks.position, positions)}`;
  }

  /** A locked task is being queued again, and waiting for that could deadlock. */
  #unlocked(condition: SQL): SQL {
    const isKind = eq(tasks.kind, this.kind);
    return sql`${isKind} and ${tasks.subjectId} = any(array(
      select subject_id from ${tasks} where ${isKind} and ${condition} for update skip locked))`;
  }
}
