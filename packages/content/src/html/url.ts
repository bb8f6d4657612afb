export const MAX_URL_LENGTH = 4096;
const ABSOLUTE = /^https?:\/\//;

/**
 * The absolute form of `value`, or '' unless that is an http(s) URL of at most 4,096 characters.
 * Existing percent-escapes are left alone, because signed CDN URLs break otherwise.
 */
export function httpUrl(value: string, base?: string): string {
  if (value.length > MAX_URL_LENGTH || value.trim() === '') return '';
  const href = (ABSOLUTE.test(value) ? URL.parse(value) : URL.parse(value, base || undefined))?.href ?? '';
  return href.length <= MAX_URL_LENGTH && ABSOLUTE.test(href) ? href : '';
}

/** Like `httpUrl`, but a link may also be `mailto:`. */
export function linkUrl(value: string, base: string): string {
  const isMail = value.length <= MAX_URL_LENGTH && /^\s*mailto:/i.test(value);
  return isMail ? (URL.parse(value)?.href ?? '') : httpUrl(value, base);
}
