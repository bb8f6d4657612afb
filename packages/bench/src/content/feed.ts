import { DAY, HOUR, MINUTE } from '@freshet/base/clock';
import { escapeText } from '@freshet/content/html/characters.ts';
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

interface Format {
  mediaType: string;
  render(feed: Feed): string;
}

const XML = '<?xml version="1.0" encoding="UTF-8"?>';
const MEDIA = 'xmlns:media="http://search.yahoo.com/mrss/"';

const cdata = (html: string) => `<![CDATA[${html}]]>`;
const thumbnail = ({ imageUrl }: Entry) => (imageUrl ? `<media:thumbnail url="${imageUrl}"/>` : '');
const iconOf = ({ site }: Feed) => `${site}/icon.png`;

function rss(content: (entry: Entry) => string): Format {
  const item = (entry: Entry) => `
<item><title>${entry.title}</title><link>${entry.url}</link><guid>${entry.url}</guid>
<pubDate>${entry.publishedAt.toUTCString()}</pubDate><dc:creator>${entry.author}</dc:creator>
<category>${entry.category}</category>${thumbnail(entry)}${content(entry)}</item>`;
  return {
    mediaType: 'application/rss+xml; charset=utf-8',
    render: (feed) => `${XML}
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/" ${MEDIA}>
<channel><title>${feed.title}</title><link>${feed.site}</link><description>${feed.title}</description>
<image><url>${iconOf(feed)}</url></image>${feed.entries.map(item).join('')}</channel></rss>`,
  };
}

const atomEntry = (entry: Entry) => `
<entry><title>${entry.title}</title><link href="${entry.url}"/><id>${entry.url}</id>
<updated>${entry.publishedAt.toISOString()}</updated><author><name>${entry.author}</name></author>
<category term="${entry.category}"/>${thumbnail(entry)}<summary>${entry.summary}</summary>
<content type="html">${escapeText(entry.html)}</content></entry>`;

const atom: Format = {
  mediaType: 'application/atom+xml; charset=utf-8',
  render: (feed) => `${XML}
<feed xmlns="http://www.w3.org/2005/Atom" ${MEDIA}><title>${feed.title}</title><id>${feed.site}</id>
<link href="${feed.site}"/><icon>${iconOf(feed)}</icon>${feed.entries.map(atomEntry).join('')}</feed>`,
};

const jsonFeed: Format = {
  mediaType: 'application/feed+json',
  render: (feed) =>
    JSON.stringify({
      version: 'https://jsonfeed.org/version/1.1',
      title: feed.title,
      home_page_url: feed.site,
      favicon: iconOf(feed),
      items: feed.entries.map((entry) => ({
        id: entry.url,
        url: entry.url,
        title: entry.title,
        summary: entry.summary,
        content_html: entry.html,
        image: entry.imageUrl,
        date_published: entry.publishedAt,
        authors: [{ name: entry.author }],
        tags: [entry.category],
      })),
    }),
};

const rssInCdata = rss(
  ({ summary, html }) =>
    `<description>${cdata(summary)}</description><content:encoded>${cdata(html)}</content:encoded>`,
);
const rssEscaped = rss(({ html }) => `<description>${escapeText(html)}</description>`);

/** Of ten feeds, four are RSS with CDATA, two RSS with escaped HTML, three Atom and one JSON Feed. */
export function formatOf({ number }: Feed): Format {
  const place = number % 10;
  if (place < 4) return rssInCdata;
  if (place < 6) return rssEscaped;
  return place < 9 ? atom : jsonFeed;
}
