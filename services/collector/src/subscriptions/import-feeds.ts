import { fromJsonString } from '@bufbuild/protobuf';
import { ConnectError } from '@connectrpc/connect';
import { MAX_TITLE_LENGTH } from '@freshet/base/contract';
import { detailOf, invalid, refusal, withoutCredentials } from '@freshet/base/errors';
import type { Settings } from '@freshet/base/settings';
import type { FolderRule, Outline } from '@freshet/content/feeds/opml.ts';
import { httpUrl } from '@freshet/content/html';
import { lockFeedLinks } from '@freshet/core/links';
import { readName } from '@freshet/core/requests.ts';
import type { Keyring } from '@freshet/core/secrets';
import {
  type AccountEdit,
  type Applied,
  applyOverrides,
  checkLimits,
  checkRoomFor,
  type GivenOverrides,
  type Overrides,
  overrideMany,
  readOverrides,
  subscribe,
} from '@freshet/core/subscriptions';
import type { SubscriptionRow } from '@freshet/db';
import { type ErrorDetail, FeedLinkOverridesSchema } from '@freshet/proto';
import { addressesOf } from './address.ts';
import { joinChannels, type RuleChange, readChannels, readRuleChange } from './channels.ts';
import { findFollowed, findShared, firstAt, isPrivate, keyOfLink, provideLinks, type Source } from './stored-links.ts';

/** One feed of an imported list. */
interface ListedFeed {
  source: Source;
  /** Every URL that the entry may mean. */
  spellings: string[];
  subscription: Applied & Pick<SubscriptionRow, 'importedTitle' | 'importedSiteUrl'>;
  channels: string[];
}

const firstFound = <T>({ spellings, source }: ListedFeed, found: Map<string, T>): T | undefined =>
  firstAt(found, spellings, source.fromPage);

/**
 * Subscribes to the feeds that the account does not follow yet, and gives how many that was. All join their channels,
 * and those that it does follow get the overrides that are `given`.
 */
export async function importFeeds(edit: AccountEdit, feeds: ListedFeed[], given: Partial<Overrides>): Promise<number> {
  const { tx, accountId } = edit;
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
  if (Object.keys(given).length > 0) {
    const stored = new Map([...followed.values()].map(({ link, subscription }) => [link.id, subscription]));
    // The links that are yet to be joined are locked now too, so that all are locked in one order.
    await lockFeedLinks(tx, [...stored.keys(), ...[...shared.values()].map((link) => link.id)]);
    await overrideMany(edit, [...stored.values()], given);
  }

  const sources = unknown.map((feed) => feed.source);
  const ids = await provideLinks(edit, sources);
  const added = unknown.map((feed, index) => ({ ...feed, feedLinkId: ids[index] ?? 0, isNew: true }));
  await subscribe(
    edit,
    added.map(({ subscription, feedLinkId, source }) => ({ ...subscription, feedLinkId, addedUrl: source.url })),
  );
  await joinChannels(edit, [...known, ...added]);
  return added.length;
}

interface ReadContext {
  settings: Settings;
  keyring: Keyring;
  /** The account's. */
  defaults: Partial<Overrides>;
  /** The request's, which come before the file's. */
  given: GivenOverrides;
}

const storableTitle = (title: string) =>
  title
    .replace(/\p{Cc}+/gu, ' ')
    .trim()
    .slice(0, MAX_TITLE_LENGTH)
    .toWellFormed();

/** Some readers name an untitled feed by its URL. That may hold a secret, and titles are shown to the read token. */
function isAddress(title: string, { host, hostname }: URL): boolean {
  const text = title.toLowerCase();
  return text.includes('://') || [`${host}/`, `${host}?`, `@${hostname}`].some((part) => text.includes(part));
}

function feedOf(context: ReadContext, outline: Outline, rest: number): ListedFeed {
  if (!outline.url) throw refusal('INVALID_REQUEST', 'the outline has no address (xmlUrl)', { field: 'url' });
  const [https, http] = addressesOf(context.keyring, outline.url);
  // With no request to tell, feed:// means what it always has: http.
  const address = http && /^feed:/i.test(outline.url) ? http : https;
  const exported = outline.overrides
    ? fromJsonString(FeedLinkOverridesSchema, outline.overrides, { ignoreUnknownFields: true })
    : undefined;
  const { charset = null, pageRule = null, ...given } = { ...readOverrides(exported, rest), ...context.given };
  const name = isAddress(outline.title, new URL(address.url)) ? '' : storableTitle(outline.title);
  // A name in another reader's list is its owner's choice. Ours says in its overrides whether it is.
  const overrides = applyOverrides(context, { title: (!exported && name) || null }, given);
  checkLimits(overrides, context.settings);
  const importedTitle = name || (outline.title && address.host);
  return {
    source: { ...address, charset, pageRule, fromPage: outline.fromPage || pageRule !== null },
    spellings: http ? [https.url, http.url] : [https.url],
    subscription: { ...overrides, importedTitle, importedSiteUrl: httpUrl(outline.siteUrl) },
    channels: readChannels('a folder name', outline.channels),
  };
}

/** One entry for each feed, in every folder that lists it; the folders' rules; and what cannot be imported. */
export function readOutlines(context: ReadContext, file: { outlines: Outline[]; rules: FolderRule[] }, rest: number) {
  const rejected: { url: string; title: string; reason: string; detail?: ErrorDetail }[] = [];
  function orReject(url: string, title: string, read: () => void): void {
    try {
      read();
    } catch (error) {
      // Only the JSON of the overrides fails in another way.
      const refused = error instanceof ConnectError ? error : invalid('overrides', `cannot be read: ${error}`);
      rejected.push({
        url: withoutCredentials(url),
        title: storableTitle(title === url ? withoutCredentials(url) : title),
        reason: refused.rawMessage,
        detail: detailOf(refused),
      });
    }
  }

  const byKey = new Map<string, ListedFeed>();
  for (const outline of file.outlines) {
    orReject(outline.url, outline.title, () => {
      const feed = feedOf(context, outline, rest);
      const earlier = firstFound(feed, byKey);
      if (earlier)
        earlier.channels = readChannels('its folders', [...new Set([...earlier.channels, ...feed.channels])]);
      else for (const url of feed.spellings) byKey.set(keyOfLink({ ...feed.source, url }), feed);
    });
  }
  const rules = new Map<string, RuleChange>();
  for (const rule of file.rules) {
    orReject('', rule.channel, () => rules.set(readName('a folder name', rule.channel), readRuleChange(rule)));
  }
  return { feeds: [...new Set(byKey.values())], rules, rejected };
}
