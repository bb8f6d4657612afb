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

/** Anything but ASCII, and the commonest spaces, dashes, quotes and signs. None of those folds to a letter. */
const NEEDS_FOLDING = /[^\0-\x7f\xa0£©«®°·»€\u2000-\u200b\u2010-\u2027→]/;
/** Accents, Hebrew and Arabic vowel marks, and invisible joiners. Kana's voicing marks change the word, and stay. */
const IGNORED = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|[\ufe00-\ufe0f]|\u00ad|\u200d|\u2060/g;
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };
const UNDECOMPOSED = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'g');

/** Apostrophes that Unicode counts as letters. They part words as the typed one does, so that either finds the other. */
export const APOSTROPHE_LETTERS = 'ʹʻʼʽʾʿˈꞌ';
const APOSTROPHE_LETTER = new RegExp(`[${APOSTROPHE_LETTERS}]`, 'g');

const MAX_WORD_LENGTH = 64;

/** Words in lower case, without accents or width. Unspaced text comes as whole runs. */
export function wordsOf(text: string): string[] {
  if (!NEEDS_FOLDING.test(text)) return text.toLowerCase().match(ASCII_WORD) ?? [];
  const folded = text
    .replace(/[™℠]/g, ' ')
    .normalize('NFKD')
    .toLowerCase()
    .replace(APOSTROPHE_LETTER, ' ')
    .replace(IGNORED, '')
    .replace(UNDECOMPOSED, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize('NFC');
  return folded.match(NEEDS_FOLDING.test(folded) ? WORD : ASCII_WORD) ?? [];
}

/** A cut may fall inside a surrogate pair, and PostgreSQL refuses half of one. */
export const termOf = (word: string) =>
  word.length > MAX_WORD_LENGTH ? word.slice(0, MAX_WORD_LENGTH).toWellFormed() : word;

export const isUnspaced = (word: string) => word.charCodeAt(0) > 0x7f && STARTS_UNSPACED.test(word);

/** A term for each character: itself with the next one, so the last stands alone. */
export const bigramsOf = (run: string) => [...run].map((character, i, all) => character + (all[i + 1] ?? ''));
