import { sql } from 'drizzle-orm';
import { boolean, doublePrecision, index, integer, jsonb, pgTable, text, uniqueIndex } from 'drizzle-orm/pg-core';
import { instant, int8, sealed } from '../column-types.ts';
import { accounts } from './accounts.ts';
import { leaseColumns } from './coordination.ts';

/** How a link is collected and kept. Null follows the server's setting; 0 is no limit. Durations are milliseconds. */
export const collectionOverrides = () => ({
  paused: boolean('paused'),
  pollInterval: int8('poll_interval_ms'),
  itemCutoff: int8('item_cutoff_ms'),
  itemMaxCount: integer('item_max_count'),
  displayMaxAge: int8('display_max_age_ms'),
  retention: int8('retention_ms'),
  fullText: boolean('full_text'),
});

/** Whoever writes a link's items locks its row first, and several links in id order, so writers never deadlock. */
export const feedLinks = pgTable(
  'feed_links',
  {
    id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
    url: text('url').notNull(),
    /** The only address by which another account joins, or a redirect could plant items in a popular feed. */
    firstUrl: text('first_url').notNull(),
    host: text('host').notNull(),
    /** The value of the Authorization header, for the origin of `url` only. */
    authorization: sealed('authorization'),
    /** More headers for that origin, as a JSON object. */
    requestHeaders: sealed('request_headers'),
    /** The encoding to read the feed in, whatever its labels say. */
    charset: text('charset'),
    /** The address is a page's, whose posts make the feed. It never changes. */
    fromPage: boolean('from_page').notNull().default(false),
    /** CSS selectors for those posts. */
    pageRule: jsonb('page_rule').$type<Record<'item' | 'link' | 'title' | 'date', string>>(),
    /** Set on a private link, which no other account may join. */
    ownerAccountId: int8('owner_account_id').references(() => accounts.id, { onDelete: 'cascade' }),
    feedTitle: text('feed_title').notNull().default(''),
    siteUrl: text('site_url').notNull().default(''),
    description: text('description').notNull().default(''),
    language: text('language').notNull().default(''),
    iconUrl: text('icon_url').notNull().default(''),
    /** The site's icon, which is shown because the feed names none that loads. */
    siteIconUrl: text('site_icon_url').notNull().default(''),
    /** What `iconUrl` was when a search for an icon was last queued, and when that was. */
    checkedIconUrl: text('checked_icon_url').notNull().default(''),
    iconSoughtAt: instant('icon_sought_at'),
    createdAt: instant('created_at').notNull(),

    // The most generous of its subscriptions' values.
    ...collectionOverrides(),
  },
  (link) => [
    uniqueIndex('feed_links_shared').on(link.firstUrl, link.fromPage).where(sql`${link.ownerAccountId} is null`),
    index('feed_links_url').on(link.url),
    index('feed_links_owner').on(link.ownerAccountId).where(sql`${link.ownerAccountId} is not null`),
    index('feed_links_own_interval').on(link.id).where(sql`${link.pollInterval} is not null`),
  ],
);

export const feedLinkId = () =>
  int8('feed_link_id')
    .notNull()
    .references(() => feedLinks.id, { onDelete: 'cascade' });

/** Health, schedule and lease: the narrow row that every poll rewrites. */
export const feedLinkAvailability = pgTable(
  'feed_link_availability',
  {
    feedLinkId: feedLinkId().primaryKey(),
    isActive: boolean('is_active').notNull().default(true),
    consecutiveFailures: integer('consecutive_failures').notNull().default(0),
    transientFailures: integer('transient_failures').notNull().default(0),
    lastError: text('last_error').notNull().default(''),
    /** The name of the ErrorReason of `lastError`, and the publisher's HTTP status if that was the cause. */
    reason: text('reason'),
    publisherStatus: integer('publisher_status'),
    // What the last document's reading left out. It lasts until the next document.
    notice: text('notice').notNull().default(''),
    itemsOutsideWindow: integer('items_outside_window').notNull().default(0),
    cutShort: boolean('cut_short').notNull().default(false),
    hasMorePages: boolean('has_more_pages').notNull().default(false),
    lastCheckedAt: instant('last_checked_at'),
    lastSuccessAt: instant('last_success_at'),
    lastNewItemAt: instant('last_new_item_at'),
    /** A CollectResult in proto JSON, so that any copy can report a poll that another one made. */
    lastResult: jsonb('last_result'),
    /** Null while the link is paused. */
    nextCheckAt: instant('next_check_at'),
    /** From Retry-After: the one wait that a caller cannot override. */
    retryAt: instant('retry_at'),
    /** Set by CollectFeeds until the poll is saved. */
    requestedAt: instant('requested_at'),
    /** Someone waits for the request, and it was for only a few links. */
    isUrgent: boolean('is_urgent').notNull().default(false),
    /** The latest request since the link was leased. An answer from before it does not satisfy it. */
    lastRequestedAt: instant('last_requested_at'),
    /** Since the link was leased, a request came that only a new poll can satisfy. */
    needsNewPoll: boolean('needs_new_poll').notNull().default(false),
    /** The `traceparent` of the call that asked for the next poll, while tracing is on. */
    traceParent: text('trace_parent'),
    ...leaseColumns(),
  },
  (row) => [
    index('feed_link_availability_due').on(row.nextCheckAt),
    index('feed_link_availability_urgent').on(row.requestedAt).where(sql`${row.isUrgent}`),
    index('feed_link_availability_requested').on(row.requestedAt).where(sql`${row.requestedAt} is not null`),
  ],
);

/** What is remembered of a link's last saved document, to do less work on the next. */
export const feedDocuments = pgTable('feed_documents', {
  feedLinkId: feedLinkId().primaryKey(),
  /** The parser version and window that read it. With any other, nothing here may be used to skip work. */
  readWith: text('read_with').notNull(),
  etag: text('etag'),
  lastModified: text('last_modified'),
  /** These headers hold until a response has others, which a 304 need not. */
  cacheControl: text('cache_control'),
  expires: text('expires'),
  bodyHash: text('body_hash').notNull(),
  entryCount: integer('entry_count').notNull(),
  /** Entries that are stored or were pruned, and so need no work while they stay the same. */
  knownFingerprints: int8('known_fingerprints').array().notNull(),
  ttlMinutes: doublePrecision('ttl_minutes'),
  skipHours: integer('skip_hours').array().notNull(),
  /** The WebSub hub that the response named, and the feed's name there. Both or neither are set. */
  hubUrl: text('hub_url'),
  topicUrl: text('topic_url'),
  /** Where the document says that the feed has moved. Each poll tries there until the link has moved too. */
  newFeedUrl: text('new_feed_url'),
});

/**
 * What identifies each entry of a link's last document, by a hash of the entry's bytes, so it is never stale. It is apart
 * from `feed_documents` because only a poll that finds a changed body needs it.
 */
export const feedEntryKeys = pgTable('feed_entry_keys', {
  feedLinkId: feedLinkId().primaryKey(),
  entryKeys: text('entry_keys').notNull(),
});

/** How far an archive has got through its feed's further pages. The row stays, so that they are read once. */
export const backfills = pgTable('backfills', {
  feedLinkId: feedLinkId().primaryKey(),
  /** Null at the end. */
  nextUrl: text('next_url'),
  /** The keys of the addresses that have been read, the feed's own first. */
  pageKeys: int8('page_keys').array().notNull(),
});

export type FeedLinkRow = typeof feedLinks.$inferSelect;
export type AvailabilityRow = typeof feedLinkAvailability.$inferSelect;
export type FeedDocumentRow = typeof feedDocuments.$inferSelect;
