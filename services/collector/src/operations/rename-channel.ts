import { type Caller, requireRole } from '@freshet/core/access';
import type { RenameChannelRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { editAccount } from '../subscriptions/account-edit.ts';
import { moveChannel } from '../subscriptions/channel-rules.ts';
import { readChannel } from '../subscriptions/channels.ts';

export async function renameChannel(app: App, caller: Caller, request: RenameChannelRequest) {
  requireRole(caller, 'member');
  const oldName = readChannel('channel', request.channel);
  const newName = readChannel('new_name', request.newName);
  return { feedLinkCount: await editAccount(app, caller, (edit) => moveChannel(edit, oldName, newName)) };
}
