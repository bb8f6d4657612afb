import { unescape as unescapeUrl } from 'node:querystring';

// A private feed's key is in its URL, and a relative link such as "posts/1" or "#v2" would inherit it. Items are shown
// to callers who may not know that URL.

/** A word with at most a version number, an abbreviation, or a small number. */
const PLAIN_WORD = /^(\p{Lu}?[\p{Ll}\p{Lo}\p{M}]{0,14}|[A-Z]{2,4})\d?$|^\d{1,4}$/u;
const UNPRONOUNCEABLE = /[bcdfghj-np-tv-xz]{6}/i;
/** What comes after one of these is a key, however it looks. */
const ANNOUNCES_KEY = /private|secret|token|password|premium|(?<![a-z])(keys?|auth|members?|subscribers?)(?![a-z])/i;

function isPlain(segment: string): boolean {
  const words = unescapeUrl(segment).split(/[^\p{L}\p{M}\d]+/u);
  return !ANNOUNCES_KEY.test(segment) && words.every((word) => PLAIN_WORD.test(word) && !UNPRONOUNCEABLE.test(word));
}

/**
 * What a feed's relative URLs resolve against: its own URL without the query, and with only as much of the path as is
 * plain words, or as the feed gives out anyway in the link to its site.
 */
export function baseUrlOf(feedUrl: string, siteUrl = ''): string {
  const { origin, pathname } = new URL(feedUrl);
  const segments = pathname.split('/');
  const published = URL.parse(siteUrl)?.pathname.split('/') ?? [];
  const firstKey = segments.findIndex((segment, index) => segment !== published[index] && !isPlain(segment));
  return firstKey < 0 ? origin + pathname : `${origin}${segments.slice(0, firstKey).join('/')}/`;
}
