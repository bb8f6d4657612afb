import { DAY, HOUR, MINUTE } from '@freshet/base/clock';
import { FORMATS, type SampleEntry, type SampleFeed } from '@freshet/content/feeds/sample-feeds.ts';
import { articleHtml, headline, sentence, words } from './prose.ts';
import { Random, times } from './random.ts';

export type Feed = SampleFeed & { number: number };

export type EntryRange = readonly [least: number, most: number];

/** Freshet keeps 50 entries of a document by default, so no feed is longer. */
export const FULL_FEEDS: EntryRange = [20, 50];
/** For runs of very many feeds, which would otherwise take hours. */
export const SHORT_FEEDS: EntryRange = [2, 4];

/** The word that only the entry at `url` contains. It is the last of its content. */
export const uniqueWordOf = (url: string): string => url.slice(url.lastIndexOf('/') + 1);

/** A feed's `nth` entry, counting from its oldest. All are less than a day old at `now`. */
export function generateEntry({ number, url: site }: Omit<Feed, 'entries'>, nth: number, now: number): SampleEntry {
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

/** Its entries are newest first. */
export function generateFeed(number: number, origin: string, [least, most]: EntryRange, now: number): Feed {
  const random = new Random(`feed ${number}`);
  const url = `${origin}/sites/${number}`;
  const feed = { number, url, iconUrl: `${url}/icon.png`, title: headline(random, 2, 4) };
  return { ...feed, entries: times(random.between(least, most), (nth) => generateEntry(feed, nth, now)).reverse() };
}

/** Feeds share the text of entries that are too old to be collected, which spares making a gigabyte of it. */
const oldEntries: SampleEntry[] = [];

/** Lengthens a feed with entries from a week ago. */
export function addOldEntries(feed: Feed, [least, most]: EntryRange, now: number): void {
  const length = new Random(`length ${feed.number}`).between(least, most);
  for (let nth = feed.entries.length; nth < length; nth++) {
    const entry = oldEntries[nth] ?? generateEntry(feed, nth, now - 7 * DAY);
    oldEntries[nth] = entry;
    feed.entries.push({ ...entry, url: `${feed.url}/posts/old${nth}` });
  }
}

function renderRssEscaped({ entries, ...feed }: SampleFeed): string {
  return FORMATS.rss.render({
    ...feed,
    entries: entries.map(({ html = '', ...entry }) => ({ ...entry, summary: html })),
  });
}

/** Of ten feeds, four are RSS with CDATA, two RSS with escaped HTML, three Atom and one JSON Feed. */
export function formatOf({ number }: Feed) {
  const place = number % 10;
  if (place < 4) return FORMATS.rss;
  if (place < 6) return { ...FORMATS.rss, render: renderRssEscaped };
  return place < 9 ? FORMATS.atom : FORMATS.json;
}
