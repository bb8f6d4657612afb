import type { EntryRange } from '../content/feed.ts';
import publisherThread from './publisher-thread.ts?thread';
import type { Scope } from './scope.ts';
import { startThread } from './thread.ts';

export interface PublishedFeed {
  url: string;
  site: string;
  entryCount: number;
}

export interface Answers {
  full: number;
  notModified: number;
}

export type Instruction = 'takeAnswers' | { from: number; to: number };

export interface Publisher {
  feeds: PublishedFeed[];
  /** Gives each of a range of feeds a new entry in place of its oldest, and returns the new entries' URLs. */
  addEntries(from: number, to: number): Promise<string[]>;
  /** How requests for feeds were answered since the last call. */
  takeAnswers(): Promise<Answers>;
}

/** Serves generated feeds from sixteen loopback addresses, on a thread of its own. */
export async function startPublisher(scope: Scope, count: number, entries: EntryRange): Promise<Publisher> {
  const { first: feeds, ask } = await startThread<PublishedFeed[]>(scope, publisherThread, { count, entries });
  return { feeds, addEntries: (from, to) => ask({ from, to }), takeAnswers: () => ask('takeAnswers') };
}

export const entriesIn = (feeds: PublishedFeed[]): number => feeds.reduce((sum, feed) => sum + feed.entryCount, 0);

export function opmlOf(feeds: PublishedFeed[]): string {
  const outlines = feeds.map(({ url, site }) => `<outline type="rss" text="Feed" xmlUrl="${url}" htmlUrl="${site}"/>`);
  return `<?xml version="1.0"?><opml version="2.0"><body>${outlines.join('\n')}</body></opml>`;
}
