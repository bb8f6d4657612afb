// One tokeniser builds both the stored vector and the query. PostgreSQL's own cannot split Japanese, and
// reduces C++ to c.

const WORD_CHARACTER = /[\p{L}\p{N}\p{M}]/u;
/** Scripts that put no spaces between words, and Korean, which attaches particles to them. */
const UNSPACED_CHARACTER =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー〆\p{sc=Hang}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}]/u;
/** What makes C++ and C# words of their own. */
const SUFFIX = /(?:\+\+|#)(?![a-z0-9])/y;
const [PLUS, HASH] = [0x2b, 0x23];

/** Anything but ASCII, and the commonest spaces, dashes, quotes and signs. None of those folds to a letter. */
const NEEDS_FOLDING = /[^\0-\x7f\xa0£©«®°·»€\u2000-\u200b\u2010-\u2027→]/;
/** Accents, Hebrew and Arabic vowel marks, and invisible joiners. Kana's voicing marks change the word, and stay. */
const IGNORED = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|[\ufe00-\ufe0f]|\u00ad|\u200d|\u2060/g;
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };
const UNDECOMPOSED = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'g');

/** Apostrophes that Unicode counts as letters. They part words as the typed one does, so that either finds the other. */
export const APOSTROPHE_LETTERS = 'ʹʻʼʽʾʿˈꞌ';
const APOSTROPHE_LETTER = new RegExp(`[${APOSTROPHE_LETTERS}]`, 'g');

export const MAX_WORD_LENGTH = 64;

/** Text in lower case, without accents or width. */
export function fold(text: string): string {
  if (!NEEDS_FOLDING.test(text)) return text.toLowerCase();
  return text
    .replace(/[™℠]/g, ' ')
    .normalize('NFKD')
    .toLowerCase()
    .replace(APOSTROPHE_LETTER, ' ')
    .replace(IGNORED, '')
    .replace(UNDECOMPOSED, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize('NFC');
}

const [BETWEEN_WORDS, SPACED, UNSPACED] = [1, 2, 3];
/** By code point, and 0 until it is first met. */
const kinds = new Uint8Array(0x110000);

function learnKind(codePoint: number): number {
  const character = String.fromCodePoint(codePoint);
  const kind = !WORD_CHARACTER.test(character) ? BETWEEN_WORDS : UNSPACED_CHARACTER.test(character) ? UNSPACED : SPACED;
  kinds[codePoint] = kind;
  return kind;
}

const kindOf = (codePoint: number) => kinds[codePoint] || learnKind(codePoint);

/** Steps through the words of folded text, and makes no string of them. Unspaced text comes as whole runs. */
export class WordCursor {
  start = 0;
  end = 0;
  isUnspaced = false;

  constructor(readonly text: string) {}

  /** Moves to the next word, and says whether there was one. */
  next(): boolean {
    const { text } = this;
    let kind = BETWEEN_WORDS;
    let codePoint = 0;
    let at = this.end;
    for (; at < text.length; at += codePoint > 0xffff ? 2 : 1) {
      codePoint = text.codePointAt(at) as number;
      const found = kindOf(codePoint);
      if (found === kind) continue;
      if (kind !== BETWEEN_WORDS) break;
      kind = found;
      this.start = at;
    }
    if (kind === SPACED && (codePoint === PLUS || codePoint === HASH)) {
      SUFFIX.lastIndex = at;
      if (SUFFIX.test(text)) at = SUFFIX.lastIndex;
    }
    this.end = at;
    this.isUnspaced = kind === UNSPACED;
    return kind !== BETWEEN_WORDS;
  }

  get word(): string {
    return this.text.slice(this.start, this.end);
  }
}

export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const cursor = new WordCursor(fold(text)); cursor.next(); ) words.push(cursor.word);
  return words;
}

/** A cut may fall inside a surrogate pair, and PostgreSQL refuses half of one. */
export const termOf = (word: string) =>
  word.length > MAX_WORD_LENGTH ? word.slice(0, MAX_WORD_LENGTH).toWellFormed() : word;

export const isUnspaced = (word: string) => kindOf(word.codePointAt(0) ?? 0) === UNSPACED;

/** A term for each character: itself with the next one, so the last stands alone. */
export const bigramsOf = (run: string) => [...run].map((character, i, all) => character + (all[i + 1] ?? ''));
