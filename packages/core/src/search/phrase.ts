import { bigramsOf, isUnspaced, termOf, wordsOf } from '@freshet/content/words.ts';
import { stem } from 'porter2';
import {
  AUTHOR_MARK,
  CATEGORY_MARK,
  type Field,
  languageTerms,
  OVERFLOW_MARK,
  quoted,
  siteTerm,
  TITLE_WEIGHT,
} from './fields.ts';

/** One letter would read a large part of the index. */
const MIN_PREFIX_LENGTH = 2;

export interface Term {
  /** Any of these matches. The first is as it was typed. */
  forms: string[];
  isPrefix: boolean;
  /** How many positions later the next term stands. */
  width: number;
}

/** Words that must be adjacent and in order. Most phrases are one word. */
export interface Phrase {
  field: Field | undefined;
  /** None for a site or a language, which have no place in the text. */
  terms: Term[];
  /** Empty when there is nothing to look for. */
  tsquery: string;
  /** The same with each stem as a prefix. Scoring costs PostgreSQL 2 µs an item for each form, and a stem has some 90. */
  scoredQuery: string;
}

const ADJECTIVES = 'al ical ic ive ative ful ous able ible ant ent ational ional ed ing'.split(' ');
const NOUNS = 'er ion ation ication ment ement ance ence ism ity ant ent al ic ive ative ator ization izer ing'.split(
  ' ',
);
/** What English adds to a stem. It may hold too much, since the stemmer has the last word. */
const ENDINGS = [
  ...['', 's', 'e', 'es', 'y', 'ies', 'ied', 'ying', 'ly', 'ely', 'ily', 'ness', 'eness', 'iness', 'nesses', 'eful'],
  ...['ities', 'ancy', 'ency', 'ancies', 'encies', 'ably', 'ibly', 'ability', 'ibility', 'ality', 'ivity', 'eable'],
  ...['at', 'iz', 'aliz', 'icat'].flatMap((verb) => ['e', 'es', 'ed', 'ing'].map((ending) => verb + ending)),
  ...['er', 'ion', 'ent'].flatMap((verb) => [`${verb}ed`, `${verb}ing`]),
  ...['icity', 'alities', 'ivities', 'ables', 'ibles'],
  ...['ately', 'efully', 'fulness', 'iveness', 'ousness', 'ility', 'ilities', 'alism', 'alization'],
  ...ADJECTIVES.flatMap((ending) => [ending, `${ending}ly`]),
  ...NOUNS.flatMap((ending) => [ending, `${ending}s`]),
];

/**
 * The words that share an English word's stem. The index holds words as they were written, and a filter must match
 * those that are yet to come, so they are made up from the stem and then checked with the stemmer.
 */
function formsOf(word: string): string[] {
  if (!/^[a-z]+$/.test(word)) return [word];
  const root = stem(word);
  // Endings change a stem's last letters: cit(i)es and city, hop(e) and hoping, run and run(n)ing, d(ie) and dying.
  const starts = [root, root.slice(0, -1), root.slice(0, -2), root + root.slice(-1)];
  const forms = starts.flatMap((start) => ENDINGS.map((ending) => start + ending));
  return [...new Set([word, ...forms.filter((form) => stem(form) === root)].map(termOf))];
}

function termsOf(word: string, isPrefix: boolean, isStemmed: boolean): Term[] {
  if (!isUnspaced(word)) {
    if (isPrefix && word.length >= MIN_PREFIX_LENGTH) return [{ forms: [termOf(word)], isPrefix, width: 1 }];
    return [{ forms: isStemmed ? formsOf(termOf(word)) : [termOf(word)], isPrefix: false, width: 1 }];
  }
  // The last pair already covers the last character.
  const pairs = bigramsOf(word).slice(0, -1);
  if (pairs.length === 0) return [{ forms: [word], isPrefix: true, width: 1 }];
  return pairs.map((pair, i) => ({ forms: [pair], isPrefix: false, width: i === pairs.length - 1 ? 2 : 1 }));
}

/** Takes a domain, however it was written: `*.example.com`, or a whole URL. */
function siteQuery(text: string): string {
  const domain = text.replace(/["*]/g, '').trim();
  const term = siteTerm(domain.includes('://') ? domain : `http://${domain}`);
  return term && `${quoted(term)}:*`;
}

function languageQuery(text: string): string {
  const term = languageTerms(wordsOf(text).join('-').slice(0, 100)).at(-1);
  return term ? quoted(term) : '';
}

export function readPhrase(
  text: string,
  field: Field | undefined,
  { endsInPrefix = false, isStemmed = false } = {},
): Phrase {
  if (field === 'site') return { field, terms: [], tsquery: siteQuery(text), scoredQuery: '' };
  if (field === 'lang') return { field, terms: [], tsquery: languageQuery(text), scoredQuery: '' };
  const mark = field === 'author' ? AUTHOR_MARK : field === 'category' ? CATEGORY_MARK : '';
  const weight = field === 'title' ? TITLE_WEIGHT : '';
  const terms = wordsOf(text).flatMap((word, i, words) =>
    termsOf(word, endsInPrefix && i === words.length - 1, isStemmed),
  );

  const whole = (form: string) => `'${mark}${form}'${weight && `:${weight}`}`;
  const prefix = (start: string) => `'${mark}${start}':*${weight}`;
  const exactly = ({ forms, isPrefix }: Term) => [
    ...forms.map(isPrefix ? prefix : whole),
    ...(terms.length > 1 && !isPrefix ? [prefix(forms[0] + OVERFLOW_MARK)] : []),
  ];
  function roughly({ forms, isPrefix }: Term): string[] {
    if (forms.length === 1) return forms.map(isPrefix ? prefix : whole);
    const root = stem(forms[0] ?? '');
    return [prefix(root), ...forms.filter((form) => !form.startsWith(root)).map(whole)];
  }
  function queryOf(alternativesOf: (term: Term) => string[]): string {
    const operands = terms.map((term, i) => {
      return joined(alternativesOf(term), ' | ') + (i < terms.length - 1 ? ` <${term.width}> ` : '');
    });
    return joined(operands, '');
  }
  return { field, terms, tsquery: queryOf(exactly), scoredQuery: queryOf(roughly) };
}

const joined = (parts: string[], between: string) => (parts.length > 1 ? `(${parts.join(between)})` : parts.join(''));
