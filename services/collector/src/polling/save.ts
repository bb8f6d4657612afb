import { toJson } from '@bufbuild/protobuf';
import { usesWebSub } from '@freshet/base/settings';
import { appendChanges, appendRemovals } from '@freshet/core/items';
import { limitsOf } from '@freshet/core/links';
import {
  type AvailabilityRow,
  feedLinkAvailability as availability,
  type FeedLinkRow,
  feedDocuments,
  feedLinks,
  hubLeases,
  isOneOf,
  type Transaction,
  updateRows,
  upsertRows,
} from '@freshet/db';
import { FetchError } from '@freshet/net';
import { type CollectResult, CollectResultSchema } from '@freshet/proto';
import { eq } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import type { PollOutcome, SuccessfulPoll } from './fetch-feed.ts';
import { descriptionAfter } from './link-description.ts';
import { moveLink } from './move-link.ts';
import { removeWithdrawn } from './remove-withdrawn.ts';
import { requestAfter } from './request-polls.ts';
import { documentNotice, resultOf } from './result.ts';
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
    .leftJoin(hubLeases, eq(hubLeases.feedLinkId, feedLinks.id))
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

/** Gives the links the titles and descriptions that their documents have now, and returns them so. */
async function describeLinks(tx: Transaction, successes: (Locked & { outcome: SuccessfulPoll })[]) {
  const described = successes.map(({ link, outcome: { document } }) => ({
    link,
    change: document && descriptionAfter(link, document),
  }));
  const rows = described.flatMap(({ link, change }) => (change ? { id: link.id, ...change } : []));
  if (rows.length > 0) await tx.execute(updateRows(feedLinks, feedLinks.id, rows));
  return described.map(({ link, change }) => ({ ...link, ...change }));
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
    outcome.hadBody ? { ...outcome.remembered, feedLinkId: linkId } : [],
  );
  if (remembered.length > 0) await tx.execute(upsertRows(feedDocuments, feedDocuments.feedLinkId, remembered));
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
      notice: document ? documentNotice(document, limits) : before.notice,
      added: newItems.length,
      updated: updated.filter(isOurs).length,
      hidden,
      twinId: twins.get(link.id),
    };
    const result = resultOf(link.id, outcome, saved, limits);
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
      ...health,
      feedLinkId: link.id,
      nextCheckAt: link.paused ? null : health.nextCheckAt,
      lastResult: toJson(CollectResultSchema, result),
      notice: saved.notice,
      ...requestAfter(before, answeredAt),
      leaseToken: null,
      leasedUntil: null,
    };
    return { result, row };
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
