import { randomInt } from 'node:crypto';
import { bigramsOf, fold, MAX_WORD_LENGTH, termOf, WordCursor } from '@freshet/content/words.ts';
import { AUTHOR_MARK, CATEGORY_MARK, languageTerms, OVERFLOW_MARK, quoted, siteTerm, TITLE_WEIGHT } from './fields.ts';

export interface SearchableItem {
  title?: string;
  description?: string;
  contentText?: string;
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
const HASH_FACTOR = 0x9e3779b1 | 0;
/** The last term and the site may pass the limit. */
const ROOM = MAX_VECTOR_BYTES + 4096;
/** What a term and a position count for at least, against that limit. */
const [TERM_BYTES, POSITION_BYTES] = [7, 3];

// Every vector is built in these arrays, whose pages take memory only once they are used. An object or a string for each
// term would cost more than all the rest. Terms are numbered from 1.
const numbers = (bytesEach: number) => new Int32Array(Math.ceil(ROOM / bytesEach));
/** The terms in UTF-8, each from the end of the one before. */
const texts = Buffer.alloc(ROOM);
const textEnds = numbers(TERM_BYTES);
const firstInBucket = numbers(TERM_BYTES);
const nextInBucket = numbers(TERM_BYTES);
/** How often a term was met. Positions past the limit go to other terms. */
const occurrences = numbers(TERM_BYTES);
/** Where a term's next position is written. */
const offsets = numbers(TERM_BYTES);
/** Each position with its weight, and the term that stands there. */
const places = numbers(POSITION_BYTES);
const termsByPlace = numbers(POSITION_BYTES);
const output = Buffer.alloc(ROOM);

const valueAt = (array: Int32Array, index: number) => array[index] as number;

/** Writes a range of a text to `texts`, and gives the offset after it. */
function writeText(text: string, start: number, end: number, offset: number): number {
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code > 0x7f) return offset + texts.write(text.slice(at, end), offset);
    texts[offset++] = code;
  }
  return offset;
}

function hasText(term: number, start: number, end: number): boolean {
  let own = valueAt(textEnds, term - 1);
  if (valueAt(textEnds, term) - own !== end - start) return false;
  for (let at = start; at < end; at++) if (texts[at] !== texts[own++]) return false;
  return true;
}

function writeUint16(value: number, offset: number): number {
  output[offset] = value >> 8;
  output[offset + 1] = value;
  return offset + 2;
}

class VectorBuilder {
  readonly #bucketBits: number;
  #termCount = 0;
  #placeCount = 0;
  #position = 0;
  #bytes = 0;

  constructor(textLength: number) {
    this.#bucketBits = Math.floor(Math.log2(Math.min(128 + textLength / 2, firstInBucket.length)));
    firstInBucket.fill(0, 0, 2 ** this.#bucketBits);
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
    const met = valueAt(occurrences, term);
    // Even a late word gets one position, since a term without any would match every weight.
    if (!fitsPhrases && met > 0) return;
    occurrences[term] = met + 1;
    if (met >= MAX_POSITIONS_PER_TERM) {
      term = this.termOf(text.slice(start, end) + OVERFLOW_MARK + Math.floor(met / MAX_POSITIONS_PER_TERM));
      occurrences[term] = valueAt(occurrences, term) + 1;
    }
    places[this.#placeCount] = (fitsPhrases ? this.#position : MAX_POSITION) | weightBits;
    termsByPlace[this.#placeCount++] = term;
    this.#bytes += POSITION_BYTES;
  }

  /** Finds a term, or adds it with no position. */
  termOf(text: string, start = 0, end = text.length): number {
    const textStart = valueAt(textEnds, this.#termCount);
    const textEnd = writeText(text, start, end, textStart);
    let hash = HASH_SEED;
    for (let at = textStart; at < textEnd; at++) hash = Math.imul(hash ^ (texts[at] as number), HASH_FACTOR);
    const bucket = hash >>> (32 - this.#bucketBits);
    const first = valueAt(firstInBucket, bucket);
    for (let term = first; term; term = valueAt(nextInBucket, term)) if (hasText(term, textStart, textEnd)) return term;
    const term = ++this.#termCount;
    textEnds[term] = textEnd;
    occurrences[term] = 0;
    nextInBucket[term] = first;
    firstInBucket[bucket] = term;
    this.#bytes += (end - start) * 3 + TERM_BYTES;
    return term;
  }

  /** The number of terms, and for each its text, a NUL, the number of its positions, and those. PostgreSQL sorts them. */
  toBytes(): Uint8Array {
    let offset = output.writeInt32BE(this.#termCount);
    for (let term = 1, at = 0; term <= this.#termCount; term++) {
      for (const end = valueAt(textEnds, term); at < end; at++) output[offset++] = texts[at] as number;
      output[offset] = 0;
      const positionCount = Math.min(valueAt(occurrences, term), MAX_POSITIONS_PER_TERM);
      offset = writeUint16(positionCount, offset + 1);
      offsets[term] = offset;
      offset += 2 * positionCount;
    }
    for (let place = 0; place < this.#placeCount; place++) {
      const term = valueAt(termsByPlace, place);
      offsets[term] = writeUint16(valueAt(places, place), valueAt(offsets, term));
    }
    return new Uint8Array(output.subarray(0, offset));
  }
}

/**
 * An item's terms, as a tsvector in PostgreSQL's binary format. A description that only repeats the start of the content
 * is left out.
 */
export function encodeVector(item: SearchableItem): Uint8Array {
  const { title = '', description = '', contentText = '', authors = [], categories = [], url = '' } = item;
  const content = fold(contentText.slice(0, MAX_TEXT_LENGTH));
  const summary = isCutFrom(contentText, description) ? '' : fold(description);
  const vector = new VectorBuilder(content.length + summary.length);
  vector.addLanguage(item.language ?? '');
  vector.addField(fold(title), '', TITLE_BITS);
  for (const name of authors) vector.addField(fold(name), AUTHOR_MARK);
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
