import { index, integer, json, pgTable } from 'drizzle-orm/pg-core';
import { instant, int8 } from '../column-types.ts';
import { accounts } from './accounts.ts';
import { itemId } from './items.ts';

/** Given once, in the background. As a column of `items`, it would have every index of the item written a second time. */
export const itemStories = pgTable(
  'item_stories',
  {
    itemId: itemId().primaryKey(),
    itemTime: instant('item_time').notNull(),
    storyId: int8('story_id').notNull(),
  },
  (row) => [index('item_stories_timeline').on(row.storyId, row.itemTime, row.itemId)],
);

// The rest is what new items are compared with. Those rows go a week after they were last written.

export interface StoryHeadline {
  feedLinkId: number;
  time: number;
  title: string;
}

export interface StoryProfile {
  firstTime: number;
  lastTime: number;
  /** The terms of its titles, with their summed weights. */
  terms: [text: string, weight: number][];
  /** Other terms, from its first description. */
  context: string[];
  /** The latest few. */
  headlines: StoryHeadline[];
}

export const stories = pgTable('stories', {
  id: int8('id').primaryKey(),
  /** Set when a private link's item began it. Only that account's private items can then join. */
  accountId: int8('account_id').references(() => accounts.id, { onDelete: 'cascade' }),
  profile: json('profile').$type<StoryProfile>().notNull(),
  writtenAt: instant('written_at').notNull(),
});

/** For a term in a period of four days: how many titles had it, and the latest stories that did. */
export const storyTerms = pgTable('story_terms', {
  /** A hash of the term, the period and, for private links, the account. */
  key: int8('key').primaryKey(),
  itemCount: integer('item_count').notNull(),
  storyIds: int8('story_ids').array().notNull(),
  writtenAt: instant('written_at').notNull(),
});

export type StoryRow = typeof stories.$inferSelect;
export type StoryTermRow = typeof storyTerms.$inferSelect;
