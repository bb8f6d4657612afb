import { randomUUID } from 'node:crypto';
import { SECOND } from '@freshet/clock';
import {
  feedLinkAvailability as availability,
  type FeedLinkRow,
  feedDocuments,
  feedLinks,
  isOneOf,
  timeParam,
} from '@freshet/db';
import { and, eq, inArray, isNotNull, isNull, lte, or, type SQL, sql } from 'drizzle-orm';
import { type FreeSlots, isHostPaused, mayTakeHost, withinSlots } from '../queue/free-slots.ts';
import type { PollContext } from './context.ts';
import type { LinkToPoll } from './fetch-feed.ts';

export interface LeasedLink extends LinkToPoll {
  link: FeedLinkRow;
  host: string;
  leaseToken: string;
}

/** How long a crashed copy's links wait for another. */
export const LEASE = 30 * SECOND;

/** Whether the publisher has asked to be left alone for now: by Retry-After, or by a 429 from the link's host. */
export const isDeferred = (now: number): SQL<boolean> =>
  sql`(coalesce(${availability.retryAt} > ${timeParam(now)}, false) or ${isHostPaused('collect', feedLinks.host, now)})`;

async function claim(
  { db, clock }: PollContext,
  slots: FreeSlots,
  dueAt: SQL,
  isDue: SQL | undefined,
): Promise<LeasedLink[]> {
  const now = clock.now();
  const leaseToken = randomUUID();
  const isFree = or(isNull(availability.leasedUntil), lte(availability.leasedUntil, new Date(now)));
  const due = sql`
    select ${feedLinks.id} as id, ${feedLinks.host} as host, ${dueAt} as rank
    from ${availability} join ${feedLinks} on ${feedLinks.id} = ${availability.feedLinkId}
    where ${and(isDue, isFree, sql`not ${isDeferred(now)}`, mayTakeHost(slots, feedLinks.host))}
    order by ${dueAt} limit ${slots.free} for update of ${availability} skip locked`;
  const claimed = db.$with('claimed').as(
    db
      .update(availability)
      .set({ leaseToken, leasedUntil: new Date(now + LEASE) })
      .where(sql`${availability.feedLinkId} = any(${withinSlots(slots, due)})`)
      .returning({ id: availability.feedLinkId, lastSuccessAt: availability.lastSuccessAt }),
  );
  const rows = await db
    .with(claimed)
    .select({ link: feedLinks, lastSuccessAt: claimed.lastSuccessAt, lastDocument: feedDocuments })
    .from(claimed)
    .innerJoin(feedLinks, eq(feedLinks.id, claimed.id))
    .leftJoin(feedDocuments, eq(feedDocuments.feedLinkId, claimed.id));
  return rows.map((row) => ({ ...row, host: row.link.host, leaseToken }));
}

/** Leases the links that a caller has asked for or, when there are none, those that the schedule makes due. */
export async function claimLinks(context: PollContext, slots: FreeSlots): Promise<LeasedLink[]> {
  const requested = await claim(context, slots, sql`${availability.requestedAt}`, isNotNull(availability.requestedAt));
  if (requested.length > 0) return requested;
  return claim(context, slots, sql`${availability.nextCheckAt}`, isScheduled(context));
}

/** Whether a link is due. With polling off, only links with an interval of their own ever are. */
export function isScheduled({ clock, settings }: PollContext): SQL | undefined {
  return and(
    lte(availability.nextCheckAt, new Date(clock.now())),
    settings.pollInterval === Infinity ? isNotNull(feedLinks.pollInterval) : undefined,
  );
}

/** Renews the leases that are still ours. A locked row is being saved, which ends its lease anyway. */
export async function renewLeases({ db, clock }: PollContext, claims: LeasedLink[]): Promise<void> {
  const tokens = [...new Set(claims.map((held) => held.leaseToken))];
  const ours = db
    .select({ id: availability.feedLinkId })
    .from(availability)
    .where(
      and(
        isOneOf(
          availability.feedLinkId,
          claims.map((held) => held.link.id),
        ),
        inArray(availability.leaseToken, tokens),
      ),
    )
    .for('update', { skipLocked: true });
  await db
    .update(availability)
    .set({ leasedUntil: new Date(clock.now() + LEASE) })
    .where(inArray(availability.feedLinkId, ours));
}

/** Hands back a link that could not be asked, not to be claimed again before `until`. Its health stays as it was. */
export async function deferLink({ db }: PollContext, { link, leaseToken }: LeasedLink, until: number): Promise<void> {
  const { feedLinkId, nextCheckAt } = availability;
  await db
    .update(availability)
    .set({
      leaseToken: null,
      leasedUntil: null,
      retryAt: new Date(until),
      nextCheckAt: sql`case when ${nextCheckAt} < ${timeParam(until)} then ${timeParam(until)} else ${nextCheckAt} end`,
    })
    .where(and(eq(feedLinkId, link.id), eq(availability.leaseToken, leaseToken)));
}
