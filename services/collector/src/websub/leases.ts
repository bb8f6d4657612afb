import { randomBytes } from 'node:crypto';
import { backOff } from '@freshet/base/back-off';
import { DAY, HOUR, MINUTE, SECOND } from '@freshet/base/clock';
import { queueTasks } from '@freshet/core/items';
import type { Keyring } from '@freshet/core/secrets';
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
import { together, whenWoken } from '../queue/job.ts';
import { startHubRequests } from './hub-requests.ts';

// Leases are brought in line with what the links' last documents say, so no other code need remember to end one.

const BATCH_SIZE = 500;
/** When a hub that grants nothing is asked again. */
const RETRIES = { first: 5 * MINUTE, growth: 4, longest: DAY };
/** Between these reviews of all links, only deleted links and those with a new document are looked at. */
const REVIEW_INTERVAL = 10 * SECOND;
const SPACING = SECOND / 2;
/** How long a lease that is being ended waits for its hub to verify that. */
const ENDING_WAIT = HOUR;

/** A hub could not be given a private link's credentials, and must not learn of its address. */
export const mayUseHub = all(isNull(feedLinks.ownerAccountId), sql`${feedLinks.paused} is not true`);

/** Whether the lease in scope is still the one that its link calls for. A link that nobody follows has no document. */
export const isWanted = sql`exists (
  select from ${feedLinks} join ${feedDocuments} on ${feedDocuments.feedLinkId} = ${feedLinks.id}
  where ${feedLinks.id} = ${hubLeases.feedLinkId} and ${mayUseHub} and ${feedLinks.url} = ${hubLeases.linkUrl}
    and ${feedDocuments.hubUrl} = ${hubLeases.hubUrl} and ${feedDocuments.topicUrl} = ${hubLeases.topicUrl})`;

const isUnwanted = all(not(hubLeases.isEnding), not(isWanted));

/** A condition on `feed_links` and `feed_documents`. */
const lacksLease = all(
  isNotNull(feedDocuments.hubUrl),
  mayUseHub,
  sql`not exists (select from ${hubLeases} where ${hubLeases.feedLinkId} = ${feedLinks.id})`,
);

const newSecret = (keyring: Keyring) => keyring.seal(randomBytes(32).toString('hex'));

function queueRequests(tx: Transaction, leases: Pick<HubLeaseRow, 'id' | 'hubUrl'>[], now: number): Promise<void> {
  const subjects = leases.map(({ id, hubUrl }) => ({ id, time: new Date(now), urlToFetch: hubUrl }));
  return queueTasks(tx, 'hub_request', subjects);
}

/** Unsubscribes the leases that are no longer wanted. With `linkIds`, it looks only at those links and at deleted ones. */
async function endUnwantedLeases({ db, clock }: CollectorOptions, linkIds?: number[]): Promise<number> {
  const { id, feedLinkId, hubUrl } = hubLeases;
  const isInScope = linkIds && or(isOneOf(feedLinkId, linkIds), isNull(feedLinkId));
  const unwanted = all(isInScope, isUnwanted);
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
async function addMissingLeases({ db, clock, keyring, publicUrl }: CollectorOptions, linkIds?: number[]) {
  const [hubUrl, topicUrl] = [sql<string>`${feedDocuments.hubUrl}`, sql<string>`${feedDocuments.topicUrl}`];
  await db.transaction(async (tx) => {
    const links = await tx
      .select({ feedLinkId: feedLinks.id, linkUrl: feedLinks.url, hubUrl, topicUrl })
      .from(feedLinks)
      .innerJoin(feedDocuments, eq(feedDocuments.feedLinkId, feedLinks.id))
      .where(all(linkIds && isOneOf(feedLinks.id, linkIds), lacksLease))
      .orderBy(feedLinks.id)
      .limit(BATCH_SIZE)
      .for('key share', { of: feedLinks, skipLocked: true });
    const dueAt = new Date(clock.now());
    const rows = links.map((link) => ({ ...link, callbackBase: publicUrl(), secret: newSecret(keyring), dueAt }));
    if (rows.length > 0) await tx.execute(sql`${insertRows(hubLeases, rows)} on conflict do nothing`);
  });
}

/** Subscribes or renews the leases that are due, and forgets those whose ending was never verified. */
function requestDueLeases({ db, clock, keyring, publicUrl }: CollectorOptions): Promise<number> {
  const { id, hubUrl, attempts, isEnding, dueAt, secret } = hubLeases;
  const now = clock.now();
  return db.transaction(async (tx) => {
    const due = await tx
      .select({ id, hubUrl, attempts, isEnding, secret })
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
      secret: keyring.canOpen(lease.secret) ? lease.secret : newSecret(keyring),
      attempts: lease.attempts + 1,
      hasFailed: lease.attempts > 0,
      dueAt: new Date(now + backOff(lease.attempts + 1, RETRIES)),
    }));
    if (rows.length > 0) await tx.execute(updateRows(hubLeases, id, rows));
    await queueRequests(tx, asked, now);
    return asked.length;
  });
}

/** After the public URL has changed, hubs hold callbacks that may lead nowhere. */
async function renewMovedCallbacks({ db, clock, publicUrl }: CollectorOptions): Promise<void> {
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

/** Keeps a lease for each link that names a hub, and for no other. */
export function startKeepingLeases(context: CollectorOptions) {
  const requests = startHubRequests(context, isWanted);
  const noted = new Set<number>();
  let hasStarted = false;
  let reviewedAt = context.clock.now();
  let needsReview = true;

  const job = whenWoken(context, 'hub-leases', SPACING, async () => {
    if (!hasStarted) await renewMovedCallbacks(context);
    hasStarted = true;
    const linkIds = needsReview ? undefined : [...noted];
    needsReview = false;
    noted.clear();
    const ended = await endUnwantedLeases(context, linkIds);
    if (linkIds?.length !== 0) await addMissingLeases(context, linkIds);
    if (ended + (await requestDueLeases(context)) > 0) requests.wake();
  });
  context.lookout.watch(job, (now) => {
    const hasLostLink = all(isNull(hubLeases.feedLinkId), not(hubLeases.isEnding));
    return sql`exists (select from ${hubLeases} where ${lte(hubLeases.dueAt, new Date(now))})
      or exists (select from ${hubLeases} where ${hasLostLink})`;
  });

  function review(): void {
    needsReview = true;
    job.wake();
  }
  context.lookout.watch({ wake: review }, (now) => {
    if (now - reviewedAt < REVIEW_INTERVAL) return undefined;
    reviewedAt = now;
    return sql`${!hasStarted} or exists (select from ${hubLeases} where ${isUnwanted}) or exists (
      select from ${feedLinks} join ${feedDocuments} on ${feedDocuments.feedLinkId} = ${feedLinks.id} where ${lacksLease})`;
  });

  return {
    stop: together(job, requests).stop,
    /** Says that a link has a new document, which may name another hub. */
    noteDocument(linkId: number): void {
      noted.add(linkId);
      job.wake();
    },
  };
}
