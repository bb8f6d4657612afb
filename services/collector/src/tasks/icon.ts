import { decodeText } from '@freshet/content/charset.ts';
import { readIcons } from '@freshet/content/html';
import { ImageCache } from '@freshet/core/images';
import { feedLinks, isOneOf } from '@freshet/db';
import { FetchError } from '@freshet/net';
import { and, eq, ne } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { siteOf } from '../polling/seek-icons.ts';
import type { WakeableJob } from '../queue/job.ts';
import { startFetchingTasks } from '../queue/task-workers.ts';

const CAPACITY = 16;
/** Of the icons that a page names, this many are tried before /favicon.ico. */
const MAX_NAMED_ICONS = 3;

/** Gives nothing when the publisher has refused for good. A fault that may pass is thrown, for another attempt. */
function unlessRefused(error: unknown): undefined {
  if (error instanceof FetchError && !error.isTransient) return undefined;
  throw error;
}

/** A host that no longer answers is as dead as a 404. If it comes back, a later search finds that. */
function unlessDead(error: unknown): undefined {
  if (error instanceof FetchError && !error.wasNotAsked) return undefined;
  throw error;
}

/** Finds the site's icon for a link whose feed names none that the image proxy can serve. */
export function startIcons(context: CollectorOptions): WakeableJob {
  const { db, fetchPage, settings, backgroundLane: lane } = context;
  const images = new ImageCache(context, { lane, settings });
  const { id, url, siteUrl, iconUrl } = feedLinks;

  async function candidatesOf(site: URL): Promise<string[]> {
    const limits = { timeout: settings.ogpTimeout, maxSize: settings.ogpMaxSize, truncate: true };
    const page = await fetchPage(site, { lane, ...limits }).catch(unlessRefused);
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
      const ownLoads = link.iconUrl && (await images.ensure(link.iconUrl).catch(unlessDead));
      const siteIconUrl = ownLoads ? '' : await firstThatLoads(await candidatesOf(siteOf(link)));
      if (siteIconUrl === undefined) return;
      await db
        .update(feedLinks)
        .set({ siteIconUrl })
        .where(and(eq(id, link.id), ne(feedLinks.siteIconUrl, siteIconUrl)));
    },
  });
}
