import { ImageCache } from '@freshet/core/images';
import { queueWarming, recordThumbnail, shownImageUrl } from '@freshet/core/items';
import { linkDisplayCutoff } from '@freshet/core/links';
import { feedLinks, imageProxyCache, isOneOf, itemFindings, items, itemThumbnails, timeParam } from '@freshet/db';
import { and, desc, eq, gt, ne, not, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { every, type WakeableJob } from '../queue/job.ts';
import { startFetchingTasks } from '../queue/task-workers.ts';

const CAPACITY = 64;

/** Of each link's items, a sweep looks at only the newest, so that a huge archive is not fetched anew each day. */
const SWEEP_PER_LINK = 1000;
/** What does not fit waits for the next sweep. */
const SWEEP_SIZE = 20_000;

/** Queues the items on display whose image is neither cached nor remembered as failing. */
async function sweep({ db, clock, settings }: CollectorOptions): Promise<void> {
  const now = clock.now();
  const shown = db
    .select({ id: items.id, time: items.time, ogImageUrl: shownImageUrl.as('image_url') })
    .from(items)
    .leftJoin(itemFindings, eq(itemFindings.itemId, items.id))
    .where(and(eq(items.feedLinkId, feedLinks.id), gt(items.time, linkDisplayCutoff(settings, now))))
    .orderBy(desc(items.time))
    .limit(SWEEP_PER_LINK)
    .as('shown');
  const key = sql`encode(sha256(convert_to(${shown.ogImageUrl}, 'UTF8')), 'hex')`;
  const isKnown = sql`exists (select from ${imageProxyCache} where key = ${key} and expires_at > ${timeParam(now)})`;
  const cold = await db
    .select({ id: shown.id, time: shown.time, ogImageUrl: shown.ogImageUrl })
    .from(feedLinks)
    .crossJoinLateral(shown)
    .where(and(ne(shown.ogImageUrl, ''), not(isKnown)))
    .orderBy(desc(shown.time))
    .limit(SWEEP_SIZE);
  await queueWarming(db, cold);
}

/** Caches thumbnails before anyone asks: a new item's at once, and any that are missing at each sweep. */
export function startWarming(context: CollectorOptions): WakeableJob {
  const { db, clock, settings, backgroundLane } = context;
  const images = new ImageCache(context, { lane: backgroundLane, urgent: true, settings });
  const isOnDisplay = () => gt(items.time, linkDisplayCutoff(settings, clock.now()));
  const warming = startFetchingTasks(context, {
    kind: 'warm',
    capacity: CAPACITY,
    load: (ids) =>
      db
        .select({ id: items.id, ogImageUrl: shownImageUrl, recorded: itemThumbnails.itemId })
        .from(items)
        .leftJoin(itemFindings, eq(itemFindings.itemId, items.id))
        .leftJoin(itemThumbnails, eq(itemThumbnails.itemId, items.id))
        .innerJoin(feedLinks, eq(feedLinks.id, items.feedLinkId))
        .where(and(isOneOf(items.id, ids), isOnDisplay())),
    async work({ ogImageUrl, recorded }) {
      const image = await images.ensure(ogImageUrl);
      if (!recorded) await recordThumbnail(db, ogImageUrl, image);
    },
  });
  const sweeps = every(context, 'warm', settings.warmInterval, () => sweep(context).then(warming.wake));
  return { wake: warming.wake, stop: () => sweeps.stop().then(warming.stop) };
}
