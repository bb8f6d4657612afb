import { randomInt } from 'node:crypto';
import { bigramsOf, fold, MAX_WORD_LENGTH, termOf, WordCursor } from '@freshet/content/words.ts';
import { AUTHOR_MARK, CATEGORY_MARK, languageTerms, OVERFLOW_MARK, quoted, siteTerm, TITLE_WEIGHT } from './fields.ts';

export interface SearchableItem {
  title?: string;
  description?: string;
  contentText?: string;
  /** Stands in for `authors` when there are none. */
  author?: string;
  authors?: readonly string[];
  categories?: readonly string[];
  url?: string;
  language?: string;
}

export const MAX_TEXT_LENGTH = 500_000;
/** PostgreSQL's limits. */
const MAX_POSITIONS_PER_TERM = 255;
const MAX_POSITION = 16_383;
const MAX_VECTOR_BYTES = 900_000;
/** Later words all get the last position, too far from this one to be part of any phrase. */
const LAST_PHRASE_POSITION = MAX_POSITION - 3;
/** `TITLE_WEIGHT`, in the two bits above a position. */
const TITLE_BITS = 0xc000;

/** So that no publisher can choose words that all fall into one bucket. */
const HASH_SEED = randomInt(2 ** 30);
/** Every vector is written here first. The last term and the site may pass the limit. */
const scratch = Buffer.allocUnsafeSlow(MAX_VECTOR_BYTES + 4096);

/** A range of a text. Making a string of each word, to look it up in a Map, would cost more than all the rest. */
interface Term {
  text: string;
  start: number;
  end: number;
  nextInBucket: Term | undefined;
  /** How often it was met. Positions past the limit go to other terms. */
  occurrences: number;
  positionCount: number;
  /** Where its next position is written. */
  offset: number;
}

function isSameTerm(term: Term, text: string, start: number, end: number): boolean {
  if (term.end - term.start !== end - start) return false;
  for (let at = start, other = term.start; at < end; at++, other++) {
    if (text.charCodeAt(at) !== term.text.charCodeAt(other)) return false;
  }
  return true;
}

/** Writes a term as UTF-8, and gives the offset after it. */
function writeTerm({ text, start, end }: Term, offset: number): number {
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code > 0x7f) return offset + scratch.write(text.slice(at, end), offset);
    scratch[offset++] = code;
  }
  return offset;
}

function writeUint16(value: number, offset: number): number {
  scratch[offset] = value >> 8;
  scratch[offset + 1] = value;
  return offset + 2;
}

class VectorBuilder {
  readonly #buckets: (Term | undefined)[];
  readonly #terms: Term[] = [];
  /** Each position with its weight, and the term that stands there. */
  readonly #places: number[] = [];
  readonly #termsByPlace: Term[] = [];
  #position = 0;
  #bytes = 0;

  constructor(textLength: number) {
    this.#buckets = new Array(2 ** Math.ceil(Math.log2(64 + textLength / 8)));
  }

  addField(folded: string, mark = '', weightBits = 0): void {
    // A gap, so that no phrase matches across two fields, nor across two vectors that were joined.
    this.#position++;
    for (const cursor = new WordCursor(folded); cursor.next(); ) {
      const { start, end, isUnspaced } = cursor;
      if (!isUnspaced && !mark && end - start <= MAX_WORD_LENGTH) this.#add(weightBits, folded, start, end);
      else
        for (const term of isUnspaced ? bigramsOf(cursor.word) : [termOf(cursor.word)])
          this.#add(weightBits, mark + term);
    }
  }

  /** With the title's weight, so that an article's vector takes it along with an edited title. */
  addLanguage(tag: string): void {
    for (const term of languageTerms(tag)) this.#add(TITLE_BITS, term);
  }

  #add(weightBits: number, text: string, start = 0, end = text.length): void {
    if (this.#bytes > MAX_VECTOR_BYTES) return;
    const fitsPhrases = ++this.#position <= LAST_PHRASE_POSITION;
    let term = this.termOf(text, start, end);
    // Even a late word gets one position, since a term without any would match every weight.
    if (!fitsPhrases && term.occurrences > 0) return;
    if (term.occurrences >= MAX_POSITIONS_PER_TERM) {
      const overflows = Math.floor(term.occurrences++ / MAX_POSITIONS_PER_TERM);
      term = this.termOf(text.slice(start, end) + OVERFLOW_MARK + overflows);
    }
    term.occurrences++;
    term.positionCount++;
    this.#places.push((fitsPhrases ? this.#position : MAX_POSITION) | weightBits);
    this.#termsByPlace.push(term);
    this.#bytes += 3;
  }

