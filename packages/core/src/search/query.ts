import { wordsOf } from '@freshet/content/words.ts';
import type { MigrationStep } from '@freshet/db';
import type { Field } from './fields.ts';
import { type Phrase, readPhrase } from './phrase.ts';
import { type Token, tokensOf } from './tokens.ts';

interface SearchQuery {
  /** A tsquery literal. Empty, which matches nothing, when the text holds no word. */
  tsquery: string;
  /** Whether an item can match by what it lacks alone. No index finds such items. */
  onlyExcludes: boolean;
  /** The words and phrases that speak for a match, as they were typed, and those that speak against it. */
  wanted: Phrase[];
  unwanted: Phrase[];
}

/** Each prefix or stem reads many terms of the index. Further ones are read as whole words. */
const MAX_WIDE_WORDS = 32;
const ENDS_IN_STAR = /^(?!~?").+[\p{L}\p{N}\p{M}]\*+$/u;
const OPERATORS = ['AND', 'OR', 'NOT'] as const;

type Operand = { query: SearchQuery; isExcluded: boolean };
type Part = Operand | (typeof OPERATORS)[number];

const queryFor = (phrase: Phrase): SearchQuery => ({
  tsquery: phrase.tsquery,
  onlyExcludes: false,
  wanted: phrase.terms.length > 0 ? [phrase] : [],
  unwanted: [],
});

const not = ({ tsquery, onlyExcludes, wanted, unwanted }: SearchQuery): SearchQuery => ({
  tsquery: `(!${tsquery})`,
  onlyExcludes: !onlyExcludes,
  wanted: unwanted,
  unwanted: wanted,
});

function join(queries: SearchQuery[], operator: '&' | '|'): SearchQuery {
  const tsquery = queries.map((query) => query.tsquery).join(` ${operator} `);
  const excluding = queries.filter((query) => query.onlyExcludes).length;
  return {
    tsquery: queries.length > 1 ? `(${tsquery})` : tsquery,
    onlyExcludes: excluding > 0 && (operator === '|' || excluding === queries.length),
    wanted: queries.flatMap((query) => query.wanted),
    unwanted: queries.flatMap((query) => query.unwanted),
  };
}

/** Joins operands by their operators. OR binds tightest, then NOT; an operator with nothing to act on is a word. */
function combine(parts: Part[], field: Field | undefined): SearchQuery {
  const clauses: { alternatives: SearchQuery[]; isNegated: boolean }[] = [];
  const excluded: SearchQuery[] = [];
  const lastOperand = parts.findLastIndex((part) => typeof part !== 'string');
  let isAlternative = false;
  let isNegated = false;
  for (const [i, part] of parts.entries()) {
    if (part === 'OR' && clauses.length + excluded.length > 0) isAlternative = true;
    else if (part === 'NOT' && i < lastOperand) isNegated = !isNegated;
    else if (part === 'AND' && i > 0 && i < lastOperand) isAlternative = false;
    else {
      const { query, isExcluded } =
        typeof part === 'string' ? { query: queryFor(readPhrase(part, field)), isExcluded: false } : part;
      const clause = clauses.at(-1);
      // A minus excludes from the whole group, wherever it stands among the alternatives.
      if (isExcluded) excluded.push(isNegated ? query : not(query));
      // In `NOT a OR NOT b`, the second NOT only repeats the first.
      else if (isAlternative && clause) clause.alternatives.push(isNegated && !clause.isNegated ? not(query) : query);
      else clauses.push({ alternatives: [query], isNegated });
      isAlternative = isNegated = false;
    }
  }
  const required = clauses.map((clause) => {
    const any = join(clause.alternatives, '|');
    return clause.isNegated ? not(any) : any;
  });
  return join([...required, ...excluded], '&');
}

/** Reads a search box: words, "phrases", prefix*, ~stem, field:, -exclusion, OR, AND, NOT and groups. It never fails. */
export function searchQuery(text: string): SearchQuery {
  let wideWords = 0;
  function mayWiden(words: number): boolean {
    wideWords += words;
    return wideWords <= MAX_WIDE_WORDS;
  }

  function readText(text: string, ownField: Field | undefined, groupField: Field | undefined): SearchQuery {
    const phrase = readPhrase(text, ownField ?? groupField, {
      endsInPrefix: ENDS_IN_STAR.test(text) && mayWiden(1),
      isStemmed: text.startsWith('~') && mayWiden(wordsOf(text).length),
    });
    // A field's name with no word after it is itself a word.
    if (!phrase.tsquery && ownField) return readText(`${ownField} ${text}`, undefined, groupField);
    return queryFor(phrase);
  }

  function readGroup(tokens: Token[], groupField: Field | undefined): SearchQuery {
    const parts = tokens.flatMap((token): Part[] => {
      const { field, isExcluded } = token;
      const operator = 'text' in token && !field && !isExcluded && OPERATORS.find((name) => name === token.text);
      if (operator) return [operator];
      const query =
        'group' in token ? readGroup(token.group, field ?? groupField) : readText(token.text, field, groupField);
      return query.tsquery ? [{ query, isExcluded }] : [];
    });
    return combine(parts, groupField);
  }

  return readGroup(tokensOf(text), undefined);
}

const STORED_QUERIES = [
  { table: 'subscriptions', text: 'filter', compiled: 'filter_tsquery' },
  { table: 'channel_rules', text: 'query', compiled: 'tsquery' },
];

/** Compiles filters and channels' queries anew, for a migration that comes with a change in how queries are read. */
export const compileStoredQueries: MigrationStep = async (tx) => {
  for (const { table, text, compiled } of STORED_QUERIES) {
    const stored = await tx`select distinct ${tx(text)} as text from ${tx(table)} where ${tx(compiled)} is not null`;
    const rows = stored.map((row) => ({ text: row.text, tsquery: searchQuery(row.text).tsquery }));
    await tx`
      update ${tx(table)} set ${tx(compiled)} = fresh.tsquery::tsquery
      from json_to_recordset(${JSON.stringify(rows)}::text::json) as fresh(text text, tsquery text)
      where ${tx(text)} = fresh.text and fresh.tsquery <> ''`;
  }
};
