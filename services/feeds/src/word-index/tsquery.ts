// The index reads the same compiled query as PostgreSQL does, so the query language has one meaning.

export interface Operand {
  term: string;
  isPrefix: boolean;
  isOfTitle: boolean;
}

export type Query =
  | Operand
  | { operator: '&' | '|'; parts: Query[] }
  | { operator: '!'; part: Query }
  | { operator: 'followed by'; first: Query; distance: number; second: Query };

const TOKEN = /'((?:[^']|'')*)'(?::(\*?)(A?))?|<(-|\d+)>|[()&|!]/g;

/** A number is the distance between two parts of a phrase. */
const tokensOf = (tsquery: string) =>
  Array.from(tsquery.matchAll(TOKEN), ([mark, term, star, weight, distance]): Operand | number | string => {
    if (distance) return distance === '-' ? 1 : Number(distance);
    return term === undefined ? mark : { term, isPrefix: Boolean(star), isOfTitle: Boolean(weight) };
  });

/** Reads what `searchQuery` gives, or what PostgreSQL makes of that. It must not be empty. */
export function parseTsquery(tsquery: string): Query {
  const tokens = tokensOf(tsquery);
  let next = 0;

  function readJoined(operator: '&' | '|', readPart: () => Query): Query {
    const parts = [readPart()];
    while (tokens[next] === operator) {
      next++;
      parts.push(readPart());
    }
    return parts.length > 1 ? { operator, parts } : (parts[0] as Query);
  }
  const readAny = () => readJoined('|', () => readJoined('&', readPhrase));
  function readPhrase(): Query {
    let first = readOne();
    while (typeof tokens[next] === 'number')
      first = { operator: 'followed by', first, distance: tokens[next++] as number, second: readOne() };
    return first;
  }
  function readOne(): Query {
    const token = tokens[next++];
    if (typeof token === 'object') return token;
    if (token === '!') return { operator: '!', part: readOne() };
    if (token !== '(') throw new Error('a compiled query lacks an operand');
    const group = readAny();
    next++;
    return group;
  }
  return readAny();
}

/** How many positions a phrase spans after its first, and how many of those hold none of its terms. */
export function extentOf(query: Query): { width: number; gaps: number } {
  if ('term' in query || query.operator !== 'followed by') return { width: 0, gaps: 0 };
  const [first, second] = [extentOf(query.first), extentOf(query.second)];
  return { width: first.width + query.distance + second.width, gaps: first.gaps + query.distance - 1 + second.gaps };
}
