import { setImmediate } from 'node:timers/promises';
import type { Operand } from './tsquery.ts';

// A segment lists where each term occurs. A document is one vector of an item: its own, or its article's. A posting is
// one number: the document's, the term's position in it, and whether that is in the title.

export const MAX_DOCUMENTS = 2 ** 15;
export const documentOf = (posting: number): number => posting >> 15;
export const positionOf = (posting: number): number => (posting >> 1) & 0x3fff;
/** The document and the position together. */
export const placeOf = (posting: number): number => posting >> 1;
export const isInTitle = (posting: number): boolean => (posting & 1) === 1;

/** A document's flags. The first two say which subscriptions go by it, and one with neither is gone. */
export const FOR_FEED_TEXT = 1;
export const FOR_FULL_TEXT = 2;
export const IS_REMOVED = 4;
const FLAGS = 8;

/** A document's fields lie side by side, so that reading a match waits for memory only once. */
const FIELDS = 4;

/** About what a term and a posting take until they are packed. */
const OPEN_BYTES = { term: 120, posting: 10 };
/** Packing lets other work run after this many postings. */
const POSTINGS_PER_TURN = 50_000;

const [SPACE, ZERO, NINE, TITLE_MARK] = [0x20, 0x30, 0x39, 0x41];

/** Seven bits a byte. Gives the offset after it. */
function writeNumber(bytes: Uint8Array, value: number, offset: number): number {
  for (; value > 0x7f; value >>= 7) bytes[offset++] = value | 0x80;
  bytes[offset] = value;
  return offset + 1;
}

/**
 * Sorted terms in one string. A posting is the step from the one before, with two bits that say whether it is in the
 * title and whether the step is to another document. If it is, the position follows.
 */
class PackedTerms {
  constructor(
    private readonly terms: string,
    private readonly termStarts: Uint32Array,
    private readonly postings: Uint8Array,
    private readonly postingStarts: Uint32Array,
    readonly bytes: number,
  ) {}

  static async from(lists: Map<string, number[]>, postingCount: number): Promise<PackedTerms> {
    const terms = [...lists.keys()].sort();
    const [termStarts, starts] = [new Uint32Array(terms.length + 1), new Uint32Array(terms.length + 1)];
    const bytes = new Uint8Array(5 * postingCount);
    let [offset, sinceTurn] = [0, 0];
    for (const [index, term] of terms.entries()) {
      const list = lists.get(term) as number[];
      let last = 0;
      for (const posting of list) {
        const documents = documentOf(posting) - documentOf(last);
        const step = documents || positionOf(posting) - positionOf(last);
        offset = writeNumber(bytes, (step << 2) | (documents ? 2 : 0) | (posting & 1), offset);
        if (documents) offset = writeNumber(bytes, positionOf(posting), offset);
        last = posting;
      }
      termStarts[index + 1] = (termStarts[index] as number) + term.length;
      starts[index + 1] = offset;
      sinceTurn += list.length;
      if (sinceTurn > POSTINGS_PER_TURN) sinceTurn = await setImmediate(0);
    }
    const text = terms.join('');
    const size = text.length * (/[^\0-\xff]/.test(text) ? 2 : 1) + offset + 2 * starts.byteLength;
    return new PackedTerms(text, termStarts, bytes.slice(0, offset), starts, size);
  }

