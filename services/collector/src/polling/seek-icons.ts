import { DAY } from '@freshet/base/clock';
import { queueTasks } from '@freshet/core/items';
import { type FeedLinkRow, feedLinks, type Transaction, updateRows } from '@freshet/db';

type Link = Pick<FeedLinkRow, 'id' | 'url' | 'siteUrl' | 'iconUrl' | 'checkedIconUrl' | 'iconSoughtAt'>;

/** A site that had no icon may get one, and an icon may go. */
const SEEK_AGAIN = 30 * DAY;

/** The page that names a link's icon. */
export function siteOf({ url, siteUrl }: Pick<Link, 'url' | 'siteUrl'>): URL {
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
  await queueTasks(
    tx,
    'icon',
    due.map((link) => ({ id: link.id, time, urlToFetch: link.iconUrl || siteOf(link).href })),
  );
}
