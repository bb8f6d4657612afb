import { type Caller, requireRole } from '@freshet/core/access';
import type { UpdateChannelRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { editAccount } from '../subscriptions/account-edit.ts';
import { changeRule, loadChannels, readRuleChange } from '../subscriptions/channel-rules.ts';
import { readChannel } from '../subscriptions/channels.ts';

export async function updateChannel(app: App, caller: Caller, request: UpdateChannelRequest) {
  requireRole(caller, 'member');
  const name = readChannel('channel', request.channel);
  const change = readRuleChange(request);
  await editAccount(app, caller, (edit) => changeRule(edit, name, change));
  const [channel] = await loadChannels(app, caller.accountId, [name]);
  return { channel };
}
