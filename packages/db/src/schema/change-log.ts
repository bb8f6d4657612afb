import { sql } from 'drizzle-orm';
import { boolean, index, pgTable, text, uniqueIndex } from 'drizzle-orm/pg-core';
import { instant, int8 } from '../column-types.ts';
import { accountId } from './accounts.ts';
import { feedLinkId } from './feed-links.ts';
import { itemId } from './items.ts';

// The change log is three tables that share one series of positions, which are handed out in commit order.

/** For each stored item: its arrival, its latest edit, its latest article, and the latest update that left its words alone. */
export const itemChanges = pgTable(
  'item_changes',
  {
    position: int8('position').primaryKey(),
    itemId: itemId(),
    isNew: boolean('is_new').notNull(),
    keepsWords: boolean('keeps_words').notNull().default(false),
    /** It concerns only the subscriptions that have full text. */
    ofArticle: boolean('of_article').notNull().default(false),
    /** An arrival from one of a feed's further pages, which is new only to the archives that asked for it. */
    isBackfill: boolean('is_backfill').notNull().default(false),
  },
  (change) => [uniqueIndex('item_changes_item').on(change.itemId, change.isNew, change.keepsWords, change.ofArticle)],
);

/** Items that lately passed a subscription's retention, or were withdrawn by their publisher. */
export const itemRemovals = pgTable(
  'item_removals',
  {
    position: int8('position').primaryKey(),
    itemId: int8('item_id').notNull(),
    feedLinkId: feedLinkId(),
    /** Whom it concerns. Null is everyone who followed the link then. */
    accountIds: int8('account_ids').array(),
    isExpiry: boolean('is_expiry').notNull().default(false),
    /** The position at which an expired item arrived, if a cursor from before that has missed something. */
    arrival: int8('arrival'),
    loggedAt: instant('logged_at').notNull(),
  },
  (removal) => [index('item_removals_link').on(removal.feedLinkId, removal.position)],
);

/** What lately changed for one account alone. One row may stand for all of a link's items. */
export const accountChanges = pgTable(
  'account_changes',
  {
    position: int8('position').primaryKey(),
    accountId: accountId(),
    /**
     * `subscribed` and `entered` bring the link's items in, and `admitted` those that a longer retention adds. `reset`
     * drops them and brings back those still selected, `marked_read` marks them all, and `state` is about `itemId` alone.
     * `articles` tells alerts, which hear no reset, that the link's stored articles now count.
     */
    kind: text('kind', {
      enum: ['subscribed', 'admitted', 'entered', 'articles', 'reset', 'marked_read', 'state'],
    }).notNull(),
    feedLinkId: int8('feed_link_id').notNull(),
    itemId: int8('item_id'),
    /** Set when only those who follow this channel are concerned. */
    channel: text('channel'),
    /** With `admitted`: the time up to which the link's items had expired. */
    admittedThrough: instant('admitted_through'),
    loggedAt: instant('logged_at').notNull(),
  },
  (change) => [
    index('account_changes_account').on(change.accountId, change.position),
    index('account_changes_admitted')
      .on(change.accountId, change.feedLinkId)
      .where(sql`${change.admittedThrough} is not null`),
  ],
);

/** One row: the last position handed out. */
export const changeLogHead = pgTable('change_log_head', {
  only: boolean('only').primaryKey(),
  position: int8('position').notNull(),
  /** Which server process and files Freshet last served from; see history.ts. Null until it first does. */
  incarnation: text('incarnation'),
});

/** Positions that were skipped after what may have been a restore. A cursor between the two comes from a history that was lost. */
export const changeLogGaps = pgTable('change_log_gaps', {
  after: int8('after').notNull(),
  before: int8('before').primaryKey(),
});

export type AccountChangeRow = typeof accountChanges.$inferSelect;

/** A place in the change log. */
export interface Cursor {
  /** Everything up to here has been sent. */
  position: number;
  /** The head when the watch began. Up to here only arrivals count: their items are sent as they are now. */
  origin: number;
  /** The head when the cursor was made. Only a pruning after this can have left a gap. */
  asOf: number;
  /** Set when the next entry stands for a whole link, whose items have been sent up to this one. */
  within?: { time: number; id: number };
}