  #termAt(index: number): string {
    return this.terms.slice(this.termStarts[index], this.termStarts[index + 1]);
  }

  #postingsAt(index: number): number[] {
    const { postings, postingStarts } = this;
    const list: number[] = [];
    let at = postingStarts[index] as number;
    function readNumber(): number {
      let value = 0;
      for (let shift = 0, byte = 0x80; byte > 0x7f; shift += 7) {
        byte = postings[at++] as number;
        value |= (byte & 0x7f) << shift;
      }
      return value;
    }
    for (let document = 0, position = 0; at < (postingStarts[index + 1] as number); ) {
      const step = readNumber();
      if (step & 2) document += step >> 2;
      position = step & 2 ? readNumber() : position + (step >> 2);
      list.push((document << 15) | (position << 1) | (step & 1));
    }
    return list;
  }

  find({ term, isPrefix }: Operand): number[][] {
    const count = this.termStarts.length - 1;
    let index = 0;
    for (let end = count; index < end; ) {
      const middle = (index + end) >> 1;
      if (this.#termAt(middle) < term) index = middle + 1;
      else end = middle;
    }
    const lists: number[][] = [];
    for (; index < count && (isPrefix ? this.#termAt(index).startsWith(term) : this.#termAt(index) === term); index++)
      lists.push(this.#postingsAt(index));
    return lists;
  }
}

export class Segment {
  size = 0;
  /** How many of its documents are not gone. */
  liveCount = 0;
  newestTime = -Infinity;
  readonly ids = { least: Infinity, most: -Infinity };
  #documents = new Float64Array(256 * FIELDS);
  #terms: Map<string, number[]> | PackedTerms = new Map();
  #postingCount = 0;
  #openBytes = 0;

  get bytes(): number {
    return this.#documents.byteLength + (this.#terms instanceof Map ? this.#openBytes : this.#terms.bytes);
  }

  idOf(document: number): number {
    return this.#documents[document * FIELDS] as number;
  }

  timeOf(document: number): number {
    return this.#documents[document * FIELDS + 1] as number;
  }

  linkOf(document: number): number {
    return this.#documents[document * FIELDS + 2] as number;
  }

  flagsOf(document: number): number {
    return (this.#documents[document * FIELDS + 3] as number) & (FLAGS - 1);
  }

  /** In different terms. */
  lengthOf(document: number): number {
    return ((this.#documents[document * FIELDS + 3] as number) / FLAGS) | 0;
  }

  /** `vector` is as PostgreSQL writes it: `'flood':1A,7 'it''s':2`. Terms keep their doubled quotes. */
  add({ id, time, linkId }: Record<'id' | 'time' | 'linkId', number>, flags: number, vector: string): void {
    const lists = this.#terms;
    if (!(lists instanceof Map)) throw new Error('a packed segment takes no more documents');
    const [termsBefore, postingsBefore] = [lists.size, this.#postingCount];
    let length = 0;
    for (let at = 0; at < vector.length; at++, length++) {
      const start = at + 1;
      for (at = vector.indexOf("'", start); vector[at + 1] === "'"; ) at = vector.indexOf("'", at + 2);
      const term = vector.slice(start, at++);
      let list = lists.get(term);
      if (!list) {
        list = [];
        lists.set(term, list);
      }
      // A term with no position gets position 0.
      do {
        let position = 0;
        if (at < vector.length && vector.charCodeAt(at) !== SPACE) at++;
        for (; at < vector.length && vector.charCodeAt(at) >= ZERO && vector.charCodeAt(at) <= NINE; at++)
          position = 10 * position + vector.charCodeAt(at) - ZERO;
        const inTitle = at < vector.length && vector.charCodeAt(at) === TITLE_MARK ? 1 : 0;
        at += inTitle;
        list.push((this.size << 15) | (position << 1) | inTitle);
        this.#postingCount++;
      } while (at < vector.length && vector.charCodeAt(at) !== SPACE);
    }
    // A term that was cut from the vector's text may keep all of it alive.
    this.#openBytes += vector.length + (lists.size - termsBefore) * OPEN_BYTES.term;
    this.#openBytes += (this.#postingCount - postingsBefore) * OPEN_BYTES.posting;

    if (this.#documents.length === this.size * FIELDS) {
      const earlier = this.#documents;
      this.#documents = new Float64Array(2 * earlier.length);
      this.#documents.set(earlier);
    }
    this.#documents.set([id, time, linkId, length * FLAGS + flags], this.size++ * FIELDS);
    this.liveCount++;
    this.newestTime = Math.max(this.newestTime, time);
    this.ids.least = Math.min(this.ids.least, id);
    this.ids.most = Math.max(this.ids.most, id);
  }

  /** Its postings stay until the whole segment goes. */
  drop(isGone: (document: number) => boolean): void {
    for (let document = 0; document < this.size; document++) {
      if (this.flagsOf(document) === 0 || !isGone(document)) continue;
      this.#documents[document * FIELDS + 3] = 0;
      this.liveCount--;
    }
  }

  /** Makes it several times smaller. It can be searched meanwhile. */
  async pack(): Promise<void> {
    if (this.#terms instanceof Map) this.#terms = await PackedTerms.from(this.#terms, this.#postingCount);
    this.#documents = this.#documents.slice(0, this.size * FIELDS);
  }

  /** The postings of each term that the operand stands for. */
  find(operand: Operand): number[][] {
    const terms = this.#terms;
    if (!(terms instanceof Map)) return terms.find(operand);
    const found = operand.isPrefix ? [...terms.keys()].filter((it) => it.startsWith(operand.term)) : [operand.term];
    return found.map((term) => terms.get(term) ?? []);
  }
}
