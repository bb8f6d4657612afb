import { type Caller, requireRole } from '@freshet/core/access';
import { checkSoon, loadLinkSelection, withoutLinkAddresses } from '@freshet/core/links';
import { pageById } from '@freshet/core/requests.ts';
import { editAccount, restFor, unsubscribe } from '@freshet/core/subscriptions';
import { all, feedLinkAvailability as availability } from '@freshet/db';
import type { FeedLink, ListFeedLinksRequest, RemoveFeedLinkRequest, RestoreFeedLinksRequest } from '@freshet/proto';
import { eq, inArray } from 'drizzle-orm';
import type { App } from '../app.ts';
import { HEALTHY } from '../polling/schedule.ts';
import { loadFeedLinks } from '../subscriptions/feed-link.ts';
import { isSelectedLink, lockFollowed } from '../subscriptions/stored-links.ts';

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

/** Clears the failures of the named links, or of all that are disabled, and makes them due. */
export async function restoreFeedLinks(app: App, caller: Caller, request: RestoreFeedLinksRequest) {
  requireRole(caller, 'member');
  const { db, clock, settings } = app;
  const selection = await loadLinkSelection(db, caller, request);
  // Locked in id order, as saves lock them.
  const locked = db
    .select({ id: availability.feedLinkId })
    .from(availability)
    .where(all(isSelectedLink(selection), selection.linkIds.length === 0 && eq(availability.isActive, false)))
    .orderBy(availability.feedLinkId)
    .for('update');
  const { count } = await db
    .update(availability)
    .set({ ...HEALTHY, nextCheckAt: checkSoon(clock.now(), restFor(caller, settings)) })
    .where(inArray(availability.feedLinkId, locked));
  app.polls.wake();
  return { restoredCount: count };
}

export async function removeFeedLink(app: App, caller: Caller, { feedLinkId }: RemoveFeedLinkRequest) {
  requireRole(caller, 'member');
  await editAccount(app, caller, async (edit) => {
    const { subscription } = await lockFollowed(edit, feedLinkId);
    await unsubscribe(edit, subscription);
  });
  return {};
}
