import { DAY } from '@freshet/base/clock';
import { decodeText } from '@freshet/content/charset.ts';
import { readIcons } from '@freshet/content/html';
import { ImageCache } from '@freshet/core/images';
import { queueTasks } from '@freshet/core/items';
import { type FeedLinkRow, feedLinks, isOneOf, type Transaction, updateRows } from '@freshet/db';
import { FetchError, unlessTransient } from '@freshet/net';
import { and, eq, ne } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import type { WakeableJob } from '../queue/job.ts';
import { startFetchingTasks } from '../queue/task-workers.ts';

type Link = Pick<FeedLinkRow, 'id' | 'url' | 'siteUrl' | 'iconUrl' | 'checkedIconUrl' | 'iconSoughtAt'>;

const CAPACITY = 16;
/** Of the icons that a page names, this many are tried before /favicon.ico. */
const MAX_NAMED_ICONS = 3;
/** A site that had no icon may get one, and an icon may go. */
const SEEK_AGAIN = 30 * DAY;

/** The page that names a link's icon. */
function siteOf({ url, siteUrl }: Pick<Link, 'url' | 'siteUrl'>): URL {
  return siteUrl && siteUrl !== url ? new URL(siteUrl) : new URL('/', url);
}

/** Queues a search for an icon that loads, for the links whose feed names a new one or that had no search lately. */
export async function seekIcons(tx: Transaction, links: Link[], now: number): Promise<void> {
  const due = links.filter(
    (link) => link.iconUrl !== link.checkedIconUrl || !link.iconSoughtAt || now - +link.iconSoughtAt >= SEEK_AGAIN,
  );
  if (due.length === 0) return;
  const time = new Date(now);
  const sought = due.map(({ id, iconUrl }) => ({ id, checkedIconUrl: iconUrl, iconSoughtAt: time }));
  await tx.execute(updateRows(feedLinks, feedLinks.id, sought));
  const subjects = due.map((link) => ({ id: link.id, time, urlToFetch: link.iconUrl || siteOf(link).href }));
  await queueTasks(tx, 'icon', subjects);
}

/** Finds the site's icon for a link whose feed names none that the image proxy can serve. */
export function startIcons(context: CollectorOptions): WakeableJob {
  const { db, fetchPage, settings, backgroundLane: lane } = context;
  const images = new ImageCache(context, { lane, settings });
  const { id, url, siteUrl, iconUrl } = feedLinks;

  async function candidatesOf(site: URL): Promise<string[]> {
    const limits = { timeout: settings.ogpTimeout, maxSize: settings.ogpMaxSize, truncate: true };
    const page = await fetchPage(site, { lane, ...limits }).catch(unlessTransient);
    const named = page ? readIcons(decodeText(page.body, page.headers['content-type']), page.url.href) : [];
    return [...new Set([...named.slice(0, MAX_NAMED_ICONS), new URL('/favicon.ico', page?.url ?? site).href])];
  }

  /** The first that loads. If none does and a fault may pass, that is thrown, for another attempt. */
  async function firstThatLoads(candidates: string[]): Promise<string | undefined> {
    let passingFault: unknown;
    for (const candidate of candidates) {
      try {
        await images.ensure(candidate);
        return candidate;
      } catch (error) {
        if (!(error instanceof FetchError) || error.isTransient) passingFault = error;
      }
    }
    if (passingFault) throw passingFault;
    return undefined;
  }

  return startFetchingTasks(context, {
    kind: 'icon',
    capacity: CAPACITY,
    load: (ids) => db.select({ id, url, siteUrl, iconUrl }).from(feedLinks).where(isOneOf(id, ids)),
    async work(link) {
      // A host that no longer answers is as dead as a 404. If it comes back, a later search finds that.
      const own = link.iconUrl && (await images.ensure(link.iconUrl).catch(FetchError.ofPublisher));
      const ownLoads = own && !(own instanceof FetchError);
      const siteIconUrl = ownLoads ? '' : await firstThatLoads(await candidatesOf(siteOf(link)));
      if (siteIconUrl === undefined) return;
      await db
        .update(feedLinks)
        .set({ siteIconUrl })
        .where(and(eq(id, link.id), ne(feedLinks.siteIconUrl, siteIconUrl)));
    },
  });
}
