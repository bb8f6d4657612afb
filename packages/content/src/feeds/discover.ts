import { line, MAX_LENGTH, urlField } from './fields.ts';
import type { HeaderLink } from './link-header.ts';
import { nextTag, readTagBody } from './xml/tags.ts';

const MAX_ADVERTISED_FEEDS = 50;

const FEED_TYPE = /^application\/((rss|atom|rdf|x\.atom|x-rss)\+xml|feed\+json)$/;
/** Types that feeds share with APIs, sitemaps and the like. */
const GENERAL_TYPE = /^(application|text)\/(xml|json)$/;
const FEED_WORD = /feed|rss|atom/i;
const WORDPRESS_API = /\/wp-json\/|[?&]rest_route=/;
const COMMENT_FEED_URL = /[/=_-]comments?([/.&?_-]|$)/i;
const COMMENT_FEED_TITLE = /\b(comments? (feed|on|for|rss)|kommentar|commentaires|comentarios)|コメント/i;

export interface AdvertisedFeed {
  url: string;
  title: string;
  mediaType: string;
}

type Attributes = ReadonlyMap<string, string>;

/**
 * The feeds that a page names in `<link>` tags, in anchors with the same `rel` and `type`, or in its `Link` header:
 * in that order, but comment feeds last.
 */
export function advertisedFeeds(html: string, pageUrl: string, inHeader: HeaderLink[] = []): AdvertisedFeed[] {
  const { links, baseHref } = linkTagsOf(html);
  const base = urlField(baseHref, pageUrl) || pageUrl;
  const byUrl = new Map<string, AdvertisedFeed>();
  for (const link of [...links, ...inHeader.map((link) => new Map(Object.entries(link)))]) {
    const feed = {
      url: urlField((link.get('href') ?? '').replace(/^feed:(?=http)/i, '').replace(/^feed:/i, ''), base),
      title: line(link.get('title') ?? '', MAX_LENGTH.title),
      mediaType: line(link.get('type')?.split(';', 1)[0] ?? '', MAX_LENGTH.title).toLowerCase(),
    };
    if (feed.url && !byUrl.has(feed.url) && isFeed(feed, link.get('rel') ?? '')) byUrl.set(feed.url, feed);
  }
  return [...byUrl.values()].sort((a, b) => rankOf(a) - rankOf(b)).slice(0, MAX_ADVERTISED_FEEDS);
}

function linkTagsOf(html: string): { links: Attributes[]; baseHref: string } {
  const links: Attributes[] = [];
  let baseHref = '';
  for (let tag = nextTag(html, 0); tag; ) {
    const { attributes, end } = readTagBody(html, tag);
    if (tag.name === 'link' || (tag.name === 'a' && attributes.has('type'))) links.push(attributes);
    if (tag.name === 'base') baseHref ||= attributes.get('href') ?? '';
    const isRawText = !tag.isClosing && ['script', 'style', 'textarea'].includes(tag.name);
    tag = nextTag(html, isRawText ? endOfRawText(html, tag.name, end) : end);
  }
  return { links, baseHref };
}

function endOfRawText(html: string, name: string, from: number): number {
  const endTag = new RegExp(`</${name}`, 'gi');
  endTag.lastIndex = from;
  return endTag.exec(html)?.index ?? html.length;
}

function isFeed({ url, title, mediaType }: AdvertisedFeed, rel: string): boolean {
  if (!/(^|\s)(alternate|feed)(\s|$)/i.test(rel)) return false;
  if (FEED_TYPE.test(mediaType)) return true;
  const { pathname, search } = new URL(url);
  return GENERAL_TYPE.test(mediaType) && !WORDPRESS_API.test(url) && FEED_WORD.test(`${title} ${pathname}${search}`);
}

function rankOf({ url, title, mediaType }: AdvertisedFeed): number {
  const isComments = COMMENT_FEED_TITLE.test(title) || COMMENT_FEED_URL.test(url.slice(new URL(url).origin.length));
  return (isComments ? 2 : 0) + (FEED_TYPE.test(mediaType) ? 0 : 1);
}
