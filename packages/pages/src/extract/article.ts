import { httpUrl, readOgp, sanitize } from '@freshet/html';
import { chooseBody } from './body.ts';
import { removeChrome } from './chrome.ts';
import { cutOut } from './cut.ts';
import { type Line, readLines } from './lines.ts';
import { locateArticle } from './locate.ts';
import { type Metadata, readMetadata } from './metadata.ts';
import { parsePage } from './page.ts';
import { articleScope } from './scope.ts';
import { toHtml } from './tree.ts';

export interface ExtractedArticle extends Metadata {
  /** Sanitised. Images still have the publisher's URLs. */
  contentHtml: string;
  /** The body prose, without captions or lines that are only a link. */
  contentText: string;
  ogImageUrl: string;
}

/**
 * The article on a page; its content is empty when the page has none.
 * Synchronous, and slow on a hostile page: run it off the main thread, under a time limit.
 */
export function extractArticle(html: string, pageUrl: string): ExtractedArticle {
  const page = parsePage(html);
  const metadata = readMetadata(page);
  removeChrome(page.root);
  const scope = articleScope(page.root, metadata.title);
  const body = chooseBody(readLines(scope), locateArticle(scope), metadata.title);

  const baseUrl = httpUrl(page.baseHref, pageUrl) || pageUrl;
  const render = (lines: Line[]) => {
    const markup = cutOut(lines);
    return sanitize(markup ? toHtml(markup) : '', baseUrl);
  };
  const content = render(body);
  const prose = body.filter((line) => line.kind !== 'caption' && line.kind !== 'link');
  return {
    ...metadata,
    contentHtml: content.html,
    contentText: prose.length === body.length ? content.text : render(prose).text,
    ogImageUrl: readOgp(html, pageUrl).imageUrl,
  };
}
