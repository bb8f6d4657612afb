import { SECOND } from '@freshet/base/clock';
import { LIMIT_NAMES } from '@freshet/core/links';
import { isOnlyForFullAccounts } from '@freshet/core/usage';
import {
  all,
  arrayOf,
  arrayText,
  feedLinkAvailability as availability,
  builtOnce,
  columnsNamed,
  feedDocuments,
  feedLinks,
  Leases,
  type Queryable,
  subscriptions,
  timeParam,
  timeText,
  UNNAMED,
} from '@freshet/db';
import { type Column, desc, eq, getTableColumns, isNotNull, not, type Placeholder, type SQL, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { fullHosts, isHostPaused } from '../queue/host-turns.ts';

export type LeasedLink = Awaited<ReturnType<ReturnType<typeof prepareClaim>['execute']>>[number];

/** What a claim may take. */
interface Room {
  count: number;
  perHost: number;
  /** The hosts that can take fewer than `perHost`, with how many. */
  narrowedHosts: Map<string, number>;
  fullAccounts: number[];
}

type Time = number | Placeholder;

/** The links that are due for one reason, and since when. */
interface DueLinks {
  where(now: Time): SQL;
  since: Column;
}

export const pollLeases = new Leases(availability, availability.feedLinkId, 30 * SECOND);

/** Links with several subscribers take turns as one more account, so that no subscriber's own load delays them. */
const accountOfLink = sql`(
  select case when count(*) = 1 then min(account_id) else 0 end
  from (select account_id from ${subscriptions} where ${subscriptions.feedLinkId} = ${feedLinks.id} limit 2) subscribers)`;

/** Whether the publisher has asked to be left alone for now: by Retry-After, or by a 429 from the link's host. */
export const isDeferred = (now: Time): SQL<boolean> =>
  sql`(coalesce(${availability.retryAt} > ${timeParam(now)}, false) or ${isHostPaused('collect', feedLinks.host, now)})`;

/** Whether a link is due. With polling off, only links with an interval of their own ever are. */
export const isScheduled = ({ clock, settings }: CollectorOptions, now: Time = clock.now()): SQL =>
  all(
    sql`${availability.nextCheckAt} <= ${timeParam(now)}`,
    settings.pollInterval === Infinity && isNotNull(feedLinks.pollInterval),
  );

const fromClaimable = (where: SQL, now: Time) => sql`
  from ${availability} join ${feedLinks} on ${feedLinks.id} = ${availability.feedLinkId}
  where ${where} and ${pollLeases.isFree(now)} and not ${isDeferred(now)}`;

const { knownFingerprints: _, ...lastDocument } = getTableColumns(feedDocuments);
const link = {
  ...columnsNamed(feedLinks, 'id', 'url', 'host', 'authorization', 'requestHeaders'),
  ...columnsNamed(feedLinks, 'charset', 'fromPage', 'pageRule', ...LIMIT_NAMES),
};

/** It is planned at each run: a plan that was made for a few links would take minutes once an import has added many. */
function prepareClaim(db: Queryable, { where, since }: DueLinks, newestFirst: boolean) {
  const [now, count] = [sql.placeholder('now'), sql.placeholder('count')];
  const fullAccounts = arrayOf(sql.placeholder('fullAccounts'), 'bigint');
  const hasRoom = sql`${feedLinks.host} <> all(${arrayOf(sql.placeholder('fullHosts'), 'text')})
    and (cardinality(${fullAccounts}) = 0 or ${accountOfLink} <> all(${fullAccounts}))`;
  const spareOfHost = sql`coalesce((${sql.placeholder('narrowedHosts')}::jsonb ->> host)::int, ${sql.placeholder('perHost')})`;
  const picked = sql`
    select id from (
      select id, host, row_number() over (partition by host order by ${newestFirst ? sql`since desc` : sql`since`}) as nth
      from (
        select ${feedLinks.id} as id, ${feedLinks.host} as host, ${since} as since
        ${fromClaimable(all(where(now), hasRoom), now)}
        order by ${newestFirst ? desc(since) : since} limit ${count} for update of ${availability} skip locked
      ) due
    ) ranked where nth <= ${spareOfHost}`;
  const { feedLinkId: id, leaseToken, lastSuccessAt, isUrgent, requestedAt, traceParent } = availability;
  const claimed = db
    .$with('claimed')
    .as(
      pollLeases
        .take(db, now, picked, { lastRequestedAt: null, needsNewPoll: false })
        .returning({ id, leaseToken, lastSuccessAt, isUrgent, requestedAt, traceParent }),
    );
  return db
    .with(claimed)
    .select({
      id: feedLinks.id,
      link,
      /** Whose turn the poll takes. */
      accountId: accountOfLink.mapWith(Number),
      leaseToken: sql<string>`${claimed.leaseToken}`,
      lastSuccessAt: claimed.lastSuccessAt,
      isUrgent: claimed.isUrgent,
      isOnlyForFullAccounts,
      /** Of the call that asked for this poll. */
      traceParent: sql<string | null>`case when ${claimed.requestedAt} is not null then ${claimed.traceParent} end`,
      lastDocument,
    })
    .from(claimed)
    .innerJoin(feedLinks, eq(feedLinks.id, claimed.id))
    .leftJoin(feedDocuments, eq(feedDocuments.feedLinkId, claimed.id))
    .prepare(UNNAMED);
}

/**
 * The links that someone waits for, or the rest. Those asked for and those that the schedule makes due take turns.
 * So do the oldest and the newest of each, so a huge import or round holds up neither what came before it nor after.
 */
export function pollQueue(context: CollectorOptions, which: 'urgent' | 'routine') {
  const { requestedAt, nextCheckAt, isUrgent } = availability;
  const dueLinks: DueLinks[] =
    which === 'urgent'
      ? [{ where: () => all(isNotNull(requestedAt), sql`${isUrgent}`), since: requestedAt }]
      : [
          { where: () => all(isNotNull(requestedAt), not(isUrgent)), since: requestedAt },
          { where: (now) => all(isScheduled(context, now), not(isUrgent)), since: nextCheckAt },
        ];
  const claims = dueLinks.map((links) => ({
    oldest: builtOnce((db) => prepareClaim(db, links, false)),
    newest: builtOnce((db) => prepareClaim(db, links, true)),
  }));
  let turn = 0;
  return {
    isDue: (now: number): SQL =>
      sql.join(
        dueLinks.map(({ where }) => sql`exists (select ${fromClaimable(where(now), now)})`),
        sql` or `,
      ),
    async claim({ count, perHost, narrowedHosts, fullAccounts }: Room): Promise<LeasedLink[]> {
      for (const { oldest, newest } of turn % 2 === 0 ? claims : claims.toReversed()) {
        const leased = await (turn % 4 < 2 ? oldest : newest)(context.db).execute({
          now: timeText(context.clock.now()),
          count,
          perHost,
          narrowedHosts: JSON.stringify(Object.fromEntries(narrowedHosts)),
          fullHosts: arrayText(fullHosts(narrowedHosts)),
          fullAccounts: arrayText(fullAccounts),
        });
        if (leased.length === 0) continue;
        turn++;
        return leased;
      }
      return [];
    },
  };
}

/** Hands back a link that could not be asked, not to be claimed again before `until`. Its health stays as it was. */
export function deferLink({ db }: CollectorOptions, leased: LeasedLink, until: number): Promise<void> {
  const { nextCheckAt } = availability;
  return pollLeases.release(db, leased, {
    retryAt: new Date(until),
    nextCheckAt: sql`case when ${nextCheckAt} < ${timeParam(until)} then ${timeParam(until)} else ${nextCheckAt} end`,
  });
}
