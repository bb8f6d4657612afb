import { batcher } from '@freshet/base/batcher';
import { type Clock, SECOND, sleep } from '@freshet/base/clock';
import { isDatabaseUnavailable, type TaskKind, tasks } from '@freshet/db';
import { FetchError, HostLimiter } from '@freshet/net';
import { asc, desc } from 'drizzle-orm';
import { hostTurns } from './host-turns.ts';
import type { WakeableJob } from './job.ts';
import type { QueueContext } from './lookout.ts';
import { type LeasedTask, TaskQueue } from './task-queue.ts';

/** A kind of task that asks a host for something. */
interface FetchingTasks<Subject extends { id: number }> {
  kind: TaskKind;
  /** Tasks under way in this copy, over all hosts. */
  capacity: number;
  /** The subjects that still need the work. The tasks of the others end. */
  load(ids: number[]): Promise<Subject[]>;
  /** If it throws, the task is tried again later, unless the publisher has refused for good. */
  work(subject: Subject): Promise<void>;
}

/** A kind of task that asks no host, and is cheaper when many are done together. */
interface BatchTasks {
  kind: TaskKind;
  batchSize: number;
  /** Some subjects may have gone, or have had the work done. If it throws, the tasks are tried again later. */
  work(subjectIds: number[]): Promise<void>;
}

const PER_HOST = 8;
/** A claim costs as much as a task does, so slots are filled several at a time. */
const CLAIM_SPACING = 25;
/** Time for a batch to gather. */
const BATCH_SPACING = 100;
/** A connection that fails sooner than this did not keep a slot waiting. */
const SILENCE = SECOND;
/** A claim gives way only for a while, so new tasks are still seen to. One for fetching then takes this share. */
const GIVING_WAY = { shortest: SECOND / 2, longest: 2 * SECOND, look: 50, share: 1 / 16 };

/** Waits a while for more pressing work to catch up, and says whether it is still behind. */
async function giveWay(clock: Clock, wait: number, isBehind: () => boolean): Promise<boolean> {
  const until = clock.now() + wait;
  while (isBehind() && clock.now() < until) await sleep(clock, GIVING_WAY.look);
  return isBehind();
}

/** Works through the tasks of one kind, sharing the slots fairly among hosts. */
export function startFetchingTasks<Subject extends { id: number }>(
  context: QueueContext,
  { kind, capacity, load, work }: FetchingTasks<Subject>,
): WakeableJob {
  const { clock, lookout } = context;
  const queue = new TaskQueue(context, kind);
  const hosts = new HostLimiter(clock, { perHost: PER_HOST });
  const pickInTurns = hostTurns(context, queue, hosts);
  const isOtherBehind = () => lookout.isCollectingBehind() || lookout.areBatchesBehind;

  return queue.startWorker<LeasedTask & { subject?: Subject }>({
    capacity,
    claimSpacing: CLAIM_SPACING,
    async claim(free) {
      const share = (await giveWay(clock, GIVING_WAY.longest, isOtherBehind)) ? GIVING_WAY.share : 1;
      const leased = await queue.claim(() => pickInTurns(Math.ceil(free * share)));
      const subjects = leased.length > 0 ? await load(leased.map((task) => task.id)) : [];
      const subjectsById = new Map(subjects.map((subject) => [subject.id, subject]));
      return leased.map((task) => ({ subject: subjectsById.get(task.id), ...task }));
    },
    async work({ subject, host }) {
      if (!subject) return;
      const startedAt = clock.now();
      const release = hosts.hold(host);
      try {
        await work(subject);
        hosts.recordAnswer(host);
      } catch (error) {
        const failure = error instanceof FetchError ? error : undefined;
        if (failure?.wasNotAnswered && clock.now() - startedAt >= SILENCE) hosts.recordSilence(host);
        else if (failure?.status) hosts.recordAnswer(host);
        throw error;
      } finally {
        release();
      }
    },
  });
}

/** Works through the tasks of one kind, a batch at a time. They cost so little that they go before those that fetch. */
export function startBatchTasks(context: QueueContext, { kind, batchSize, work }: BatchTasks): WakeableJob {
  const queue = new TaskQueue(context, kind);
  const { clock, lookout } = context;
  let lastBatchTook = 0;
  async function run(ids: number[]): Promise<void> {
    const startedAt = clock.now();
    await work(ids);
    lastBatchTook = clock.now() - startedAt;
  }
  const workInBatch = batcher({ run, isOutage: isDatabaseUnavailable, maxWeight: batchSize });
  let newestFirst = false;

  return queue.startWorker({
    // The next batch is claimed while one is worked on.
    capacity: 2 * batchSize,
    minClaim: batchSize,
    maxClaim: () => batchSize,
    claimSpacing: BATCH_SPACING,
    async claim(count) {
      // Beside collecting, batches get half of the time, on a slow machine too.
      const wait = Math.min(Math.max(2 * lastBatchTook, GIVING_WAY.shortest), GIVING_WAY.longest);
      await giveWay(clock, wait, () => lookout.isCollectingBehind());
      const orderBy = (newestFirst ? desc : asc)(tasks.position);
      let leased: LeasedTask[] = [];
      try {
        leased = await queue.claim(async () => queue.leases.pick(queue.isReady, { count, orderBy }));
      } finally {
        lookout.areBatchesBehind = leased.length === count;
      }
      // A backlog is worked from both ends, so that a huge import does not hold up what is queued after it.
      newestFirst = !newestFirst && lookout.areBatchesBehind;
      return leased;
    },
    work: (task) => workInBatch(task.id),
  });
}
