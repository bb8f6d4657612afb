import { shownLength } from '@freshet/content/html';
import { keyOf } from '@freshet/content/keys.ts';
import { type ItemRow, itemPages, items, type Queryable } from '@freshet/db';
import { and, eq, sql } from 'drizzle-orm';
import type { Article } from './articles.ts';

interface Doubt {
  reason: string;
  /** Whether the reason holds for other items with this page's text too. */
  isShared?: true;
}

const DOUBTS = {
  empty: { reason: 'the page has no article text' },
  home: { reason: "the page redirects to its site's home page" },
  short: { reason: 'the page has much less text than the feed gave, as a paywall or a consent screen has' },
  sharedAddress: { reason: "many of the feed's entries have this same page", isShared: true },
  sharedText: { reason: "the pages of many of the feed's entries have this same text", isShared: true },
} satisfies Record<string, Doubt>;

type Item = Pick<ItemRow, 'id' | 'feedLinkId' | 'url'>;

/** Two entries may well be one story, posted twice. */
const MANY = 3;
/** A page must have this share of the feed's text. It may have somewhat less, since feeds add footers. */
const MIN_SHARE = 0.5;
/** Entries that point into one page by fragments are looked for among this many of the link's newest. */
const NEIGHBOURS = 200;

export const textKeyOf = (article: Article) => keyOf(article.contentText);

function isRedirectToHome(item: Item, article: Article): boolean {
  const [asked, given] = [new URL(item.url), new URL(article.url)];
  const isHome = ({ pathname, search }: URL) => pathname === '/' && search === '';
  return asked.host === given.host && isHome(given) && !isHome(asked);
}

/** How many of the link's items have this item's address, apart from its fragment; at most `MANY`. */
function countSameAddress({ feedLinkId, url }: Item) {
  const [page, fragment] = url.split('#');
  const sharers =
    fragment === undefined
      ? sql`items other where other.feed_link_id = ${feedLinkId} and other.url_key = items.url_key`
      : sql`(select url from items other where other.feed_link_id = ${feedLinkId} order by time desc limit ${NEIGHBOURS}) near
          where split_part(near.url, '#', 1) = ${page}`;
  return sql<number>`(select count(*)::int from (select from ${sharers} limit ${MANY}) sharers)`;
}

/** How many of the link's other addresses gave this text; at most `MANY`. */
function countSameText({ feedLinkId, url }: Item, textKey: number) {
  return sql<number>`(select count(*)::int from (
    select distinct other.url from item_pages page join items other on other.id = page.item_id
    where page.feed_link_id = ${feedLinkId} and page.text_key = ${textKey} and other.url <> ${url} limit ${MANY}) sharers)`;
}

/** Notes the text that an item's page gave. The item's row is locked, so that it cannot be pruned meanwhile. */
async function recordText(db: Queryable, { id }: Item, textKey: number): Promise<void> {
  await db.execute(sql`
    insert into ${itemPages} (item_id, feed_link_id, text_key)
    select id, feed_link_id, ${textKey} from ${items} where id = ${id} for key share
    on conflict (item_id) do update set text_key = excluded.text_key where ${itemPages.textKey} <> excluded.text_key`);
}

/** Says whether many of the link's items have this page or its text. It reads no content. */
export async function whyShared(db: Queryable, item: Item, textKey: number, { isAskedByAddress = false } = {}) {
  const [shared] = await db
    .select({ address: isAskedByAddress ? sql<number>`0` : countSameAddress(item), text: countSameText(item, textKey) })
    .from(items)
    .where(eq(items.id, item.id));
  if (!shared) return undefined;
  if (shared.address >= MANY) return DOUBTS.sharedAddress;
  return shared.text + 1 >= MANY ? DOUBTS.sharedText : undefined;
}

/**
 * Says why what an item's page gave is not its article, or nothing if it is. The page's text is remembered, to be
 * compared with the pages of the link's other items. A caller who named the address wants that page, however many
 * entries point at it.
 */
export async function whyNotTheArticle(
  db: Queryable,
  item: Item,
  article: Article,
  asked?: { isAskedByAddress: boolean },
): Promise<Doubt | undefined> {
  if (!article.contentText) return DOUBTS.empty;
  const textKey = textKeyOf(article);
  await recordText(db, item, textKey);
  const shared = await whyShared(db, item, textKey, asked);
  if (shared) return shared;

  const longestFeedText = shownLength(article.contentHtml) / MIN_SHARE;
  // Shorter markup cannot hold too much text, and need not be read.
  const [long] = await db
    .select({ html: items.contentHtml })
    .from(items)
    .where(and(eq(items.id, item.id), sql`octet_length(${items.contentHtml}) > ${longestFeedText}`));
  if (long && shownLength(long.html) > longestFeedText) return DOUBTS.short;
  return isRedirectToHome(item, article) ? DOUBTS.home : undefined;
}
