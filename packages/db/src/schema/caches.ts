import { index, integer, jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import { bytea, instant, type StoredFailure } from '../column-types.ts';

/** What every cache of fetched things has. A failure is kept beside the last good value, never in its place. */
const cacheEntry = () => ({
  /** SHA-256 of the URL. */
  key: text('key').primaryKey(),
  /** When the publisher was last asked. */
  checkedAt: instant('checked_at').notNull(),
  /** The publisher is not asked again before this. */
  expiresAt: instant('expires_at').notNull(),
  failure: jsonb('failure').$type<StoredFailure>(),
  /** Failures in a row. */
  failureCount: integer('failure_count').notNull().default(0),
  sizeBytes: integer('size_bytes').notNull().default(0),
});

export const imageProxyCache = pgTable(
  'image_proxy_cache',
  {
    ...cacheEntry(),
    width: integer('width'),
    height: integer('height'),
    thumbhash: bytea('thumbhash'),
    webp: bytea('webp'),
  },
  (image) => [index('image_proxy_cache_expiry').on(image.expiresAt)],
);

export const articleCache = pgTable(
  'article_cache',
  {
    ...cacheEntry(),
    article: jsonb('article').$type<{
      url: string;
      title: string;
      author: string;
      publishedAt?: number;
      contentHtml: string;
      contentText: string;
      ogImageUrl: string;
    }>(),
  },
  (article) => [index('article_cache_expiry').on(article.expiresAt)],
);

export const ogpCache = pgTable(
  'ogp_cache',
  {
    ...cacheEntry(),
    imageUrl: text('image_url').notNull(),
    description: text('description').notNull(),
    title: text('title').notNull().default(''),
  },
  (page) => [index('ogp_cache_expiry').on(page.expiresAt)],
);

export type CacheTable = typeof imageProxyCache | typeof articleCache | typeof ogpCache;

export type CacheEntry = Pick<CacheTable['$inferSelect'], keyof ReturnType<typeof cacheEntry>>;
