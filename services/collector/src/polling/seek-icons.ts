import { DAY } from '@freshet/base/clock';
import { queueTasks } from '@freshet/core/items';
import { type FeedLinkRow, feedLinks, isOneOf, type Transaction } from '@freshet/db';

type Link = Pick<FeedLinkRow, 'id' | 'url' | 'siteUrl' | 'iconUrl' | 'iconSoughtAt'>;

/** A site that had no icon may get one. */
const SEEK_AGAIN = 30 * DAY;

/** The page that names a link's icon. */
export function siteOf({ url, siteUrl }: Pick<Link, 'url' | 'siteUrl'>): URL {
  return siteUrl && siteUrl !== url ? new URL(siteUrl) : new URL('/', url);
}

/** Queues a search for the site's icon, for the links that have none and were not searched for lately. */
export async function seekIcons(tx: Transaction, links: Link[], now: number): Promise<void> {
  const due = links.filter(
    ({ iconUrl, iconSoughtAt }) => !iconUrl && (!iconSoughtAt || now - +iconSoughtAt >= SEEK_AGAIN),
  );
  if (due.length === 0) return;
  const time = new Date(now);
  const ids = due.map((link) => link.id);
  await tx.update(feedLinks).set({ iconSoughtAt: time }).where(isOneOf(feedLinks.id, ids));
  await queueTasks(
    tx,
    'icon',
    due.map((link) => ({ id: link.id, time, urlToFetch: siteOf(link).href })),
  );
}
