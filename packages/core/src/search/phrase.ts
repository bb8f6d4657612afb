import { bigramsOf, isUnspaced, termOf, wordsOf } from '@freshet/content/words.ts';
import { AUTHOR_MARK, CATEGORY_MARK, type Field, OVERFLOW_MARK, quoted, siteTerm, TITLE_WEIGHT } from './fields.ts';

/** One letter would read a large part of the index. */
const MIN_PREFIX_LENGTH = 2;

interface Term {
  text: string;
  isPrefix: boolean;
  /** How many positions later the next term stands. */
  width: number;
}

function termsOf(word: string, isPrefix: boolean): Term[] {
  if (!isUnspaced(word))
    return [{ text: termOf(word), isPrefix: isPrefix && word.length >= MIN_PREFIX_LENGTH, width: 1 }];
  // The last pair already covers the last character.
  const pairs = bigramsOf(word).slice(0, -1);
  if (pairs.length === 0) return [{ text: word, isPrefix: true, width: 1 }];
  return pairs.map((text, i) => ({ text, isPrefix: false, width: i === pairs.length - 1 ? 2 : 1 }));
}

/** Takes a domain, however it was written: `*.example.com`, or a whole URL. */
function siteQuery(text: string): string {
  const domain = text.replace(/["*]/g, '').trim();
  const term = siteTerm(domain.includes('://') ? domain : `http://${domain}`);
  return term && `${quoted(term)}:*`;
}

/** A tsquery for the words of `text`, adjacent and in order; empty when it has none. */
export function phraseQuery(text: string, field: Field | undefined, endsInPrefix: boolean): string {
  if (field === 'site') return siteQuery(text);
  const mark = field === 'author' ? AUTHOR_MARK : field === 'category' ? CATEGORY_MARK : '';
  const weight = field === 'title' ? TITLE_WEIGHT : '';
  const terms = wordsOf(text).flatMap((word, i, words) => termsOf(word, endsInPrefix && i === words.length - 1));

  const operandOf = ({ text, isPrefix }: Term) => {
    if (isPrefix) return `'${mark}${text}':*${weight}`;
    const whole = `'${mark}${text}'${weight && `:${weight}`}`;
    return terms.length === 1 ? whole : `(${whole} | '${mark}${text}${OVERFLOW_MARK}':*${weight})`;
  };
  const query = terms.map((term, i) => operandOf(term) + (i < terms.length - 1 ? ` <${term.width}> ` : '')).join('');
  return terms.length > 1 ? `(${query})` : query;
}
