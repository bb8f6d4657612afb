// The index reads the same compiled query as PostgreSQL does, so the query language has one meaning.

export interface Operand {
  term: string;
  isPrefix: boolean;
  isOfTitle: boolean;
}

export type Query = Operand | { operator: '&' | '|'; parts: Query[] } | { operator: '!'; part: Query };

const TOKEN = /'((?:[^']|'')*)'(?::(\*?)(A?))?|[()&|!<]/g;

const tokensOf = (tsquery: string) =>
  Array.from(tsquery.matchAll(TOKEN), ([mark, term, star, weight]): Operand | string =>
    term === undefined ? mark : { term, isPrefix: Boolean(star), isOfTitle: Boolean(weight) },
  );

export const operandsOf = (tsquery: string): Operand[] =>
  tokensOf(tsquery).filter((token) => typeof token !== 'string');

/** Undefined for an empty query, and for one with a phrase, since the index holds no positions. */
export function parseTsquery(tsquery: string): Query | undefined {
  const tokens = tokensOf(tsquery);
  if (tokens.length === 0 || tokens.includes('<')) return undefined;
  let next = 0;

  function readJoined(operator: '&' | '|', readPart: () => Query): Query {
    const parts = [readPart()];
    while (tokens[next] === operator) {
      next++;
      parts.push(readPart());
    }
    return parts.length > 1 ? { operator, parts } : (parts[0] as Query);
  }
  const readAny = () => readJoined('|', () => readJoined('&', readOne));
  function readOne(): Query {
    const token = tokens[next++];
    if (typeof token === 'object') return token;
    if (token === '!') return { operator: '!', part: readOne() };
    const group = readAny();
    next++;
    return group;
  }
  return readAny();
}
