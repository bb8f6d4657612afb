import { decodeXML } from 'entities';
import { toSafeHtml } from './allow-list.ts';
import { escapeHtml, oneLine, printable } from './characters.ts';
import { isRealImage } from './image-urls.ts';
import { parseHtml, unlessTooComplex } from './parse.ts';
import { rewrite } from './rewrite.ts';
import { flatText, layOut } from './text.ts';
import type { Element } from './tree.ts';

export interface Sanitized {
  /** Safe to insert into a page as it is. Only its images load anything. */
  html: string;
  /** The same content as plain text, with a blank line between blocks. */
  text: string;
}

/**
 * Reduces untrusted HTML to readable content with absolute URLs, in time linear in its length. Markup nested more than
 * 200 deep, or with more than 200,000 elements or 10 million characters of URLs, is reduced to its text.
 */
export function sanitize(html: string, baseUrl: string): Sanitized {
  return unlessTooComplex(
    () => render(parseHtml(html), baseUrl),
    () => renderFlat(html),
  );
}

/** The same, for the content of an element. The tree is left as it is. */
export function sanitizeTree(root: Element, baseUrl: string): Sanitized {
  return unlessTooComplex(
    () => render(root, baseUrl),
    () => renderFlat(toSafeHtml(root)),
  );
}

function render(root: Element, baseUrl: string): Sanitized {
  const content = rewrite(root, baseUrl);
  return { html: printable(toSafeHtml(content)).trim(), text: layOut(content) };
}

function renderFlat(html: string): Sanitized {
  const text = flatText(html);
  return { html: text && `<p>${escapeHtml(text)}</p>`, text };
}

/** The text of the output of `sanitize`, in time linear in its length. */
export function textOfSanitized(sanitizedHtml: string): string {
  return unlessTooComplex(
    () => layOut(parseHtml(sanitizedHtml)),
    () => flatText(sanitizedHtml),
  );
}

/** Text shows no URL, but a relative link must still count as a link. */
const ANY_BASE = 'https://base.invalid/';

/** Any HTML as plain text, with a blank line between blocks. */
export function htmlToParagraphs(html: string): string {
  return unlessTooComplex(
    () => layOut(rewrite(parseHtml(html), ANY_BASE)),
    () => flatText(html),
  );
}

/** Any HTML as one line of plain text, with entities decoded once. */
export function htmlToText(html: string): string {
  return oneLine(/[<&]/.test(html) ? htmlToParagraphs(html) : html);
}

// `sanitize` writes `src` first and escapes every other `<`, so on its output this pattern is exact.
const IMAGE = /<img src="([^"]*)"/g;

/** Replaces the URL of every image in the output of `sanitize`. */
export function rewriteImages(sanitizedHtml: string, rewrite: (src: string) => string): string {
  return sanitizedHtml.replace(IMAGE, (_, src: string) => `<img src="${escapeHtml(rewrite(decodeXML(src)))}"`);
}

/** The URL of the first real image in the output of `sanitize`, or ''. */
export function firstImage(sanitizedHtml: string): string {
  for (const [, src = ''] of sanitizedHtml.matchAll(IMAGE)) {
    const url = decodeXML(src);
    if (isRealImage(url)) return url;
  }
  return '';
}

/** Roughly how many characters other than spaces the output of `sanitize` shows. It needs no parse. */
export function shownLength(sanitizedHtml: string): number {
  return sanitizedHtml.replace(/<[^>]*>|\s+/g, '').length;
}
