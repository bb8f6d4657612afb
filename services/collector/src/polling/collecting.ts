import { batcher } from '@freshet/base/batcher';
import { Budget } from '@freshet/base/budget';
import { MB } from '@freshet/base/bytes';
import { MINUTE, sleep } from '@freshet/base/clock';
import { addToCount, sumOf } from '@freshet/base/collections';
import { isDatabaseUnavailable } from '@freshet/db';
import { FetchError, HostLimiter } from '@freshet/net';
import { type CollectResult, CollectStatus } from '@freshet/proto';
import type { CollectorOptions } from '../options.ts';
import { fullHosts } from '../queue/host-turns.ts';
import { every, type JobContext } from '../queue/job.ts';
import { Worker } from '../queue/worker.ts';
import { type LeasedLink, pollLeases, pollQueue } from './claim.ts';
import { LARGE_DOCUMENT } from './parser.ts';
import { pollLink } from './poll.ts';
import { type Poll, savePolls } from './save.ts';

export type Polls = ReturnType<typeof startCollecting>;

/**
 * The capacity is high because most of a poll is waiting. Parsed documents are several times their bytes, so only
 * `maxParsed` are held between parser and database, and `maxLarge` large ones. A poll waits up to `linger` for others
 * to share a transaction with.
 */
const LIMITS = {
  routine: { capacity: 256, maxParsed: 32, maxLarge: 3, linger: 250 },
  urgent: { capacity: 64, maxParsed: 8, maxLarge: 2, linger: 0 },
};
/** The feeds that polls hold, from their first byte until they are saved. Calls have their own budget, apart from this. */
const DOWNLOADS = { size: 128 * MB, reserve: 64 * MB };
/** A poll of a publisher that hangs costs little more than a socket. */
const STALLED_PER_SLOT = 3;
const MAX_PER_HOST = 128;
/** A transaction costs as much as a dozen items, so a poll lingers for this many others to share one. */
const ENOUGH_POLLS = 16;
/** A 304 holds no parse slot, and costs so little that it counts as this part of a poll. */
const SHARE_OF_304 = 1 / 4;

const shareOf = ({ outcome }: Poll) => (outcome instanceof FetchError || outcome.hadBody ? 1 : SHARE_OF_304);

/** Gives a function that saves a poll with others that end at about the same time. The last one under way never waits. */
function batchSaves(context: CollectorOptions, linger: number, pollsUnderWay: () => number) {
  const { db, clock } = context;
  return batcher({
    async run(polls: Poll[]) {
      const results = await db.transaction((tx) => savePolls(context, tx, polls));
      const resultsById = new Map(results.map((result) => [Number(result.feedLinkId), result]));
      return polls.map((poll) => resultsById.get(poll.linkId));
    },
    isOutage: isDatabaseUnavailable,
    weightOf: ({ outcome }) => 1 + (outcome instanceof FetchError ? 0 : (outcome.document?.changedEntries.length ?? 0)),
    maxWeight: 400,
    // One batch is prepared while the database works on the other.
    concurrency: 2,
    linger: {
      clock,
      ms: linger,
      isEnough: (waiting, unsaved) => sumOf(waiting, shareOf) >= ENOUGH_POLLS || unsaved >= pollsUnderWay(),
    },
  });
}

/** A round lasts until the queue is empty, or a minute at most. */
function roundLog({ clock, log }: JobContext) {
  let round: { startedAt: number; successful: number; failed: number; itemsNew: number } | undefined;
  function end(): void {
    if (!round) return;
    const { successful, failed, itemsNew } = round;
    const level = failed > successful ? 'warn' : 'info';
    log[level]({ successful, failed, total: successful + failed, itemsNew }, 'collection round ended');
    round = undefined;
  }
  function count(result: CollectResult): void {
    round ??= { startedAt: clock.now(), successful: 0, failed: 0, itemsNew: 0 };
    round[result.status === CollectStatus.FAILED ? 'failed' : 'successful']++;
    round.itemsNew += result.itemsNew;
    if (clock.now() - round.startedAt >= MINUTE) end();
  }
  return { count, end };
}

