import { randomBytes } from 'node:crypto';
import { DAY, HOUR, MINUTE } from '@freshet/base/clock';
import { queueTasks } from '@freshet/core/items';
import {
  all,
  feedDocuments,
  feedLinks,
  type HubLeaseRow,
  hubLeases,
  insertRows,
  isOneOf,
  type Transaction,
  updateRows,
} from '@freshet/db';
import { eq, inArray, isNotNull, isNull, lte, ne, not, or, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';

// Leases are brought in line with what the links' last documents say, so no other code need remember to end one.

const BATCH_SIZE = 500;
const FIRST_WAIT = 5 * MINUTE;
/** How long a lease that is being ended waits for its hub to verify that. */
const ENDING_WAIT = HOUR;

/** A hub could not be given a private link's credentials, and must not learn of its address. */
export const mayUseHub = all(isNull(feedLinks.ownerAccountId), sql`${feedLinks.paused} is not true`);

/** Whether the lease in scope is still the one that its link calls for. A link that nobody follows has no document. */
export const isWanted = sql`exists (
  select from ${feedLinks} join ${feedDocuments} on ${feedDocuments.feedLinkId} = ${feedLinks.id}
  where ${feedLinks.id} = ${hubLeases.feedLinkId} and ${mayUseHub} and ${feedLinks.url} = ${hubLeases.linkUrl}
    and ${feedDocuments.hubUrl} = ${hubLeases.hubUrl} and ${feedDocuments.topicUrl} = ${hubLeases.topicUrl})`;

const queueRequests = (tx: Transaction, leases: Pick<HubLeaseRow, 'id' | 'hubUrl'>[], now: number) =>
  queueTasks(
    tx,
    'hub_request',
    leases.map(({ id, hubUrl }) => ({ id, time: new Date(now), urlToFetch: hubUrl })),
  );

/** Unsubscribes the leases that are no longer wanted. With `linkIds`, it looks only at those links and at deleted ones. */
export async function endUnwantedLeases({ db, clock }: CollectorOptions, linkIds?: number[]): Promise<number> {
  const { id, feedLinkId, hubUrl, isEnding } = hubLeases;
  const isInScope = linkIds && or(isOneOf(feedLinkId, linkIds), isNull(feedLinkId));
  const unwanted = all(isInScope, not(isEnding), not(isWanted));
  const now = clock.now();
  return db.transaction(async (tx) => {
    const locked = tx.select({ id }).from(hubLeases).where(unwanted).for('update', { skipLocked: true });
    const ended = await tx
      .update(hubLeases)
      .set({ feedLinkId: null, isEnding: true, pendingMode: 'unsubscribe', dueAt: new Date(now + ENDING_WAIT) })
      .where(inArray(id, locked))
      .returning({ id, hubUrl });
    await queueRequests(tx, ended, now);
    return ended.length;
  });
}

/** Makes a lease, due at once, for each link that names a hub and has none. */
export async function addMissingLeases(context: CollectorOptions, linkIds?: number[]): Promise<void> {
  const { db, clock, keyring } = context;
  const { hubUrl, topicUrl } = feedDocuments;
  const hasNone = sql`not exists (select from ${hubLeases} where ${hubLeases.feedLinkId} = ${feedLinks.id})`;
  await db.transaction(async (tx) => {
    const links = await tx
      .select({ feedLinkId: feedLinks.id, linkUrl: feedLinks.url, hubUrl, topicUrl })
      .from(feedLinks)
      .innerJoin(feedDocuments, eq(feedDocuments.feedLinkId, feedLinks.id))
      .where(all(linkIds && isOneOf(feedLinks.id, linkIds), isNotNull(hubUrl), mayUseHub, hasNone))
      .orderBy(feedLinks.id)
      .limit(BATCH_SIZE)
      .for('key share', { of: feedLinks, skipLocked: true });
    const rows = links.map((link) => ({
      ...link,
      hubUrl: link.hubUrl ?? '',
      topicUrl: link.topicUrl ?? '',
      callbackBase: context.publicUrl(),
      secret: keyring.seal(randomBytes(32).toString('hex')),
      dueAt: new Date(clock.now()),
    }));
    if (rows.length > 0) await tx.execute(sql`${insertRows(hubLeases, rows)} on conflict do nothing`);
  });
}

/**
 * Subscribes or renews the leases that are due, and forgets those whose ending was never verified. A hub that grants
 * nothing is asked again after 5 minutes, and then four times as late each time, up to a day.
 */
export function requestDueLeases({ db, clock, publicUrl }: CollectorOptions): Promise<number> {
  const { id, hubUrl, attempts, isEnding, dueAt } = hubLeases;
  const now = clock.now();
  return db.transaction(async (tx) => {
    const due = await tx
      .select({ id, hubUrl, attempts, isEnding })
      .from(hubLeases)
      .where(lte(dueAt, new Date(now)))
      .orderBy(dueAt)
      .limit(BATCH_SIZE)
      .for('update', { skipLocked: true });
    const forgotten = due.filter((lease) => lease.isEnding).map((lease) => lease.id);
    if (forgotten.length > 0) await tx.delete(hubLeases).where(isOneOf(id, forgotten));

    const asked = due.filter((lease) => !lease.isEnding);
    const rows = asked.map((lease) => ({
      id: lease.id,
      pendingMode: 'subscribe' as const,
      callbackBase: publicUrl(),
      attempts: lease.attempts + 1,
      hasFailed: lease.attempts > 0,
      dueAt: new Date(now + Math.min(FIRST_WAIT * 4 ** lease.attempts, DAY)),
    }));
    if (rows.length > 0) await tx.execute(updateRows(hubLeases, id, rows));
    await queueRequests(tx, asked, now);
    return asked.length;
  });
}

/** After the public URL has changed, hubs hold callbacks that may lead nowhere. */
export async function renewMovedCallbacks({ db, clock, publicUrl }: CollectorOptions): Promise<void> {
  const { id, callbackBase, isEnding } = hubLeases;
  const moved = db
    .select({ id })
    .from(hubLeases)
    .where(all(ne(callbackBase, publicUrl()), not(isEnding)))
    .for('update', { skipLocked: true });
  await db
    .update(hubLeases)
    .set({ dueAt: new Date(clock.now()) })
    .where(inArray(id, moved));
}
