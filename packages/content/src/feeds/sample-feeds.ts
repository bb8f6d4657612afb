// Writes the feeds of invented sites, for the demo and the benchmark. A benchmark's figures depend on these bytes.

import { escapeHtml, escapeText } from '../html/characters.ts';

export interface SampleEntry {
  url: string;
  title: string;
  publishedAt: Date;
  summary: string;
  html?: string;
  author?: string;
  category?: string;
  imageUrl?: string;
  /** Makes it a podcast's episode. Only RSS has it. */
  audio?: { url: string; bytes: number; seconds: number };
}

export interface SampleFeed {
  url: string;
  title: string;
  iconUrl: string;
  description?: string;
  language?: string;
  entries: SampleEntry[];
}

const XML = '<?xml version="1.0" encoding="UTF-8"?>';
const MEDIA = 'xmlns:media="http://search.yahoo.com/mrss/"';

// An element or an attribute that has no text is left out.
const element = (name: string, text = '', attributes = '') =>
  text && `<${name}${attributes}>${escapeText(text)}</${name}>`;
const attribute = (name: string, text = '') => text && ` ${name}="${escapeHtml(text)}"`;
const emptyElement = (name: string, key: string, text = '') => text && `<${name}${attribute(key, text)}/>`;

const thumbnail = ({ imageUrl }: SampleEntry) => emptyElement('media:thumbnail', 'url', imageUrl);

function rssContent({ summary, html }: SampleEntry): string {
  if (!html) return element('description', summary);
  return `<description><![CDATA[${summary}]]></description><content:encoded><![CDATA[${html}]]></content:encoded>`;
}

function episode({ audio }: SampleEntry): string {
  if (!audio) return '';
  return `<enclosure${attribute('url', audio.url)} type="audio/mpeg" length="${audio.bytes}"/>
<itunes:duration xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd">${audio.seconds}</itunes:duration>`;
}

const rssItem = (entry: SampleEntry) => `
<item>${element('title', entry.title)}${element('link', entry.url)}${element('guid', entry.url)}
<pubDate>${entry.publishedAt.toUTCString()}</pubDate>${element('dc:creator', entry.author)}
${element('category', entry.category)}${thumbnail(entry)}${rssContent(entry)}${episode(entry)}</item>`;

const rss = ({ url, title, iconUrl, description = title, language, entries }: SampleFeed) => `${XML}
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/" ${MEDIA}>
<channel>${element('title', title)}${element('link', url)}${element('description', description)}
<image>${element('url', iconUrl)}</image>${element('language', language)}${entries.map(rssItem).join('')}</channel></rss>`;

const atomEntry = ({ author = '', ...entry }: SampleEntry) => `
<entry>${element('title', entry.title)}${emptyElement('link', 'href', entry.url)}${element('id', entry.url)}
<updated>${entry.publishedAt.toISOString()}</updated>${author && `<author>${element('name', author)}</author>`}
${emptyElement('category', 'term', entry.category)}${thumbnail(entry)}${element('summary', entry.summary)}
${element('content', entry.html, ' type="html"')}</entry>`;

const atom = ({ url, title, iconUrl, description, language, entries }: SampleFeed) => `${XML}
<feed xmlns="http://www.w3.org/2005/Atom" ${MEDIA}${attribute('xml:lang', language)}>${element('title', title)}${element('id', url)}
${emptyElement('link', 'href', url)}${element('icon', iconUrl)}${element('subtitle', description)}${entries.map(atomEntry).join('')}</feed>`;

const jsonFeed = ({ url, title, iconUrl, description, language, entries }: SampleFeed) =>
  JSON.stringify({
    version: 'https://jsonfeed.org/version/1.1',
    title,
    description,
    language,
    home_page_url: url,
    favicon: iconUrl,
    items: entries.map((entry) => ({
      id: entry.url,
      url: entry.url,
      title: entry.title,
      summary: entry.summary,
      content_html: entry.html,
      image: entry.imageUrl,
      date_published: entry.publishedAt,
      authors: entry.author && [{ name: entry.author }],
      tags: entry.category && [entry.category],
    })),
  });

export const FORMATS = {
  rss: { file: 'feed.xml', mediaType: 'application/rss+xml; charset=utf-8', render: rss },
  atom: { file: 'feed.atom', mediaType: 'application/atom+xml; charset=utf-8', render: atom },
  json: { file: 'feed.json', mediaType: 'application/feed+json', render: jsonFeed },
};
