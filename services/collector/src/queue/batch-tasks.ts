import { isDatabaseUnavailable, type TaskKind, tasks } from '@freshet/db';
import { asc, desc, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import type { WakeableJob } from './job.ts';
import { type LeasedTask, TaskQueue } from './task-queue.ts';
import { Worker } from './worker.ts';

/** A kind of task that asks no host, and is cheaper when many are done together. */
export interface BatchTasks {
  kind: TaskKind;
  batchSize: number;
  /** Some subjects may have gone, or have had the work done. If it throws, the tasks are tried again later. */
  work(subjectIds: number[]): Promise<void>;
}

/** Time for a batch to gather. */
const CLAIM_INTERVAL = 250;

/** Works through the tasks of one kind, a batch at a time. */
export function startBatchTasks(context: CollectorOptions, { kind, batchSize, work }: BatchTasks): WakeableJob {
  const queue = new TaskQueue(context, kind);
  let newestFirst = false;

  async function claim() {
    await queue.releaseDue();
    const batch = await queue.lease(sql`
      select subject_id from ${tasks} where ${queue.isReady}
      order by ${(newestFirst ? desc : asc)(tasks.position)} limit ${batchSize} for update skip locked`);
    // A backlog is worked from both ends, so that a huge import does not hold up what is queued after it.
    newestFirst = !newestFirst && batch.length === batchSize;
    return batch.length > 0 ? [{ host: '', batch }] : [];
  }

  async function workOn(batch: LeasedTask[]): Promise<void> {
    try {
      await work(batch.map((task) => task.subjectId));
      await queue.end(batch);
    } catch (error) {
      if (isDatabaseUnavailable(error)) throw error;
      // One bad subject must not take its neighbours with it.
      for (const task of batch) await (batch.length > 1 ? workOn([task]) : queue.fail(task, error));
    }
  }

  return new Worker(context, {
    name: kind,
    capacity: 1,
    perHost: 1,
    claimInterval: CLAIM_INTERVAL,
    claim,
    work: ({ batch }) => workOn(batch),
  });
}
