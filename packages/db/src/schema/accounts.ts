import { boolean, doublePrecision, index, integer, jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import { instant, int8 } from '../column-types.ts';

/** The account named `default`, which the admin and read tokens act as. A migration makes it. */
export const DEFAULT_ACCOUNT_ID = 1;

/** Whoever changes an account's subscriptions, channels or state locks its row first, and so they take turns. */
export const accounts = pgTable('accounts', {
  id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
  name: text('name').notNull().unique(),
  createdAt: instant('created_at').notNull(),
  /** The position of the newest of its `account_changes` that has expired. */
  forgottenThrough: int8('forgotten_through').notNull().default(0),
  /** Grows with each edit of its subscriptions or channels, some of which the change log does not show. */
  revision: int8('revision').notNull().default(0),
  /** A FeedLinkOverrides in proto JSON. */
  defaultOverrides: jsonb('default_overrides'),
  // Its own limits. Null follows the server's setting; 0 is no limit.
  maxLinks: integer('max_links'),
  maxBytes: int8('max_bytes'),
  callsPerSecond: doublePrecision('calls_per_second'),
  /** It was past `max_bytes` when last measured, so nothing is collected for its sake. */
  isFull: boolean('is_full').notNull().default(false),
});

export const accountId = () =>
  int8('account_id')
    .notNull()
    .references(() => accounts.id, { onDelete: 'cascade' });

export const apiKeys = pgTable(
  'api_keys',
  {
    id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
    accountId: accountId(),
    /** SHA-256 of the key, in hex. */
    hash: text('hash').notNull().unique(),
    label: text('label').notNull(),
    readOnly: boolean('read_only').notNull(),
    createdAt: instant('created_at').notNull(),
  },
  (key) => [index('api_keys_account').on(key.accountId)],
);

/** A selection of an account's items that whoever has its secret address may read. */
export const shares = pgTable(
  'shares',
  {
    id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
    accountId: accountId(),
    /** SHA-256 of the secret, in hex. */
    hash: text('hash').notNull().unique(),
    title: text('title').notNull(),
    /** These may have been unsubscribed since. */
    feedLinkIds: jsonb('feed_link_ids').$type<number[]>().notNull(),
    channel: text('channel').notNull(),
    query: text('query').notNull(),
    label: text('label').notNull(),
    saved: boolean('saved').notNull(),
    includePrivate: boolean('include_private').notNull(),
    createdAt: instant('created_at').notNull(),
  },
  (share) => [index('shares_account').on(share.accountId)],
);

export type ShareRow = typeof shares.$inferSelect;
