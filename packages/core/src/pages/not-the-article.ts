import { shownLength } from '@freshet/content/html';
import { keyOf } from '@freshet/content/keys.ts';
import { type ItemRow, itemPages, items, type Queryable } from '@freshet/db';
import { eq, sql } from 'drizzle-orm';
import { feedContent } from '../items/index.ts';
import type { Article } from './articles.ts';

export interface Doubt {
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
    on conflict (item_id) do update set text_key = excluded.text_key, is_content = false`);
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
  { isAskedByAddress = false } = {},
): Promise<Doubt | undefined> {
  if (!article.contentText) return DOUBTS.empty;
  const textKey = textKeyOf(article);
  const longestFeedText = shownLength(article.contentHtml) / MIN_SHARE;
  const [facts] = await db
    .select({
      // Shorter markup cannot hold too much text, and need not be read.
      longFeedHtml: sql<string>`case when octet_length(${feedContent}) > ${longestFeedText} then ${feedContent} else '' end`,
      sameAddress: isAskedByAddress ? sql<number>`0` : countSameAddress(item),
      sameText: countSameText(item, textKey),
      recordedKey: itemPages.textKey,
    })
    .from(items)
    .leftJoin(itemPages, eq(itemPages.itemId, items.id))
    .where(eq(items.id, item.id));
  if (!facts) return undefined;
  if (facts.recordedKey !== textKey) await recordText(db, item, textKey);

  if (facts.sameAddress >= MANY) return DOUBTS.sharedAddress;
  if (facts.sameText + 1 >= MANY) return DOUBTS.sharedText;
  if (shownLength(facts.longFeedHtml) > longestFeedText) return DOUBTS.short;
  return isRedirectToHome(item, article) ? DOUBTS.home : undefined;
}
