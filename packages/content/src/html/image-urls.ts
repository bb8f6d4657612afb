import type { Attributes } from './tree.ts';
import { httpUrl } from './url.ts';

const EMOJI =
  /\/(?:tw)?(?:emojis?|emoticons?|smil(?:ies|eys?))(?:\/|\.php|@)|\/1f[0-9a-f]{3}(?:-[0-9a-f]{4,5})*\.(?:png|svg|gif)$/i;
const PIXEL_HOST = /^https?:\/\/(?:pixel|beacon|tracking|analytics|counter)\d*\.[^./]+\./i;
const PIXEL_FILE =
  /\/(?:[a-z]|1x1|1px|pixel|beacon|track(?:er|ing)?|spacer|blank|clear|trans(?:parent)?|__utm)\.gif$|\/(?:1x1|1px|spacer|blank|transparent|tracking[-_]pixel)\.png$/i;
const PIXEL_ENDPOINT =
  /\/(?:pixel|beacon|track(?:er|ing)?|track\/open|stats?|impression)(?:\.php|\/)?$|\/~r\/.*\/~4\//i;
const FORMULA =
  /\/latex\.php\?|\/\/latex\.codecogs\.com\/|\/media\/math\/render\/|\/quicklatex\.com-|\/(?:mime|math)tex\.cgi\?/;

export const withoutQuery = (url: string): string => url.replace(/[?#].*/s, '');

export const isEmoji = (url: string): boolean => EMOJI.test(withoutQuery(url));

/** A picture drawn from TeX, which its `alt` holds. */
export function isFormula(url: string): boolean {
  return FORMULA.test(url);
}

function isTrackingPixel(url: string): boolean {
  const path = withoutQuery(url);
  return PIXEL_HOST.test(path) || PIXEL_FILE.test(path) || PIXEL_ENDPOINT.test(path);
}

/** Whether a URL looks like a picture worth showing: not an emoji, a formula, a spacer or a tracking pixel. */
export function isRealImage(url: string): boolean {
  return url !== '' && !isEmoji(url) && !isFormula(url) && !isTrackingPixel(url);
}

/** Wide enough for a reading column on a dense screen. */
const WANTED_WIDTH = 1200;
/** A `2x` candidate is compared with `w` candidates as if the image were laid out this wide. */
const ASSUMED_WIDTH = 600;
const LAZY_SOURCES = [
  'data-srcset',
  'data-lazy-srcset',
  'data-src',
  'data-lazy-src',
  'data-original',
  'data-original-src',
  'data-actualsrc',
  'data-lazy',
];
/** Best first. Where a lazy loader is at work, `src` and `srcset` hold only a placeholder. */
const SOURCES = [...LAZY_SOURCES, 'srcset', 'src'];
/** A URL may hold commas, so a candidate ends only at a comma that touches white space or follows a descriptor. */
const CANDIDATE = /([^\s,]\S*)(?:(?<=,)|\s*([^,]*))/g;

/** The one absolute URL that an `<img>` stands for, or '' when it shows nothing. */
export function imageSource(attributes: Attributes, baseUrl: string): string {
  if (isInvisible(attributes)) return '';
  for (const name of SOURCES) {
    const value = attributes[name];
    const url = value && httpUrl(name.endsWith('srcset') ? bestCandidate(value) : value, baseUrl);
    if (url && !isTrackingPixel(url)) return url;
  }
  return '';
}

export const isLazy = (attributes: Attributes): boolean => LAZY_SOURCES.some((name) => attributes[name]);

export function isInvisible({ width = '', height = '', style = '', sizes }: Attributes): boolean {
  // Next.js gives a width and a height of 0 to a picture that `sizes` lays out.
  const speck = sizes ? /^[12](?:px)?$/ : /^[0-2](?:px)?$/;
  const isSpeck = speck.test(width) || speck.test(height);
  return isSpeck || /display:\s*none|(?<!-)(?:width|height):\s*1px/i.test(style);
}

/** The narrowest candidate that is wide enough, or else the widest. */
function bestCandidate(srcset: string): string {
  const candidates = Array.from(srcset.matchAll(CANDIDATE), ([, url = '', descriptor = '']) => ({
    url: url.endsWith(',') ? url.slice(0, -1) : url,
    width: (Number.parseFloat(descriptor) || 1) * (descriptor.includes('w') ? 1 : ASSUMED_WIDTH),
  })).sort((a, b) => a.width - b.width);
  return (candidates.find(({ width }) => width >= WANTED_WIDTH) ?? candidates.at(-1))?.url ?? '';
}
