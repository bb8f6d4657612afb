import { MAX_PAGE_SIZE } from '@freshet/base/contract';
import { type Caller, requireRole } from '@freshet/core/access';
import { isShown, loadFeedItems, ofItsLink } from '@freshet/core/items';
import {
  type AccountEdit,
  checkRoomFor,
  editAccount,
  type GivenOverrides,
  overrideSubscriptions,
  subscribe,
} from '@freshet/core/subscriptions';
import { all, items, subscriptions } from '@freshet/db';
import { type AddFeedLinkRequest, type CollectResult, CollectStatus } from '@freshet/proto';
import { desc, eq } from 'drizzle-orm';
import type { App } from '../app.ts';
import { asOwnResults } from '../polling/own-window.ts';
import { savePolls } from '../polling/save.ts';
import { changeSource } from '../subscriptions/change-source.ts';
import { joinChannels, readChannels } from '../subscriptions/channels.ts';
import { loadFeedLink } from '../subscriptions/feed-link.ts';
import { type FoundFeed, findFeed, loadFeedRequest } from '../subscriptions/find-feed.ts';
import { findFollowed, firstAt, isPrivate, lockFollowed, provideLinks } from '../subscriptions/stored-links.ts';

/** Subscribes to the feed, or changes the subscription that the account has to it. */
async function follow(
  edit: AccountEdit,
  { source, addedUrl, link }: FoundFeed,
  { charset: _charset, pageRule: _pageRule, ...given }: GivenOverrides,
) {
  const { tx, accountId } = edit;
  const sharedUrl = link?.firstUrl ?? source.url;
  // Looked up again under the lock, since another call may have subscribed while the feed was being read.
  const followed = await findFollowed(tx, accountId, [source.url, sharedUrl]);
  const own = firstAt(followed, [source.url, sharedUrl], source.fromPage);
  if (own) {
    const locked = await lockFollowed(edit, String(own.link.id));
    const [subscription = locked.subscription] = await overrideSubscriptions(edit, [locked.subscription], given);
    const isAsFound = link?.id === own.link.id && link.url === locked.link.url;
    const feedLinkId =
      isAsFound || isPrivate(source) ? await changeSource(edit, { ...locked, subscription }, source) : own.link.id;
    return { feedLinkId, created: false };
  }

  await checkRoomFor(edit, 1);
  const shared = { ...source, url: sharedUrl, host: new URL(sharedUrl).hostname };
  const [feedLinkId = 0] = await provideLinks(edit, [isPrivate(source) ? source : shared]);
  await subscribe(edit, [{ ...given, feedLinkId, addedUrl }]);
  return { feedLinkId, created: true };
}

/** The subscription and its newest items. */
async function describeAdded(app: App, accountId: number, feedLinkId: number, polled?: CollectResult) {
  const feedLink = await loadFeedLink(app, accountId, feedLinkId);
  const newest = await app.db
    .select({ id: items.id })
    .from(items)
    .innerJoin(subscriptions, ofItsLink(accountId))
    .where(all(eq(items.feedLinkId, feedLinkId), isShown(accountId)))
    .orderBy(desc(items.time), desc(items.id))
    .limit(MAX_PAGE_SIZE);
  const ids = newest.map((item) => item.id);
  const unpolled = {
    feedLinkId: String(feedLinkId),
    status: CollectStatus.NOT_MODIFIED,
    notice: feedLink?.availability?.notice,
  };
  const [result = unpolled] = polled ? await asOwnResults(app, accountId, [polled]) : [];
  return { feedLink, result, items: await loadFeedItems(app, accountId, ids) };
}

export async function addFeedLink(app: App, caller: Caller, request: AddFeedLinkRequest) {
  requireRole(caller, 'member');
  const channels = readChannels('channels', request.channels);
  const wanted = await loadFeedRequest(app, caller, request);
  const feed = await findFeed(app, wanted);
  const { feedLinkId, created, polled } = await editAccount(app, caller, async (edit) => {
    const { feedLinkId, created } = await follow(edit, feed, wanted.overrides);
    await joinChannels(edit, [{ feedLinkId, channels, isNew: created }]);
    const [polled] = feed.outcome ? await savePolls(app, edit.tx, [{ linkId: feedLinkId, outcome: feed.outcome }]) : [];
    return { feedLinkId, created, polled };
  });
  if (polled) app.onSaved(polled);
  return { ...(await describeAdded(app, caller.accountId, feedLinkId, polled)), created };
}
