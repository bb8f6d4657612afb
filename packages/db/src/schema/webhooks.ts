import { sql } from 'drizzle-orm';
import { boolean, index, integer, jsonb, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { instant, int8, sealed } from '../column-types.ts';
import { accountId } from './accounts.ts';
import type { Cursor } from './change-log.ts';
import { leaseColumns } from './coordination.ts';
import { identity, itemId } from './items.ts';

/** A stored watch, and the queue of its deliveries: it has at most one under way. */
export const webhooks = pgTable(
  'webhooks',
  {
    id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
    accountId: accountId(),
    createdAt: instant('created_at').notNull(),

    /** As secret as the two that follow: many receivers are guarded by their address alone. */
    url: sealed('url').notNull(),
    secret: sealed('secret').notNull(),
    previousSecret: sealed('previous_secret'),
    rotatedAt: instant('rotated_at'),

    /** These may have been unsubscribed since. */
    feedLinkIds: jsonb('feed_link_ids').$type<number[]>().notNull(),
    channel: text('channel').notNull(),
    query: text('query').notNull(),
    includeContent: boolean('include_content').notNull(),
    includeText: boolean('include_text').notNull(),
    includeMarkdown: boolean('include_markdown').notNull(),
    newItemsOnly: boolean('new_items_only').notNull().default(false),
    /** Set if an alert began with too many matches to list in `alerted_items`: it knows all items up to this id. */
    alertedThrough: int8('alerted_through').notNull().default(0),

    /** The place after the pending delivery, or after the last one. Null once it has fallen behind the log. */
    cursor: jsonb('cursor').$type<Cursor>(),
    /** The log may hold something for it up to here, so it must read that far before it goes idle. */
    wantedThrough: int8('wanted_through').notNull().default(0),
    /** When the next attempt is or was due. Null while it is idle: its place is then at least `webhook_scan`'s. */
    dueAt: instant('due_at'),
    ...leaseColumns(),
    paused: boolean('paused').notNull().default(false),

    // Stored before it is sent, so that a retry is the same on any copy. The id stays, for the next to name.
    pendingId: text('pending_id'),
    pendingBody: text('pending_body'),
    /** Once the receiver has refused that as too large: how many of its entries each request carries. */
    pendingPartSize: integer('pending_part_size'),

    failureCount: integer('failure_count').notNull().default(0),
    failingSince: instant('failing_since'),
    lastError: text('last_error'),
    lastSuccessAt: instant('last_success_at'),
  },
  (webhook) => [
    index('webhooks_account').on(webhook.accountId),
    index('webhooks_due').on(webhook.dueAt).where(sql`${webhook.dueAt} is not null and not ${webhook.paused}`),
  ],
);

const webhookId = () =>
  int8('webhook_id')
    .notNull()
    .references(() => webhooks.id, { onDelete: 'cascade' });

/** The items that an alert has sent, or that matched before it was made. A row goes with its item, into `pruned_items`. */
export const alertedItems = pgTable('alerted_items', { webhookId: webhookId(), itemId: itemId() }, (row) => [
  primaryKey({ columns: [row.webhookId, row.itemId] }),
  index('alerted_items_item').on(row.itemId),
]);

/** What an alert knew of links that its account has lately left. Their entries may come again, as other items. */
export const alertedEntries = pgTable(
  'alerted_entries',
  { webhookId: webhookId(), ...identity(), leftAt: instant('left_at').notNull() },
  (row) => [
    primaryKey({ name: 'alerted_entries_pk', columns: [row.webhookId, row.guidKey, row.urlKey, row.fingerprint] }),
  ],
);

/** At most one row: every webhook that the change log concerns up to `position` has been made due. */
export const webhookScan = pgTable('webhook_scan', {
  only: boolean('only').primaryKey(),
  position: int8('position').notNull(),
  scannedAt: instant('scanned_at').notNull(),
});

export type WebhookRow = typeof webhooks.$inferSelect;
