import { MINUTE } from '@freshet/base/clock';
import { all, feedLinks, hubLeases, isOneOf, timeParam } from '@freshet/db';
import { sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { requestPolls } from '../polling/request-polls.ts';

/** A hub can cause this many polls of a link at once, and then one for each interval. The rest wait, as one. */
const BURST = 3;
const INTERVAL = MINUTE;

/** Asks for the polls that pushes have called for, and gives their number. */
export async function requestWantedPolls({ db, clock }: CollectorOptions): Promise<number> {
  const { feedLinkId, wantsPoll, pollsFullAt } = hubLeases;
  const now = clock.now();
  const fullAt = sql`greatest(${pollsFullAt}, ${timeParam(now)})`;
  const isReady = sql`${wantsPoll} and ${fullAt} <= ${timeParam(now + (BURST - 1) * INTERVAL)}`;
  const ready = await db.select({ feedLinkId }).from(hubLeases).where(isReady);
  const linkIds = ready.flatMap((lease) => lease.feedLinkId ?? []);
  if (linkIds.length === 0) return 0;
  // No poll can start before this commits, so it also serves a push that comes between the two statements.
  return db.transaction(async (tx) => {
    const links = all(isOneOf(feedLinks.id, linkIds), sql`${feedLinks.paused} is not true`);
    await requestPolls({ db: tx }, { links, requestedAt: now, joins: 'none', isAwaited: false });
    const { count } = await tx
      .update(hubLeases)
      .set({ wantsPoll: false, pollsFullAt: sql`${fullAt} + ${INTERVAL} * interval '1 millisecond'` })
      .where(all(isOneOf(feedLinkId, linkIds), isReady));
    return count;
  });
}
