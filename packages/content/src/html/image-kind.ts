const EMOJI =
  /\/(?:tw)?(?:emojis?|emoticons?|smil(?:ies|eys?))(?:\/|\.php|@)|\/1f[0-9a-f]{3}(?:-[0-9a-f]{4,5})*\.(?:png|svg|gif)$/i;
const PIXEL_HOST = /^https?:\/\/(?:pixel|beacon|tracking|analytics|counter)\d*\.[^./]+\./i;
const PIXEL_FILE =
  /\/(?:[a-z]|1x1|1px|pixel|beacon|track(?:er|ing)?|spacer|blank|clear|trans(?:parent)?|__utm)\.gif$|\/(?:1x1|1px|spacer|blank|transparent|tracking[-_]pixel)\.png$/i;
const PIXEL_ENDPOINT =
  /\/(?:pixel|beacon|track(?:er|ing)?|track\/open|stats?|impression)(?:\.php|\/)?$|\/~r\/.*\/~4\//i;
const FORMULA =
  /\/latex\.php\?|\/\/latex\.codecogs\.com\/|\/media\/math\/render\/|\/quicklatex\.com-|\/(?:mime|math)tex\.cgi\?/;

function withoutQuery(url: string): string {
  const end = url.search(/[?#]/);
  return end < 0 ? url : url.slice(0, end);
}

export function isEmoji(url: string): boolean {
  return EMOJI.test(withoutQuery(url));
}

/** A picture drawn from TeX, which its `alt` holds. */
export function isFormula(url: string): boolean {
  return FORMULA.test(url);
}

export function isTrackingPixel(url: string): boolean {
  const path = withoutQuery(url);
  return PIXEL_HOST.test(path) || PIXEL_FILE.test(path) || PIXEL_ENDPOINT.test(path);
}

/** Whether a URL looks like a picture worth showing: not an emoji, a formula, a spacer or a tracking pixel. */
export function isRealImage(url: string): boolean {
  return url !== '' && !isEmoji(url) && !isFormula(url) && !isTrackingPixel(url);
}
