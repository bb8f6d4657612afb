import type { Entry, Feed } from './feed.ts';

interface Format {
  mediaType: string;
  render(feed: Feed): string;
}

const XML = '<?xml version="1.0" encoding="UTF-8"?>';
const MEDIA = 'xmlns:media="http://search.yahoo.com/mrss/"';

const escaped = (html: string) => html.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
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
<content type="html">${escaped(entry.html)}</content></entry>`;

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
const rssEscaped = rss(({ html }) => `<description>${escaped(html)}</description>`);

/** Of ten feeds, four are RSS with CDATA, two RSS with escaped HTML, three Atom and one JSON Feed. */
export function formatOf({ number }: Feed): Format {
  const place = number % 10;
  if (place < 4) return rssInCdata;
  if (place < 6) return rssEscaped;
  return place < 9 ? atom : jsonFeed;
}
