import type { HandlerContext } from '@connectrpc/connect';
import { SECOND, within } from '@freshet/base/clock';
import { callerOf } from '@freshet/core/access';
import { findItems } from '@freshet/core/items';
import { checkCount, idOf } from '@freshet/core/requests.ts';
import { type BatchPrefetchImagesRequest, ImageStatus } from '@freshet/proto';
import type { Context } from '../context.ts';

const MAX_IDS = 50;
/** Leaves time to answer within the five seconds that the contract states. */
const MAX_WAIT = 4.5 * SECOND;

export async function batchPrefetchImages(
  context: Context,
  { itemIds }: BatchPrefetchImagesRequest,
  call: HandlerContext,
) {
  const { db, clock, signer, prefetcher } = context;
  checkCount('item_ids', itemIds, MAX_IDS);
  const jobs = prefetcher(await findItems(db, callerOf(call).accountId, itemIds.map(idOf)));
  const wait = Math.min(MAX_WAIT, (call.timeoutMs() ?? Infinity) / 2);
  await within(clock, wait, Promise.all([...jobs.values()].map((job) => job.done)));

  const images = itemIds.map((itemId) => {
    const progress = jobs.get(idOf(itemId))?.progress;
    if (!progress) return { itemId, status: ImageStatus.UNKNOWN_ITEM };
    return { itemId, ...progress, ogImageProxyUrl: signer.proxyUrl(progress.ogImageUrl) };
  });
  return { images };
}
