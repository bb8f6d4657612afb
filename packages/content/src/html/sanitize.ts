import { escapeHtml, printable } from './characters.ts';
import { toSafeHtml } from './clean/allow-list.ts';
import { rewrite } from './clean/rewriter.ts';
import { parseHtml, unlessTooComplex } from './parse.ts';
import { flatText } from './text/flat.ts';
import { layOut } from './text/layout.ts';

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
    () => {
      const content = rewrite(parseHtml(html), baseUrl);
      return { html: printable(toSafeHtml(content)).trim(), text: layOut(content) };
    },
    () => {
      const text = flatText(html);
      return { html: text && `<p>${escapeHtml(text)}</p>`, text };
    },
  );
}
