import { feedLinkAvailability as availability, feedLinkChannels, feedLinks, timeParam } from '@freshet/db';
import { unknownFeedLink } from '@freshet/links';
import type { UpdateFeedLinkRequest } from '@freshet/proto';
import { idOf } from '@freshet/requests';
import { and, eq, inArray, sql } from 'drizzle-orm';
import type { Context } from '../context.ts';
import { joinChannels, readChannels } from '../links/channels.ts';
import { loadFeedLinks } from '../links/feed-link.ts';
import { checkLimits, type Overrides, readOverrides } from '../links/overrides.ts';

/** A paused link has no next check, a resumed one is due at once, and a shorter interval brings the next check forward. */
function nextCheckAfter(before: Overrides, after: Overrides, serverInterval: number, now: number) {
  if (after.paused) return null;
  const interval = after.pollInterval ?? serverInterval;
  const current = sql`coalesce(${availability.nextCheckAt}, ${timeParam(now)})`;
  const hasNewInterval = after.pollInterval !== before.pollInterval && interval !== Infinity;
  return sql`greatest(${availability.retryAt}, ${hasNewInterval ? sql`least(${current}, ${timeParam(now + interval)})` : current})`;
}

export async function updateFeedLink({ db, clock, settings, polls }: Context, request: UpdateFeedLinkRequest) {
  const id = idOf(request.feedLinkId);
  const given = readOverrides(request.overrides, request.clearOverrides);
  const joining = readChannels('add_channels', request.addChannels);
  const leaving = readChannels('remove_channels', request.removeChannels);

  const [feedLink] = await db.transaction(async (tx) => {
    const [before] = await tx.select().from(feedLinks).where(eq(feedLinks.id, id)).for('no key update');
    if (!before) throw unknownFeedLink(request.feedLinkId);
    if (Object.keys(given).length > 0) {
      const after = { ...before, ...given };
      checkLimits(after, settings);
      await tx.update(feedLinks).set(given).where(eq(feedLinks.id, id));
      await tx
        .update(availability)
        .set({ nextCheckAt: nextCheckAfter(before, after, settings.pollInterval, clock.now()) })
        .where(eq(availability.feedLinkId, id));
    }
    await tx
      .delete(feedLinkChannels)
      .where(and(eq(feedLinkChannels.feedLinkId, id), inArray(feedLinkChannels.channel, leaving)));
    await joinChannels(tx, [{ id, channels: joining }]);
    return loadFeedLinks(tx, eq(feedLinks.id, id), 1);
  });
  polls.wake();
  return { feedLink };
}
