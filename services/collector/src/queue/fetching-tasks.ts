import { SECOND } from '@freshet/base/clock';
import type { TaskKind } from '@freshet/db';
import { FetchError } from '@freshet/net';
import type { CollectorOptions } from '../options.ts';
import { HostTurns } from './host-turns.ts';
import { logFailure, type WakeableJob } from './job.ts';
import { SilentHosts } from './silent-hosts.ts';
import { type LeasedTask, TaskQueue } from './task-queue.ts';
import { Worker } from './worker.ts';

/** A kind of task that asks a host for something. */
export interface FetchingTasks<Subject extends { id: number }> {
  kind: TaskKind;
  /** Tasks under way in this copy, over all hosts. */
  capacity: number;
  /** The subjects that still need the work. The tasks of the others end. */
  load(ids: number[]): Promise<Subject[]>;
  /** If it throws, the task is tried again later, unless the publisher has refused for good. */
  work(subject: Subject): Promise<void>;
}

const PER_HOST = 8;
/** A claim costs as much as a task does, so slots are filled several at a time. */
const CLAIM_INTERVAL = 25;
/** A connection that fails sooner than this did not keep a slot waiting. */
const SILENCE = SECOND;

const wasUnanswered = (error: unknown) => error instanceof FetchError && error.wasNotAnswered;

/** Works through the tasks of one kind, sharing the slots fairly among hosts. */
export function startFetchingTasks<Subject extends { id: number }>(
  context: CollectorOptions,
  { kind, capacity, load, work }: FetchingTasks<Subject>,
): WakeableJob {
  const { clock } = context;
  const queue = new TaskQueue(context, kind);
  const silentHosts = new SilentHosts();
  const turns = new HostTurns(context, queue, silentHosts);
  /** Tasks that are done. Each claim first ends them all in one statement. */
  const done: LeasedTask[] = [];

  const worker: Worker<LeasedTask & { subject?: Subject }> = new Worker(context, {
    name: kind,
    capacity,
    perHost: PER_HOST,
    claimInterval: CLAIM_INTERVAL,
    async claim(slots) {
      await queue.end(done.splice(0));
      await queue.releaseDue();
      const leased = await turns.claim(slots);
      if (leased.length === 0) return [];
      const subjects = await load(leased.map((task) => task.subjectId));
      const subjectsById = new Map(subjects.map((subject) => [subject.id, subject]));
      return leased.map((task) => ({ ...task, subject: subjectsById.get(task.subjectId) }));
    },
    async work({ subject, ...task }) {
      const startedAt = clock.now();
      try {
        if (subject) {
          await work(subject);
          silentHosts.recordAnswer(task.host);
        }
        done.push(task);
      } catch (error) {
        const hung = wasUnanswered(error) && clock.now() - startedAt >= SILENCE;
        if (hung) silentHosts.recordSilence(task.host, clock.now());
        else if (error instanceof FetchError && error.status) silentHosts.recordAnswer(task.host);
        await queue.fail(task, error);
      }
      worker.wake();
    },
  });

  return {
    wake: () => worker.wake(),
    async stop() {
      await worker.stop();
      await queue.end(done).catch((error) => logFailure(context.log, kind, error));
    },
  };
}
