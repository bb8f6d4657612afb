import type { SubscriptionRow } from '@freshet/db';
import type { AccountEdit } from './account-edit.ts';
import { joinChannels } from './channels.ts';
import type { Overrides } from './overrides.ts';
import { findFollowed, findShared, insertLinks, isPrivate, lockSharedLinks, type Source } from './stored-links.ts';
import { checkRoomFor, subscribe } from './subscriptions.ts';

/** One feed of an imported list. */
export interface ListedFeed {
  source: Source;
  /** Every URL that the entry may mean. */
  spellings: string[];
  subscription: Overrides & Pick<SubscriptionRow, 'importedTitle' | 'importedSiteUrl'>;
  channels: string[];
}

const firstFound = <T>({ spellings }: ListedFeed, found: Map<string, T>): T | undefined =>
  spellings.flatMap((url) => found.get(url) ?? [])[0];

/** Subscribes to the feeds that the account does not follow yet, and gives how many that was. All join their channels. */
export async function importFeeds(edit: AccountEdit, feeds: ListedFeed[]): Promise<number> {
  const { tx, accountId, now } = edit;
  const urls = feeds.flatMap((feed) => feed.spellings);
  const followed = await findFollowed(tx, accountId, urls, { orAddedBy: true });
  const shared = await findShared(tx, urls);
  const known = feeds.flatMap((feed) => {
    const own = firstFound(feed, followed);
    return own ? { feedLinkId: own.link.id, channels: feed.channels, isNew: false } : [];
  });
  const unknown = feeds
    .filter((feed) => !firstFound(feed, followed))
    .map((feed) => {
      const url = (!isPrivate(feed.source) && firstFound(feed, shared)?.firstUrl) || feed.source.url;
      return { ...feed, source: { ...feed.source, url } };
    });
  await checkRoomFor(edit, unknown.length);

  const sources = unknown.map((feed) => feed.source);
  const ownIds = await insertLinks(tx, sources.filter(isPrivate), accountId, now);
  const sharedIds = await lockSharedLinks(
    tx,
    sources.filter((source) => !isPrivate(source)),
    now,
  );
  const added = unknown.map((feed) => ({
    ...feed,
    feedLinkId: (isPrivate(feed.source) ? ownIds : sharedIds).get(feed.source.url) ?? 0,
    isNew: true,
  }));
  await subscribe(
    edit,
    added.map(({ subscription, feedLinkId, source }) => ({ ...subscription, feedLinkId, addedUrl: source.url })),
  );
  await joinChannels(edit, [...known, ...added]);
  return added.length;
}
