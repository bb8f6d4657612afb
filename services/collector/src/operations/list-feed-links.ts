import type { Caller } from '@freshet/core/access';
import { loadLinkSelection, withoutAddresses } from '@freshet/core/links';
import { pageSizeOf, tokenFormat } from '@freshet/core/requests.ts';
import type { FeedLink, ListFeedLinksRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { loadFeedLinks } from '../subscriptions/feed-link.ts';

const pageToken = tokenFormat('links', 'page_token', ['place']);

/** An error can give the address away too. */
const forReader = (link: FeedLink): FeedLink => ({
  ...withoutAddresses(link),
  availability: link.availability && { ...link.availability, lastError: '' },
});

export async function listFeedLinks(app: App, caller: Caller, request: ListFeedLinksRequest) {
  const { isActive, failing } = request;
  const size = pageSizeOf(request.pageSize, 50);
  const after = request.pageToken ? pageToken.read(request.pageToken).place : undefined;
  const selection = await loadLinkSelection(app.db, caller, request);
  const rows = await loadFeedLinks(app, selection, { isActive, failing, after, limit: size + 1 });
  const page = rows.slice(0, size);
  const last = page.at(-1);
  return {
    feedLinks: page.map(({ feedLink }) => (caller.role === 'reader' ? forReader(feedLink) : feedLink)),
    nextPageToken: last && rows.length > size ? pageToken.write(last) : '',
  };
}
