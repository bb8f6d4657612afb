import type { Caller } from '@freshet/core/access';
import { loadLinkSelection, withoutLinkAddresses } from '@freshet/core/links';
import { pageById } from '@freshet/core/requests.ts';
import type { FeedLink, ListFeedLinksRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { loadFeedLinks } from '../subscriptions/feed-link.ts';

/** An error can give the address away too. */
const forReader = (link: FeedLink): FeedLink => ({
  ...withoutLinkAddresses(link),
  availability: link.availability && { ...link.availability, lastError: '' },
});

export async function listFeedLinks(app: App, caller: Caller, request: ListFeedLinksRequest) {
  const { isActive, failing } = request;
  const { page, nextPageToken } = await pageById('links', request, async (afterId, limit) => {
    const selection = await loadLinkSelection(app.db, caller, request);
    return loadFeedLinks(app, selection, { isActive, failing, after: afterId || undefined, limit });
  });
  const feedLinks = page.map(({ feedLink }) => (caller.role === 'reader' ? forReader(feedLink) : feedLink));
  return { feedLinks, nextPageToken };
}
