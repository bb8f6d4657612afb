import { type Caller, requireRole } from '@freshet/core/access';
import { channelsOfAccount } from '@freshet/core/links';
import { pageByName, readName } from '@freshet/core/requests.ts';
import { editAccount } from '@freshet/core/subscriptions';
import type {
  ListChannelsRequest,
  RemoveChannelRequest,
  RenameChannelRequest,
  UpdateChannelRequest,
} from '@freshet/proto';
import { sql } from 'drizzle-orm';
import type { App } from '../app.ts';
import {
  changeRule,
  deleteChannel,
  loadChannels,
  moveChannel,
  readRuleChange,
} from '../subscriptions/channel-rules.ts';

export async function listChannels(app: App, { accountId }: Caller, request: ListChannelsRequest) {
  const { page, nextPageToken } = await pageByName('channels', request, (after, limit) =>
    app.db.execute<{ name: string }>(sql`
      select channel as name from ${channelsOfAccount(accountId)} where channel collate "C" > ${after}
      group by channel order by channel collate "C" limit ${limit}`),
  );
  const names = page.map(({ name }) => name);
  return { channels: await loadChannels(app, accountId, names), nextPageToken };
}

export async function updateChannel(app: App, caller: Caller, request: UpdateChannelRequest) {
  requireRole(caller, 'member');
  const name = readName('channel', request.channel);
  const change = readRuleChange(request);
  await editAccount(app, caller, (edit) => changeRule(edit, name, change));
  const [channel] = await loadChannels(app, caller.accountId, [name]);
  return { channel };
}

export async function renameChannel(app: App, caller: Caller, request: RenameChannelRequest) {
  requireRole(caller, 'member');
  const oldName = readName('channel', request.channel);
  const newName = readName('new_name', request.newName);
  return { feedLinkCount: await editAccount(app, caller, (edit) => moveChannel(edit, oldName, newName)) };
}

export async function removeChannel(app: App, caller: Caller, request: RemoveChannelRequest) {
  requireRole(caller, 'member');
  const name = readName('channel', request.channel);
  const { linkIds } = await editAccount(app, caller, (edit) => deleteChannel(edit, name));
  return { feedLinkCount: linkIds.length };
}
