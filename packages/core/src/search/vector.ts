import { bigramsOf, isUnspaced, termOf, wordsOf } from '@freshet/content/words.ts';
import { AUTHOR_MARK, CATEGORY_MARK, OVERFLOW_MARK, siteTerm, TITLE_WEIGHT } from './fields.ts';

export interface SearchableItem {
  title?: string;
  description?: string;
  contentText?: string;
  /** Stands in for `authors` when there are none. */
  author?: string;
  authors?: readonly string[];
  categories?: readonly string[];
  url?: string;
}

const MAX_TEXT_LENGTH = 500_000;
/** PostgreSQL's limits. */
const MAX_POSITIONS_PER_TERM = 255;
const MAX_POSITION = 16_383;
const MAX_VECTOR_BYTES = 900_000;
/** Later words all get the last position, too far from this one to be part of any phrase. */
const LAST_PHRASE_POSITION = MAX_POSITION - 3;

/** Builds a tsvector literal. Terms hold no quote, colon, backslash or space. */
class VectorBuilder {
  readonly #terms = new Map<string, { literal: string; count: number }>();
  #position = 0;
  #bytes = 0;

  addField(words: string[], { mark = '', weight = '' } = {}): void {
    // A gap, so that no phrase matches across two fields, nor across two vectors that were joined.
    this.#position++;
    for (const word of words) {
      if (isUnspaced(word)) for (const bigram of bigramsOf(word)) this.#add(mark + bigram, weight);
      else this.#add(mark + termOf(word), weight);
    }
  }

  #add(term: string, weight: string): void {
    if (this.#bytes > MAX_VECTOR_BYTES) return;
    const fitsPhrases = ++this.#position <= LAST_PHRASE_POSITION;
    // Even a late word gets a position, since a term without one would match every weight.
    const place = `${fitsPhrases ? this.#position : MAX_POSITION}${weight}`;
    const known = this.#terms.get(term);
    if (!known) {
      this.#terms.set(term, { literal: `${term}:${place}`, count: 1 });
      this.#bytes += term.length * 3 + 10;
    } else if (fitsPhrases) {
      const overflows = known.count / MAX_POSITIONS_PER_TERM;
      known.literal += Number.isInteger(overflows) ? ` ${term}${OVERFLOW_MARK}${overflows}:${place}` : `,${place}`;
      known.count++;
      this.#bytes += 3;
    }
  }

  toString(): string {
    let vector = '';
    for (const { literal } of this.#terms.values()) vector += `${literal} `;
    return vector;
  }
}

/** An item's terms, as a tsvector literal. A description that only repeats the start of the content is left out. */
export function searchVector(item: SearchableItem): string {
  const { title = '', description = '', contentText = '', author = '', authors = [], categories = [], url = '' } = item;
  const vector = new VectorBuilder();
  vector.addField(wordsOf(title), { weight: TITLE_WEIGHT });
  for (const name of authors.length > 0 ? authors : [author]) vector.addField(wordsOf(name), { mark: AUTHOR_MARK });
  for (const category of categories) vector.addField(wordsOf(category), { mark: CATEGORY_MARK });

  const content = wordsOf(contentText.slice(0, MAX_TEXT_LENGTH));
  const summary = isCutFrom(contentText, description) ? [] : wordsOf(description);
  if (summary.some((word, i) => word !== content[i])) vector.addField(summary);
  vector.addField(content);
  return `${vector}${siteTerm(url)}`.trim();
}

/** Most descriptions are the start of the text on one line, and seeing that costs less than splitting them into words. */
function isCutFrom(text: string, description: string): boolean {
  const start = text.slice(0, 2 * description.length).replace(/\n+/g, ' ');
  return start === description || (description.endsWith('…') && start.startsWith(description.slice(0, -1)));
}
