import type { Caller } from '@freshet/core/access';
import type { UpdateFeedLinkRequest } from '@freshet/proto';
import { savePolls } from '../collect/save.ts';
import type { Context } from '../context.ts';
import { editAccount } from '../links/account-edit.ts';
import { changeSource } from '../links/change-source.ts';
import { joinChannels, leaveChannels, readChannels } from '../links/channels.ts';
import { loadFeedLink } from '../links/feed-link.ts';
import { findFeed } from '../links/find-feed.ts';
import { type GivenOverrides, readOverrides, restFor } from '../links/overrides.ts';
import { readRequestHeaders } from '../links/request-headers.ts';
import { findFollowedById } from '../links/stored-links.ts';
import { lockFollowed, overrideSubscription } from '../links/subscriptions.ts';

/** The feed at the request's new address, which is read before anything changes. */
async function findNewFeed(
  context: Context,
  request: UpdateFeedLinkRequest,
  caller: Caller,
  overrides: GivenOverrides,
) {
  const followed = await findFollowedById(context.db, caller.accountId, request.feedLinkId);
  const link = request.clearRequestHeaders ? { ...followed.link, requestHeaders: null } : followed.link;
  const requestHeaders = readRequestHeaders(context.keyring, request.requestHeaders);
  return findFeed(context, { caller, url: request.url, requestHeaders, overrides, replacing: { ...followed, link } });
}

export async function updateFeedLink(context: Context, request: UpdateFeedLinkRequest, caller: Caller) {
  const overrides = readOverrides(request.overrides, restFor(caller, context.settings), request.clearOverrides);
  const joining = readChannels('add_channels', request.addChannels);
  const leaving = readChannels('remove_channels', request.removeChannels);
  const givenHeaders = readRequestHeaders(context.keyring, request.requestHeaders);
  const feed = request.url ? await findNewFeed(context, request, caller, overrides) : undefined;

  const { linkId, polled } = await editAccount(context, caller, async (edit) => {
    const { link, subscription } = await lockFollowed(edit, request.feedLinkId);
    const { charset = link.charset, ...given } = overrides;
    await overrideSubscription(edit, subscription, given);
    await leaveChannels(edit, link.id, leaving);
    await joinChannels(edit, [{ feedLinkId: link.id, channels: joining, isNew: false }]);

    const requestHeaders = givenHeaders ?? (request.clearRequestHeaders ? null : link.requestHeaders);
    const source = feed?.source ?? { ...link, charset, requestHeaders };
    const linkId = await changeSource(edit, { link, subscription: { ...subscription, ...given } }, source);
    const [polled] = feed?.outcome ? await savePolls(context, edit.tx, [{ linkId, outcome: feed.outcome }]) : [];
    return { linkId, polled };
  });
  if (polled) context.onSaved(polled);
  context.polls.wake();
  return { feedLink: await loadFeedLink(context, caller.accountId, linkId) };
}
