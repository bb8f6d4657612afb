import { toJson } from '@bufbuild/protobuf';
import { usesWebSub } from '@freshet/base/settings';
import { appendChanges, appendRemovals } from '@freshet/core/items';
import { type Address, limitsOf } from '@freshet/core/links';
import {
  type AvailabilityRow,
  feedLinkAvailability as availability,
  type FeedLinkRow,
  feedDocuments,
  feedEntryKeys,
  feedLinks,
  hubLeases,
  isOneOf,
  subscriptions,
  type Transaction,
  updateRows,
  upsertRows,
} from '@freshet/db';
import { FetchError } from '@freshet/net';
import { type CollectResult, CollectResultSchema } from '@freshet/proto';
import { and, eq, isNotNull, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import type { PollOutcome, SuccessfulPoll } from './fetch-feed.ts';
import { removeWithdrawn } from './remove-withdrawn.ts';
import { requestAfter } from './request-polls.ts';
import { leftOutOf, resultOf } from './result.ts';
import { saveItems, type Written } from './save-items.ts';
import { healthAfter } from './schedule.ts';
import { seekIcons } from './seek-icons.ts';

export interface Poll {
  linkId: number;
  /** The poll is saved only while this lease stands. AddFeedLink has none, and ends any that does. */
  leaseToken?: string;
  outcome: PollOutcome;
  /** When the publisher answered; now, if absent. */
  answeredAt?: number;
}

type Locked = Poll & { link: FeedLinkRow; before: AvailabilityRow; hubLeaseEnd: Date | null };

/** Locks the links, and drops the polls of those that were removed or are now leased to someone else. */
async function lockAndFence(tx: Transaction, polls: Poll[]): Promise<Locked[]> {
  const rows = await tx
    .select({ link: feedLinks, before: availability, hubLeaseEnd: hubLeases.expiresAt })
    .from(feedLinks)
    .innerJoin(availability, eq(availability.feedLinkId, feedLinks.id))
    // A lease counts only once its hub has shown that it pushes.
    .leftJoin(hubLeases, and(eq(hubLeases.feedLinkId, feedLinks.id), isNotNull(hubLeases.lastPushAt)))
    .where(
      isOneOf(
        feedLinks.id,
        polls.map((poll) => poll.linkId),
      ),
    )
    .orderBy(feedLinks.id)
    .for('no key update', { of: [feedLinks, availability] });
  const rowsById = new Map(rows.map((row) => [row.link.id, row]));
  return polls.flatMap((poll) => {
    const row = rowsById.get(poll.linkId);
    return row && (!poll.leaseToken || poll.leaseToken === row.before.leaseToken) ? { ...poll, ...row } : [];
  });
}

/** Gives the links the titles and descriptions that their documents have, and returns them so. What one lacks stays. */
async function describeLinks(tx: Transaction, successes: (Locked & { outcome: SuccessfulPoll })[]) {
  const described = successes.map(({ link, outcome: { document } }) => {
    const now = {
      id: link.id,
      feedTitle: document?.title || link.feedTitle,
      description: document?.description || link.description,
      siteUrl: document?.siteUrl || link.siteUrl,
      language: document?.language || link.language,
      iconUrl: document?.iconUrl || link.iconUrl,
    };
    return {
      link,
      now,
      isChanged: Object.entries(now).some(([field, value]) => link[field as keyof typeof now] !== value),
    };
  });
  const rows = described.flatMap(({ now, isChanged }) => (isChanged ? now : []));
  if (rows.length > 0) await tx.execute(updateRows(feedLinks, feedLinks.id, rows));
  return described.map(({ link, now }) => ({ ...link, ...now }));
}

/**
 * Follows a locked link's permanent move. Within an account an address is one subscription, so when every subscriber
 * already follows a link there, both stay as they are. Fewer cannot hold it back, or the others would lose the feed
 * with its old address. The other link's id is given if every subscriber may know it.
 */
async function moveLink(tx: Transaction, id: number, address: Address): Promise<number | undefined> {
  // Moves take turns, so that of two links that converge, the second sees the first.
  await tx.execute(sql`select pg_advisory_xact_lock(hashtextextended('freshet moves', 0))`);
  const subscribers = sql`select account_id from ${subscriptions} where feed_link_id = ${id}`;
  const [twins] = await tx.execute<{ ids: string[] | null }>(sql`
    select json_agg(distinct feed_link_id::text) as ids
    from ${feedLinks} join ${subscriptions} on feed_link_id = ${feedLinks.id}
    where url = ${address.url} and feed_link_id <> ${id} and account_id in (${subscribers})
    having count(distinct account_id) = (select count(*) from (${subscribers}) everyone)`);
  // Credentials that stay are not written back, since a start may have given them a new key meanwhile.
  const { url, host, authorization, requestHeaders } = address;
  const moved = authorization || requestHeaders ? { url, host } : address;
  if (!twins) await tx.update(feedLinks).set(moved).where(eq(feedLinks.id, id));
  return twins?.ids?.length === 1 ? Number(twins.ids[0]) : undefined;
}

/** Saves polls: items, validators, health and schedule together, or not at all. It must end the transaction. */
export async function savePolls(
  { clock, settings }: CollectorOptions,
  tx: Transaction,
  polls: Poll[],
): Promise<CollectResult[]> {
  const locked = await lockAndFence(tx, polls);
  if (locked.length === 0) return [];
  const now = clock.now();
  const successes = locked.filter(
    (poll): poll is Locked & { outcome: SuccessfulPoll } => !(poll.outcome instanceof FetchError),
  );

  const documents = successes.flatMap(({ linkId, before, outcome: { document } }) =>
    document ? { linkId, document, isFirst: before.lastSuccessAt === null } : [],
  );
  const removed = await removeWithdrawn(tx, documents);
  const { added, updated } = await saveItems(tx, documents, settings, now);
  const remembered = successes.flatMap(({ linkId, outcome }) =>
    outcome.isRememberedAlready ? [] : { ...outcome.remembered, feedLinkId: linkId },
  );
  if (remembered.length > 0) await tx.execute(upsertRows(feedDocuments, feedDocuments.feedLinkId, remembered));
  const entryKeys = documents.map(({ linkId, document }) => ({ feedLinkId: linkId, entryKeys: document.entryKeys }));
  if (entryKeys.length > 0) await tx.execute(upsertRows(feedEntryKeys, feedEntryKeys.feedLinkId, entryKeys));
  const described = await describeLinks(tx, successes);
  if (settings.enrich === 'on') await seekIcons(tx, described, now);
  const twins = new Map<number, number | undefined>();
  for (const { linkId, outcome } of successes) {
    if (outcome.movedTo) twins.set(linkId, await moveLink(tx, linkId, outcome.movedTo));
  }

  const ended = locked.map(({ link, before, hubLeaseEnd, outcome, answeredAt = now }) => {
    const limits = limitsOf(link, settings);
    const isOurs = (item: Written) => item.feedLinkId === link.id;
    const newItems = added.filter(isOurs);
    const hidden = newItems.filter((item) => now - +item.time >= limits.displayMaxAge).length;
    const document = outcome instanceof FetchError ? undefined : outcome.document;
    const saved = {
      added: newItems.length,
      updated: updated.filter(isOurs).length,
      hidden,
      twinId: twins.get(link.id),
    };
    const isPushed = usesWebSub(settings) && newItems.length === 0;
    const health = healthAfter(before, outcome, newItems.length > 0, {
      now,
      ownInterval: link.pollInterval,
      interval: settings.pollInterval,
      displayMaxAge: limits.displayMaxAge,
      pushedUntil: isPushed ? hubLeaseEnd?.getTime() : undefined,
      jitter: Math.random(),
    });
    const row: AvailabilityRow = {
      ...before,
      ...health,
      ...(document && leftOutOf(document, limits)),
      nextCheckAt: link.paused ? null : health.nextCheckAt,
      ...requestAfter(before, answeredAt),
      leaseToken: null,
      leasedUntil: null,
    };
    const result = resultOf(row, outcome, saved, limits);
    return { result, row: { ...row, lastResult: toJson(CollectResultSchema, result) } };
  });
  await tx.execute(
    updateRows(
      availability,
      availability.feedLinkId,
      ended.map(({ row }) => row),
    ),
  );

  await appendRemovals(tx, removed, now);
  await appendChanges(
    tx,
    added.map((item) => item.id),
    updated.map((item) => item.id),
  );
  return ended.map(({ result }) => result);
}
