import { toJsonString } from '@bufbuild/protobuf';
import { feedLinks } from '@freshet/db';
import { FeedLinkOverridesSchema } from '@freshet/proto';
import type { Context } from '../context.ts';
import { channelsOfLink } from '../links/channels.ts';
import { overridesToWire } from '../links/overrides.ts';
import { writeOpml } from '../parse/opml.ts';

export async function exportOpml({ db }: Context) {
  const rows = await db.select({ link: feedLinks, channels: channelsOfLink }).from(feedLinks).orderBy(feedLinks.id);
  const outlines = rows.map(({ link, channels }) => {
    const overrides = toJsonString(FeedLinkOverridesSchema, overridesToWire(link));
    const title = link.title ?? link.feedTitle;
    return { url: link.url, title, siteUrl: link.siteUrl, channels, overrides: overrides === '{}' ? '' : overrides };
  });
  return { opml: Buffer.from(writeOpml(outlines)) };
}
