import { decodeHTMLStrict } from 'entities';
import { readAttributes } from '../../html/attributes.ts';

export interface Tag {
  /** As written, in lower case. */
  name: string;
  isClosing: boolean;
  start: number;
  /** Just past the name. */
  nameEnd: number;
}

const MARKUP = /<(?:!\[CDATA\[|!--|\/?[a-z_\u00c0-\uffff][^\s<>/]*)/gi;
/** For `nextTag`: only the tags of entries. */
export const ENTRY_MARKUP = /<(?:!\[CDATA\[|!--|\/?(?:[\w.-]+:)?(?:item|entry)(?=[\s/>]))/gi;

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

/** Servers that count in UTF-16 write an emoji as a reference to each of its halves. */
const SURROGATE_REFERENCES = /&#(5[56]\d{3}|xd[89ab][\da-f]{2});&#(5[67]\d{3}|xd[c-f][\da-f]{2});/gi;

const joinHalves = (_: string, high: string, low: string) => String.fromCharCode(Number(`0${high}`), Number(`0${low}`));

const attributeValue = (written: string) => decodeEntities(written).trim();

export const readTagBody = (source: string, { nameEnd }: Tag) => readAttributes(source, nameEnd, attributeValue);

/** Decodes XML's and HTML's references. One with no semicolon stays, so `?a=1&copy=2` is safe. */
export function decodeEntities(text: string): string {
  if (!text.includes('&')) return text;
  const decoded = decodeHTMLStrict(text);
  // Half a character decodes as U+FFFD. That is rare, so other text is spared the search.
  return decoded.includes('\ufffd') ? decodeHTMLStrict(text.replace(SURROGATE_REFERENCES, joinHalves)) : decoded;
}
