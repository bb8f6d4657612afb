import { SEPARATORS } from './elements.ts';

const LOOSE_SPACE = /[ \t\n\f\r]{2,}|[\t\n\f\r]/g;

/** Lays out plain text from parser events: a blank line between blocks, white space kept only inside `pre`. */
export class TextCollector {
  text = '';
  /** Written only when more text follows, so empty blocks leave no trace. */
  #separator = '';
  #preDepth = 0;
  /** Ruby readings are left out: they would split the words that they annotate. */
  #readingDepth = 0;

  open(name: string): void {
    this.#cross(name, 1);
  }

  close(name: string): void {
    this.#cross(name, -1);
  }

  add(chunk: string): void {
    if (this.#readingDepth > 0) return;
    if (this.#preDepth > 0) {
      this.#write(chunk);
      return;
    }
    const spaced = chunk.replace(LOOSE_SPACE, ' ');
    const leads = spaced.startsWith(' ');
    const trails = spaced.endsWith(' ');
    if (leads) this.#separator ||= ' ';
    this.#write(spaced.slice(leads ? 1 : 0, trails ? -1 : undefined));
    if (trails) this.#separator ||= ' ';
  }

  #write(words: string): void {
    if (words === '') return;
    this.text += this.text === '' ? words : this.#separator + words;
    this.#separator = '';
  }

  #cross(name: string, step: number): void {
    if (name === 'pre') this.#preDepth += step;
    else if (name === 'rt' || name === 'rp') this.#readingDepth += step;
    const separator = SEPARATORS.get(name);
    if (separator && separator !== this.#separator && this.#separator !== '\n\n') {
      this.#separator = separator === ' ' ? this.#separator || ' ' : separator;
    }
  }
}
