import { decodeHTMLStrict, escapeText } from 'entities';
import { htmlToText } from '../../html/index.ts';
import { line, MAX_LENGTH, textToHtml } from '../fields.ts';
import { attribute, type XmlElement } from './scanner.ts';
import { decodeEntities, nextTag } from './tags.ts';

// An element's text, as plain text or as HTML. RSS does not say which it is, and publishers write both.

const CDATA_OR_COMMENT = /<!\[CDATA\[|<!--/gi;
/** Signs that text of no stated type is HTML. A lone `<T>` or `&amp;` is none: titles about code have those. */
const HTML_SIGNS =
  /<\/(?:[abipqsu]|h[1-6]|abbr|cite|code|div|em|font|li|small|span|strong|su[bp])>|<br ?\/>|<img\s+\w+=/i;
/** Left after decoding, these show that an RSS title was escaped as HTML before it was escaped as XML. */
const TYPOGRAPHIC_REFERENCE =
  /&(?:#\d+|#x[\da-f]+|[lr][sd]quo|[lr]aquo|[mn]dash|hellip|quot|apos|[a-z](?:acute|grave|uml));/i;
const SELF_CLOSED_ELEMENT = /<(?!(?:br|hr|img|col|source|track|wbr)\b)([a-z]\w*)(\s[^<>]*)?\/>/gi;

const ELEMENTS =
  'a|b|i|p|u|s|br|hr|h[1-6]|em|strong|div|span|font|center|img|ul|ol|li|pre|code|blockquote|table|tr|td|figure|iframe|embed|video|audio|script|style';
/** An end tag, a comment, a tag with an attribute's value, or a bare common tag. `$k<n$ and $n>2$` has none. */
const MARKUP = new RegExp(
  String.raw`</[a-z][\w:-]*\s*>|<!--|<[a-z][\w:-]*\s(?:\s*[\w:-]+\s){0,8}\s*[\w:-]+\s*=\s*["']|<(?:${ELEMENTS})(?:\s*/?>|\s+[\w-]+=)`,
  'i',
);
const LINE_MARKUP =
  /<\/?(?:p|br|div|h[1-6]|[uod]l|li|pre|table|blockquote|figure|section|math|svg|script|style)\b|<!--/i;
/** A blank line, or a line that starts with a time or a bullet. A line that was only wrapped has neither. */
const MEANT_LINE_END = /\S[ \t]*\n[ \t]*(?:\n|[([]?\d+:\d\d|[-*•] )/;

const asIs = (text: string) => text;

/** Joins an element's text and CDATA sections, each through its own function, and drops comments. */
function joinSections(inner: string, fromText: (text: string) => string, fromCdata = asIs): string {
  let joined = '';
  let position = 0;
  CDATA_OR_COMMENT.lastIndex = 0;
  for (let match = CDATA_OR_COMMENT.exec(inner); match; match = CDATA_OR_COMMENT.exec(inner)) {
    const isComment = match[0] === '<!--';
    const end = inner.indexOf(isComment ? '-->' : ']]>', CDATA_OR_COMMENT.lastIndex);
    if (end < 0) break;
    joined += fromText(inner.slice(position, match.index));
    if (!isComment) joined += fromCdata(inner.slice(CDATA_OR_COMMENT.lastIndex, end));
    position = CDATA_OR_COMMENT.lastIndex = end + 3;
  }
  return (joined + fromText(inner.slice(position))).trim().replace(/\r\n?/g, '\n');
}

/** Templates that escape all that they print, or wrap it in CDATA, do so to a CDATA section too. */
const withoutWrapper = (text: string) =>
  text.startsWith('<![CDATA[') && text.endsWith(']]>') ? text.slice('<![CDATA['.length, -']]>'.length).trim() : text;

/** The text as XML defines it. */
export function textOf(element: XmlElement): string {
  element.text ??= joinSections(element.inner, decodeEntities);
  return element.text;
}

/** The text with references decoded inside CDATA too, where publishers leave them in names and URLs. */
export function decodedTextOf(element: XmlElement): string {
  return withoutWrapper(joinSections(element.inner, decodeEntities, decodeEntities));
}

/** The name of a person or a category, which some publishers write as a link to its page. */
export function nameOf(element: XmlElement): string {
  const text = decodedTextOf(element);
  return HTML_SIGNS.test(text) ? htmlToText(text) : text;
}

export function hasText(element: XmlElement): boolean {
  // Nearly always the first characters settle it, which spares a pass over a long body.
  return /^\s*(?:[^\s<]|<[a-z]|<!\[CDATA\[\s*[^\s\]])/.test(element.inner) || joinSections(element.inner, asIs) !== '';
}

/** Atom states a construct's type, and Media RSS may; RSS leaves it to be guessed. */
function typeOf(element: XmlElement): 'html' | 'text' | 'unstated' {
  const type = attribute(element, 'type');
  if (/html|xml/i.test(type)) return 'html';
  return /text|plain/i.test(type) ? 'text' : 'unstated';
}

function isBase64(element: XmlElement): boolean {
  return attribute(element, 'mode') === 'base64';
}

function payloadOf(element: XmlElement): string {
  const text = withoutWrapper(textOf(element));
  return isBase64(element) ? Buffer.from(text, 'base64').toString() : text;
}

/** HTML whether the publisher escaped it, wrapped it in CDATA or wrote it in place. */
function markupOf(element: XmlElement): string {
  const inner = element.inner.trim();
  const isXhtml = /xhtml/i.test(attribute(element, 'type'));
  const isInPlace = (isXhtml || !inner.includes('&lt;') || /^<[a-z]/i.test(inner)) && nextTag(inner, 0);
  if (!isInPlace) return payloadOf(element);

  const html = withoutWrapper(joinSections(inner, asIs, isXhtml ? escapeText : asIs))
    .replace(/<(\/?)\w+:(?=\w)/g, '<$1')
    .replace(SELF_CLOSED_ELEMENT, '<$1$2></$1>');
  const wrapper = isXhtml && html.endsWith('</div>') && /^<div\b[^<>]*>/.exec(html);
  return wrapper ? html.slice(wrapper[0].length, -'</div>'.length) : html;
}

/** A title as one line of plain text. */
export function titleOf(element: XmlElement, isAtom: boolean): string {
  return line(titleTextOf(element, isAtom), MAX_LENGTH.title);
}

function titleTextOf(element: XmlElement, isAtom: boolean): string {
  const type = typeOf(element);
  if (type === 'html') return htmlToText(markupOf(element));
  const text = payloadOf(element);
  if (type === 'text' || isBase64(element)) return text;
  // An Atom title is plain by default, so escaped tags in it are meant to be seen.
  if (HTML_SIGNS.test(isAtom ? element.inner : text)) return htmlToText(text);
  return !isAtom && TYPOGRAPHIC_REFERENCE.test(text) ? decodeEntities(text) : decodedTextOf(element);
}

/** A summary or body as HTML, not yet sanitised. */
export function htmlOf(element: XmlElement, isAtom: boolean): string {
  const type = typeOf(element);
  if (type === 'html') return markupOf(element);
  // In Media RSS, as in Atom, text is plain unless its type says otherwise.
  if (type === 'text' || element.name === 'media:description') return textToHtml(payloadOf(element));
  const markup = markupOf(element);
  return !isAtom || HTML_SIGNS.test(markup) ? looseTextToHtml(markup) : textToHtml(payloadOf(element));
}

/** Text of no stated type as HTML. Its lines are kept, unless markup of its own lays it out. */
function looseTextToHtml(text: string): string {
  if (!MARKUP.test(text)) {
    // Lines that are all indented were wrapped to suit the XML.
    const hasLines = /\n\S/.test(text) || MEANT_LINE_END.test(text);
    return (hasLines ? textToHtml : escapeText)(decodeHTMLStrict(text));
  }
  if (LINE_MARKUP.test(text) || !MEANT_LINE_END.test(text)) return text;
  return text.replace(/<[a-z][^<>]*>|\n/gi, (found) => (found === '\n' ? '<br>' : found));
}
