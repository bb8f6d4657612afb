import { documentOf, type Segment, timesInText, timesInTitle } from './segment.ts';
import type { Operand, Query } from './tsquery.ts';

/** Finding a term costs about as much as reading this many postings. */
const LOOK_UP_COST = 40;

/** One search's use of a segment. */
export class SegmentSearch {
  /** In postings read. */
  cost = 0;
  readonly #lists = new Map<string, number[][]>();
  readonly #matches = new Map<Query, Int32Array>();

  constructor(
    readonly segment: Segment,
    /** Past this cost it finds nothing more, and its answers must not be used. */
    private readonly mostCost: number,
  ) {}

  #find(operand: Operand): number[][] {
    const key = `${operand.isPrefix}${operand.term}`;
    const known = this.#lists.get(key);
    if (known || this.cost > this.mostCost) return known ?? [];
    const lists = this.segment.find(operand);
    this.cost += lists.reduce((sum, list) => sum + LOOK_UP_COST + list.length, LOOK_UP_COST);
    this.#lists.set(key, lists);
    return lists;
  }

  /** Sets the bit of each document that matches. */
  #mark(query: Query, bits: Int32Array): Int32Array {
    if ('term' in query) {
      for (const list of this.#find(query)) {
        for (const posting of list) {
          const document = documentOf(posting);
          if (!query.isOfTitle || timesInTitle(posting) > 0) (bits[document >> 5] as number) |= 1 << document;
        }
      }
    } else if (query.operator === '|') {
      for (const part of query.parts) this.#mark(part, bits);
    } else {
      const parts = query.operator === '!' ? [query.part] : query.parts;
      const [common, ...others] = parts.map((part) => this.#mark(part, new Int32Array(bits.length))) as [Int32Array];
      for (const other of others as Int32Array[])
        for (let at = 0; at < bits.length; at++) (common[at] as number) &= other[at] as number;
      const flip = query.operator === '!' ? -1 : 0;
      for (let at = 0; at < bits.length; at++) (bits[at] as number) |= (common[at] as number) ^ flip;
    }
    return bits;
  }

  #bitsOf(query: Query): Int32Array {
    const bits = this.#matches.get(query) ?? this.#mark(query, new Int32Array((this.segment.size + 31) >> 5));
    this.#matches.set(query, bits);
    return bits;
  }

  matches(query: Query, document: number): boolean {
    return ((this.#bitsOf(query)[document >> 5] as number) & (1 << document)) !== 0;
  }

  /** The documents that match, in order. */
  documents(query: Query): number[] {
    const bits = this.#bitsOf(query);
    const found: number[] = [];
    for (let at = 0; at < bits.length; at++) {
      for (let rest = bits[at] as number; rest !== 0; rest &= rest - 1) {
        const document = 32 * at + 31 - Math.clz32(rest & -rest);
        if (document < this.segment.size) found.push(document);
      }
    }
    return found;
  }

  /** How often any of the operands occurs in each of the documents, which are in order. */
  repeats(operands: Operand[], documents: number[], titleRepeats: number): number[] {
    const repeats = documents.map(() => 0);
    for (const operand of operands) {
      for (const list of this.#find(operand)) {
        let at = 0;
        for (const posting of list) {
          const document = documentOf(posting);
          while (at < documents.length && (documents[at] as number) < document) at++;
          if (at === documents.length) break;
          if (documents[at] !== document) continue;
          (repeats[at] as number) +=
            titleRepeats * timesInTitle(posting) + (operand.isOfTitle ? 0 : timesInText(posting));
        }
        this.cost += at >> 3;
      }
    }
    return repeats;
  }
}
