import type { Caller } from '@freshet/core/access';
import type { AddFeedLinkRequest } from '@freshet/proto';
import type { Context } from '../context.ts';
import { editAccount } from '../links/account-edit.ts';
import { addFeed, describeAdded } from '../links/add-feed.ts';
import { readChannels } from '../links/channels.ts';
import { findFeed } from '../links/find-feed.ts';
import { readOverrides, restFor } from '../links/overrides.ts';
import { readRequestHeaders } from '../links/request-headers.ts';

export async function addFeedLink(context: Context, request: AddFeedLinkRequest, caller: Caller) {
  const channels = readChannels('channels', request.channels);
  const overrides = readOverrides(request.overrides, restFor(caller, context.settings));
  const requestHeaders = readRequestHeaders(context.keyring, request.requestHeaders);
  const feed = await findFeed(context, { caller, url: request.url, requestHeaders, overrides });
  const added = await editAccount(context, caller, (edit) => addFeed(context, edit, feed, overrides, channels));
  if (added.polled) context.onSaved(added.polled);
  return { ...(await describeAdded(context, caller.accountId, added)), created: added.created };
}
