import type { Caller } from '@freshet/core/access';
import { pageByName } from '@freshet/core/requests.ts';
import { channelLinks, channelRules } from '@freshet/db';
import type { ListChannelsRequest } from '@freshet/proto';
import { sql } from 'drizzle-orm';
import type { App } from '../app.ts';
import { loadChannels } from '../subscriptions/channel-rules.ts';

export async function listChannels(app: App, { accountId }: Caller, request: ListChannelsRequest) {
  const { page, nextPageToken } = await pageByName('channels', request, (after, limit) =>
    app.db.execute<{ name: string }>(sql`
      select channel as name from (
        select channel from ${channelLinks} where account_id = ${accountId}
        union select channel from ${channelRules} where account_id = ${accountId}
      ) names where channel collate "C" > ${after} order by channel collate "C" limit ${limit}`),
  );
  const names = page.map(({ name }) => name);
  return { channels: await loadChannels(app, accountId, names), nextPageToken };
}