/** Polls the links that are due or asked for. Those that someone waits for have slots of their own. */
export function startCollecting(context: CollectorOptions, onSaved: (result: CollectResult) => void) {
  const { db, clock, log, collectLane } = context;
  const downloads = new Budget(clock, DOWNLOADS);
  const perHost = Math.min(collectLane.usefulConcurrency, MAX_PER_HOST);
  const round = roundLog(context);
  const idleWaiters = { routine: new Set<AbortController>(), urgent: new Set<AbortController>() };
  let wakes = 0;
  // More documents than would linger for a batch are a backlog. Large ones do not count, since a few take minutes.
  const usualParseSlots: Budget[] = [];
  context.lookout.isCollectingBehind = () => sumOf(usualParseSlots, (it) => it.held + it.waiting) > ENOUGH_POLLS;

  function startWorker(which: keyof typeof LIMITS) {
    const { capacity, maxParsed, maxLarge, linger } = LIMITS[which];
    const queue = pollQueue(context, which);
    const hosts = new HostLimiter(clock, { perHost });
    const [parsing, parsingLarge] = [new Budget(clock, { size: maxParsed }), new Budget(clock, { size: maxLarge })];
    usualParseSlots.push(parsing);
    const saveInBatch = batchSaves(context, linger, () => worker.activeCount);
    const pollsByAccount = new Map<number, number>();
    const maxStalled = capacity * STALLED_PER_SLOT;

    const unparsedOf = (accountId: number) => parsing.waitingOf(accountId) + parsingLarge.waitingOf(accountId);
    const isFull = (accountId: number) =>
      (pollsByAccount.get(accountId) ?? 0) >= maxStalled ||
      unparsedOf(accountId) >= maxParsed ||
      // More of its downloads would only be cut off.
      downloads.heldBy(accountId) > DOWNLOADS.size / 2;
    const fullAccounts = () => [...pollsByAccount.keys()].filter(isFull);

    const worker: Worker<LeasedLink> = new Worker(context, {
      name: 'collect',
      capacity,
      maxStalled,
      // Bodies that wait for the parser only take memory, so no more are fetched while it is behind.
      maxClaim: () => 2 * maxParsed - sumOf([...pollsByAccount.keys()], (id) => (isFull(id) ? 0 : unparsedOf(id))),
      whoIsFull: () => [...fullHosts(hosts.narrowed()), ...fullAccounts()],
      isDue: queue.isDue,
      claim: (count) => queue.claim({ count, perHost, narrowedHosts: hosts.narrowed(), fullAccounts: fullAccounts() }),
      async work(leased, slot) {
        const { link, accountId } = leased;
        const wakesBefore = wakes;
        const releaseHost = hosts.hold(link.host);
        const download = downloads.open({ owner: accountId });
        const openParseSlot = () =>
          (download.size > LARGE_DOCUMENT ? parsingLarge : parsing).open({ owner: accountId });
        addToCount(pollsByAccount, accountId, 1);
        const result = await pollLink(context, { download, openParseSlot, saveInBatch }, leased, slot).finally(() => {
          releaseHost();
          addToCount(pollsByAccount, accountId, -1);
        });
        // A request that came during the poll may have outlived it.
        if (wakes !== wakesBefore) wakeWorkers();
        if (!result) return;
        if (result.error) log.debug({ feedLinkId: link.id, error: result.error }, 'a poll failed');
        round.count(result);
        onSaved(result);
      },
      traceOf: ({ link, traceParent }) => ({
        traceparent: traceParent ?? undefined,
        attributes: { 'freshet.feed_link_id': link.id },
      }),
      onIdle() {
        if (underWay().length === 0) round.end();
        for (const waiter of idleWaiters[which]) waiter.abort();
      },
    });
    return worker;
  }

  const workers = [startWorker('urgent'), startWorker('routine')];
  const underWay = () => workers.flatMap((worker) => worker.tasks);
  function wakeWorkers(): void {
    for (const worker of workers) worker.wake();
  }
  const renewal = every(context, 'renew-leases', pollLeases.duration / 3, () =>
    pollLeases.renewUnlocked(db, clock.now(), underWay()),
  );

  return {
    wake() {
      wakes++;
      wakeWorkers();
    },
    /** Resolves when this copy next runs out of polls, the urgent ones or the rest, or after `ms`. */
    async nextIdle(ms: number, which: keyof typeof LIMITS): Promise<void> {
      const waiter = new AbortController();
      idleWaiters[which].add(waiter);
      await sleep(clock, ms, waiter.signal);
      idleWaiters[which].delete(waiter);
    },
    stop: () => Promise.all(workers.map((worker) => worker.stop())).then(renewal.stop),
  };
}
