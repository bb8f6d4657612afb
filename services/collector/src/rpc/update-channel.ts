import type { Caller } from '@freshet/core/access';
import type { UpdateChannelRequest } from '@freshet/proto';
import type { Context } from '../context.ts';
import { editAccount } from '../links/account-edit.ts';
import { changeRule, readRuleChange } from '../links/channel-rules.ts';
import { readChannel } from '../links/channels.ts';
import { loadChannels } from '../links/list-channels.ts';

export async function updateChannel(context: Context, request: UpdateChannelRequest, caller: Caller) {
  const name = readChannel('channel', request.channel);
  const change = readRuleChange(request);
  await editAccount(context, caller, (edit) => changeRule(edit, name, change));
  const [channel] = await loadChannels(context, caller.accountId, [name]);
  return { channel };
}
