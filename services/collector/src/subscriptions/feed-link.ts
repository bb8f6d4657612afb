import { create } from '@bufbuild/protobuf';
import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import { usesWebSub } from '@freshet/base/settings';
import { countsOnDisplay, feedLinkIconUrl, feedLinkSiteUrl, feedLinkTitle } from '@freshet/core/items';
import { channelsOfSubscription, isSelectedSubscription, type LinkSelection, limitsOf } from '@freshet/core/links';
import { OVERRIDE_NAMES, overridesToWire } from '@freshet/core/subscriptions';
import {
  all,
  feedLinkAvailability as availability,
  columnsNamed,
  feedLinks,
  type HubLeaseRow,
  hubLeases,
  subscriptions,
} from '@freshet/db';
import { type FeedLink, FeedLinkSchema, PushStatus } from '@freshet/proto';
import { eq, gt, ne, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { entryKeysToJudge, leftOutBy } from '../polling/own-window.ts';
import { failureOf } from '../polling/result.ts';
import { mayUseHub } from '../websub/leases.ts';

interface LinkPage {
  isActive?: boolean;
  failing?: boolean;
  /** The id of the last subscription of the page before. */
  after?: number;
  limit: number;
}

// Whole rows have twice the columns, and mapping them would be most of the cost of a list.
const SUBSCRIPTION_COLUMNS = columnsNamed(subscriptions, 'id', 'inherited', ...OVERRIDE_NAMES);
const LINK_COLUMNS = {
  ...columnsNamed(feedLinks, 'id', 'url', 'description', 'language', 'ownerAccountId'),
  ...columnsNamed(feedLinks, 'charset', 'fromPage', 'pageRule'),
  title: feedLinkTitle,
  siteUrl: feedLinkSiteUrl,
  iconUrl: feedLinkIconUrl,
};
const HEALTH_COLUMNS = columnsNamed(
  availability,
  'isActive',
  'consecutiveFailures',
  'lastError',
  'reason',
  'publisherStatus',
  'notice',
  'itemsOutsideWindow',
  'cutShort',
  'hasMorePages',
  'lastCheckedAt',
  'lastSuccessAt',
  'nextCheckAt',
  'retryAt',
);

const timestamp = (date: Date | null) => (date ? timestampFromDate(date) : undefined);

function pushesOf(lease: Pick<HubLeaseRow, 'expiresAt' | 'hasFailed' | 'lastPushAt'>, now: number) {
  const withoutGrant = lease.hasFailed ? PushStatus.FAILED : PushStatus.PENDING;
  const pushStatus = +(lease.expiresAt ?? 0) > now ? PushStatus.ACTIVE : withoutGrant;
  return { pushStatus, lastPushAt: timestamp(lease.lastPushAt) };
}

/** The one way from stored subscriptions to the wire, oldest first. Each link comes with its subscription's id. */
export async function loadFeedLinks(context: CollectorOptions, selection: LinkSelection, page: LinkPage) {
  const { db, clock, signer } = context;
  const rows = await db
    .select({
      own: SUBSCRIPTION_COLUMNS,
      link: LINK_COLUMNS,
      interval: feedLinks.pollInterval,
      health: HEALTH_COLUMNS,
      lease: { hasFailed: hubLeases.hasFailed, expiresAt: hubLeases.expiresAt, lastPushAt: hubLeases.lastPushAt },
      entryKeys: entryKeysToJudge,
      channels: channelsOfSubscription,
      unreadCount: sql<number>`counts.unread`,
    })
    .from(subscriptions)
    .innerJoin(feedLinks, eq(feedLinks.id, subscriptions.feedLinkId))
    // The account's own link is never polled, so it has no such row.
    .leftJoin(availability, eq(availability.feedLinkId, subscriptions.feedLinkId))
    .crossJoin(countsOnDisplay(context))
    .leftJoin(hubLeases, all(eq(hubLeases.feedLinkId, feedLinks.id), mayUseHub))
    .where(
      all(
        isSelectedSubscription(selection),
        page.after !== undefined && gt(subscriptions.id, page.after),
        page.isActive !== undefined && eq(sql`coalesce(${availability.isActive}, true)`, page.isActive),
        page.failing !== undefined && (page.failing ? ne : eq)(sql`coalesce(${availability.lastError}, '')`, ''),
      ),
    )
    .orderBy(subscriptions.id)
    .limit(page.limit)
    .prepare('feed_links')
    .execute();
  return rows.map(({ own, link, interval, health, lease, entryKeys, channels, unreadCount }) => ({
    id: own.id,
    feedLink: create(FeedLinkSchema, {
      ...link,
      id: String(link.id),
      iconProxyUrl: signer.proxyUrl(link.iconUrl),
      isPrivate: link.ownerAccountId !== null,
      channels,
      unreadCount,
      overrides: overridesToWire(own, link),
      availability: !health
        ? { isActive: true }
        : {
            ...health,
            ...failureOf(health),
            ...(entryKeys && leftOutBy(limitsOf(own, context.settings), entryKeys, health)),
            lastCheckedAt: timestamp(health.lastCheckedAt),
            lastSuccessAt: timestamp(health.lastSuccessAt),
            nextCheckAt: own.paused ? undefined : timestamp(health.nextCheckAt),
            onlyOnRequest: (interval ?? context.settings.pollInterval) === Infinity,
            ...(lease && usesWebSub(context.settings) && pushesOf(lease, clock.now())),
            retryAt: +(health.retryAt ?? 0) > clock.now() ? timestamp(health.retryAt) : undefined,
          },
    }),
  }));
}

export async function loadFeedLink(
  context: CollectorOptions,
  accountId: number,
  id: number,
): Promise<FeedLink | undefined> {
  const [row] = await loadFeedLinks(context, { accountId, linkIds: [id] }, { limit: 1 });
  return row?.feedLink;
}
