import { sql } from 'drizzle-orm';
import { index, integer, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { bytea, int8, tsvector } from '../column-types.ts';
import { accountId } from './accounts.ts';
import { articleCache } from './caches.ts';
import { itemId } from './items.ts';

// What arrives after an item was saved. As columns of `items`, each would rewrite the row and all its index entries.

/** The image and description that were found for an item whose feed gave none. The feed's own always come first. */
export const itemFindings = pgTable(
  'item_findings',
  {
    itemId: itemId().primaryKey(),
    imageUrl: text('image_url').notNull(),
    description: text('description').notNull(),
    /** Only for an item that is nothing but an address, as a sitemap's is. */
    title: text('title').notNull().default(''),
    /** Those of the description and the title. Null without either. */
    descriptionTerms: tsvector('description_terms'),
    /** The item's terms and the description's together, since a query must match one vector. */
    search: tsvector('search'),
  },
  (found) => [
    index('item_findings_image').on(sql`md5(${found.imageUrl})`).where(sql`${found.imageUrl} <> ''`),
    index('item_findings_search').using('gin', found.search).where(sql`${found.search} is not null`),
  ],
);

/** The size and ThumbHash of an item's image, which outlive the cached bytes. */
export const itemThumbnails = pgTable('item_thumbnails', {
  itemId: itemId().primaryKey(),
  width: integer('width').notNull(),
  height: integer('height').notNull(),
  thumbhash: bytea('thumbhash').notNull(),
});

/** The article that is an item's content for the subscriptions that have full text. */
export const itemArticles = pgTable(
  'item_articles',
  {
    itemId: itemId().primaryKey(),
    feedLinkId: int8('feed_link_id').notNull(),
    textKey: int8('text_key').notNull(),
    // These three are null once the page has proved not to be the article.
    contentHtml: text('content_html'),
    wordCount: integer('word_count'),
    /** Stands in for the item's whole vector. */
    search: tsvector('search'),
    /** How often it has changed the content. It is added to the item's `revision`. */
    revisions: integer('revisions').notNull(),
  },
  (article) => [
    index('item_articles_text').on(article.feedLinkId, article.textKey),
    index('item_articles_search').using('gin', article.search),
  ],
);

/** The saved items whose articles an account had when it unsubscribed, and so keeps. */
export const keptArticles = pgTable('kept_articles', { itemId: itemId(), accountId: accountId() }, (kept) => [
  primaryKey({ columns: [kept.itemId, kept.accountId] }),
]);

/** What each item's page last gave, so that a text which many of a link's pages share is known not to be an article. */
export const itemPages = pgTable(
  'item_pages',
  {
    itemId: itemId().primaryKey(),
    feedLinkId: int8('feed_link_id').notNull(),
    textKey: int8('text_key').notNull(),
  },
  (page) => [index('item_pages_text').on(page.feedLinkId, page.textKey)],
);

/** For whom each cached article was fetched. It goes with the last of them, and stays while one has its item saved. */
export const articleFetches = pgTable(
  'article_fetches',
  {
    key: text('key')
      .notNull()
      .references(() => articleCache.key, { onDelete: 'cascade' }),
    accountId: accountId(),
    /** That of the items which the page was asked for. */
    urlKey: int8('url_key').notNull(),
  },
  (fetch) => [
    primaryKey({ columns: [fetch.key, fetch.accountId, fetch.urlKey] }),
    index('article_fetches_account').on(fetch.accountId),
  ],
);
