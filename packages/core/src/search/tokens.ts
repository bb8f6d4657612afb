import type { Field } from './fields.ts';

/** What may precede a word, a phrase or a group. */
interface Modifiers {
  isExcluded: boolean;
  field: Field | undefined;
}

export type Token = (Modifiers & { text: string }) | (Modifiers & { group: Token[] });

/** Parentheses that are nested deeper are text. */
const MAX_DEPTH = 32;

const MODIFIERS = '(-?)(?:(title|author|category|site|lang):)?';
const GROUP_START = new RegExp(`^${MODIFIERS}\\(`, 'i');
const TEXT = new RegExp(`^(?:${MODIFIERS})(~?"[^"]*"?|[^\\s"]+)`, 'i');
const OPERATOR_BEFORE_GROUP = /^(AND|OR|NOT)(?=\()/;
/** What may follow a group. Before anything else its parentheses are part of a word, as in `(re)start`. */
const AFTER_GROUP = /^(?:$|[\s"(]|[,.;?!]+(?:\s|$)|(?:AND|OR|NOT)[\s(])/;

/** Where the parenthesis that ends just before `start` closes; undefined when it opens no group. */
function groupEnd(text: string, start: number): number | undefined {
  let depth = 1;
  for (const { 0: mark, index } of text.slice(start).matchAll(/"[^"]*"?|[()]/g)) {
    if (mark === '(') depth++;
    if (mark === ')' && --depth === 0)
      return AFTER_GROUP.test(text.slice(start + index + 1)) ? start + index : undefined;
  }
  return undefined;
}

const modifiersOf = ([, minus, field]: RegExpExecArray): Modifiers => ({
  isExcluded: minus === '-',
  field: field?.toLowerCase() as Field | undefined,
});

/** The token that `text` starts with, and its length. */
function firstToken(text: string, depth: number): [Token, number] {
  const start = depth < MAX_DEPTH ? GROUP_START.exec(text) : null;
  const end = start && groupEnd(text, start[0].length);
  if (start && end) {
    return [{ ...modifiersOf(start), group: tokensAt(text.slice(start[0].length, end), depth + 1) }, end + 1];
  }
  const operator = OPERATOR_BEFORE_GROUP.exec(text)?.[0];
  if (operator && groupEnd(text, operator.length + 1)) {
    return [{ isExcluded: false, field: undefined, text: operator }, operator.length];
  }
  // Any text that starts with no space matches.
  const match = TEXT.exec(text) as RegExpExecArray;
  return [{ ...modifiersOf(match), text: match[3] ?? '' }, match[0].length];
}

function tokensAt(text: string, depth: number): Token[] {
  const tokens: Token[] = [];
  for (let rest = text.trimStart(); rest; ) {
    const [token, length] = firstToken(rest, depth);
    tokens.push(token);
    rest = rest.slice(length).trimStart();
  }
  return tokens;
}

const PLAIN_MARKS: Record<string, string> = {
  '“': '"',
  '”': '"',
  '„': '"',
  '＂': '"',
  '－': '-',
  '（': '(',
  '）': ')',
  '：': ':',
  '＊': '*',
};
const TYPESET_MARKS = new RegExp(`[${Object.keys(PLAIN_MARKS).join('')}]`, 'g');

/** Phones and word processors turn a typed minus into a dash. */
const DASH_BEFORE_WORD = /(?<=^|[\s(])[\u2010-\u2015\u2212]+/g;
/** A minus that stands apart from its word. After a plain word it is punctuation, as in a pasted headline. */
const LOOSE_MINUS = /(?<=(?:^|\(|\b(?:AND|OR)\s|(?:^|\s)-\s*[^\s-]+\s)\s*)-\s+(?=[^\s-])/g;
const LOOSE_FIELD = /(?<=(?:^|[\s(])-(?:title|author|category|site|lang):)\s+/gi;
/** Nobody means to require the word "or" between two exclusions. */
const SMALL_OPERATOR = /(?<=(?:^|\s)-(?:\w+:)?(?:"[^"]*"|[^\s"]+)\s+)(?:or|and)(?=\s+-)/gi;

/** The query as it would be written by someone who knew the syntax. */
const asMeant = (query: string): string =>
  query
    .replace(TYPESET_MARKS, (mark) => PLAIN_MARKS[mark] ?? mark)
    .replace(DASH_BEFORE_WORD, '-')
    .replace(SMALL_OPERATOR, (word) => word.toUpperCase())
    .replace(LOOSE_MINUS, '-')
    .replace(LOOSE_FIELD, '');

/** Splits a query into words, quoted phrases and groups. Operators come as words. */
export const tokensOf = (query: string): Token[] => tokensAt(asMeant(query), 0);

const UNCLEAR_MARK = /(?:^|[\s(])(?:-\s+|!)([\p{L}\p{N}"][^\s()]*)/u;
const UNCLEAR_ALTERNATIVE = /^\s*-(\S+)\s+OR\s+(?!-|NOT\b)(\S+)/;

/** What to write instead, when a query seems meant to leave out a word that it would in fact require. */
export function clearerForm(query: string): string | undefined {
  const text = asMeant(query).replace(/"[^"]*"?/g, '"…"');
  const [, word] = UNCLEAR_MARK.exec(text) ?? [];
  if (word) return `write -${word} to leave it out, or ${word} alone to require it`;
  const [, first, second] = UNCLEAR_ALTERNATIVE.exec(text) ?? [];
  return first && `write -${first} -${second} to leave both out, or ${second} OR NOT ${first}`;
}
