import type { Field } from './fields.ts';

/** What may precede a word, a phrase or a group. */
interface Modifiers {
  isExcluded: boolean;
  field: Field | undefined;
}

export type Token = (Modifiers & { text: string }) | (Modifiers & { group: Token[] });

/** Parentheses that are nested deeper are text. */
const MAX_DEPTH = 32;

const MODIFIERS = '(-?)(?:(title|author|category|site):)?';
const GROUP_START = new RegExp(`^${MODIFIERS}\\(`, 'i');
const TEXT = new RegExp(`^(?:${MODIFIERS})("[^"]*"?|[^\\s"]+)`, 'i');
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

/** Splits a query into words, quoted phrases and groups. Operators come as words. */
export function tokensOf(query: string): Token[] {
  const plain = query.replace(TYPESET_MARKS, (mark) => PLAIN_MARKS[mark] ?? mark);
  return tokensAt(plain, 0);
}
