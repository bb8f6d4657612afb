import { storable } from './fields.ts';
import { decodeEntities } from './xml/tags.ts';

export interface OutlineTag {
  kind: 'start' | 'end' | 'empty';
  /** Decoded, by lower-case name. */
  attributes: Map<string, string>;
}

const COMMENT = /<!--(?:[\s\S]*?-->|[\s\S]*)/g;
const TAG_BOUNDARY = /(?=<\/?outline(?:[\s/>]|$)|<\/(?:body>\s*<\/)?opml)/i;
const TAG_WITHOUT_MARKUP = /^<[^<]*["'/] ?>(?=\s*<)/;
const ATTRIBUTE_START = /[\s"']([\w:.-]+)\s*=\s*(["']?)/g;
/** What follows a closing quote: another attribute, or the end of the tag. */
const AFTER_VALUE = /\s*[\w:.-]+\s*=\s*["']|\s+[\w:.-]+=\w|\s*$/y;

/**
 * The `<outline>` tags in order. Exporters paste quotes and HTML into attributes unescaped,
 * so a tag is taken to run up to the next one, and not to its first `>`.
 */
export function outlineTags(text: string): OutlineTag[] {
  return text
    .replace(COMMENT, (comment) => (comment.endsWith('-->') ? '' : comment))
    .split(TAG_BOUNDARY)
    .flatMap((piece): OutlineTag[] => {
      if (/^<\/outline/i.test(piece)) return [{ kind: 'end', attributes: new Map() }];
      if (!/^<outline/i.test(piece)) return [];
      const tag = TAG_WITHOUT_MARKUP.exec(piece)?.[0] ?? piece.slice(0, piece.lastIndexOf('>') + 1);
      const ending = /\/? ?>$/.exec(tag.slice(-3))?.[0] ?? '';
      return [
        { kind: ending.startsWith('/') ? 'empty' : 'start', attributes: attributesOf(tag.slice(0, -ending.length)) },
      ];
    });
}

function attributesOf(tag: string): Map<string, string> {
  const attributes = new Map<string, string>();
  ATTRIBUTE_START.lastIndex = 0;
  for (let match = ATTRIBUTE_START.exec(tag); match; match = ATTRIBUTE_START.exec(tag)) {
    const [, written = '', quote] = match;
    const start = ATTRIBUTE_START.lastIndex;
    const end = quote ? closingQuote(tag, quote, start) : start + tag.slice(start).search(/\s|$/);
    const value = tag.slice(start, end).trim();
    const name = written.toLowerCase();
    if (!attributes.has(name)) attributes.set(name, storable(decodeEntities(value.replace(/\r\n|[\t\n\r]/g, ' '))));
    ATTRIBUTE_START.lastIndex = end;
  }
  return attributes;
}

function closingQuote(tag: string, quote: string, from: number): number {
  for (let index = tag.indexOf(quote, from); index >= 0; index = tag.indexOf(quote, index + 1)) {
    AFTER_VALUE.lastIndex = index + 1;
    if (AFTER_VALUE.test(tag)) return index;
  }
  return tag.length;
}
