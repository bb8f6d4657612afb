import { isShown, loadFeedItems, ofItsLink } from '@freshet/core/items';
import { MAX_PAGE_SIZE } from '@freshet/core/requests.ts';
import { all, items, subscriptions } from '@freshet/db';
import { CollectStatus } from '@freshet/proto';
import { desc, eq } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { savePolls } from '../polling/save.ts';
import type { AccountEdit } from './account-edit.ts';
import { changeSource } from './change-source.ts';
import { joinChannels } from './channels.ts';
import { loadFeedLink } from './feed-link.ts';
import type { FoundFeed } from './find-feed.ts';
import { type GivenOverrides, NO_OVERRIDES } from './overrides.ts';
import { findFollowed, insertLinks, isPrivate, lockSharedLinks } from './stored-links.ts';
import { checkRoomFor, lockFollowed, overrideSubscription, subscribe } from './subscriptions.ts';

/** Subscribes to the feed, or changes the subscription that the account has to it. */
async function follow(
  edit: AccountEdit,
  { source, addedUrl, link }: FoundFeed,
  { charset: _charset, ...given }: GivenOverrides,
) {
  const { tx, accountId, now } = edit;
  const sharedUrl = link?.firstUrl ?? source.url;
  // Looked up again under the lock, since another call may have subscribed while the feed was being read.
  const followed = await findFollowed(tx, accountId, [source.url, sharedUrl]);
  const own = followed.get(source.url) ?? followed.get(sharedUrl);
  if (own) {
    const locked = await lockFollowed(edit, String(own.link.id));
    await overrideSubscription(edit, locked.subscription, given);
    const subscription = { ...locked.subscription, ...given };
    const isAsFound = link?.id === own.link.id && link.url === locked.link.url;
    const feedLinkId =
      isAsFound || isPrivate(source) ? await changeSource(edit, { ...locked, subscription }, source) : own.link.id;
    return { feedLinkId, created: false };
  }

  await checkRoomFor(edit, 1);
  const [feedLinkId = 0] = (
    await (isPrivate(source)
      ? insertLinks(tx, [source], accountId, now)
      : lockSharedLinks(tx, [{ ...source, url: sharedUrl, host: new URL(sharedUrl).hostname }], now))
  ).values();
  await subscribe(edit, [{ ...NO_OVERRIDES, ...given, feedLinkId, addedUrl }]);
  return { feedLinkId, created: true };
}

/** Subscribes to a feed that has been found, and stores what its poll brought. */
export async function addFeed(
  context: CollectorOptions,
  edit: AccountEdit,
  feed: FoundFeed,
  overrides: GivenOverrides,
  channels: string[],
) {
  const { feedLinkId, created } = await follow(edit, feed, overrides);
  await joinChannels(edit, [{ feedLinkId, channels, isNew: created }]);
  const [polled] = feed.outcome
    ? await savePolls(context, edit.tx, [{ linkId: feedLinkId, outcome: feed.outcome }])
    : [];
  return { feedLinkId, created, polled };
}

/** The subscription and its newest items, as AddFeedLink and PreviewFeed give them. */
export async function describeAdded(
  context: Parameters<typeof loadFeedLink>[0],
  accountId: number,
  { feedLinkId, polled }: Awaited<ReturnType<typeof addFeed>>,
) {
  const feedLink = await loadFeedLink(context, accountId, feedLinkId);
  const newest = await context.db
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
  return { feedLink, result: polled ?? unpolled, items: await loadFeedItems(context, accountId, ids) };
}
