import { feedLinks, imageProxyCache, items, timeParam } from '@freshet/db';
import { Thumbnails } from '@freshet/images';
import { cutoffOf, queueTasks, recordThumbnail } from '@freshet/items';
import { and, desc, eq, gt, ne, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../context.ts';
import { startItemTasks } from './item-tasks.ts';
import { every, type Job } from './job.ts';

const NAME = 'ogp-image-warmer';

/** A sweep looks at this many of the newest images on display, so that a huge archive is not fetched anew each day. */
const SWEEP_SIZE = 20_000;

/** Queues the items on display whose image is neither cached nor remembered as failing. */
async function sweep({ db, clock, settings }: CollectorOptions): Promise<void> {
  const now = clock.now();
  const newest = db
    .select({ id: items.id, time: items.time, url: items.url, ogImageUrl: items.ogImageUrl })
    .from(items)
    .innerJoin(feedLinks, eq(feedLinks.id, items.feedLinkId))
    .where(and(ne(items.ogImageUrl, ''), gt(items.time, cutoffOf('displayMaxAge', settings, now))))
    .orderBy(desc(items.time))
    .limit(SWEEP_SIZE)
    .as('newest');
  const key = sql`encode(sha256(convert_to(${newest.ogImageUrl}, 'UTF8')), 'hex')`;
  const isKnown = sql`exists (select from ${imageProxyCache} where key = ${key} and expires_at > ${timeParam(now)})`;
  await queueTasks(db, 'warm', await db.select().from(newest).where(sql`not ${isKnown}`));
}

/** Caches thumbnails before anyone asks: a new item's at once, and any that are missing at each sweep. */
export function startWarmer(context: CollectorOptions): Job & { wake(): void } {
  const { db, settings, backgroundLane } = context;
  const thumbnails = new Thumbnails(context, { lane: backgroundLane, urgent: true, settings });
  const queue = startItemTasks(context, {
    name: NAME,
    kind: 'warm',
    async work({ ogImageUrl, isOnDisplay }) {
      if (isOnDisplay) await recordThumbnail(db, ogImageUrl, await thumbnails.ensure(ogImageUrl));
    },
  });
  const sweeps = every(context, NAME, settings.warmInterval, () => sweep(context).then(() => queue.wake()));
  return { wake: () => queue.wake(), stop: () => Promise.all([sweeps.stop(), queue.stop()]).then(() => {}) };
}
