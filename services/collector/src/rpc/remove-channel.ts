import type { Caller } from '@freshet/core/access';
import type { RemoveChannelRequest } from '@freshet/proto';
import type { Context } from '../context.ts';
import { editAccount } from '../links/account-edit.ts';
import { deleteChannel } from '../links/channel-rules.ts';
import { readChannel } from '../links/channels.ts';

export async function removeChannel(context: Context, request: RemoveChannelRequest, caller: Caller) {
  const name = readChannel('channel', request.channel);
  const { linkIds } = await editAccount(context, caller, (edit) => deleteChannel(edit, name));
  return { feedLinkCount: linkIds.length };
}
