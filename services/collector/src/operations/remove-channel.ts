import { type Caller, requireRole } from '@freshet/core/access';
import type { RemoveChannelRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { editAccount } from '../subscriptions/account-edit.ts';
import { deleteChannel } from '../subscriptions/channel-rules.ts';
import { readChannel } from '../subscriptions/channels.ts';

export async function removeChannel(app: App, caller: Caller, request: RemoveChannelRequest) {
  requireRole(caller, 'member');
  const name = readChannel('channel', request.channel);
  const { linkIds } = await editAccount(app, caller, (edit) => deleteChannel(edit, name));
  return { feedLinkCount: linkIds.length };
}
