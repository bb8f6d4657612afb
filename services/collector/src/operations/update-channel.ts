import { type Caller, requireRole } from '@freshet/core/access';
import { readName } from '@freshet/core/requests.ts';
import { editAccount } from '@freshet/core/subscriptions';
import type { UpdateChannelRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { changeRule, loadChannels, readRuleChange } from '../subscriptions/channel-rules.ts';

export async function updateChannel(app: App, caller: Caller, request: UpdateChannelRequest) {
  requireRole(caller, 'member');
  const name = readName('channel', request.channel);
  const change = readRuleChange(request);
  await editAccount(app, caller, (edit) => changeRule(edit, name, change));
  const [channel] = await loadChannels(app, caller.accountId, [name]);
  return { channel };
}
