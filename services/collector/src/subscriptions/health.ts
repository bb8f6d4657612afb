import type { Caller } from '@freshet/core/access';
import { isSelectedSubscription, type LinkSelection, soonestCheck } from '@freshet/core/links';
import { all, feedLinkAvailability as availability, subscriptions } from '@freshet/db';
import { eq, inArray, type SQL, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { HEALTHY } from '../polling/schedule.ts';
import { restFor } from './overrides.ts';

/** The condition that the `feed_link_availability` row in scope is of a selected link. */
export const isSelectedLink = (selection: LinkSelection, ofSubscription?: SQL): SQL =>
  sql`${availability.feedLinkId} in (
    select feed_link_id from ${subscriptions} where ${all(isSelectedSubscription(selection), ofSubscription)})`;

/** Clears the failures of the named links, or of all that are disabled, and makes them due. Gives their number. */
export async function restoreLinks(
  { db, clock, settings }: CollectorOptions,
  caller: Caller,
  selection: LinkSelection,
) {
  // Locked in id order, as saves lock them.
  const locked = db
    .select({ id: availability.feedLinkId })
    .from(availability)
    .where(all(isSelectedLink(selection), selection.linkIds.length === 0 && eq(availability.isActive, false)))
    .orderBy(availability.feedLinkId)
    .for('update');
  // A paused link has no next check, and keeps none.
  const soonest = soonestCheck(clock.now(), restFor(caller, settings));
  const nextCheckAt = sql`case when ${availability.nextCheckAt} is not null then ${soonest} end`;
  const { count } = await db
    .update(availability)
    .set({ ...HEALTHY, nextCheckAt })
    .where(inArray(availability.feedLinkId, locked));
  return count;
}
