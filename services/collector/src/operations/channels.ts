import { quote, refusal } from '@freshet/base/errors';
import { type Caller, requireRole } from '@freshet/core/access';
import { countChannels } from '@freshet/core/items';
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
  joinChannels,
  listRules,
  loadChannel,
  readRuleChange,
} from '../subscriptions/channels.ts';

/** The one way from stored channels to the wire. */
async function loadChannels(app: App, accountId: number, names: string[]) {
  const rules = new Map((await listRules(app.db, accountId)).map((rule) => [rule.channel, rule]));
  const noRule = { query: '', tsquery: null, allLinks: false, takesAnyItem: true };
  const channels = names.map((name) => ({ name, ...noRule, ...rules.get(name) }));
  const counts = await countChannels(app.db, app, accountId, channels);
  return channels.map(({ name, query, allLinks }) => ({ ...counts.get(name), name, query, allLinks }));
}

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
  return editAccount(app, caller, async (edit) => {
    const { rule, linkIds } = await deleteChannel(edit, oldName);
    const target = await loadChannel(edit, newName);
    const hasSameRule = target.tsquery === (rule?.tsquery ?? null) && target.allLinks === (rule?.allLinks ?? false);
    if (target.exists && !hasSameRule) {
      const message = `${quote(newName)} is in use and has another query or all_links, so the two cannot merge`;
      throw refusal('CONFLICT', message, { field: 'new_name' });
    }
    if (rule) await changeRule(edit, newName, { query: rule.query, tsquery: rule.tsquery, allLinks: rule.allLinks });
    const joining = linkIds.map((feedLinkId) => ({ feedLinkId, channels: [newName], isNew: false }));
    await joinChannels(edit, joining);
    return { feedLinkCount: linkIds.length };
  });
}

export async function removeChannel(app: App, caller: Caller, request: RemoveChannelRequest) {
  requireRole(caller, 'member');
  const name = readName('channel', request.channel);
  const { linkIds } = await editAccount(app, caller, (edit) => deleteChannel(edit, name));
  return { feedLinkCount: linkIds.length };
}
