import { isOneOf, type Queryable } from '@freshet/db';
import { searchQuery } from '@freshet/items/search';
import { type LinkSelection, readLinkSelection } from '@freshet/links';
import { checkCount, idOf, invalid, MAX_PAGE_SIZE } from '@freshet/requests';
import { and, type Column, type SQL, sql } from 'drizzle-orm';

/** Which items a request is about, whatever their age. */
export interface Filter {
  links: LinkSelection;
  itemIds: number[];
  /** Undefined when there is no query. */
  tsquery: string | undefined;
}

const MAX_QUERY_LENGTH = 500;

function readQuery(query: string): string | undefined {
  if (query.length > MAX_QUERY_LENGTH) {
    throw invalid(`query has ${query.length} characters; the limit is ${MAX_QUERY_LENGTH}`);
  }
  if (!query.trim()) return undefined;
  const { tsquery, onlyExcludes } = searchQuery(query);
  if (onlyExcludes) throw invalid('query only excludes words; add at least one word to look for');
  return tsquery;
}

export async function readFilter(
  db: Queryable,
  request: { feedLinkIds: string[]; channel: string; query: string; itemIds?: string[] },
): Promise<Filter> {
  const { itemIds = [] } = request;
  checkCount('item_ids', itemIds, MAX_PAGE_SIZE);
  return { tsquery: readQuery(request.query), itemIds: itemIds.map(idOf), links: await readLinkSelection(db, request) };
}

/** The part of the filter that is about an item itself rather than its link. */
export function matchesItem({ itemIds, tsquery }: Filter, item: { id: Column; search: Column }): SQL | undefined {
  const matchesQuery = tsquery ? sql`${item.search} @@ ${tsquery}::tsquery` : sql`false`;
  return and(
    itemIds.length > 0 ? isOneOf(item.id, itemIds) : undefined,
    tsquery === undefined ? undefined : matchesQuery,
  );
}
