// One tokeniser builds both the stored vector and the query. PostgreSQL's own cannot split Japanese, and
// reduces C++ to c.

/** Scripts that put no spaces between words, and Korean, which attaches particles to them. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー〆\p{sc=Hang}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}`;
const WORD_CHARACTER = String.raw`[\p{L}\p{N}\p{M}]`;
const WORD = new RegExp(
  `[${WORD_CHARACTER}&&[${UNSPACED}]]+|[${WORD_CHARACTER}--[${UNSPACED}]]+(?:(?:\\+\\+|#)(?![a-z0-9]))?`,
  'gv',
);
const ASCII_WORD = /[a-z0-9]+(?:(?:\+\+|#)(?![a-z0-9]))?/g;
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'v');

/** Anything but ASCII and the dashes and quotes of typeset English. */
const NEEDS_FOLDING = /[^\0-\x7f\u2010-\u2027]/;
/** Accents, Hebrew and Arabic vowel marks, and invisible joiners. Kana's voicing marks change the word, and stay. */
const IGNORED = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|[\ufe00-\ufe0f]|\u00ad|\u200d|\u2060/g;
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };
const UNDECOMPOSED = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'g');

const MAX_WORD_LENGTH = 64;
const MAX_TEXT_LENGTH = 500_000;
/** PostgreSQL's limits. Terms past the last position are still found, but not as part of a phrase. */
const MAX_POSITION = 16_383;
const MAX_VECTOR_BYTES = 900_000;

/** Made once, since every word of every item needs one. */
const SUFFIXES = Array.from({ length: MAX_POSITION }, (_, position) => `:${position}`);

/** Words in lower case, without accents or width. Unspaced text comes as whole runs. */
function wordsOf(text: string): string[] {
  if (!NEEDS_FOLDING.test(text)) return text.toLowerCase().match(ASCII_WORD) ?? [];
  const folded = text
    .replace(/[™℠]/g, ' ')
    .normalize('NFKD')
    .toLowerCase()
    .replace(IGNORED, '')
    .replace(UNDECOMPOSED, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize('NFC');
  return folded.match(WORD) ?? [];
}

/** A cut may fall inside a surrogate pair, and PostgreSQL refuses half of one. */
const termOf = (word: string) => (word.length > MAX_WORD_LENGTH ? word.slice(0, MAX_WORD_LENGTH).toWellFormed() : word);

const isUnspaced = (word: string) => word.charCodeAt(0) > 0x7f && STARTS_UNSPACED.test(word);

/** A term for each character: itself with the next one, so the last stands alone. */
const bigramsOf = (run: string) => [...run].map((character, i, all) => character + (all[i + 1] ?? ''));

/** A tsvector literal, which PostgreSQL sorts and groups. Terms hold no quote, colon, backslash or space. */
function vectorOf(fields: string[][]): string {
  const unplaced = new Set<string>();
  const terms: string[] = [];
  let position = 0;
  let bytes = 0;
  const add = (term: string) => {
    const hasPlace = ++position < MAX_POSITION;
    if (bytes > MAX_VECTOR_BYTES || (!hasPlace && unplaced.has(term))) return;
    if (!hasPlace) unplaced.add(term);
    bytes += term.length * 3 + 4;
    terms.push(hasPlace ? term + SUFFIXES[position] : term);
  };
  for (const words of fields) {
    for (const word of words) {
      if (isUnspaced(word)) bigramsOf(word).forEach(add);
      else add(termOf(word));
    }
    // A gap, so that no phrase matches across two fields.
    position++;
  }
  return terms.join(' ');
}

/** The terms of an item's text. A description that only repeats the start of the content is not indexed twice. */
export function searchVector({ title = '', description = '', contentText = '' }): string {
  const [summary, content] = [wordsOf(description), wordsOf(contentText.slice(0, MAX_TEXT_LENGTH))];
  const repeats = summary.every((word, i) => word === content[i]);
  return vectorOf([wordsOf(title), repeats ? [] : summary, content]);
}

/** The words of `text`, adjacent and in order; empty when it has none. */
function phraseQuery(text: string): string {
  let query = '';
  let distance = 1;
  const add = (term: string, width = 1) => {
    query += query ? ` <${distance}> ${term}` : term;
    distance = width;
  };
  for (const word of wordsOf(text)) {
    const bigrams = isUnspaced(word) ? bigramsOf(word) : undefined;
    if (!bigrams) add(`'${termOf(word)}'`);
    else if (bigrams.length === 1) add(`'${word}':*`);
    // The last pair already covers the last character.
    else for (const [i, pair] of bigrams.slice(0, -1).entries()) add(`'${pair}'`, i === bigrams.length - 2 ? 2 : 1);
  }
  return query && `(${query})`;
}

export interface SearchQuery {
  /** A tsquery literal. Empty, which matches nothing, when the text holds no word. */
  tsquery: string;
  onlyExcludes: boolean;
}

/** Reads a web search box: words, "phrases", -exclusion and OR. No text is an error. */
export function searchQuery(text: string): SearchQuery {
  const required: string[][] = [];
  const excluded: string[] = [];
  let isAlternative = false;
  const parts = text
    .replace(/[“”„＂]/g, '"')
    .replaceAll('－', '-')
    .matchAll(/(-?)("[^"]*"?|[^\s"]+)/g);
  for (const [part, minus, words = ''] of parts) {
    if (part === 'OR' && required.length > 0) {
      isAlternative = true;
      continue;
    }
    const phrase = phraseQuery(words);
    if (!phrase) continue;
    if (minus) excluded.push(`!${phrase}`);
    else if (isAlternative) required.at(-1)?.push(phrase);
    else required.push([phrase]);
    isAlternative = false;
  }
  return {
    tsquery: [...required.map((alternatives) => `(${alternatives.join(' | ')})`), ...excluded].join(' & '),
    onlyExcludes: required.length === 0 && excluded.length > 0,
  };
}
