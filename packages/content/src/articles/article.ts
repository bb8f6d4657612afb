import { httpUrl, readOgp, sanitize } from '../html/index.ts';
import { chooseLines, type Parts } from './choose.ts';
import { cutOut } from './cut.ts';
import { fallbacksOf } from './fallback.ts';
import type { Line } from './lines.ts';
import { MIN_BODY_WEIGHT } from './locate.ts';
import { type Metadata, readMetadata } from './metadata.ts';
import { type Page, parsePage } from './page.ts';
import { textOf, toHtml } from './tree.ts';
import { totalWeight } from './weight.ts';

export interface ExtractedArticle extends Metadata {
  /** Sanitised. Images still have the publisher's URLs. */
  contentHtml: string;
  /** The prose, without captions or lines that are only a link, unless the article is nothing else. */
  contentText: string;
  ogImageUrl: string;
  /** Tells a page with nothing to read from one whose article was not found. */
  pageHasText: boolean;
}

/**
 * The article on a page; its content is empty when the page has none.
 * Synchronous, and slow on a hostile page: run it off the main thread, under a time limit.
 */
export function extractArticle(html: string, pageUrl: string): ExtractedArticle {
  const page = parsePage(html);
  const metadata = readMetadata(page);
  const pageHasText = textOf(page.root).trim() !== '';
  const { lead, body, footnotes } = findArticle(page, metadata.title);

  const baseUrl = httpUrl(page.baseHref, pageUrl) || pageUrl;
  const render = (bodyLines: Line[]) => {
    const parts = [
      cutOut(lead, { pictures: false }),
      cutOut(bodyLines, { pictures: true }),
      cutOut(footnotes, { pictures: false }),
    ];
    return sanitize(parts.map((part) => (part ? toHtml(part) : '')).join(''), baseUrl);
  };
  const content = render(body);
  const prose = body.filter((line) => line.kind !== 'caption' && line.kind !== 'link');
  return {
    ...metadata,
    contentHtml: content.html,
    contentText: prose.length === body.length || prose.length === 0 ? content.text : render(prose).text,
    ogImageUrl: readOgp(html, pageUrl).imageUrl,
    pageHasText,
  };
}

/** What the page shows, unless that is next to nothing and a fallback holds a whole article. */
function findArticle(page: Page, title: string): Parts {
  const description = page.meta.get('og:description') ?? page.meta.get('description') ?? '';
  const shown = chooseLines(page.root, title, description);
  const weight = totalWeight([...shown.lead, ...shown.body]);
  if (weight >= MIN_BODY_WEIGHT) return shown;
  const fallbacks = fallbacksOf(page).map((root) => chooseLines(root, title, description));
  return fallbacks.find(({ body }) => totalWeight(body) > weight + MIN_BODY_WEIGHT) ?? shown;
}
