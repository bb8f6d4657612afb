import { feedLinks, imageProxyCache, items, timeParam } from '@freshet/db';
import { Thumbnails } from '@freshet/images';
import { queueTasks, recordThumbnail } from '@freshet/items';
import { cutoffOf } from '@freshet/links';
import { and, desc, eq, gt, ne, not, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { every, type Job } from '../queue/job.ts';
import { startItemTasks } from './item-tasks.ts';

const NAME = 'ogp-image-warmer';

/** Of each link's items, a sweep looks at only the newest, so that a huge archive is not fetched anew each day. */
const SWEEP_PER_LINK = 1000;
/** What does not fit waits for the next sweep. */
const SWEEP_SIZE = 20_000;

/** Queues the items on display whose image is neither cached nor remembered as failing. */
async function sweep({ db, clock, settings }: CollectorOptions): Promise<void> {
  const now = clock.now();
  const shown = db
    .select({ id: items.id, time: items.time, url: items.url, ogImageUrl: items.ogImageUrl })
    .from(items)
    .where(and(eq(items.feedLinkId, feedLinks.id), gt(items.time, cutoffOf('displayMaxAge', settings, now))))
    .orderBy(desc(items.time))
    .limit(SWEEP_PER_LINK)
    .as('shown');
  const key = sql`encode(sha256(convert_to(${shown.ogImageUrl}, 'UTF8')), 'hex')`;
  const isKnown = sql`exists (select from ${imageProxyCache} where key = ${key} and expires_at > ${timeParam(now)})`;
  const cold = await db
    .select({ id: shown.id, time: shown.time, url: shown.url, ogImageUrl: shown.ogImageUrl })
    .from(feedLinks)
    .crossJoinLateral(shown)
    .where(and(ne(shown.ogImageUrl, ''), not(isKnown)))
    .orderBy(desc(shown.time))
    .limit(SWEEP_SIZE);
  await queueTasks(db, 'warm', cold);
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
