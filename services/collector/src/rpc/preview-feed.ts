import type { Caller } from '@freshet/core/access';
import type { PreviewFeedRequest } from '@freshet/proto';
import type { Context } from '../context.ts';
import { editAccount } from '../links/account-edit.ts';
import { addFeed, describeAdded } from '../links/add-feed.ts';
import { findFeed } from '../links/find-feed.ts';
import { readOverrides, restFor } from '../links/overrides.ts';
import { readRequestHeaders } from '../links/request-headers.ts';

/** Carries the answer out of the transaction that it rolls back. */
class Undone extends Error {
  constructor(readonly added: Awaited<ReturnType<typeof describeAdded>>) {
    super('a preview stores nothing');
  }
}

/** Adds the feed and takes that back, so a preview cannot differ from the real thing. */
export async function previewFeed(context: Context, request: PreviewFeedRequest, caller: Caller) {
  const overrides = readOverrides(request.overrides, restFor(caller, context.settings));
  const requestHeaders = readRequestHeaders(context.keyring, request.requestHeaders);
  const feed = await findFeed(context, { caller, url: request.url, requestHeaders, overrides });
  const { feedLink, result, items } = await editAccount(context, caller, async (edit) => {
    const added = await addFeed(context, edit, feed, overrides, []);
    throw new Undone(await describeAdded({ ...context, db: edit.tx }, caller.accountId, added));
  }).catch((error) => (error instanceof Undone ? error.added : Promise.reject(error)));
  return {
    url: feedLink?.url,
    title: feedLink?.title,
    result: { ...result, feedLinkId: '' },
    items: items.map((item) => ({ ...item, id: '', feedLinkId: '' })),
  };
}
