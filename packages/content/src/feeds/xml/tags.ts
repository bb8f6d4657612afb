import { decodeHTMLStrict } from 'entities';

export interface Tag {
  /** As written, in lower case. */
  name: string;
  isClosing: boolean;
  start: number;
  /** Just past the name. */
  nameEnd: number;
}

const NO_ATTRIBUTES: ReadonlyMap<string, string> = new Map();
const MARKUP = /<(?:!\[CDATA\[|!--|\/?[a-z_\u00c0-\uffff][^\s<>/]*)/gi;
/** For `nextTag`: only the tags of entries. */
export const ENTRY_MARKUP = /<(?:!\[CDATA\[|!--|\/?(?:[\w.-]+:)?(?:item|entry)(?=[\s/>]))/gi;
/** A value may hold `<` only when its closing quote is plainly one; so a lost quote spoils just one tag. */
const ATTRIBUTE =
  /([^\s<>=/"']+)(?:\s*=\s*(?:"([^"]*)"(?=[\s/>])|'([^']*)'(?=[\s/>])|["']([^"'<>]*)|((?:[^\s<>/]|\/(?!>)){0,4096})))?|[<>]/g;

/** The next tag at or after `from`, outside comments and CDATA. A `<` that starts no name is text. */
export function nextTag(source: string, from: number, sought = MARKUP): Tag | undefined {
  sought.lastIndex = from;
  for (let match = sought.exec(source); match; match = sought.exec(source)) {
    const [markup] = match;
    if (markup[1] !== '!') {
      const isClosing = markup[1] === '/';
      const name = markup.slice(isClosing ? 2 : 1).toLowerCase();
      return { name, isClosing, start: match.index, nameEnd: sought.lastIndex };
    }
    const end = source.indexOf(markup === '<!--' ? '-->' : ']]>', sought.lastIndex);
    if (end < 0) return undefined;
    sought.lastIndex = end;
  }
  return undefined;
}

/** Reads the rest of an opening tag, up to `end`. Quotes are optional, and a missing `>` is assumed before the next `<`. */
export function readTagBody(source: string, { nameEnd }: Tag) {
  if (source[nameEnd] === '>') return { attributes: NO_ATTRIBUTES, isSelfClosing: false, end: nameEnd + 1 };
  const attributes = new Map<string, string>();
  ATTRIBUTE.lastIndex = nameEnd;
  for (let match = ATTRIBUTE.exec(source); match; match = ATTRIBUTE.exec(source)) {
    const name = match[1]?.toLowerCase();
    if (name === undefined) {
      const end = match[0] === '>' ? match.index + 1 : match.index;
      return { attributes, isSelfClosing: source[match.index - 1] === '/', end };
    }
    const value = match[2] ?? match[3] ?? match[4] ?? match[5] ?? '';
    if (!attributes.has(name)) attributes.set(name, decodeEntities(value).trim());
  }
  return { attributes, isSelfClosing: false, end: source.length };
}

/** Decodes XML's and HTML's references. One with no semicolon stays, so `?a=1&copy=2` is safe. */
export function decodeEntities(text: string): string {
  return text.includes('&') ? decodeHTMLStrict(text) : text;
}
