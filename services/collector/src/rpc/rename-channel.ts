import type { Caller } from '@freshet/core/access';
import type { RenameChannelRequest } from '@freshet/proto';
import type { Context } from '../context.ts';
import { editAccount } from '../links/account-edit.ts';
import { moveChannel } from '../links/channel-rules.ts';
import { readChannel } from '../links/channels.ts';

export async function renameChannel(context: Context, request: RenameChannelRequest, caller: Caller) {
  const oldName = readChannel('channel', request.channel);
  const newName = readChannel('new_name', request.newName);
  return { feedLinkCount: await editAccount(context, caller, (edit) => moveChannel(edit, oldName, newName)) };
}
