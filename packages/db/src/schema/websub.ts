import { sql } from 'drizzle-orm';
import { boolean, index, integer, pgTable, text } from 'drizzle-orm/pg-core';
import { bytea, instant, int8, sealed } from '../column-types.ts';
import { leaseColumns } from './coordination.ts';
import { feedLinks } from './feed-links.ts';

/** A link's subscription at a WebSub hub. Its hub and topic never change: a new row takes its place. */
export const hubLeases = pgTable(
  'hub_leases',
  {
    id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
    /** Null once the lease is being ended, which may outlast the link. */
    feedLinkId: int8('feed_link_id')
      .unique()
      .references(() => feedLinks.id, { onDelete: 'set null' }),
    /** Where the link was when it named the hub. */
    linkUrl: text('link_url').notNull(),
    hubUrl: text('hub_url').notNull(),
    topicUrl: text('topic_url').notNull(),
    /** The public URL that the hub was given a callback under. */
    callbackBase: text('callback_base').notNull(),
    /** The hub signs pushes with it, and the callback's token is derived from it. */
    secret: sealed('secret').notNull(),
    /** Only a hub that takes https is given it. */
    hubHasSecret: boolean('hub_has_secret').notNull().default(false),

    /** What the hub was last asked, until it verifies or denies that. */
    pendingMode: text('pending_mode', { enum: ['subscribe', 'unsubscribe'] }),
    /** When to ask the hub again, unless it answers first. For a lease being ended, when to forget it. */
    dueAt: instant('due_at').notNull(),
    /** Requests since the hub last granted a lease. */
    attempts: integer('attempts').notNull().default(0),
    /** Whether the last of those was refused, denied or left unanswered. */
    hasFailed: boolean('has_failed').notNull().default(false),
    isEnding: boolean('is_ending').notNull().default(false),
    expiresAt: instant('expires_at'),

    lastPushAt: instant('last_push_at'),
    /** Hashes of the latest pushes, newest first, by which a replay is known. */
    seenPushes: int8('seen_pushes').array().notNull().default([]),
    /** A push had news that only a poll can fetch. */
    wantsPoll: boolean('wants_poll').notNull().default(false),
    /** When the token bucket of such polls will be full again. */
    pollsFullAt: instant('polls_full_at'),
  },
  (lease) => [
    index('hub_leases_due').on(lease.dueAt),
    index('hub_leases_want_poll').on(lease.id).where(sql`${lease.wantsPoll}`),
  ],
);

/** Signed pushes that the feeds service has accepted, until a collector saves them. */
export const hubPushes = pgTable(
  'hub_pushes',
  {
    id: int8('id').primaryKey().generatedAlwaysAsIdentity(),
    leaseId: int8('lease_id')
      .notNull()
      .references(() => hubLeases.id, { onDelete: 'cascade' }),
    contentType: text('content_type'),
    body: bytea('body').notNull(),
    receivedAt: instant('received_at').notNull(),
    ...leaseColumns(),
    attempts: integer('attempts').notNull().default(0),
  },
  (push) => [index('hub_pushes_lease').on(push.leaseId, push.id)],
);

export type HubLeaseRow = typeof hubLeases.$inferSelect;
export type HubPushRow = typeof hubPushes.$inferSelect;
