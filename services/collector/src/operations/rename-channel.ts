import { type Caller, requireRole } from '@freshet/core/access';
import { readName } from '@freshet/core/requests.ts';
import { editAccount } from '@freshet/core/subscriptions';
import type { RenameChannelRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { moveChannel } from '../subscriptions/channel-rules.ts';

export async function renameChannel(app: App, caller: Caller, request: RenameChannelRequest) {
  requireRole(caller, 'member');
  const oldName = readName('channel', request.channel);
  const newName = readName('new_name', request.newName);
  return { feedLinkCount: await editAccount(app, caller, (edit) => moveChannel(edit, oldName, newName)) };
}
