import { create } from '@bufbuild/protobuf';
import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import type { Clock } from '@freshet/base/clock';
import { rewriteImages } from '@freshet/content/html';
import { all, builtOnce, feedLinks, itemStories, items, type Queryable, subscriptions } from '@freshet/db';
import { type FeedItem, FeedItem_ArticleSource, FeedItemSchema, freshnessOf } from '@freshet/proto';
import { eq, getTableColumns, sql } from 'drizzle-orm';
import type { ImageSigner } from '../images/index.ts';
import { convertContent } from './convert-content.ts';
import { entryFieldsOf } from './entry-fields.ts';
import { isReachable, isRead, isSaved, ofItsLink } from './selection.ts';

export interface ItemsContext {
  db: Queryable;
  clock: Clock;
  signer: ImageSigner;
}

/** The forms in which a request wants items' content. */
export interface ContentFormats {
  html: boolean;
  text: boolean;
  markdown: boolean;
}

export const formatsOf = (
  request: Partial<Record<`include${'Content' | 'Text' | 'Markdown'}`, boolean>>,
): ContentFormats => ({
  html: request.includeContent ?? false,
  text: request.includeText ?? false,
  markdown: request.includeMarkdown ?? false,
});

/** How many times over a response holds each item's content. */
export const contentWeight = (formats: ContentFormats): number => Object.values(formats).filter(Boolean).length;

/** The title of the link in scope, for the account of the subscription in scope. */
export const feedLinkTitle = sql<string>`coalesce(
  ${subscriptions.title}, nullif(${feedLinks.feedTitle}, ''), ${subscriptions.importedTitle}, '')`;

/** A response stops taking items once it holds this much content, so that 200 huge ones cannot exhaust memory. */
const CONTENT_BUDGET = 8 * 2 ** 20;

const {
  search: _search,
  feedSearch: _feedSearch,
  contentHtml: _contentHtml,
  feedContentHtml: _feedContentHtml,
  urlKey: _urlKey,
  guidKey: _guidKey,
  titleKey: _titleKey,
  textKey: _textKey,
  fingerprint: _fingerprint,
  ...columns
} = getTableColumns(items);

/** Building this statement costs more than running it, so each database has it built once. */
const selectRows = builtOnce((db) => {
  const accountId = sql.placeholder('accountId');
  return db
    .select({
      ...columns,
      feedTitle: feedLinkTitle,
      storyId: itemStories.storyId,
      read: isRead(accountId),
      saved: isSaved(accountId),
      hasArticle: sql<boolean>`${items.feedContentHtml} is not null`,
      contentHtml: sql<string>`case when ${sql.placeholder('withContent')} then ${items.contentHtml} else '' end`,
    })
    .from(items)
    .innerJoin(feedLinks, eq(feedLinks.id, items.feedLinkId))
    .leftJoin(itemStories, eq(itemStories.itemId, items.id))
    .leftJoin(subscriptions, ofItsLink(accountId))
    .where(all(sql`${items.id} = any((select ${sql.placeholder('ids')}::bigint[])::bigint[])`, isReachable(accountId)))
    .prepare('feed_items');
});

/** The leading rows that fit in one response; always at least the first. */
export function withinContentBudget<Row extends { contentSize: number }>(rows: Row[]): Row[] {
  let total = 0;
  const last = rows.findIndex((row) => {
    total += row.contentSize;
    return total >= CONTENT_BUDGET;
  });
  return last < 0 ? rows : rows.slice(0, last + 1);
}

/** The one way from stored items to the wire, in the order of `ids`. Those that the account may not see are left out. */
export async function loadFeedItems(
  { db, clock, signer }: ItemsContext,
  accountId: number,
  ids: number[],
  formats = formatsOf({}),
): Promise<FeedItem[]> {
  if (ids.length === 0) return [];
  const rows = await selectRows(db).execute({ accountId, ids: `{${ids}}`, withContent: contentWeight(formats) > 0 });
  const rowsById = new Map(rows.map((row) => [row.id, row]));
  const ordered = ids.flatMap((id) => rowsById.get(id) ?? []);
  const converted = await convertContent(
    ordered.map((row) => row.contentHtml),
    formats,
  );
  const now = clock.now();

  return ordered.map((row, index) =>
    create(FeedItemSchema, {
      id: String(row.id),
      feedLinkId: String(row.feedLinkId),
      feedTitle: row.feedTitle,
      read: row.read,
      saved: row.saved,
      storyId: row.storyId === null ? '' : String(row.storyId),
      title: row.title,
      description: row.description,
      url: row.url,
      author: row.author,
      categories: row.categories,
      ...entryFieldsOf(row),
      contentHtml: formats.html ? rewriteImages(row.contentHtml, signer.pictureUrl) : '',
      ...converted[index],
      contentSource: row.hasArticle ? FeedItem_ArticleSource.PAGE : FeedItem_ArticleSource.FEED,
      publishedAt: row.publishedAt ? timestampFromDate(row.publishedAt) : undefined,
      fetchedAt: timestampFromDate(row.fetchedAt),
      time: timestampFromDate(row.time),
      freshness: freshnessOf(row.time, now),
      ogImageUrl: row.ogImageUrl,
      ogImageProxyUrl: signer.proxyUrl(row.ogImageUrl),
      thumbnail: row.thumbhash
        ? { width: row.thumbnailWidth ?? 0, height: row.thumbnailHeight ?? 0, thumbhash: row.thumbhash }
        : undefined,
    }),
  );
}
