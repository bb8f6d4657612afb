import { randomUUID } from 'node:crypto';
import { SECOND } from '@freshet/base/clock';
import {
  feedLinkAvailability as availability,
  type FeedLinkRow,
  feedDocuments,
  feedLinks,
  isOneOf,
  timeParam,
} from '@freshet/db';
import { and, type Column, desc, eq, inArray, isNotNull, isNull, lte, not, or, type SQL, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { type FreeSlots, isHostPaused, mayTakeHost, withinSlots } from '../queue/free-slots.ts';
import type { LinkToPoll } from './fetch-feed.ts';

export interface LeasedLink extends LinkToPoll {
  link: FeedLinkRow;
  host: string;
  leaseToken: string;
  isUrgent: boolean;
}

/** How long a crashed copy's links wait for another. */
export const LEASE = 30 * SECOND;

/** Whether the publisher has asked to be left alone for now: by Retry-After, or by a 429 from the link's host. */
export const isDeferred = (now: number): SQL<boolean> =>
  sql`(coalesce(${availability.retryAt} > ${timeParam(now)}, false) or ${isHostPaused('collect', feedLinks.host, now)})`;

interface DueLinks {
  isDue: SQL | undefined;
  /** When they fell due. */
  since: Column;
  newestFirst?: boolean;
}

async function claim(
  { db, clock }: CollectorOptions,
  slots: FreeSlots,
  { isDue, since, newestFirst = false }: DueLinks,
): Promise<LeasedLink[]> {
  const now = clock.now();
  const leaseToken = randomUUID();
  const isFree = or(isNull(availability.leasedUntil), lte(availability.leasedUntil, new Date(now)));
  const order = newestFirst ? desc(since) : since;
  const rank = sql`${newestFirst ? -1 : 1} * extract(epoch from ${since})`;
  const due = sql`
    select ${feedLinks.id} as id, ${feedLinks.host} as host, ${rank} as rank
    from ${availability} join ${feedLinks} on ${feedLinks.id} = ${availability.feedLinkId}
    where ${and(isDue, isFree, sql`not ${isDeferred(now)}`, mayTakeHost(slots, feedLinks.host))}
    order by ${order} limit ${slots.free} for update of ${availability} skip locked`;
  const claimed = db.$with('claimed').as(
    db
      .update(availability)
      .set({ leaseToken, leasedUntil: new Date(now + LEASE), lastRequestedAt: null, needsNewPoll: false })
      .where(sql`${availability.feedLinkId} = any(${withinSlots(slots, due)})`)
      .returning({
        id: availability.feedLinkId,
        lastSuccessAt: availability.lastSuccessAt,
        isUrgent: availability.isUrgent,
      }),
  );
  const rows = await db
    .with(claimed)
    .select({
      link: feedLinks,
      lastSuccessAt: claimed.lastSuccessAt,
      isUrgent: claimed.isUrgent,
      lastDocument: feedDocuments,
    })
    .from(claimed)
    .innerJoin(feedLinks, eq(feedLinks.id, claimed.id))
    .leftJoin(feedDocuments, eq(feedDocuments.feedLinkId, claimed.id));
  return rows.map((row) => ({ ...row, host: row.link.host, leaseToken }));
}

export const claimUrgentLinks = (context: CollectorOptions, slots: FreeSlots): Promise<LeasedLink[]> =>
  claim(context, slots, { isDue: sql`${availability.isUrgent}`, since: availability.requestedAt });

/**
 * Gives a function that leases the other links. Those asked for and those that the schedule makes due take turns.
 * So do the oldest and the newest of each, so a huge import or round holds up neither what came before it nor after.
 */
export function claimsInTurn(context: CollectorOptions): (slots: FreeSlots) => Promise<LeasedLink[]> {
  const { requestedAt, nextCheckAt, isUrgent } = availability;
  let turn = 0;
  return async (slots) => {
    const requested = { isDue: and(isNotNull(requestedAt), not(isUrgent)), since: requestedAt };
    const scheduled = { isDue: and(isScheduled(context), not(isUrgent)), since: nextCheckAt };
    const newestFirst = turn % 4 >= 2;
    for (const links of turn % 2 === 0 ? [requested, scheduled] : [scheduled, requested]) {
      const leased = await claim(context, slots, { ...links, newestFirst });
      if (leased.length === 0) continue;
      turn++;
      return leased;
    }
    return [];
  };
}

/** Whether a link is due. With polling off, only links with an interval of their own ever are. */
export function isScheduled({ clock, settings }: CollectorOptions): SQL | undefined {
  return and(
    lte(availability.nextCheckAt, new Date(clock.now())),
    settings.pollInterval === Infinity ? isNotNull(feedLinks.pollInterval) : undefined,
  );
}

/** Renews the leases that are still ours. A locked row is being saved, which ends its lease anyway. */
export async function renewLeases({ db, clock }: CollectorOptions, claims: LeasedLink[]): Promise<void> {
  if (claims.length === 0) return;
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
export async function deferLink(
  { db }: CollectorOptions,
  { link, leaseToken }: LeasedLink,
  until: number,
): Promise<void> {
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
