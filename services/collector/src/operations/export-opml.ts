import { toJsonString } from '@bufbuild/protobuf';
import { OWN_LINK_URL } from '@freshet/base/contract';
import type { Outline } from '@freshet/content/feeds/opml.ts';
import { writeOpml } from '@freshet/content/feeds/write-opml.ts';
import { type Caller, requireRole } from '@freshet/core/access';
import { feedLinkTitle } from '@freshet/core/items';
import { channelsOfSubscription } from '@freshet/core/links';
import { overridesToWire } from '@freshet/core/subscriptions';
import { feedLinks, type Queryable, subscriptions } from '@freshet/db';
import { FeedLinkOverridesSchema } from '@freshet/proto';
import { and, eq, ne } from 'drizzle-orm';
import type { App } from '../app.ts';
import { listRules } from '../subscriptions/channel-rules.ts';

/** An account's subscriptions as a list's entries, without credentials. */
async function loadOutlines(db: Queryable, accountId: number): Promise<Outline[]> {
  const { url, siteUrl, charset, fromPage, pageRule } = feedLinks;
  const rows = await db
    .select({
      own: subscriptions,
      link: { url, siteUrl, charset, fromPage, pageRule },
      title: feedLinkTitle,
      channels: channelsOfSubscription,
    })
    .from(subscriptions)
    .innerJoin(feedLinks, eq(feedLinks.id, subscriptions.feedLinkId))
    .where(and(eq(subscriptions.accountId, accountId), ne(feedLinks.url, OWN_LINK_URL)))
    .orderBy(subscriptions.id);
  return rows.map(({ own, link, title, channels }) => ({
    url: link.url,
    fromPage: link.fromPage,
    title,
    siteUrl: link.siteUrl || own.importedSiteUrl,
    channels,
    overrides: toJsonString(FeedLinkOverridesSchema, overridesToWire(own, link)),
  }));
}

export async function exportOpml({ db }: App, caller: Caller) {
  requireRole(caller, 'member');
  const { accountId } = caller;
  return { opml: Buffer.from(writeOpml(await loadOutlines(db, accountId), await listRules(db, accountId))) };
}
