import sanitizeHtml, { type IOptions, type Transformer } from 'sanitize-html';
import { escapeHtml, printable, unescapeHtml } from './characters.ts';
import { DROPPED, KEPT } from './elements.ts';
import { Rewriter, TooComplexError } from './rewriter.ts';
import { htmlToText } from './to-text.ts';

export interface Sanitized {
  /** Safe to insert into a page as it is. Only its images load anything. */
  html: string;
  /** The same content as plain text, with a blank line between blocks. */
  text: string;
}

const POLICY: IOptions = {
  allowedTags: KEPT,
  nonTextTags: DROPPED,
  selfClosing: ['img', 'br', 'hr', 'wbr'],
  allowedAttributes: {
    a: ['href', 'rel', 'title'],
    img: ['src', 'alt', 'title', 'width', 'height'],
    td: ['colspan', 'rowspan'],
    th: ['colspan', 'rowspan'],
    ol: ['start'],
    abbr: ['title'],
  },
  allowedSchemes: ['http', 'https', 'mailto'],
  allowProtocolRelative: false,
  // Feeds carry XHTML, where <iframe/> is complete and must not swallow the rest.
  parser: { recognizeSelfClosing: true },
};

/**
 * Reduces untrusted HTML to readable content with absolute URLs, in time linear in its length.
 * Markup nested more than 200 deep, or holding more than 10 million characters of URLs, is reduced to its text.
 */
export function sanitize(html: string, baseUrl: string): Sanitized {
  try {
    return keepReadableMarkup(html, baseUrl);
  } catch (error) {
    if (!(error instanceof TooComplexError)) throw error;
    const text = htmlToText(html);
    return { html: text && `<p>${escapeHtml(text)}</p>`, text };
  }
}

function keepReadableMarkup(html: string, baseUrl: string): Sanitized {
  const rewriter = new Rewriter(baseUrl);
  const embed: Transformer = (name, attributes) => rewriter.embed(name, attributes);
  const safe = sanitizeHtml(html, {
    ...POLICY,
    onOpenTag: (name) => rewriter.open(name),
    onCloseTag: (name) => rewriter.close(name),
    textFilter: (escaped) => rewriter.text(escaped),
    transformTags: {
      a: (_, attributes) => rewriter.link(attributes),
      img: (_, attributes) => rewriter.image(attributes),
      iframe: embed,
      embed,
      video: embed,
      audio: embed,
      source: embed,
    },
  });
  return {
    // Refused images are removed here because the library's own filter copies the whole output for each one.
    html: printable(safe.replaceAll('<img />', '')).trim(),
    text: printable(unescapeHtml(rewriter.collector.text)).trim(),
  };
}
