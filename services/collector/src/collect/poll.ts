import { SECOND } from '@freshet/clock';
import { isDatabaseUnavailable } from '@freshet/db';
import { FetchError } from '@freshet/fetch';
import type { CollectResult } from '@freshet/proto';
import type { Slot } from '../queue/worker.ts';
import { deferLink, type LeasedLink } from './claim.ts';
import type { PollContext } from './context.ts';
import type { DownloadBudget } from './download-budget.ts';
import { fetchFeed, type PollOutcome, readResponse } from './fetch-feed.ts';
import type { SaveInBatch } from './save-batches.ts';

/** What polls share, which bounds the memory that they take together. */
export interface PollResources {
  openDownload: DownloadBudget;
  inParseSlot<T>(work: () => Promise<T>): Promise<T>;
  saveInBatch: SaveInBatch;
}

/** One whole poll of a leased link: fetch, read, save. It gives undefined when nothing was recorded. */
export async function pollLink(
  context: PollContext,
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

  try {
    const response = await slot.waitFor(fetchFeed(context, leased, { urgent: isUrgent, hasEnough: download.take }));
    if (download.isExceeded) throw new FetchError('busy', 'too many large feeds are being read at once');
    answeredAt = clock.now();

    const readAndSave = async () => save(await readResponse(context, leased, response));
    return await (response.status === 304 ? readAndSave() : inParseSlot(readAndSave));
  } catch (error) {
    // Nothing can be recorded now; the link is polled again when its lease ends.
    if (isDatabaseUnavailable(error)) throw error;
    if (!(error instanceof FetchError)) {
      log.error({ err: error, feedLinkId: link.id }, 'a feed could not be read or saved');
      return await save(new FetchError('broken', 'Freshet could not read or save the feed; its log has the cause'));
    }
    if (error.kind !== 'busy') return await save(error);
    await deferLink(context, leased, error.retryAt ?? clock.now() + SECOND);
    return undefined;
  } finally {
    download.release();
  }
}
