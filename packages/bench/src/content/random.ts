import { hash } from 'node:crypto';

/** A seeded source of numbers: the same name gives the same sequence. */
export class Random {
  #state: number;

  constructor(name: string) {
    this.#state = Number.parseInt(hash('md5', name).slice(0, 8), 16) || 1;
  }

  /** From 0 up to 1, by Marsaglia's xorshift. */
  next(): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) / 2 ** 32;
  }

  /** Both ends included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick(choices: readonly string[]): string {
    return choices[this.between(0, choices.length - 1)] ?? '';
  }
}

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));
