import { sumOf } from '@freshet/base/collections';
import { listenAsPublisher } from '@freshet/testkit/publisher';
import type { EntryRange } from '../content/feed.ts';
import type { Options } from '../options.ts';
import publisherThread from './publisher-thread.ts?thread';
import { type Scope, startThread } from './scope.ts';

export interface PublishedFeed {
  url: string;
  site: string;
  /** Those recent enough to be collected. */
  entryCount: number;
}

export interface Answers {
  full: number;
  notModified: number;
}

export interface PublisherOptions {
  /** How many loopback addresses the feeds are spread over: 16 unless given, and at most 250. */
  hosts?: number;
  /** A feed's number decides its text, so a second publisher for one store starts past the first's. */
  firstNumber?: number;
  /** Fills each feed up to this length with entries that are too old to be collected. */
  lengthWithOld?: EntryRange;
  /** Entries have a summary alone, so that a picture must be looked up on their pages. */
  isBare?: boolean;
  /** Milliseconds until an entry's page is sent. With Infinity it never is. */
  pageDelay?: number;
  /** The third byte of the addresses, which keeps the hosts of two publishers apart. */
  subnet?: number;
}

export type Instruction = 'takeAnswers' | { from: number; to: number };

export type Publisher = Awaited<ReturnType<typeof startPublisher>>;

/** Serves generated feeds and their pages and pictures from loopback addresses, on a thread of its own. */
export async function startPublisher(scope: Scope, count: number, entries: EntryRange, options: PublisherOptions = {}) {
  const given = { count, entries, ...options };
  const { first: feeds, ask } = await startThread<PublishedFeed[]>(scope, publisherThread, given);
  return {
    feeds,
    /** Gives each of a range of feeds a new entry in place of its oldest, and returns the new entries' URLs. */
    addEntries: (from: number, to: number) => ask<string[]>({ from, to }),
    /** How requests for feeds were answered since the last call. */
    takeAnswers: () => ask<Answers>('takeAnswers'),
  };
}

/** A site in this thread, whose every path the benchmark sets itself. */
export const startSite = (scope: Scope, host?: string) =>
  scope.own(
    () => listenAsPublisher(host),
    (site) => site.close(),
  );

export const entriesIn = (feeds: PublishedFeed[]): number => sumOf(feeds, (feed) => feed.entryCount);

/** The feeds that a round collects. */
export const batchOf = ({ sizes }: Options, feeds: PublishedFeed[], round: number) =>
  feeds.slice(round * sizes.batchFeeds, (round + 1) * sizes.batchFeeds);

export function opmlOf(feeds: PublishedFeed[]): string {
  const outlines = feeds.map(({ url, site }) => `<outline type="rss" text="Feed" xmlUrl="${url}" htmlUrl="${site}"/>`);
  return `<?xml version="1.0"?><opml version="2.0"><body>${outlines.join('\n')}</body></opml>`;
}
