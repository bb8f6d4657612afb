import { type Caller, requireRole } from '@freshet/core/access';
import { readName } from '@freshet/core/requests.ts';
import { editAccount } from '@freshet/core/subscriptions';
import type { RemoveChannelRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { deleteChannel } from '../subscriptions/channel-rules.ts';

export async function removeChannel(app: App, caller: Caller, request: RemoveChannelRequest) {
  requireRole(caller, 'member');
  const name = readName('channel', request.channel);
  const { linkIds } = await editAccount(app, caller, (edit) => deleteChannel(edit, name));
  return { feedLinkCount: linkIds.length };
}
