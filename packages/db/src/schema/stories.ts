import { integer, json, pgTable } from 'drizzle-orm/pg-core';
import { instant, int8 } from '../column-types.ts';
import { accounts } from './accounts.ts';

// What new items are compared with. Rows go a week after they were last written, and `items.story_id` outlives them.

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
