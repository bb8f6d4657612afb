import { MINUTE, SECOND } from '@freshet/clock';
import { isDatabaseUnavailable } from '@freshet/db';
import { FetchError } from '@freshet/fetch';
import { type CollectResult, CollectStatus } from '@freshet/proto';
import pLimit from 'p-limit';
import { every, type Job } from '../queue/job.ts';
import { Worker } from '../queue/worker.ts';
import { claimLinks, deferLink, LEASE, type LeasedLink, renewLeases } from './claim.ts';
import type { PollContext } from './context.ts';
import { fetchFeed, type PollOutcome, readResponse } from './fetch-feed.ts';
import { batchSaves } from './save-batches.ts';

/** Polls under way. It is high because most of a slow publisher's poll is waiting. */
const CAPACITY = 256;
/** Parsed documents are several times their bytes, so only this many are held between parser and database. */
const MAX_PARSED = 32;

/** A round lasts until the queue is empty, or a minute at most. */
function roundLog({ clock, log }: PollContext) {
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

/** Polls the links that are due or asked for: claim, fetch, read, save. */
export function startCollecting(
  context: PollContext,
  onSaved: (result: CollectResult) => void,
): Job & { polls: Worker<LeasedLink> } {
  const { clock, log, collectLane } = context;
  const saveInBatch = batchSaves(context, () => polls.size);
  const parsedSlot = pLimit(MAX_PARSED);
  const round = roundLog(context);

  async function save({ link, leaseToken }: LeasedLink, outcome: PollOutcome): Promise<void> {
    const result = await saveInBatch({ linkId: link.id, leaseToken, outcome });
    if (!result) return;
    if (result.error) log.debug({ feedLinkId: link.id, error: result.error }, 'a poll failed');
    round.count(result);
    onSaved(result);
  }

  async function poll(claim: LeasedLink): Promise<void> {
    try {
      const response = await fetchFeed(context, claim);
      const readAndSave = async () => save(claim, await readResponse(context, claim, response));
      await (response.status === 304 ? readAndSave() : parsedSlot(readAndSave));
    } catch (error) {
      // Nothing can be recorded now; the link is polled again when its lease ends.
      if (isDatabaseUnavailable(error)) throw error;
      if (!(error instanceof FetchError)) {
        log.error({ err: error, feedLinkId: claim.link.id }, 'a feed could not be read or saved');
        return save(claim, new FetchError('broken', 'Freshet could not read or save the feed; its log has the cause'));
      }
      if (error.kind !== 'busy') return save(claim, error);
      await deferLink(context, claim, error.retryAt ?? clock.now() + SECOND);
    }
  }

  const polls: Worker<LeasedLink> = new Worker(context, {
    name: 'collect',
    capacity: CAPACITY,
    perHost: Math.min(collectLane.usefulConcurrency, CAPACITY / 2),
    claim: (slots) => claimLinks(context, slots),
    work: poll,
    onIdle: round.end,
  });
  const renewal = every(context, 'renew-leases', LEASE / 3, async () => {
    if (polls.size > 0) await renewLeases(context, polls.tasks);
  });
  return { polls, stop: () => polls.stop().then(renewal.stop) };
}
