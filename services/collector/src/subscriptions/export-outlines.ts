import { toJsonString } from '@bufbuild/protobuf';
import type { Outline } from '@freshet/content/feeds/opml.ts';
import { feedLinkTitle } from '@freshet/core/items';
import { feedLinks, type Queryable, subscriptions } from '@freshet/db';
import { FeedLinkOverridesSchema } from '@freshet/proto';
import { eq } from 'drizzle-orm';
import { channelsOfSubscription } from './channels.ts';
import { overridesToWire } from './overrides.ts';

/** An account's subscriptions as a list's entries, without credentials. */
export async function loadOutlines(db: Queryable, accountId: number): Promise<Outline[]> {
  const { url, siteUrl, charset } = feedLinks;
  const rows = await db
    .select({
      own: subscriptions,
      link: { url, siteUrl, charset },
      title: feedLinkTitle,
      channels: channelsOfSubscription,
    })
    .from(subscriptions)
    .innerJoin(feedLinks, eq(feedLinks.id, subscriptions.feedLinkId))
    .where(eq(subscriptions.accountId, accountId))
    .orderBy(subscriptions.id);
  return rows.map(({ own, link, title, channels }) => ({
    url: link.url,
    title,
    siteUrl: link.siteUrl || own.importedSiteUrl,
    channels,
    overrides: toJsonString(FeedLinkOverridesSchema, overridesToWire(own, link)),
  }));
}
