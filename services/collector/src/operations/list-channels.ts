import { invalid } from '@freshet/base/errors';
import type { Caller } from '@freshet/core/access';
import { MAX_PAGE_SIZE, pageSizeOf } from '@freshet/core/requests.ts';
import { channelLinks, channelRules } from '@freshet/db';
import type { ListChannelsRequest } from '@freshet/proto';
import { sql } from 'drizzle-orm';
import type { App } from '../app.ts';
import { loadChannels } from '../subscriptions/channel-rules.ts';

const tokenAfter = (name: string) => Buffer.from(`channels,${name}`).toString('base64url');

function nameIn(token: string): string {
  const name = Buffer.from(token, 'base64url').toString().slice('channels,'.length);
  if (tokenAfter(name) !== token || name.includes('\0'))
    throw invalid('page_token', 'is not one that this RPC gave out');
  return name;
}

/** By code point, so that the order is the same whatever the database's locale. */
async function channelNamesAfter({ db }: App, accountId: number, after: string, limit: number) {
  const rows = await db.execute<{ channel: string }>(sql`
    select channel from (
      select channel from ${channelLinks} where account_id = ${accountId}
      union select channel from ${channelRules} where account_id = ${accountId}
    ) names where channel collate "C" > ${after} order by channel collate "C" limit ${limit}`);
  return rows.map((row) => row.channel);
}

export async function listChannels(app: App, { accountId }: Caller, request: ListChannelsRequest) {
  const size = pageSizeOf(request.pageSize, MAX_PAGE_SIZE);
  const names = await channelNamesAfter(app, accountId, request.pageToken && nameIn(request.pageToken), size + 1);
  const channels = await loadChannels(app, accountId, names.slice(0, size));
  const last = channels.at(-1);
  return { channels, nextPageToken: last && names.length > size ? tokenAfter(last.name) : '' };
}
