import { feedLinkChannels, feedLinks, items } from '@freshet/db';
import { cutoffOf } from '@freshet/links';
import type { ListChannelsRequest } from '@freshet/proto';
import { invalid, MAX_PAGE_SIZE, pageSizeOf } from '@freshet/requests';
import { count, eq, sql } from 'drizzle-orm';
import type { Context } from '../context.ts';

const tokenAfter = (name: string) => Buffer.from(`channels,${name}`).toString('base64url');

function nameIn(token: string): string {
  const name = Buffer.from(token, 'base64url').toString().slice('channels,'.length);
  if (tokenAfter(name) !== token || name.includes('\0')) throw invalid('page_token is not one that this RPC gave out');
  return name;
}

export async function listChannels({ db, clock, settings }: Context, request: ListChannelsRequest) {
  const size = pageSizeOf(request.pageSize, MAX_PAGE_SIZE);
  // By code point, so that the order is the same whatever the database's locale.
  const sortKey = sql`${feedLinkChannels.channel} collate "C"`;
  const onDisplay = sql`(
    select count(*) from ${items}
    where ${items.feedLinkId} = ${feedLinks.id} and ${items.time} > ${cutoffOf('displayMaxAge', settings, clock.now())})`;
  const rows = await db
    .select({
      name: feedLinkChannels.channel,
      feedLinkCount: count(),
      itemCount: sql`sum(${onDisplay})`.mapWith(Number),
    })
    .from(feedLinkChannels)
    .innerJoin(feedLinks, eq(feedLinks.id, feedLinkChannels.feedLinkId))
    .where(request.pageToken ? sql`${sortKey} > ${nameIn(request.pageToken)}` : undefined)
    .groupBy(feedLinkChannels.channel)
    .orderBy(sortKey)
    .limit(size + 1);
  const channels = rows.slice(0, size);
  const last = channels.at(-1);
  return { channels, nextPageToken: last && rows.length > size ? tokenAfter(last.name) : '' };
}
