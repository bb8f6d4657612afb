import { readIcons } from '@freshet/content/html';
import { ImageCache } from '@freshet/core/images';
import { feedLinks, isOneOf } from '@freshet/db';
import { decodeText, FetchError } from '@freshet/net';
import { and, eq } from 'drizzle-orm';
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

/** Finds the site's icon for a link whose feed names none. Only one that the image proxy can serve is taken. */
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

  return startFetchingTasks(context, {
    kind: 'icon',
    capacity: CAPACITY,
    load: (ids) =>
      db
        .select({ id, url, siteUrl })
        .from(feedLinks)
        .where(and(isOneOf(id, ids), eq(iconUrl, ''))),
    async work(link) {
      let passingFault: unknown;
      for (const candidate of await candidatesOf(siteOf(link))) {
        try {
          await images.ensure(candidate);
        } catch (error) {
          if (!(error instanceof FetchError) || error.isTransient) passingFault = error;
          continue;
        }
        await db
          .update(feedLinks)
          .set({ iconUrl: candidate })
          .where(and(eq(id, link.id), eq(iconUrl, '')));
        return;
      }
      if (passingFault) throw passingFault;
    },
  });
}
