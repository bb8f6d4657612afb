// What Freshet wants to know from a page's head: its picture and description, its icons, and where it has moved.

import { oneLine, startOf } from './characters.ts';
import { type Head, metaContents, readHead } from './head.ts';
import { htmlToText } from './sanitize.ts';
import { httpUrl } from './url.ts';

/** Of a title or a description, each of which is one line of plain text. */
const MAX_TEXT_LENGTH = 1000;
const IMAGE_KEYS = ['og:image', 'og:image:secure_url', 'og:image:url', 'twitter:image', 'twitter:image:src'];
const TITLE_KEYS = ['og:title', 'twitter:title'];
const DESCRIPTION_KEYS = ['og:description', 'twitter:description'];
/** Some publishers put HTML, or text escaped twice, in a description. A lone `<div>` is more likely prose. */
const LOOKS_LIKE_HTML = /<\/[a-z]+>|<br\b|&(?:#\d+|#x[\da-f]+|[a-z]+);/i;

const ICON_REL = /(?:^|\s)(icon|apple-touch-icon(?:-precomposed)?)(?:$|\s)/i;
/** Sharp in a list on a dense screen. */
const WANTED_ICON_SIZE = 96;
/** The usual sizes, for icons that state none. */
const TOUCH_ICON_SIZE = 180;
const FAVICON_SIZE = 32;

const REFRESH = /^\s*(\d+)[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))/is;
/** A longer delay is a page that means to be read. */
const MAX_REFRESH_SECONDS = 10;
const REFRESH_SEARCH_BYTES = 16 * 1024;

/** The Open Graph image, title and description of a page, or else its Twitter Card's. The page may be cut short. */
export function readOgp(html: string, pageUrl: string) {
  const head = readHead(html, pageUrl);
  const [content = ''] = metaContents(head, DESCRIPTION_KEYS);
  const description = LOOKS_LIKE_HTML.test(content) ? htmlToText(content) : oneLine(content);
  return {
    imageUrl: ogImageUrl(head),
    title: startOf(oneLine(metaContents(head, TITLE_KEYS)[0] ?? head.title), MAX_TEXT_LENGTH),
    description: startOf(description, MAX_TEXT_LENGTH),
  };
}

export function ogImageUrl(head: Head): string {
  const content = metaContents(head, IMAGE_KEYS).find((candidate) => httpUrl(candidate, head.baseUrl));
  return httpUrl(content ?? '', head.baseUrl);
}

/** Whether the head is complete and names an image, so that the rest of the page need not be downloaded. */
export function hasImageInHead(htmlSoFar: string): boolean {
  const markup = htmlSoFar.slice(0, readHead(htmlSoFar, '').end);
  return metaContents(readHead(markup, ''), IMAGE_KEYS).length > 0;
}

/** The icons that a page names, best first: the smallest that is large enough, and then the largest. */
export function readIcons(html: string, pageUrl: string): string[] {
  const { links, baseUrl } = readHead(html, pageUrl);
  const icons = links.flatMap(({ rel = '', href = '', sizes = '' }) => {
    const kind = ICON_REL.exec(rel)?.[1]?.toLowerCase();
    const usualSize = kind === 'icon' ? FAVICON_SIZE : TOUCH_ICON_SIZE;
    return kind ? { href, size: Number.parseInt(sizes, 10) || usualSize } : [];
  });
  const large = icons.filter(({ size }) => size >= WANTED_ICON_SIZE).sort((a, b) => a.size - b.size);
  const small = icons.filter(({ size }) => size < WANTED_ICON_SIZE).sort((a, b) => b.size - a.size);
  return [...large, ...small].map(({ href }) => httpUrl(href, baseUrl)).filter(Boolean);
}

/** Where a page sends its visitors by `<meta http-equiv="refresh">`, unless it advertises a feed of its own. */
export function metaRefreshTarget(body: Buffer, page: URL): URL | undefined {
  const start = body.toString('utf8', 0, REFRESH_SEARCH_BYTES);
  if (!/^\s*</.test(start) || !/http-equiv/i.test(start)) return undefined;
  const { refresh, links } = readHead(start, page.href);
  const [, delay, ...spellings] = REFRESH.exec(refresh) ?? [];
  const advertisesFeed = links.some(({ type = '' }) => /rss|atom|feed/i.test(type));
  if (advertisesFeed || !delay || Number(delay) > MAX_REFRESH_SECONDS) return undefined;
  const target = URL.parse(httpUrl(spellings.join(''), page.href));
  if (!target) return undefined;
  target.username = target.password = target.hash = '';
  return target.href === page.href ? undefined : target;
}
