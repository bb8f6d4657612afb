import { tracer } from '@freshet/base/tracing';
import {
  type AvailabilityRow,
  feedLinkAvailability as availability,
  feedLinks,
  type Queryable,
  timeParam,
} from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';

interface PollRequest {
  /** A condition on `feed_links` and `feed_link_availability`. */
  links: SQL | undefined;
  requestedAt: number;
  /**
   * Which poll that is already under way will do. Any other is followed by a new one. With 'unanswered', it is one
   * that the publisher has yet to answer; news that the feed has changed needs 'none'.
   */
  joins: 'any' | 'unanswered' | 'none';
  /** Someone is waiting, so a few links go ahead of all other polls. */
  isAwaited: boolean;
}

/** A request for more links is a bulk round, however keenly it is awaited. */
export const MAX_URGENT_LINKS = 16;

/** Marks links to be polled ahead of their schedule, and gives their ids. The caller then wakes the polls. */
export async function requestPolls(
  { db }: { db: Queryable },
  { links, requestedAt, joins, isAwaited }: PollRequest,
): Promise<number[]> {
  const time = timeParam(requestedAt);
  // Locked in id order, as saves lock them.
  const rows = await db.execute<{ id: string }>(sql`
    with locked as (
      select array(
        select ${feedLinks.id} from ${availability} join ${feedLinks} on ${feedLinks.id} = ${availability.feedLinkId}
        where ${links ?? sql`true`} order by ${feedLinks.id} for update of ${availability}
      ) as ids
    )
    update ${availability} set
      requested_at = least(requested_at, ${time}),
      last_requested_at = greatest(last_requested_at, ${joins === 'unanswered' ? time : sql`null`}),
      trace_parent = ${tracer?.headers().traceparent ?? null},
      needs_new_poll = needs_new_poll or ${joins === 'none'},
      is_urgent = is_urgent or (${isAwaited} and (select cardinality(ids) from locked) <= ${MAX_URGENT_LINKS})
    where feed_link_id = any((select ids from locked)::bigint[])
    returning feed_link_id as id`);
  return rows.map((row) => Number(row.id));
}

type StoredRequest = Pick<AvailabilityRow, 'requestedAt' | 'isUrgent' | 'lastRequestedAt' | 'needsNewPoll'>;

/** What is left of a link's requests once a poll is saved. Callers who asked before its answer stop waiting. */
export function requestAfter(
  { lastRequestedAt, needsNewPoll, isUrgent }: Omit<StoredRequest, 'requestedAt'>,
  answeredAt: number,
): StoredRequest {
  const stands = needsNewPoll || (lastRequestedAt !== null && +lastRequestedAt >= answeredAt);
  return {
    requestedAt: stands ? new Date(answeredAt) : null,
    isUrgent: stands && isUrgent,
    lastRequestedAt: null,
    needsNewPoll: false,
  };
}
