import { create, fromJson, type JsonValue } from '@bufbuild/protobuf';
import { formatDuration, SECOND } from '@freshet/base/clock';
import { type Caller, requireRole } from '@freshet/core/access';
import { loadLinkSelection } from '@freshet/core/links';
import { readDuration } from '@freshet/core/requests.ts';
import { restFor } from '@freshet/core/subscriptions';
import { recheckIfFull } from '@freshet/core/usage';
import { feedLinkAvailability as availability, feedLinks, isOneOf, timeParam } from '@freshet/db';
import { type CollectFeedsRequest, type CollectResult, CollectResultSchema, CollectStatus } from '@freshet/proto';
import { and, eq, lte, not, sql } from 'drizzle-orm';
import type { App } from '../app.ts';
import { isDeferred } from '../polling/claim.ts';
import { asOwnResults } from '../polling/own-window.ts';
import { MAX_URGENT_LINKS, requestPolls } from '../polling/request-polls.ts';
import { isSelectedLink } from '../subscriptions/stored-links.ts';

// The call only marks links as requested, then watches them. Whichever copies have room do the polling, and
// what is not done by the deadline needs no handing over. A poll that is already under way is joined, unless the
// publisher has answered it by then.

const MAX_WAIT = 30 * SECOND;
/** Kept back from the caller's deadline, to answer in. */
const ANSWER_TIME = 500;

const isOfLink = eq(feedLinks.id, availability.feedLinkId);

const storedResult = (json: unknown) => fromJson(CollectResultSchema, json as JsonValue, { ignoreUnknownFields: true });

/** Gives the links that will be polled, and a result for each named link that this caller may not poll again yet. */
async function requestLinks(app: App, request: CollectFeedsRequest, caller: Caller, now: number) {
  const selection = await loadLinkSelection(app.db, caller, request);
  const recently = readDuration('unless_checked_within', request.unlessCheckedWithin);
  const rest = Math.max(recently ?? 0, restFor(caller, app.settings));
  const isForced = selection.linkIds.length > 0 && recently === undefined;
  const isWanted = isForced
    ? isSelectedLink(selection)
    : and(isSelectedLink(selection, sql`paused is not true`), eq(availability.isActive, true));
  const hasRested = sql`coalesce(${availability.lastCheckedAt} <= ${timeParam(now - rest)}, true)`;
  const links = and(isWanted, rest > 0 ? hasRested : undefined);
  const joins = recently === undefined && !caller.isBounded ? 'unanswered' : 'any';
  const ids = await requestPolls(app, { links, requestedAt: now, joins, isAwaited: true });
  if (recently !== undefined || rest === 0) return { ids, resting: [] };

  const rows = await app.db
    .select({ id: availability.feedLinkId, result: availability.lastResult })
    .from(availability)
    .where(and(isWanted, not(isOneOf(availability.feedLinkId, ids))));
  const notice = `Checked less than ${formatDuration(rest)} ago, so it was not polled again.`;
  // The last result tells, since restoring a link clears its error without polling it.
  const resting = rows.map(({ id, result }) => {
    const last = storedResult(result ?? {});
    const outcome = last.status === CollectStatus.FAILED ? last : { status: CollectStatus.NOT_MODIFIED };
    return { ...create(CollectResultSchema, outcome), feedLinkId: String(id), notice };
  });
  return { ids, resting };
}

async function isAnyPending({ db, clock }: App, ids: number[], requestedAt: Date): Promise<boolean> {
  const pending = await db
    .select({ id: feedLinks.id })
    .from(availability)
    .innerJoin(feedLinks, isOfLink)
    .where(
      and(
        isOneOf(availability.feedLinkId, ids),
        lte(availability.requestedAt, requestedAt),
        sql`not ${isDeferred(clock.now())}`,
      ),
    )
    .limit(1);
  return pending.length > 0;
}

async function loadResults({ db, clock }: App, ids: number[], requestedAt: Date): Promise<CollectResult[]> {
  const rows = await db
    .select({
      id: feedLinks.id,
      isPending: sql<boolean | null>`${lte(availability.requestedAt, requestedAt)}`,
      isDeferred: isDeferred(clock.now()),
      result: availability.lastResult,
    })
    .from(availability)
    .innerJoin(feedLinks, isOfLink)
    .where(isOneOf(availability.feedLinkId, ids))
    .orderBy(feedLinks.id);
  return rows.map((row) => {
    if (!row.isPending) return storedResult(row.result);
    const notice = row.isDeferred
      ? 'The publisher has asked us to wait (Retry-After or 429); the link is polled when that ends.'
      : 'Not finished by the deadline; the poll goes on in the background.';
    return create(CollectResultSchema, { feedLinkId: String(row.id), status: CollectStatus.QUEUED, notice });
  });
}

export async function collectFeeds(app: App, caller: Caller, request: CollectFeedsRequest) {
  requireRole(caller, 'member');
  const { clock, polls, stopping } = app;
  const requestedAt = new Date(clock.now());
  const deadline = +requestedAt + Math.min(MAX_WAIT, caller.timeLeft() - ANSWER_TIME);
  await recheckIfFull(app, caller.accountId);
  const { ids, resting } = await requestLinks(app, request, caller, +requestedAt);
  polls.wake();

  // The more links there are, the more it costs to look.
  const interval = 50 + ids.length / 10;
  const which = ids.length <= MAX_URGENT_LINKS ? 'urgent' : 'routine';
  while (ids.length > 0 && clock.now() < deadline && !caller.signal.aborted && !stopping.aborted) {
    await polls.nextIdle(Math.min(interval, deadline - clock.now()), which);
    if (!(await isAnyPending(app, ids, requestedAt))) break;
  }

  const polled = await asOwnResults(app, caller.accountId, await loadResults(app, ids, requestedAt));
  const results = [...polled, ...resting];
  const count = (status: CollectStatus) => results.filter((result) => result.status === status).length;
  const failed = count(CollectStatus.FAILED);
  const queued = count(CollectStatus.QUEUED);
  return { total: results.length, successful: results.length - failed - queued, failed, queued, results };
}
