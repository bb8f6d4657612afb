import { sql } from 'drizzle-orm';
import { boolean, customType, foreignKey, index, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { instant, int8 } from '../column-types.ts';
import { accountId } from './accounts.ts';
import { collectionOverrides, feedLinkId } from './feed-links.ts';
import { itemId } from './items.ts';

const tsquery = customType<{ data: string }>({ dataType: () => 'tsquery' });

/** Ties an account to a feed link. */
export const subscriptions = pgTable(
  'subscriptions',
  {
    /** Only orders an account's list. */
    id: int8('id').generatedByDefaultAsIdentity(),
    accountId: accountId(),
    feedLinkId: feedLinkId(),
    /** The address as it was given, so that importing an old list adds no second subscription. */
    addedUrl: text('added_url').notNull(),
    // What an imported list said of the feed. It stands in until the feed speaks, for this account alone.
    importedTitle: text('imported_title').notNull().default(''),
    importedSiteUrl: text('imported_site_url').notNull().default(''),

    // Overrides. An unset limit follows `archive` before the server's setting.
    title: text('title'),
    archive: boolean('archive'),
    ...collectionOverrides(),
    filter: text('filter'),
    filterTsquery: tsquery('filter_tsquery'),
    /** The overrides above that are copies of the account's defaults. Being copies, they cost no query a join. */
    inherited: text('inherited').array().notNull().default([]),

    /** The link's items up to this id are read, unless `item_states` says otherwise. Within a link, ids only grow. */
    readThrough: int8('read_through').notNull().default(0),
    /** The position in the change log at which the link's stored items were handed to the account. */
    since: int8('since').notNull().default(0),
    /** Items up to this time have passed its own retention. Unless saved, they do not exist for the account. */
    expiredThrough: instant('expired_through'),
    /** The times, in order, of the undated items that the feed listed when it began and that were stored before. */
    sightedTimes: instant('sighted_times').array(),
    /** The items that share one of those times, but that the feed listed no more. */
    unlistedIds: int8('unlisted_ids').array(),
    /** Set with `sightedTimes`. Those items' ages count from here. */
    subscribedAt: instant('subscribed_at'),
    /** The position of the newest of its `item_removals` that is no longer in the log. */
    forgottenThrough: int8('forgotten_through').notNull().default(0),
  },
  (row) => [
    primaryKey({ columns: [row.accountId, row.feedLinkId] }),
    index('subscriptions_order').on(row.accountId, row.id),
    // The planner takes every link to have one subscriber, so it may pick this to find an account's subscription.
    index('subscriptions_link').on(row.feedLinkId, row.accountId),
    index('subscriptions_forgotten').on(row.accountId, row.forgottenThrough),
    index('subscriptions_own_display')
      .on(row.accountId)
      .where(sql`${row.archive} or ${row.displayMaxAge} is not null or ${row.sightedTimes} is not null`),
  ],
);

export const channelLinks = pgTable(
  'channel_links',
  {
    accountId: int8('account_id').notNull(),
    channel: text('channel').notNull(),
    feedLinkId: int8('feed_link_id').notNull(),
  },
  (row) => [
    primaryKey({ columns: [row.accountId, row.channel, row.feedLinkId] }),
    index('channel_links_subscription').on(row.accountId, row.feedLinkId),
    foreignKey({
      name: 'channel_links_subscription_fk',
      columns: [row.accountId, row.feedLinkId],
      foreignColumns: [subscriptions.accountId, subscriptions.feedLinkId],
    }).onDelete('cascade'),
  ],
);

/** A row for each channel that has a query or draws on all links. */
export const channelRules = pgTable(
  'channel_rules',
  {
    accountId: accountId(),
    channel: text('channel').notNull(),
    query: text('query').notNull(),
    tsquery: tsquery('tsquery'),
    allLinks: boolean('all_links').notNull(),
  },
  (row) => [primaryKey({ columns: [row.accountId, row.channel] })],
);

/** A row for each item that an account has saved, or has marked on its own. */
export const itemStates = pgTable(
  'item_states',
  {
    accountId: accountId(),
    itemId: itemId(),
    feedLinkId: int8('feed_link_id').notNull(),
    itemTime: instant('item_time').notNull(),
    /** Null follows the subscription's `read_through`. */
    read: boolean('read'),
    saved: boolean('saved').notNull(),
    labels: text('labels').array().notNull().default([]),
    note: text('note').notNull().default(''),
    /** Whether it has a label or a note, which keep an item as saving does. */
    isAnnotated: boolean('is_annotated').notNull().default(false),
    /** Set for a day after the item stops being saved or annotated, in which it is kept so that this can be undone. */
    unsavedAt: instant('unsaved_at'),
  },
  (row) => [
    primaryKey({ columns: [row.accountId, row.itemId] }),
    index('item_states_item').on(row.itemId),
    // With the last four, counting reads the index alone.
    index('item_states_link').on(
      row.accountId,
      row.feedLinkId,
      row.read,
      row.itemId,
      row.itemTime,
      row.saved,
      row.isAnnotated,
    ),
    index('item_states_unsaved').on(row.unsavedAt).where(sql`${row.unsavedAt} is not null`),
    index('item_states_saved').on(row.accountId, row.itemTime, row.itemId).where(sql`${row.saved}`),
    index('item_states_annotated').on(row.accountId, row.itemTime, row.itemId).where(sql`${row.isAnnotated}`),
    index('item_states_labels').using('gin', row.labels).where(sql`${row.isAnnotated}`),
  ],
);

/** What an imported file said of an entry that no feed had brought yet. It is applied to the item when that comes. */
export const waitingMarks = pgTable(
  'waiting_marks',
  {
    accountId: accountId(),
    // Keys are as in `items`. The feed's is that of its address.
    urlKey: int8('url_key').notNull(),
    guidKey: int8('guid_key').notNull(),
    titleKey: int8('title_key').notNull(),
    feedKey: int8('feed_key').notNull(),
    /** Copies of it in other feeds are not meant. */
    isOnlyInFeed: boolean('is_only_in_feed').notNull(),
    /** Its guid names it in any feed, as one such as `123` does not. */
    isGuidGlobal: boolean('is_guid_global').notNull(),
    /** Other entries of its feed have its URL too, as a podcast's often do. */
    isUrlShared: boolean('is_url_shared').notNull(),
    /** The item in the account's own link that holds its state meanwhile. With none, it was only read. */
    standInId: int8('stand_in_id'),
    importedAt: instant('imported_at').notNull(),
  },
  (row) => [
    primaryKey({
      name: 'waiting_marks_pk',
      columns: [row.accountId, row.urlKey, row.guidKey, row.titleKey, row.feedKey],
    }),
    index('waiting_marks_guid').on(row.accountId, row.guidKey),
    index('waiting_marks_age').on(row.importedAt),
  ],
);

export type SubscriptionRow = typeof subscriptions.$inferSelect;
