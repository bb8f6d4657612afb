import { decodeHTMLStrict, escapeText } from 'entities';
import { textToHtml } from './fields.ts';

// RSS does not say whether a description is HTML or plain text, and publishers write both.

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

/** Text of no stated type as HTML. Its lines are kept, unless markup of its own lays it out. */
export function looseTextToHtml(text: string): string {
  if (!MARKUP.test(text)) {
    // Lines that are all indented were wrapped to suit the XML.
    const hasLines = /\n\S/.test(text) || MEANT_LINE_END.test(text);
    return (hasLines ? textToHtml : escapeText)(decodeHTMLStrict(text));
  }
  if (LINE_MARKUP.test(text) || !MEANT_LINE_END.test(text)) return text;
  return text.replace(/<[a-z][^<>]*>|\n/gi, (found) => (found === '\n' ? '<br>' : found));
}
