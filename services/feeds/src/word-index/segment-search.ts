import { documentOf, isInTitle, placeOf, positionOf, type Segment } from './segment.ts';
import { extentOf, type Operand, type Query } from './tsquery.ts';

/** Finding a term costs about as much as reading this many postings, and sorting a posting this many. */
const LOOK_UP_COST = 40;
const SORT_COST = 5;
const LEAP = 128;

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
    if (this.cost > this.mostCost) return [];
    const key = `${operand.isPrefix}${operand.term}`;
    const lists = this.#lists.get(key) ?? this.segment.find(operand);
    this.cost += lists.reduce((sum, list) => sum + LOOK_UP_COST + list.length, LOOK_UP_COST);
    this.#lists.set(key, lists);
    return lists;
  }

  /** Where a word or a phrase ends: lists that are each in order. */
  #listsOf(query: Query): number[][] {
    if ('term' in query) return this.#find(query).map((list) => (query.isOfTitle ? list.filter(isInTitle) : list));
    if (query.operator === '|') return query.parts.flatMap((part) => this.#listsOf(part));
    if (query.operator !== 'followed by') throw new Error(`a phrase holds ${query.operator}`);

    const firsts = this.#postingsOf(query.first);
    const distance = query.distance + extentOf(query.second).width;
    const found: number[] = [];
    let at = 0;
    for (const posting of firsts.length > 0 ? this.#postingsOf(query.second) : []) {
      const wanted = placeOf(posting) - distance;
      while (at < firsts.length - 1 && placeOf(firsts[at] as number) < wanted) at++;
      if (placeOf(firsts[at] as number) === wanted && positionOf(posting) > distance) found.push(posting);
    }
    return [found];
  }

  #postingsOf(query: Query): number[] {
    const lists = this.#listsOf(query).filter((list) => list.length > 0);
    const count = lists.reduce((sum, list) => sum + list.length, 0);
    if (lists.length > 1) this.cost += SORT_COST * count;
    if (lists.length < 2 || this.cost > this.mostCost) return lists[0] ?? [];
    const merged = new Int32Array(count);
    let at = 0;
    for (const list of lists) {
      merged.set(list, at);
      at += list.length;
    }
    return Array.from(merged.sort());
  }

  /** Sets the bit of each document that matches. */
  #mark(query: Query, bits: Int32Array): Int32Array {
    if ('term' in query || query.operator === 'followed by') {
      for (const list of this.#listsOf(query)) {
        for (const posting of list) (bits[documentOf(posting) >> 5] as number) |= 1 << documentOf(posting);
      }
    } else if (query.operator === '|') {
      for (const part of query.parts) this.#mark(part, bits);
    } else {
      const parts = query.operator === '!' ? [query.part] : query.parts;
      const [common, ...others] = parts.map((part) => this.#mark(part, new Int32Array(bits.length))) as [Int32Array];
      for (const other of others as Int32Array[])
        for (let at = 0; at < bits.length; at++) (common[at] as number) &= other[at] as number;
      this.cost += parts.length * bits.length;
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

  /** How often a word or a phrase occurs in each of the documents, which are in order, as `ts_rank_cd` counts it. */
  repeats(query: Query, documents: number[], titleRepeats: number): Float64Array {
    const repeats = new Float64Array(documents.length);
    const share = 1 / (1 + extentOf(query).gaps);
    for (const list of this.#listsOf(query)) {
      let at = 0;
      for (const posting of list) {
        const document = documentOf(posting);
        // Most lists of a prefix are short, and leap over most of the documents.
        while (at + LEAP < documents.length && (documents[at + LEAP] as number) <= document) at += LEAP;
        while (at < documents.length - 1 && (documents[at] as number) < document) at++;
        if (documents[at] === document) (repeats[at] as number) += share * (isInTitle(posting) ? titleRepeats : 1);
      }
      this.cost += at / LEAP;
    }
    return repeats;
  }
}
