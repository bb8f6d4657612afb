import { SECOND } from '@freshet/base/clock';
import { isDatabaseUnavailable } from '@freshet/db';
import { FetchError, type Fetched } from '@freshet/net';
import type { CollectResult } from '@freshet/proto';
import type { CollectorOptions } from '../options.ts';
import type { Slot } from '../queue/worker.ts';
import { deferLink, type LeasedLink } from './claim.ts';
import type { DownloadBudget } from './download-budget.ts';
import { fetchFeed, type LinkToPoll, type PollOutcome, readResponse } from './fetch-feed.ts';
import { followFeedMove, followPageToFeed, hasLeads } from './leads.ts';
import type { SaveInBatch } from './save-batches.ts';

/** What polls share, which bounds the memory that they take together. */
export interface PollResources {
  openDownload: DownloadBudget;
  inParseSlot<T>(work: () => Promise<T>): Promise<T>;
  saveInBatch: SaveInBatch;
}

/** One whole poll of a leased link: fetch, read, save. It gives undefined when nothing was recorded. */
export async function pollLink(
  context: CollectorOptions,
  { openDownload, inParseSlot, saveInBatch }: PollResources,
  leased: LeasedLink,
  slot: Slot,
): Promise<CollectResult | undefined> {
  const { clock, log } = context;
  const { link, leaseToken, isUrgent } = leased;
  const download = openDownload();
  let answeredAt: number | undefined;
  const save = (outcome: PollOutcome) =>
    saveInBatch({ linkId: link.id, leaseToken, outcome, answeredAt: answeredAt ?? clock.now() });

  async function get(target: LinkToPoll): Promise<Fetched> {
    const response = await slot.waitFor(fetchFeed(context, target, { urgent: isUrgent, hasEnough: download.take }));
    if (download.isExceeded) throw new FetchError('SERVER_BUSY', 'too many large feeds are being read at once');
    return response;
  }

  try {
    const response = await get(leased);
    answeredAt = clock.now();

    async function readAndSave() {
      const outcome = await readResponse(context, leased, response).catch(FetchError.ofPublisher);
      return hasLeads(leased, outcome) ? { outcome } : { result: await save(outcome) };
    }
    const { outcome, result } = await (response.status === 304 ? readAndSave() : inParseSlot(readAndSave));
    // Leads mean more requests, for which no parse slot is held.
    if (!outcome) return result;
    const steps = { get, inParseSlot };
    return await save(
      outcome instanceof FetchError
        ? await followPageToFeed(context, steps, leased, response, outcome)
        : await followFeedMove(context, steps, leased, outcome),
    );
  } catch (error) {
    // Nothing can be recorded now; the link is polled again when its lease ends.
    if (isDatabaseUnavailable(error)) throw error;
    if (!(error instanceof FetchError)) {
      log.error({ err: error, feedLinkId: link.id }, 'a feed could not be read or saved');
      return await save(
        new FetchError('PUBLISHER_FAILED', 'Freshet could not read or save the feed; its log has the cause'),
      );
    }
    if (!error.wasNotAsked) return await save(error);
    await deferLink(context, leased, error.retryAt ?? clock.now() + SECOND);
    return undefined;
  } finally {
    download.release();
  }
}
