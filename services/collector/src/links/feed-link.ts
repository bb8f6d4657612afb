import { create } from '@bufbuild/protobuf';
import { timestampFromDate } from '@bufbuild/protobuf/wkt';
import { feedLinkAvailability as availability, feedLinks, type Queryable } from '@freshet/db';
import { type FeedLink, FeedLinkSchema } from '@freshet/proto';
import { eq, type SQL } from 'drizzle-orm';
import { channelsOfLink } from './channels.ts';
import { overridesToWire } from './overrides.ts';

const timestamp = (date: Date | null) => (date ? timestampFromDate(date) : undefined);

/** The one way from stored links to the wire, oldest first. */
export async function loadFeedLinks(db: Queryable, where: SQL | undefined, limit: number): Promise<FeedLink[]> {
  const rows = await db
    .select({ link: feedLinks, health: availability, channels: channelsOfLink })
    .from(feedLinks)
    .innerJoin(availability, eq(availability.feedLinkId, feedLinks.id))
    .where(where)
    .orderBy(feedLinks.id)
    .limit(limit);
  return rows.map(({ link, health, channels }) =>
    create(FeedLinkSchema, {
      id: String(link.id),
      url: link.url,
      title: link.title ?? link.feedTitle,
      siteUrl: link.siteUrl,
      channels,
      overrides: overridesToWire(link),
      availability: {
        isActive: health.isActive,
        consecutiveFailures: health.consecutiveFailures,
        lastError: health.lastError,
        lastCheckedAt: timestamp(health.lastCheckedAt),
        lastSuccessAt: timestamp(health.lastSuccessAt),
        nextCheckAt: timestamp(health.nextCheckAt),
      },
    }),
  );
}
