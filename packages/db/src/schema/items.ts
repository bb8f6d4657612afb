import { type Column, sql } from 'drizzle-orm';
import { boolean, index, integer, jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import { instant, int8, tsvector } from '../column-types.ts';
import { feedLinkId } from './feed-links.ts';

/** What tells one item of a link from another. Keys are hashes, since a B-tree refuses long text; 0 is absent. */
export const identity = () => ({
  urlKey: int8('url_key').notNull(),
  guidKey: int8('guid_key').notNull(),
  titleKey: int8('title_key').notNull(),
  textKey: int8('text_key').notNull(),
  publishedAt: instant('published_at'),
  /** Changes with any edit. */
  fingerprint: int8('fingerprint').notNull(),
});

/** Whether an item's time is not its date: it has none, or a later one. */
export const isTimedBySighting = (item: Record<'publishedAt' | 'time', Column>) =>
  sql`(${item.publishedAt} is null or ${item.publishedAt} > ${item.time})`;

type StoredEnclosure = { url: string; mediaType: string; sizeBytes: number; durationMs?: number };
type StoredEpisode = { season: number; number: number; transcriptUrl: string; chaptersUrl: string };

/** What the feed gave. A row is written again only when its entry changes; what comes later is in item-parts.ts. */
export const items = pgTable(
  'items',
  {
    id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
    feedLinkId: feedLinkId(),
    ...identity(),
    fetchedAt: instant('fetched_at').notNull(),
    /** Fixed at the first save. Nearly always the earlier of `publishedAt` and `fetchedAt`: see `FeedItem.time`. */
    time: instant('time').notNull(),
    url: text('url').notNull(),
    title: text('title').notNull(),
    description: text('description').notNull(),
    categories: text('categories').array().notNull(),
    enclosures: jsonb('enclosures').$type<StoredEnclosure[]>().notNull(),
    ogImageUrl: text('og_image_url').notNull(),
    /** Sanitised, with the publisher's image URLs. */
    contentHtml: text('content_html').notNull(),
    search: tsvector('search').notNull(),
    guid: text('guid').notNull().default(''),
    language: text('language').notNull().default(''),
    authors: text('authors').array().notNull().default([]),
    commentsUrl: text('comments_url').notNull().default(''),
    externalUrl: text('external_url').notNull().default(''),
    /** URLs that start so have inherited what may be a key from the feed's path, and are kept from read-only callers. */
    secretPrefix: text('secret_prefix').notNull().default(''),
    episode: jsonb('episode').$type<StoredEpisode>(),
    wordCount: integer('word_count').notNull(),
    /** When the feed says that the entry last changed. */
    updatedAt: instant('updated_at'),
    /** When a poll last found a new title, content or `updatedAt`. An article fetched before then is stale. */
    editedAt: instant('edited_at'),
    /** Grows only when the title or the content changes. */
    revision: integer('revision').notNull().default(1),
    /** Pruned, withdrawn or left behind by its link's last subscriber, and kept only for those who saved it. */
    isRemoved: boolean('is_removed').notNull().default(false),
    /** Its publisher deleted it, so it never comes back. */
    isWithdrawn: boolean('is_withdrawn').notNull().default(false),
    /** It may have come from behind a login, though its link has no credentials now. */
    isPrivate: boolean('is_private').notNull().default(false),
  },
  (item) => [
    index('items_timeline').on(item.time, item.id),
    // With `isRemoved`, counting reads the index alone.
    index('items_link_timeline').on(item.feedLinkId, item.time, item.id, item.isRemoved),
    index('items_url').on(item.urlKey, item.feedLinkId),
    index('items_guid').on(item.feedLinkId, item.guidKey),
    index('items_removed').on(item.feedLinkId).where(sql`${item.isRemoved}`),
    index('items_sighted').on(item.feedLinkId).where(isTimedBySighting(item)),
    index('items_search').using('gin', item.search),
    index('items_image').on(sql`md5(${item.ogImageUrl})`).where(sql`${item.ogImageUrl} <> ''`),
  ],
);

export const itemId = () =>
  int8('item_id')
    .notNull()
    .references(() => items.id, { onDelete: 'cascade' });

/** Keeps a pruned item from coming back as new while its feed still lists it. */
export const prunedItems = pgTable(
  'pruned_items',
  {
    id: int8('id').primaryKey(),
    feedLinkId: feedLinkId(),
    ...identity(),
    time: instant('time').notNull(),
    isWithdrawn: boolean('is_withdrawn').notNull().default(false),
    /** The webhooks that had it among their `alerted_items`, which must not send it again if it comes back. */
    alertedWebhookIds: int8('alerted_webhook_ids').array(),
    /** When a saved document first lacked it. */
    unlistedSince: instant('unlisted_since'),
  },
  (item) => [index('pruned_items_link').on(item.feedLinkId)],
);

export type ItemRow = typeof items.$inferSelect;
/** The columns of `items`, or of an alias of it. */
export type ItemColumns = Record<keyof ItemRow, Column>;