  /** Finds a term, or adds it with no position. */
  termOf(text: string, start = 0, end = text.length): Term {
    let hash = HASH_SEED;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
    const bucket = hash >>> (Math.clz32(this.#buckets.length) + 1);
    const nextInBucket = this.#buckets[bucket];
    for (let term = nextInBucket; term; term = term.nextInBucket) if (isSameTerm(term, text, start, end)) return term;
    const term = { text, start, end, nextInBucket, occurrences: 0, positionCount: 0, offset: 0 };
    this.#buckets[bucket] = term;
    this.#terms.push(term);
    this.#bytes += (end - start) * 3 + 7;
    return term;
  }

  /** The number of terms, and for each its text, a NUL, the number of its positions, and those. PostgreSQL sorts them. */
  toBytes(): Uint8Array {
    let offset = scratch.writeInt32BE(this.#terms.length);
    for (const term of this.#terms) {
      offset = writeTerm(term, offset);
      scratch[offset] = 0;
      term.offset = writeUint16(term.positionCount, offset + 1);
      offset = term.offset + 2 * term.positionCount;
    }
    this.#termsByPlace.forEach((term, index) => {
      term.offset = writeUint16(this.#places[index] as number, term.offset);
    });
    return new Uint8Array(scratch.subarray(0, offset));
  }
}

/**
 * An item's terms, as a tsvector in PostgreSQL's binary format. A description that only repeats the start of the content
 * is left out.
 */
export function encodeVector(item: SearchableItem): Uint8Array {
  const { title = '', description = '', contentText = '', author = '', authors = [], categories = [], url = '' } = item;
  const content = fold(contentText.slice(0, MAX_TEXT_LENGTH));
  const summary = isCutFrom(contentText, description) ? '' : fold(description);
  const vector = new VectorBuilder(content.length + summary.length);
  vector.addLanguage(item.language ?? '');
  vector.addField(fold(title), '', TITLE_BITS);
  for (const name of authors.length > 0 ? authors : [author]) vector.addField(fold(name), AUTHOR_MARK);
  for (const category of categories) vector.addField(fold(category), CATEGORY_MARK);
  if (!startsWithWordsOf(content, summary)) vector.addField(summary);
  vector.addField(content);
  const site = siteTerm(url);
  if (site) vector.termOf(site);
  return vector.toBytes();
}

/** An encoded vector as a literal, since a parameter cannot be binary. */
export function vectorLiteral(encoded: Uint8Array): string {
  const bytes = Buffer.from(encoded);
  let literal = '';
  for (let offset = 4; offset < bytes.length; ) {
    const textEnd = bytes.indexOf(0, offset);
    literal += ` ${quoted(bytes.toString('utf8', offset, textEnd))}`;
    const count = bytes.readUint16BE(textEnd + 1);
    offset = textEnd + 3;
    for (let nth = 0; nth < count; nth++, offset += 2) {
      const place = bytes.readUint16BE(offset);
      literal += `${nth === 0 ? ':' : ','}${place & MAX_POSITION}${place & TITLE_BITS ? TITLE_WEIGHT : ''}`;
    }
  }
  return literal;
}

export const searchVector = (item: SearchableItem): string => vectorLiteral(encodeVector(item));

function startsWithWordsOf(text: string, start: string): boolean {
  const inText = new WordCursor(text);
  for (const inStart = new WordCursor(start); inStart.next(); ) {
    if (!inText.next() || inText.word !== inStart.word) return false;
  }
  return true;
}

/** Most descriptions are the start of the text on one line, and seeing that costs less than splitting them into words. */
function isCutFrom(text: string, description: string): boolean {
  const start = text.slice(0, 2 * description.length).replace(/\n+/g, ' ');
  return start === description || (description.endsWith('…') && start.startsWith(description.slice(0, -1)));
}
