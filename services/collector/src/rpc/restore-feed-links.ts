import { feedLinkAvailability as availability, isOneOf, timeParam } from '@freshet/db';
import { readLinkSelection } from '@freshet/links';
import type { RestoreFeedLinksRequest } from '@freshet/proto';
import { eq, inArray, sql } from 'drizzle-orm';
import type { Context } from '../context.ts';

export async function restoreFeedLinks({ db, clock, polls }: Context, request: RestoreFeedLinksRequest) {
  const { ids } = await readLinkSelection(db, request);
  // Locked in id order, as saves lock them.
  const locked = db
    .select({ id: availability.feedLinkId })
    .from(availability)
    .where(ids.length > 0 ? isOneOf(availability.feedLinkId, ids) : eq(availability.isActive, false))
    .orderBy(availability.feedLinkId)
    .for('update');
  // A paused link has no next check, and keeps none.
  const nextCheckAt = sql`case when ${availability.nextCheckAt} is not null
    then greatest(${availability.retryAt}, ${timeParam(clock.now())}) end`;
  const { count } = await db
    .update(availability)
    .set({ isActive: true, consecutiveFailures: 0, transientFailures: 0, lastError: '', nextCheckAt })
    .where(inArray(availability.feedLinkId, locked));
  polls.wake();
  return { restoredCount: count };
}
