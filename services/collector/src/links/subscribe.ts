import {
  arrayOf,
  feedLinkAvailability as availability,
  type FeedLinkRow,
  feedLinks,
  insertRows,
  type Queryable,
  type Transaction,
} from '@freshet/db';
import type { Address } from '@freshet/links';
import { inArray, or, sql } from 'drizzle-orm';
import type { Overrides } from './overrides.ts';

export type NewLink = Address & Overrides & Pick<FeedLinkRow, 'firstUrl' | 'feedTitle' | 'siteUrl'>;

/** The link that has the first of these URLs that any has. */
export async function findLink(db: Queryable, urls: string[]): Promise<FeedLinkRow | undefined> {
  const links = await db.select().from(feedLinks).where(inArray(feedLinks.url, urls));
  return links.sort((a, b) => urls.indexOf(a.url) - urls.indexOf(b.url))[0];
}

/** The stored links that have these URLs, or had them before a move, by URL. */
export async function findLinks(db: Queryable, urls: string[]): Promise<Map<string, FeedLinkRow>> {
  const wanted = arrayOf(urls, 'text');
  const links = await db
    .select()
    .from(feedLinks)
    .where(or(sql`${feedLinks.url} = any(${wanted})`, sql`${feedLinks.firstUrl} = any(${wanted})`));
  // A current URL wins over a former one.
  return new Map([
    ...links.map((link) => [link.firstUrl, link] as const),
    ...links.map((link) => [link.url, link] as const),
  ]);
}

/** Inserts the links whose URL is not taken, due at once, and gives how many that was. */
export async function insertLinks(tx: Transaction, links: NewLink[], now: Date): Promise<number> {
  if (links.length === 0) return 0;
  const { count } = await tx.execute(sql`
    with added as (
      ${insertRows(
        feedLinks,
        links.map((link) => ({ ...link, createdAt: now })),
      )} on conflict (url) do nothing
      returning id, paused, created_at
    )
    insert into ${availability} (feed_link_id, next_check_at)
    select id, case when paused then null else created_at end from added`);
  return count;
}
