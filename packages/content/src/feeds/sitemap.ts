import { parseDate } from '../dates/parse-date.ts';
import { parseXml } from '../html/parse.ts';
import { childElements, type Element, localName, rawText } from '../html/tree.ts';
import { fingerprintOf } from '../keys.ts';
import { bareEntryOf } from './details.ts';
import { BARE_FEED, type Feed, NotAFeedError, PARSER_VERSION } from './entry.ts';
import { markedBaseOf } from './feed-path.ts';
import { line, MAX_LENGTH, urlField } from './fields.ts';

/** The name of a sitemap's root element, or of an index's. */
export const SITEMAP_ROOT = /^(\w+:)?(urlset|sitemapindex)$/;

/** Sitemaps choose their own prefixes, so only the local name counts. */
const childrenNamed = (parent: Element, name: string) =>
  childElements(parent).filter((child) => localName(child) === name);

/** The text at the end of a path of names. */
function textAt(element: Element | undefined, ...[name, ...rest]: string[]): string {
  if (!element) return '';
  return name ? textAt(childrenNamed(element, name)[0], ...rest) : rawText(element).trim();
}

function readEntry(url: Element, base: string) {
  const href = textAt(url, 'loc');
  const updated = textAt(url, 'lastmod');
  if (!urlField(href, base)) return undefined;
  const stated = {
    href,
    title: textAt(url, 'news', 'title') || textAt(url, 'video', 'title'),
    publishedAt: parseDate(textAt(url, 'news', 'publication_date')) ?? parseDate(updated),
    updated,
    summary: textAt(url, 'video', 'description'),
    image: textAt(url, 'image', 'loc') || textAt(url, 'video', 'thumbnail_loc'),
    language: textAt(url, 'news', 'publication', 'language'),
  };
  return bareEntryOf(stated, base);
}

/** Reads a sitemap, with Google's extensions for news, images and videos. */
export function readSitemap(xml: string, sitemapUrl: string): Feed {
  const document = parseXml(xml);
  const [urlset] = childrenNamed(document, 'urlset');
  if (!urlset) {
    const example = urlField(textAt(document, 'sitemapindex', 'sitemap', 'loc'));
    throw new NotAFeedError(
      `the body is an index of sitemaps; add one that it lists${example && `, such as ${example}`}`,
    );
  }
  const cutShort = !/<\/(\w+:)?urlset\s*>/.test(xml);
  const urls = childrenNamed(urlset, 'url').slice(0, cutShort ? -1 : undefined);
  const base = markedBaseOf(sitemapUrl);
  const { hostname, origin } = new URL(sitemapUrl);
  return {
    ...BARE_FEED,
    title: line(textAt(urls[0], 'news', 'publication', 'name'), MAX_LENGTH.title) || hostname,
    siteUrl: `${origin}/`,
    cutShort,
    isListing: true,
    entries: urls.map((url) => ({
      sourceKey: fingerprintOf(`${PARSER_VERSION} ${base} ${rawText(url)}`),
      read: () => readEntry(url, base),
    })),
  };
}
