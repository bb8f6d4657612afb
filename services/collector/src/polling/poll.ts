import type { Claim } from '@freshet/base/budget';
import { SECOND } from '@freshet/base/clock';
import { isDatabaseUnavailable } from '@freshet/db';
import { FetchError } from '@freshet/net';
import type { CollectResult } from '@freshet/proto';
import type { CollectorOptions } from '../options.ts';
import type { Slot } from '../queue/worker.ts';
import { deferLink, type LeasedLink } from './claim.ts';
import { fetchFeed, type PollOutcome, readResponse } from './fetch-feed.ts';
import { type Ask, followFeedMove, followPageToFeed } from './leads.ts';
import type { Poll } from './save.ts';

/** A poll's part of what polls share, which bounds the memory that they take together. */
interface PollResources {
  download: Claim;
  /** Gives a claim on the parse slots that suit what has been downloaded. */
  openParseSlot(): Claim;
  /** Gives undefined when the poll has lost its lease or its link. */
  saveInBatch(poll: Poll): Promise<CollectResult | undefined>;
}

/**
 * Empties a body that has been read. It has waited long enough to be old, so V8 would keep its bytes until the next
 * major collection. Moved to a new buffer, they go with the next minor one. Small bodies share their memory, and stay.
 */
function discard({ buffer, length }: Buffer): void {
  if (length > Buffer.poolSize) structuredClone(buffer, { transfer: [buffer as ArrayBuffer] });
}

/** One whole poll of a leased link: fetch, read, save. It gives undefined when nothing was recorded. */
export async function pollLink(
  context: CollectorOptions,
  { download, openParseSlot, saveInBatch }: PollResources,
  leased: LeasedLink,
  slot: Slot,
): Promise<CollectResult | undefined> {
  const { clock, log } = context;
  const { link, leaseToken, isUrgent } = leased;
  let answeredAt: number | undefined;
  const save = (outcome: PollOutcome) =>
    saveInBatch({ linkId: link.id, leaseToken, outcome, answeredAt: answeredAt ?? clock.now() });

  // A parsed document keeps its slot until it is saved, but none is held while a publisher is waited for.
  let parseSlot: Claim | undefined;
  const ask: Ask = async (target) => {
    parseSlot?.close();
    // A poll is put off rather than kept waiting, since it holds a lease.
    let hasNoRoom = false;
    function hasEnough(chunk: Buffer): boolean {
      hasNoRoom ||= !download.tryHold(download.size + chunk.length);
      return hasNoRoom;
    }
    const response = await slot.waitFor(fetchFeed(context, target, { urgent: isUrgent, hasEnough }));
    if (hasNoRoom) throw new FetchError('SERVER_BUSY', 'too many large feeds are being read at once');
    answeredAt ??= clock.now();
    parseSlot = response.status === 304 ? undefined : openParseSlot();
    await parseSlot?.hold(1);
    const outcome = await readResponse(context, target, response).catch(FetchError.ofPublisher);
    if (!(outcome instanceof FetchError)) discard(response.body);
    return { response, outcome };
  };

  try {
    if (leased.isOnlyForFullAccounts) throw new FetchError('ACCOUNT_LIMIT', 'the account is past its limit of bytes');
    const { response, outcome } = await ask(leased);
    if (!(outcome instanceof FetchError)) return await save(await followFeedMove(ask, leased, outcome));
    // Only a link that has never been a feed is searched for one. Later, a page is an outage or a parked domain.
    if (!outcome.isNotAFeed || leased.lastSuccessAt || link.fromPage) return await save(outcome);
    return await save(await followPageToFeed(context, ask, leased, { response, refusal: outcome }));
  } catch (error) {
    // Nothing can be recorded now; the link is polled again when its lease ends.
    if (isDatabaseUnavailable(error)) throw error;
    if (!(error instanceof FetchError)) {
      log.error({ err: error, feedLinkId: link.id }, 'a feed could not be read or saved');
      return await save(new FetchError('INTERNAL', 'Freshet could not read or save the feed; its log has the cause'));
    }
    if (!error.wasNotAsked) return await save(error);
    await deferLink(context, leased, error.retryAt ?? clock.now() + SECOND);
    return undefined;
  } finally {
    parseSlot?.close();
    download.close();
  }
}
