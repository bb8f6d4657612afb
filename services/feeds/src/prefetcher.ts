import { SECOND } from '@freshet/base/clock';
import { refusal } from '@freshet/base/errors';
import type { Caller } from '@freshet/core/access';
import type { CachedImage, ImageCache } from '@freshet/core/images';
import { recordThumbnail } from '@freshet/core/items';
import { createOgpLookup, type ItemToLookUp } from '@freshet/core/pages';
import { isDatabaseUnavailable } from '@freshet/db';
import { FetchError } from '@freshet/net';
import { ImageStatus } from '@freshet/proto';
import type { FeedsOptions } from './options.ts';

/** How far an item's image has got. It changes as the work goes on, so it is true whenever it is read. */
interface Progress {
  status: ImageStatus;
  ogImageUrl: string;
  thumbnail?: Pick<CachedImage, 'width' | 'height' | 'thumbhash'>;
  error?: string;
}

export type Prefetcher = ReturnType<typeof createPrefetcher>;

const MAX_RUNNING = 500;
/** For keys and JWTs, so that one account's hanging pictures leave places for the rest. */
const MAX_RUNNING_FOR_ACCOUNT = 100;

/** Finds and caches items' images on demand. The work outlives the call that asked for it, and later calls join it. */
export function createPrefetcher(context: FeedsOptions, images: ImageCache) {
  const lookUp = createOgpLookup(context, { lane: context.onDemandLane });
  const running = new Map<number, { accountId: number; progress: Progress; done: Promise<void> }>();

  async function work(item: ItemToLookUp, progress: Progress): Promise<void> {
    if (!item.ogImageUrl) {
      const { imageUrl, failure } = await lookUp(item);
      progress.ogImageUrl = imageUrl;
      // What is no page, such as a podcast's audio, has no image rather than a fault.
      if (!imageUrl && failure && failure.reason !== 'WRONG_CONTENT') throw failure;
      if (!imageUrl) {
        progress.status = ImageStatus.NO_IMAGE;
        return;
      }
    }
    const { width, height, thumbhash } = await images.ensure(progress.ogImageUrl);
    progress.thumbnail = { width, height, thumbhash };
    await recordThumbnail(context.db, progress.ogImageUrl, progress.thumbnail);
    progress.status = ImageStatus.CACHED;
  }

  function start(item: ItemToLookUp, accountId: number) {
    const progress: Progress = { status: ImageStatus.PENDING, ogImageUrl: item.ogImageUrl };
    const done = work(item, progress)
      .catch((err) => {
        if (!(err instanceof FetchError || isDatabaseUnavailable(err)))
          context.log.error({ err }, 'prefetching an image failed');
        progress.status = ImageStatus.FAILED;
        progress.error = err instanceof FetchError ? err.message : 'the thumbnail could not be stored';
      })
      .finally(() => running.delete(item.id));
    running.set(item.id, { accountId, progress, done });
    return { progress, done };
  }

  return ({ accountId, isBounded }: Caller, items: ItemToLookUp[]) => {
    const newCount = items.filter((item) => !running.has(item.id)).length;
    const tooMany = (limit: number) => `${limit} images are already being prefetched; try again shortly`;
    if (running.size + newCount > MAX_RUNNING) throw refusal('SERVER_BUSY', tooMany(MAX_RUNNING));
    const ownCount = [...running.values()].filter((job) => job.accountId === accountId).length;
    if (isBounded && ownCount + newCount > MAX_RUNNING_FOR_ACCOUNT)
      throw refusal('ACCOUNT_LIMIT', tooMany(MAX_RUNNING_FOR_ACCOUNT), { retryAfter: SECOND });
    return new Map(items.map((item) => [item.id, running.get(item.id) ?? start(item, accountId)]));
  };
}
