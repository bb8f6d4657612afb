import { SECOND, within } from '@freshet/base/clock';
import { MAX_PREFETCHED_ITEMS } from '@freshet/base/contract';
import type { Caller } from '@freshet/core/access';
import { findItems, withoutFeedSecrets } from '@freshet/core/items';
import { checkCount, parseId } from '@freshet/core/requests.ts';
import { type BatchPrefetchImagesRequest, ImageStatus } from '@freshet/proto';
import type { App } from '../app.ts';

/** Leaves time to answer within the five seconds that the contract states. */
const MAX_WAIT = 4.5 * SECOND;

export async function batchPrefetchImages(app: App, caller: Caller, { itemIds }: BatchPrefetchImagesRequest) {
  const { db, clock, signer, prefetcher } = app;
  checkCount('item_ids', itemIds, MAX_PREFETCHED_ITEMS);
  const items = await findItems(db, caller.accountId, itemIds.map(parseId));
  const jobs = prefetcher(caller, items);
  const wait = Math.min(MAX_WAIT, caller.timeLeft() / 2);
  await within(clock, wait, Promise.all([...jobs.values()].map((job) => job.done)));

  const images = itemIds.map((itemId) => {
    const progress = jobs.get(parseId(itemId))?.progress;
    if (!progress) return { itemId, status: ImageStatus.UNKNOWN_ITEM };
    const guarded = caller.role === 'reader' && items.find(({ id }) => id === parseId(itemId));
    const shown = guarded ? withoutFeedSecrets(guarded, progress) : progress;
    return { itemId, ...shown, ogImageProxyUrl: signer.proxyUrl(shown.ogImageUrl) };
  });
  return { images };
}
