import type { Caller } from '@freshet/core/access';
import type { RemoveFeedLinkRequest } from '@freshet/proto';
import type { Context } from '../context.ts';
import { editAccount } from '../links/account-edit.ts';
import { lockFollowed, unsubscribe } from '../links/subscriptions.ts';

export async function removeFeedLink(context: Context, { feedLinkId }: RemoveFeedLinkRequest, caller: Caller) {
  await editAccount(context, caller, async (edit) => {
    const { subscription } = await lockFollowed(edit, feedLinkId);
    await unsubscribe(edit, subscription);
  });
  return {};
}
