import { type Caller, requireRole } from '@freshet/core/access';
import type { RemoveFeedLinkRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { editAccount } from '../subscriptions/account-edit.ts';
import { lockFollowed, unsubscribe } from '../subscriptions/subscriptions.ts';

export async function removeFeedLink(app: App, caller: Caller, { feedLinkId }: RemoveFeedLinkRequest) {
  requireRole(caller, 'member');
  await editAccount(app, caller, async (edit) => {
    const { subscription } = await lockFollowed(edit, feedLinkId);
    await unsubscribe(edit, subscription);
  });
  return {};
}
