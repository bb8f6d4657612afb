import { type Caller, requireRole } from '@freshet/core/access';
import type { PreviewFeedRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { editAccount } from '../subscriptions/account-edit.ts';
import { addFeed, describeAdded } from '../subscriptions/add-feed.ts';
import { readRequestHeaders } from '../subscriptions/address.ts';
import { findFeed } from '../subscriptions/find-feed.ts';
import { readOverrides, restFor } from '../subscriptions/overrides.ts';

/** Carries the answer out of the transaction that it rolls back. */
class Undone extends Error {
  constructor(readonly added: Awaited<ReturnType<typeof describeAdded>>) {
    super('a preview stores nothing');
  }
}

/** Adds the feed and takes that back, so a preview cannot differ from the real thing. */
export async function previewFeed(app: App, caller: Caller, request: PreviewFeedRequest) {
  requireRole(caller, 'member');
  const overrides = readOverrides(request.overrides, restFor(caller, app.settings));
  const requestHeaders = readRequestHeaders(app.keyring, request.requestHeaders);
  return app.whileFetching(caller, async () => {
    const feed = await findFeed(app, { caller, url: request.url, requestHeaders, overrides });
    const { feedLink, result, items } = await editAccount(app, caller, async (edit) => {
      const added = await addFeed(app, edit, feed, overrides, []);
      throw new Undone(await describeAdded({ ...app, db: edit.tx }, caller.accountId, added));
    }).catch((error) => (error instanceof Undone ? error.added : Promise.reject(error)));
    return {
      url: feedLink?.url,
      title: feedLink?.title,
      result: { ...result, feedLinkId: '' },
      items: items.map((item) => ({ ...item, id: '', feedLinkId: '' })),
    };
  });
}
