import { DAY, HOUR, MINUTE } from '@freshet/base/clock';
import { articleHtml, headline, sentence, words } from './prose.ts';
import { Random, times } from './random.ts';

export interface Entry {
  url: string;
  title: string;
  author: string;
  category: string;
  summary: string;
  html: string;
  imageUrl: string | undefined;
  publishedAt: Date;
}

export interface Feed {
  number: number;
  site: string;
  title: string;
  /** Newest first. */
  entries: Entry[];
}

export type EntryRange = readonly [least: number, most: number];

/** Freshet keeps 50 entries of a document by default, so no feed is longer. */
export const FULL_FEEDS: EntryRange = [20, 50];
/** For runs of very many feeds, which would otherwise take hours. */
export const SHORT_FEEDS: EntryRange = [2, 4];

/** The word that only the entry at `url` contains. It is the last of its content. */
export const uniqueWordOf = (url: string): string => url.slice(url.lastIndexOf('/') + 1);

/** A feed's `nth` entry, counting from its oldest. All are less than a day old at `now`. */
export function generateEntry({ number, site }: Pick<Feed, 'number' | 'site'>, nth: number, now: number): Entry {
  const random = new Random(`entry ${number} ${nth}`);
  const url = `${site}/posts/ref${number}x${nth}`;
  return {
    url,
    title: headline(random),
    author: headline(random, 2, 2),
    category: words(random, 1, 2),
    summary: sentence(random),
    html: `${articleHtml(random, site, random.between(3, 10))}<p>${uniqueWordOf(url)}</p>`,
    imageUrl: random.chance(0.15) ? `${site}/photos/${nth}.jpg` : undefined,
    publishedAt: new Date(now - 20 * HOUR + nth * 10 * MINUTE + random.between(0, 9 * MINUTE)),
  };
}

export function generateFeed(number: number, origin: string, [least, most]: EntryRange, now: number): Feed {
  const random = new Random(`feed ${number}`);
  const feed = { number, site: `${origin}/sites/${number}`, title: headline(random, 2, 4) };
  return { ...feed, entries: times(random.between(least, most), (nth) => generateEntry(feed, nth, now)).reverse() };
}

/** Feeds share the text of entries that are too old to be collected, which spares making a gigabyte of it. */
const oldEntries: Entry[] = [];

/** Lengthens a feed with entries from a week ago. */
export function addOldEntries(feed: Feed, [least, most]: EntryRange, now: number): void {
  const length = new Random(`length ${feed.number}`).between(least, most);
  for (let nth = feed.entries.length; nth < length; nth++) {
    const entry = oldEntries[nth] ?? generateEntry(feed, nth, now - 7 * DAY);
    oldEntries[nth] = entry;
    feed.entries.push({ ...entry, url: `${feed.site}/posts/old${nth}` });
  }
}
