import {
  feedLinkAvailability as availability,
  columnsNamed,
  feedDocuments,
  feedLinks,
  intervalOf,
  isOneOf,
  items,
  NO_LEASE,
  prunedItems,
  type Queryable,
  subscriptions,
  type Transaction,
  timeParam,
  updateRows,
} from '@freshet/db';
import { and, eq, ne, not, notExists, type SQL, sql } from 'drizzle-orm';
import type { Context } from '../context.ts';
import { dropUnwantedArticles } from './articles.ts';
import { LIMIT_NAMES, linkPollInterval, mostGenerous, type RequestedLimits } from './limits.ts';
import { keepItemsPrivate } from './private-items.ts';
import { hasKeeper } from './selection.ts';

export type LinksContext = Pick<Context, 'clock' | 'settings'>;

const COLLECTION_NAMES = [...LIMIT_NAMES, 'paused', 'pollInterval', 'fullText'] as const;

/** By link, and distinct: a thousand accounts that override nothing give one row. */
export async function loadRequestedLimits(db: Queryable, linkIds: number[], exceptAccountId?: number) {
  const rows = await db
    .selectDistinct({
      ...columnsNamed(subscriptions, ...COLLECTION_NAMES, 'archive'),
      id: subscriptions.feedLinkId,
    })
    .from(subscriptions)
    .where(
      and(
        isOneOf(subscriptions.feedLinkId, linkIds),
        exceptAccountId ? ne(subscriptions.accountId, exceptAccountId) : undefined,
      ),
    );
  const requested = new Map(linkIds.map((id): [number, RequestedLimits[]] => [id, []]));
  for (const { id, ...limits } of rows) requested.get(id)?.push(limits);
  return requested;
}

/** Has the next polls read every entry of the links, since one that was pruned may now be wanted. */
export async function rereadDocuments(tx: Transaction, linkIds: number[]): Promise<void> {
  if (linkIds.length === 0) return;
  await tx.update(feedDocuments).set({ readWith: '' }).where(isOneOf(feedDocuments.feedLinkId, linkIds));
}

/** Links that nobody follows keep only their saved items, and no credentials. With none saved, they go. */
async function releaseLinks(tx: Transaction, ids: number[], now: number): Promise<void> {
  await tx.delete(items).where(and(isOneOf(items.feedLinkId, ids), not(hasKeeper)));
  const itsItems = tx.select({ id: items.id }).from(items).where(eq(items.feedLinkId, feedLinks.id));
  await tx.delete(feedLinks).where(and(isOneOf(feedLinks.id, ids), notExists(itsItems)));

  await keepItemsPrivate(tx, ids);
  await tx.update(feedLinks).set({ authorization: null, requestHeaders: null }).where(isOneOf(feedLinks.id, ids));
  // Whoever subscribes next is given the feed's entries afresh, as on a first poll.
  await tx
    .update(items)
    .set({ isRemoved: true })
    .where(and(isOneOf(items.feedLinkId, ids), not(items.isRemoved)));
  await tx.delete(feedDocuments).where(isOneOf(feedDocuments.feedLinkId, ids));
  await tx.delete(prunedItems).where(isOneOf(prunedItems.feedLinkId, ids));
  await tx
    .update(availability)
    .set({ lastSuccessAt: new Date(now), requestedAt: null, ...NO_LEASE })
    .where(isOneOf(availability.feedLinkId, ids));
}

/** The soonest that a poll may be brought forward to: not within Retry-After, nor within `rest` of the last one. */
const soonestCheck = (now: number, rest: number): SQL =>
  sql`greatest(${timeParam(now)}, ${availability.retryAt}, ${availability.lastCheckedAt} + ${intervalOf(rest)})`;

/** The next check, brought forward that far. A paused link has none, and keeps none. */
export const checkSoon = (now: number, rest: number): SQL =>
  sql`case when ${availability.nextCheckAt} is not null then ${soonestCheck(now, rest)} end`;

/** A paused link has no next check, a resumed one is due at once, and a shorter interval brings the next check forward. */
async function reschedule(tx: Transaction, { clock, settings }: LinksContext, ids: number[], rest: number) {
  const now = clock.now();
  const interval = intervalOf(linkPollInterval(settings));
  const nextCheckAt = sql`case
    when ${feedLinks.paused} then null
    when ${availability.nextCheckAt} is null then ${soonestCheck(now, rest)}
    else greatest(${availability.retryAt}, least(${availability.nextCheckAt}, ${timeParam(now)} + ${interval}))
  end`;
  await tx
    .update(availability)
    .set({ nextCheckAt })
    .from(feedLinks)
    .where(and(eq(feedLinks.id, availability.feedLinkId), isOneOf(feedLinks.id, ids)));
}

/**
 * Brings locked links in line with their subscriptions, after any of those began, changed or ended. A link that
 * resumes waits until `rest` has passed since its last poll. Gives the links that now want full text, and those
 * whose window has changed.
 */
export async function reconcileLinks(tx: Transaction, context: LinksContext, ids: number[], rest = 0) {
  const requested = await loadRequestedLimits(tx, ids);
  const links = await tx
    .select(columnsNamed(feedLinks, ...COLLECTION_NAMES, 'id'))
    .from(feedLinks)
    .where(isOneOf(feedLinks.id, ids));
  const changes = links.flatMap((before) => {
    const wanted = mostGenerous(requested.get(before.id) ?? [], context.settings);
    return COLLECTION_NAMES.some((name) => wanted[name] !== before[name])
      ? { before, after: { ...wanted, id: before.id } }
      : [];
  });
  const idsWhere = (test: (change: (typeof changes)[number]) => unknown) =>
    changes.filter(test).map(({ after }) => after.id);

  const rows = changes.map(({ after }) => after);
  if (rows.length > 0) await tx.execute(updateRows(feedLinks, feedLinks.id, rows));
  const retimed = idsWhere(
    ({ before, after }) => before.paused !== after.paused || before.pollInterval !== after.pollInterval,
  );
  if (retimed.length > 0) await reschedule(tx, context, retimed, rest);
  await rereadDocuments(
    tx,
    idsWhere(({ before, after }) => before.retention !== after.retention),
  );
  await dropUnwantedArticles(tx, ids);
  const abandoned = ids.filter((id) => requested.get(id)?.length === 0);
  if (abandoned.length > 0) await releaseLinks(tx, abandoned, context.clock.now());
  return {
    haveNewWindow: idsWhere(({ before, after }) => before.itemCutoff !== after.itemCutoff),
    wantFullText: idsWhere(({ before, after }) => after.fullText && !before.fullText),
  };
}
