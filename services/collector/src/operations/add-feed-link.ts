import { type Caller, requireRole } from '@freshet/core/access';
import type { AddFeedLinkRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { editAccount } from '../subscriptions/account-edit.ts';
import { addFeed, describeAdded } from '../subscriptions/add-feed.ts';
import { readRequestHeaders } from '../subscriptions/address.ts';
import { readChannels } from '../subscriptions/channels.ts';
import { findFeed } from '../subscriptions/find-feed.ts';
import { readOverrides, restFor } from '../subscriptions/overrides.ts';

export async function addFeedLink(app: App, caller: Caller, request: AddFeedLinkRequest) {
  requireRole(caller, 'member');
  const channels = readChannels('channels', request.channels);
  const overrides = readOverrides(request.overrides, restFor(caller, app.settings));
  const requestHeaders = readRequestHeaders(app.keyring, request.requestHeaders);
  return app.whileFetching(caller, async () => {
    const feed = await findFeed(app, { caller, url: request.url, requestHeaders, overrides });
    const added = await editAccount(app, caller, (edit) => addFeed(app, edit, feed, overrides, channels));
    if (added.polled) app.onSaved(added.polled);
    return { ...(await describeAdded(app, caller.accountId, added)), created: added.created };
  });
}
