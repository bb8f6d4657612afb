import { toJson } from '@bufbuild/protobuf';
import { usesWebSub } from '@freshet/base/settings';
import type { Written } from '@freshet/core/items';
import { type Address, keepItemsPrivate, LIMIT_NAMES, limitsOf, withoutKeyedAddresses } from '@freshet/core/links';
import {
  arrayText,
  feedLinkAvailability as availability,
  builtOnce,
  columnsNamed,
  feedDocuments,
  feedEntryKeys,
  feedLinks,
  hubLeases,
  isOneOf,
  NO_LEASE,
  subscriptions,
  type Transaction,
  turnAt,
  updateRows,
  upsertRows,
} from '@freshet/db';
import { FetchError } from '@freshet/net';
import { type CollectResult, CollectResultSchema } from '@freshet/proto';
import { and, eq, isNotNull, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { seekIcons } from '../tasks/icon.ts';
import { planBackfills } from './backfill.ts';
import type { PollOutcome, SuccessfulPoll } from './fetch-feed.ts';
import { requestAfter } from './request-polls.ts';
import { failedResultOf, leftOutOf, successOf } from './result.ts';
import { announce, saveItems } from './save-items.ts';
import { healthAfter } from './schedule.ts';

export interface Poll {
  linkId: number;
  /** The poll is saved only while this lease stands. AddFeedLink has none, and ends any that does. */
  leaseToken?: string;
  outcome: PollOutcome;
  /** When the publisher answered; now, if absent. */
  answeredAt?: number;
}

const DESCRIPTION = ['feedTitle', 'description', 'siteUrl', 'language', 'iconUrl'] as const;

const lockLinks = builtOnce((db) =>
  db
    .select({
      link: {
        ...columnsNamed(feedLinks, 'id', 'url', 'fromPage', 'paused', 'pollInterval', 'checkedIconUrl', 'iconSoughtAt'),
        ...columnsNamed(feedLinks, ...LIMIT_NAMES, ...DESCRIPTION),
      },
      before: {
        ...columnsNamed(availability, 'consecutiveFailures', 'transientFailures', 'lastSuccessAt', 'lastNewItemAt'),
        ...columnsNamed(availability, 'notice', 'itemsOutsideWindow', 'cutShort', 'hasMorePages'),
        ...columnsNamed(availability, 'leaseToken', 'isUrgent', 'lastRequestedAt', 'needsNewPoll'),
      },
      hubLeaseEnd: hubLeases.expiresAt,
    })
    .from(feedLinks)
    .innerJoin(availability, eq(availability.feedLinkId, feedLinks.id))
    // A lease counts only once its hub has shown that it pushes.
    .leftJoin(hubLeases, and(eq(hubLeases.feedLinkId, feedLinks.id), isNotNull(hubLeases.lastPushAt)))
    .where(isOneOf(feedLinks.id, sql.placeholder('ids')))
    .orderBy(feedLinks.id)
    .for('no key update', { of: [feedLinks, availability] })
    .prepare('lock_polled_links'),
);

type Locked = Poll & Awaited<ReturnType<ReturnType<typeof lockLinks>['execute']>>[number];
type Success = Locked & { outcome: SuccessfulPoll };

/** Locks the links, and drops the polls of those that were removed or are now leased to someone else. */
async function lockAndFence(tx: Transaction, polls: Poll[]): Promise<Locked[]> {
  const rows = await lockLinks(tx).execute({ ids: arrayText(polls.map((poll) => poll.linkId)) });
  const rowsById = new Map(rows.map((row) => [row.link.id, row]));
  return polls.flatMap((poll) => {
    const row = rowsById.get(poll.linkId);
    return row && (!poll.leaseToken || poll.leaseToken === row.before.leaseToken) ? Object.assign(row, poll) : [];
  });
}

/** Gives the links the titles and descriptions that their documents have, and returns them so. What one lacks stays. */
async function describeLinks(tx: Transaction, successes: Success[]) {
  const changed: Locked['link'][] = [];
  const described = successes.map(({ link, outcome: { document } }) => {
    if (!document) return link;
    const { title, description, siteUrl, language, iconUrl } = document;
    // The title goes with every item, to read-only callers too.
    const feedTitle = withoutKeyedAddresses([link.url], title).trim();
    const given = { feedTitle, description, siteUrl, language, iconUrl };
    const now = { ...link };
    for (const field of DESCRIPTION) now[field] = given[field] || link[field];
    if (DESCRIPTION.some((field) => now[field] !== link[field])) changed.push(now);
    return now;
  });
  if (changed.length > 0) await tx.execute(updateRows(feedLinks, feedLinks.id, changed));
  return described;
}

/** Stores what lets the next poll do less. A response with no new document only renews what is there. */
async function rememberDocuments(tx: Transaction, successes: Success[]): Promise<void> {
  const documents = [];
  const entryKeys = [];
  const renewed = [];
  for (const { linkId: feedLinkId, outcome } of successes) {
    const { document, remembered, isRememberedAlready } = outcome;
    const { etag, lastModified, cacheControl, expires, newFeedUrl } = remembered;
    if (document) {
      documents.push({ feedLinkId, knownFingerprints: document.knownFingerprints, ...remembered });
      entryKeys.push({ feedLinkId, entryKeys: document.entryKeys });
    } else if (!isRememberedAlready)
      renewed.push({ feedLinkId, etag, lastModified, cacheControl, expires, newFeedUrl });
  }
  if (renewed.length > 0) await tx.execute(updateRows(feedDocuments, feedDocuments.feedLinkId, renewed));
  if (documents.length === 0) return;
  await tx.execute(sql`
    with keys as (${upsertRows(feedEntryKeys, feedEntryKeys.feedLinkId, entryKeys)})
    ${upsertRows(feedDocuments, feedDocuments.feedLinkId, documents)}`);
}

/**
 * Follows a locked link's permanent move. Within an account an address is one subscription, so when every subscriber
 * already follows a link there, both stay as they are. Fewer cannot hold it back, or the others would lose the feed
 * with its old address. The other link's id is given if every subscriber may know it.
 */
async function moveLink(
  tx: Transaction,
  { id, fromPage }: Locked['link'],
  address: Address,
): Promise<number | undefined> {
  // Moves take turns, so that of two links that converge, the second sees the first.
  await tx.execute(turnAt('moves'));
  const subscribers = sql`select account_id from ${subscriptions} where feed_link_id = ${id}`;
  const [twins] = await tx.execute<{ ids: string[] | null }>(sql`
    select json_agg(distinct feed_link_id::text) as ids
    from ${feedLinks} join ${subscriptions} on feed_link_id = ${feedLinks.id}
    where url = ${address.url} and from_page = ${fromPage} and feed_link_id <> ${id} and account_id in (${subscribers})
    having count(distinct account_id) = (select count(*) from (${subscribers}) everyone)`);
  // Credentials that stay are not written back, since a start may have given them a new key meanwhile.
  const { url, host, authorization, requestHeaders } = address;
  const keepsCredentials = authorization || requestHeaders;
  const moved = keepsCredentials ? { url, host } : address;
  if (!twins && !keepsCredentials) await keepItemsPrivate(tx, [id]);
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
  const successes = locked.filter((poll): poll is Success => !(poll.outcome instanceof FetchError));

  const documents = successes.flatMap(({ linkId, before, outcome: { document } }) =>
    document ? { linkId, document, isFirst: before.lastSuccessAt === null } : [],
  );
  const { added, updated, removed } = await saveItems(tx, documents, settings, now);
  await rememberDocuments(tx, successes);
  const described = await describeLinks(tx, successes);
  if (settings.enrich === 'on') await seekIcons(tx, described, now);
  await planBackfills(tx, successes, settings, now);
  const twins = new Map<number, number | undefined>();
  for (const { link, outcome } of successes) {
    if (outcome.movedTo) twins.set(link.id, await moveLink(tx, link, outcome.movedTo));
  }

  const ended = locked.map(({ link, before, hubLeaseEnd, outcome, answeredAt = now }) => {
    const limits = limitsOf(link, settings);
    const isOurs = (item: Written) => item.feedLinkId === link.id;
    const newItems = added.filter(isOurs);
    const hidden = newItems.filter((item) => now - +item.time >= limits.displayMaxAge).length;
    const document = outcome instanceof FetchError ? undefined : outcome.document;
    const twinId = twins.get(link.id);
    const saved = { added: newItems.length, updated: updated.filter(isOurs).length, hidden, twinId };
    const isPushed = usesWebSub(settings) && newItems.length === 0;
    const health = healthAfter(before, outcome, newItems.length > 0, {
      now,
      ownInterval: link.pollInterval,
      interval: settings.pollInterval,
      displayMaxAge: limits.displayMaxAge,
      pushedUntil: isPushed ? hubLeaseEnd?.getTime() : undefined,
      jitter: Math.random(),
    });
    const { notice, itemsOutsideWindow, cutShort, hasMorePages } = document ? leftOutOf(document, limits) : before;
    const row = {
      feedLinkId: link.id,
      notice,
      itemsOutsideWindow,
      cutShort,
      hasMorePages,
      lastResult: null as unknown,
      ...NO_LEASE,
      ...health,
      nextCheckAt: link.paused ? null : health.nextCheckAt,
      ...requestAfter(before, answeredAt),
    };
    const result = outcome instanceof FetchError ? failedResultOf(row) : successOf(row, outcome, saved, limits);
    result.feedLinkId = String(link.id);
    row.lastResult = toJson(CollectResultSchema, result);
    return { result, row };
  });
  const rows = ended.map(({ row }) => row);
  await tx.execute(updateRows(availability, availability.feedLinkId, rows));

  await announce(tx, { added, updated, removed }, now);
  return ended.map(({ result }) => result);
}
