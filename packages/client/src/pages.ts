/** The server's limit. */
export const LARGEST_PAGE = 200;

/** Every page of a list, each fetched when the loop reaches it. A page holds 200 unless `start` says otherwise. */
export async function* pagesOf<Page extends { nextPageToken: string }>(
  start: { pageSize?: number; pageToken?: string },
  fetchPage: (paging: { pageSize: number; pageToken: string }, isFirst: boolean) => Promise<Page>,
): AsyncGenerator<Page, void> {
  const pageSize = start.pageSize || LARGEST_PAGE;
  let page = await fetchPage({ pageSize, pageToken: start.pageToken ?? '' }, true);
  yield page;
  while (page.nextPageToken) {
    page = await fetchPage({ pageSize, pageToken: page.nextPageToken }, false);
    yield page;
  }
}
