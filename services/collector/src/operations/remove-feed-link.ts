import { type Caller, requireRole } from '@freshet/core/access';
import { editAccount, unsubscribe } from '@freshet/core/subscriptions';
import type { RemoveFeedLinkRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { lockFollowed } from '../subscriptions/stored-links.ts';

export async function removeFeedLink(app: App, caller: Caller, { feedLinkId }: RemoveFeedLinkRequest) {
  requireRole(caller, 'member');
  await editAccount(app, caller, async (edit) => {
    const { subscription } = await lockFollowed(edit, feedLinkId);
    await unsubscribe(edit, subscription);
  });
  return {};
}
