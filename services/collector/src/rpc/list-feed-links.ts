import type { HandlerContext } from '@connectrpc/connect';
import { callerOf } from '@freshet/access';
import { feedLinkAvailability as availability, feedLinks } from '@freshet/db';
import { readLinkSelection, selectedLinks } from '@freshet/links';
import type { FeedLink, ListFeedLinksRequest } from '@freshet/proto';
import { pageSizeOf, tokenFormat } from '@freshet/requests';
import { and, eq, gt, ne } from 'drizzle-orm';
import type { Context } from '../context.ts';
import { loadFeedLinks } from '../links/feed-link.ts';

const pageToken = tokenFormat('links', 'page_token', ['id']);

/** A private feed's URL is a secret, and its site's URL and errors can give it away. */
function forReader(link: FeedLink): FeedLink {
  return { ...link, url: '', siteUrl: '', availability: link.availability && { ...link.availability, lastError: '' } };
}

export async function listFeedLinks({ db }: Context, request: ListFeedLinksRequest, call: HandlerContext) {
  const size = pageSizeOf(request.pageSize, 50);
  const where = and(
    request.pageToken ? gt(feedLinks.id, pageToken.read(request.pageToken).id) : undefined,
    selectedLinks(await readLinkSelection(db, request)),
    request.isActive === undefined ? undefined : eq(availability.isActive, request.isActive),
    request.failing === undefined ? undefined : (request.failing ? ne : eq)(availability.lastError, ''),
  );
  const links = await loadFeedLinks(db, where, size + 1);
  const page = links.slice(0, size);
  return {
    feedLinks: callerOf(call).role === 'admin' ? page : page.map(forReader),
    nextPageToken: links.length > size ? pageToken.write({ id: Number(page.at(-1)?.id) }) : '',
  };
}
