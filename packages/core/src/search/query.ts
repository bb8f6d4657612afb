import type { MigrationStep } from '@freshet/db';
import type { Field } from './fields.ts';
import { phraseQuery } from './phrase.ts';
import { type Token, tokensOf } from './tokens.ts';

export interface SearchQuery {
  /** A tsquery literal. Empty, which matches nothing, when the text holds no word. */
  tsquery: string;
  /** Whether an item can match by what it lacks alone. No index finds such items. */
  onlyExcludes: boolean;
}

/** Each prefix reads a range of the index. Further ones are read as whole words. */
const MAX_PREFIXES = 32;
const ENDS_IN_STAR = /^[^"].*[\p{L}\p{N}\p{M}]\*+$/u;
const OPERATORS = ['AND', 'OR', 'NOT'] as const;

type Operand = { query: SearchQuery; isExcluded: boolean };
type Part = Operand | (typeof OPERATORS)[number];

const not = ({ tsquery, onlyExcludes }: SearchQuery): SearchQuery => ({
  tsquery: `(!${tsquery})`,
  onlyExcludes: !onlyExcludes,
});

function join(queries: SearchQuery[], operator: '&' | '|'): SearchQuery {
  const tsquery = queries.map((query) => query.tsquery).join(` ${operator} `);
  const excluding = queries.filter((query) => query.onlyExcludes).length;
  return {
    tsquery: queries.length > 1 ? `(${tsquery})` : tsquery,
    onlyExcludes: excluding > 0 && (operator === '|' || excluding === queries.length),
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
        typeof part === 'string'
          ? { query: { tsquery: phraseQuery(part, field, false), onlyExcludes: false }, isExcluded: false }
          : part;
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

/** Reads a search box: words, "phrases", prefix*, field:, -exclusion, OR, AND, NOT and groups. No text is an error. */
export function searchQuery(text: string): SearchQuery {
  let prefixes = 0;

  function readText(text: string, ownField: Field | undefined, groupField: Field | undefined): SearchQuery {
    const isPrefix = ENDS_IN_STAR.test(text) && ++prefixes <= MAX_PREFIXES;
    const tsquery = phraseQuery(text, ownField ?? groupField, isPrefix);
    // A field's name with no word after it is itself a word.
    if (!tsquery && ownField) return readText(`${ownField} ${text}`, undefined, groupField);
    return { tsquery, onlyExcludes: false };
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
