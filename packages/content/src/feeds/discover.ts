import { readHead } from '../html/head.ts';
import { line, MAX_LENGTH, urlField } from './fields.ts';
import type { HeaderLink } from './link-header.ts';

const MAX_ADVERTISED_FEEDS = 50;

const FEED_TYPE = /^application\/((rss|atom|rdf|x\.atom|x-rss)\+xml|feed\+json)$/;
/** Types that feeds share with APIs, sitemaps and the like. */
const GENERAL_TYPE = /^(application|text)\/(xml|json)$/;
const FEED_WORD = /feed|rss|atom/i;
const WORDPRESS_API = /\/wp-json\/|[?&]rest_route=/;
const COMMENT_FEED_URL = /[/=_-]comments?([/.&?_-]|$)/i;
const COMMENT_FEED_TITLE = /\b(comments? (feed|on|for|rss)|kommentar|commentaires|comentarios)|コメント/i;

type AdvertisedFeed = Record<'url' | 'title' | 'mediaType', string>;

/**
 * The feeds that a page names in `<link>` tags, in anchors with the same `rel` and `type`, or in its `Link` header:
 * in that order, but comment feeds last.
 */
export function advertisedFeeds(html: string, pageUrl: string, inHeader: HeaderLink[] = []): AdvertisedFeed[] {
  const { links, baseUrl } = readHead(html, pageUrl);
  const byUrl = new Map<string, AdvertisedFeed>();
  for (const { href = '', title = '', type = '', rel = '' } of [...links, ...inHeader]) {
    const feed = {
      url: urlField(href.replace(/^feed:/i, ''), baseUrl),
      title: line(title, MAX_LENGTH.title),
      mediaType: line(type.split(';', 1)[0] ?? '', MAX_LENGTH.title).toLowerCase(),
    };
    if (feed.url && !byUrl.has(feed.url) && isFeed(feed, rel)) byUrl.set(feed.url, feed);
  }
  return [...byUrl.values()].sort((a, b) => rankOf(a) - rankOf(b)).slice(0, MAX_ADVERTISED_FEEDS);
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
