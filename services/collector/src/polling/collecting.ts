import type { CollectResult } from '@freshet/proto';
import pLimit from 'p-limit';
import type { CollectorOptions } from '../options.ts';
import type { FreeSlots } from '../queue/free-slots.ts';
import { every, type WakeableJob } from '../queue/job.ts';
import { Worker } from '../queue/worker.ts';
import { claimsInTurn, claimUrgentLinks, LEASE, type LeasedLink, renewLeases } from './claim.ts';
import { downloadBudget } from './download-budget.ts';
import { pollLink } from './poll.ts';
import { roundLog } from './round-log.ts';
import { batchSaves } from './save-batches.ts';

export interface Polls extends WakeableJob {
  /** Resolves when this copy next runs out of polls, the urgent ones or the rest, or after `ms`. */
  nextIdle(ms: number, which: 'urgent' | 'routine'): Promise<void>;
}

interface PollLimits {
  capacity: number;
  /** Parsed documents are several times their bytes, so only this many are held between parser and database. */
  maxParsed: number;
  /** How long a poll may wait for others to share a transaction with. */
  linger: number;
}

/** The capacity is high because most of a poll is waiting. */
const ROUTINE: PollLimits = { capacity: 256, maxParsed: 32, linger: 250 };
const URGENT: PollLimits = { capacity: 64, maxParsed: 8, linger: 0 };
/** A poll of a publisher that hangs costs little more than a socket. */
const STALLED_PER_SLOT = 3;
const MAX_PER_HOST = 128;

/** Polls the links that are due or asked for. Those that someone waits for have slots of their own. */
export function startCollecting(context: CollectorOptions, onSaved: (result: CollectResult) => void): Polls {
  const { log, settings, collectLane } = context;
  const openDownload = downloadBudget(settings.feedMaxSize);
  const round = roundLog(context);
  let wakes = 0;

  function startWorker(
    { capacity, maxParsed, linger }: PollLimits,
    claim: (slots: FreeSlots) => Promise<LeasedLink[]>,
  ) {
    const saveInBatch = batchSaves(context, { linger, pollsUnderWay: () => worker.activeCount });
    const resources = { openDownload, saveInBatch, inParseSlot: pLimit(maxParsed) };
    const worker: Worker<LeasedLink> = new Worker(context, {
      name: 'collect',
      capacity,
      maxStalled: capacity * STALLED_PER_SLOT,
      perHost: Math.min(collectLane.usefulConcurrency, MAX_PER_HOST),
      // Bodies that wait for the parser only take memory, so no more are fetched while it is behind.
      maxClaim: () => 2 * maxParsed - resources.inParseSlot.pendingCount,
      claim,
      async work(leased, slot) {
        const wakesBefore = wakes;
        const result = await pollLink(context, resources, leased, slot);
        // A request that came during the poll may have outlived it.
        if (wakes !== wakesBefore) wakeWorkers();
        if (!result) return;
        if (result.error) log.debug({ feedLinkId: leased.link.id, error: result.error }, 'a poll failed');
        round.count(result);
        onSaved(result);
      },
      onIdle() {
        if (underWay().length === 0) round.end();
      },
    });
    return worker;
  }

  const workers = {
    routine: startWorker(ROUTINE, claimsInTurn(context)),
    urgent: startWorker(URGENT, (slots) => claimUrgentLinks(context, slots)),
  };
  const underWay = () => [...workers.routine.tasks, ...workers.urgent.tasks];
  function wakeWorkers(): void {
    workers.urgent.wake();
    workers.routine.wake();
  }
  const renewal = every(context, 'renew-leases', LEASE / 3, () => renewLeases(context, underWay()));

  return {
    wake() {
      wakes++;
      wakeWorkers();
    },
    nextIdle: (ms, which) => workers[which].nextIdle(ms),
    stop: () => Promise.all([workers.routine.stop(), workers.urgent.stop()]).then(renewal.stop),
  };
}
