import { feedLinks, type ItemRow, isOneOf, items, type Queryable } from '@freshet/db';
import { and, desc, eq, isNull, ne } from 'drizzle-orm';
import { queueTasks } from './tasks.ts';

/** Turning full text on reaches back this many items. */
const MAX_BACKLOG = 10_000;

export function queueArticles(db: Queryable, queued: Pick<ItemRow, 'id' | 'time' | 'url'>[]): Promise<void> {
  const subjects = queued.flatMap(({ id, time, url }) => (url ? { id, time, urlToFetch: url } : []));
  return queueTasks(db, 'full_text', subjects);
}

/** Queues the articles of those new or edited items whose link has full text. */
export async function queueArticlesOfSaved(
  db: Queryable,
  saved: Pick<ItemRow, 'id' | 'feedLinkId' | 'time' | 'url'>[],
): Promise<void> {
  if (saved.length === 0) return;
  const linkIds = [...new Set(saved.map((item) => item.feedLinkId))];
  const links = await db
    .select({ id: feedLinks.id })
    .from(feedLinks)
    .where(and(isOneOf(feedLinks.id, linkIds), eq(feedLinks.fullText, true)));
  const wanting = new Set(links.map((link) => link.id));
  await queueArticles(
    db,
    saved.filter((item) => wanting.has(item.feedLinkId)),
  );
}

/** Queues the stored items that lack their article, when a link's full text has just been turned on. */
export async function queueArticlesOfLink(db: Queryable, feedLinkId: number): Promise<void> {
  const lacking = await db
    .select({ id: items.id, time: items.time, url: items.url })
    .from(items)
    .where(and(eq(items.feedLinkId, feedLinkId), isNull(items.feedContentHtml), ne(items.url, '')))
    .orderBy(desc(items.time))
    .limit(MAX_BACKLOG);
  await queueArticles(db, lacking);
}
