import { type Caller, requireRole } from '@freshet/core/access';
import { checkSoon, loadLinkSelection } from '@freshet/core/links';
import { restFor } from '@freshet/core/subscriptions';
import { all, feedLinkAvailability as availability } from '@freshet/db';
import type { RestoreFeedLinksRequest } from '@freshet/proto';
import { eq, inArray } from 'drizzle-orm';
import type { App } from '../app.ts';
import { HEALTHY } from '../polling/schedule.ts';
import { isSelectedLink } from '../subscriptions/stored-links.ts';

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
