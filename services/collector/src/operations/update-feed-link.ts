import { invalid } from '@freshet/base/errors';
import { type Caller, requireRole } from '@freshet/core/access';
import {
  editAccount,
  type GivenOverrides,
  loadDefaults,
  overrideSubscriptions,
  readOverrides,
  restFor,
} from '@freshet/core/subscriptions';
import type { UpdateFeedLinkRequest } from '@freshet/proto';
import type { App } from '../app.ts';
import { savePolls } from '../polling/save.ts';
import { readRequestHeaders } from '../subscriptions/address.ts';
import { changeSource } from '../subscriptions/change-source.ts';
import { joinChannels, leaveChannels, readChannels } from '../subscriptions/channels.ts';
import { loadFeedLink } from '../subscriptions/feed-link.ts';
import { findFeed } from '../subscriptions/find-feed.ts';
import { findFollowedById, lockFollowed } from '../subscriptions/stored-links.ts';

/** The feed at the request's new address, which is read before anything changes. */
async function findNewFeed(app: App, request: UpdateFeedLinkRequest, caller: Caller, overrides: GivenOverrides) {
  const followed = await findFollowedById(app.db, caller.accountId, request.feedLinkId);
  const link = request.clearRequestHeaders ? { ...followed.link, requestHeaders: null } : followed.link;
  const requestHeaders = readRequestHeaders(app.keyring, request.requestHeaders);
  const defaults = await loadDefaults(app.db, caller.accountId);
  return findFeed(app, {
    caller,
    url: request.url,
    fromPage: link.fromPage,
    requestHeaders,
    overrides,
    defaults,
    replacing: { ...followed, link },
  });
}

export async function updateFeedLink(app: App, caller: Caller, request: UpdateFeedLinkRequest) {
  requireRole(caller, 'member');
  const overrides = readOverrides(request.overrides, restFor(caller, app.settings), request.clearOverrides);
  const joining = readChannels('add_channels', request.addChannels);
  const leaving = readChannels('remove_channels', request.removeChannels);
  const givenHeaders = readRequestHeaders(app.keyring, request.requestHeaders);
  const feed = request.url ? await findNewFeed(app, request, caller, overrides) : undefined;

  const { linkId, polled } = await editAccount(app, caller, async (edit) => {
    const { link, subscription } = await lockFollowed(edit, request.feedLinkId);
    const { charset = link.charset, pageRule = link.pageRule, ...given } = overrides;
    if (pageRule && !link.fromPage) throw invalid('page_rule', 'applies only to a link that was added with from_page');
    const [overridden = subscription] = await overrideSubscriptions(edit, [subscription], given);
    await leaveChannels(edit, link.id, leaving);
    await joinChannels(edit, [{ feedLinkId: link.id, channels: joining, isNew: false }]);

    const requestHeaders = givenHeaders ?? (request.clearRequestHeaders ? null : link.requestHeaders);
    const source = feed?.source ?? { ...link, charset, pageRule, requestHeaders };
    const linkId = await changeSource(edit, { link, subscription: overridden }, source);
    const [polled] = feed?.outcome ? await savePolls(app, edit.tx, [{ linkId, outcome: feed.outcome }]) : [];
    return { linkId, polled };
  });
  if (polled) app.onSaved(polled);
  app.polls.wake();
  return { feedLink: await loadFeedLink(app, caller.accountId, linkId) };
}
