import { pageSizeOf, tokenFormat } from '@freshet/requests';

const DEFAULT_PAGE_SIZE = 50;

/** One page of a list in the order of its ids. `select` gives at most `limit` rows past `afterId`. */
export async function pageById<Row extends { id: number }>(
  kind: string,
  request: { pageSize: number; pageToken: string },
  select: (afterId: number, limit: number) => Promise<Row[]>,
): Promise<{ page: Row[]; nextPageToken: string }> {
  const token = tokenFormat(kind, 'page_token', ['id']);
  const size = pageSizeOf(request.pageSize, DEFAULT_PAGE_SIZE);
  const rows = await select(request.pageToken ? token.read(request.pageToken).id : 0, size + 1);
  const page = rows.slice(0, size);
  const last = page.at(-1);
  return { page, nextPageToken: last && rows.length > size ? token.write(last) : '' };
}
