// A private feed's key is in its URL, and a relative link such as "posts/1" or "#v2" inherits it. No test can tell a key
// from a folder's name. So items get their true URLs, and read-only callers are not shown those that inherited the path.

/** Stands before the path while a document is read, so that only a URL which inherits the path has it. */
const MARK = '/~inherited~/';

/** Segments too common to be anyone's key: these words, languages and years. */
const COMMON_SEGMENT =
  /^(feeds?|rss2?|atom|index|blogs?|news|posts|articles|podcasts?|[a-z]{2}|20\d\d)?(\.(xml|rss|atom|json|php))?$/i;

/** A copy of plain data with each string in it rewritten. */
function mapTexts<Value>(value: Value, rewrite: (text: string) => string): Value {
  if (typeof value === 'string') return rewrite(value) as Value;
  if (Array.isArray(value)) return value.map((member) => mapTexts(member, rewrite)) as Value;
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, mapTexts(member, rewrite)])) as Value;
}

const hasTextWith = (value: unknown, part: string): boolean =>
  typeof value === 'string'
    ? value.includes(part)
    : value instanceof Object && Object.values(value).some((member) => hasTextWith(member, part));

export const isMarked = (value: unknown): boolean => hasTextWith(value, MARK);

/** What a feed's relative URLs resolve against. The query is never inherited. Pass the results through `unmarked`. */
export function markedBaseOf(feedUrl: string): string {
  const { origin, pathname } = new URL(feedUrl);
  return origin + MARK + pathname.slice(1);
}

export const unmarked = <Value>(value: Value): Value => mapTexts(value, (text) => text.replaceAll(MARK, '/'));

/** A URL up to the end of the first segment that may be a key, or '' if it has none. */
export function secretPrefixOf(url: string, mayBeKey = (segment: string) => !COMMON_SEGMENT.test(segment)): string {
  const { origin, pathname } = new URL(url);
  const segments = pathname.split('/');
  const count = segments.findIndex(mayBeKey) + 1;
  // HTML spells an ampersand otherwise, so the prefix stops before one.
  return count === 0 ? '' : origin + segments.slice(0, count).join('/').replace(/&.*/, '');
}

/** The feed's secret prefix, if one of the marked URLs in `value` has inherited it. */
export function inheritedSecretIn(value: unknown, markedBase: string): string {
  const prefix = secretPrefixOf(unmarked(markedBase));
  return prefix && hasTextWith(value, markedBaseOf(prefix)) ? prefix : '';
}

/** A long run of letters and digits with a digit in it, past the host. */
const EVIDENT_KEY = /\/.*(?=[a-z]*\d)[a-z\d]{12}/i;

export const isEvidentKey = (segment: string): boolean => EVIDENT_KEY.test(`/${segment}`);

/** A pattern for an address without its scheme: publishers also give it with another, such as an app's. */
function patternOf(address: string): string {
  const rest = address.replace(/^\w+:\/\//, '');
  const spelling = rest.replace(/[\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('&', '&(?:amp;)?');
  // A longer URL is another page's, and stays, unless it would give a key away.
  return spelling + (EVIDENT_KEY.test(rest) ? String.raw`[^"<\s]*` : String.raw`(?![./?]?[\w%~@-])(?:[#&][^"<\s]*)?`);
}

/** Plain data without these addresses, in HTML too. */
export function withoutAddresses<Value>(addresses: string[], value: Value): Value {
  if (addresses.length === 0) return value;
  const address = new RegExp(`[a-z]{1,20}://(?:${addresses.map(patternOf).join('|')})`, 'g');
  return mapTexts(value, (text) => (text.includes('://') ? text.replace(address, '') : text));
}

/** Plain data with the URLs that begin with the prefix left empty, in HTML too. */
export function withoutUrlsUnder<Value>(prefix: string, value: Value): Value {
  if (!prefix) return value;
  return mapTexts(value, (text) => {
    const [start, ...rests] = text.split(prefix);
    return start + rests.map((rest) => rest.replace(/^[^"\s]*/, '')).join('');
  });
}
