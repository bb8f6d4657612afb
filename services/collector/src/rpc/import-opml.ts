import { fromJsonString } from '@bufbuild/protobuf';
import { ConnectError } from '@connectrpc/connect';
import { httpUrl } from '@freshet/html';
import { FeedLinkOverridesSchema, type ImportOpmlRequest } from '@freshet/proto';
import { checkCount, invalid } from '@freshet/requests';
import type { Settings } from '@freshet/settings';
import type { Context } from '../context.ts';
import { addressesOf, withoutCredentials } from '../links/address.ts';
import { joinChannels, readChannels } from '../links/channels.ts';
import { checkLimits, NO_OVERRIDES, readOverrides } from '../links/overrides.ts';
import { findLinks, insertLinks, type NewLink } from '../links/subscribe.ts';
import type { Outline } from '../parse/opml.ts';

const MAX_SIZE = 10 * 2 ** 20;
const MAX_FEEDS = 50_000;
const MAX_TITLE_LENGTH = 1000;

interface Subscription {
  link: NewLink;
  /** Every URL that the entry may mean. */
  spellings: string[];
  channels: string[];
}

/** Some readers name an untitled feed by its URL, password and all. */
const titleOf = ({ title, url }: Outline) =>
  (title === url ? withoutCredentials(title) : title).slice(0, MAX_TITLE_LENGTH).toWellFormed();

function subscriptionOf(outline: Outline, settings: Settings): Subscription {
  const [https, http] = addressesOf(outline.url);
  // With no request to tell, feed:// means what it always has: http.
  const address = http && /^feed:/i.test(outline.url) ? http : https;
  const given = outline.overrides
    ? fromJsonString(FeedLinkOverridesSchema, outline.overrides, { ignoreUnknownFields: true })
    : undefined;
  const overrides = { ...NO_OVERRIDES, ...readOverrides(given) };
  checkLimits(overrides, settings);
  return {
    link: {
      ...address,
      ...overrides,
      firstUrl: address.url,
      feedTitle: titleOf(outline),
      siteUrl: httpUrl(outline.siteUrl),
    },
    spellings: http ? [https.url, http.url] : [https.url],
    channels: readChannels('a folder name', outline.channels),
  };
}

/** One subscription for each feed, in every folder that lists it. */
function sortOutlines(outlines: Outline[], settings: Settings) {
  const byUrl = new Map<string, Subscription>();
  const rejected: { url: string; title: string; reason: string }[] = [];
  for (const outline of outlines) {
    try {
      const subscription = subscriptionOf(outline, settings);
      const [earlier] = subscription.spellings.flatMap((url) => byUrl.get(url) ?? []);
      if (earlier)
        earlier.channels = readChannels('its folders', [...new Set([...earlier.channels, ...subscription.channels])]);
      else for (const url of subscription.spellings) byUrl.set(url, subscription);
    } catch (error) {
      const reason = ConnectError.from(error).rawMessage;
      rejected.push({ url: withoutCredentials(outline.url), title: titleOf(outline), reason });
    }
  }
  return { subscriptions: [...new Set(byUrl.values())], rejected };
}

export async function importOpml({ db, clock, settings, parser, polls }: Context, { opml }: ImportOpmlRequest) {
  if (opml.length > MAX_SIZE) throw invalid(`opml has ${opml.length} bytes; the limit is 10 MB`);
  const parsed = await parser.parse('opml', { bytes: opml });
  if ('refusal' in parsed) throw invalid(`opml cannot be read: ${parsed.refusal}`);
  checkCount('opml', parsed.value.outlines, MAX_FEEDS);
  const { subscriptions, rejected } = sortOutlines(parsed.value.outlines, settings);
  const urls = subscriptions.flatMap(({ spellings }) => spellings);

  const addedCount = await db.transaction(async (tx) => {
    const before = await findLinks(tx, urls);
    const unknown = subscriptions.filter(({ spellings }) => !spellings.some((url) => before.has(url)));
    const count = await insertLinks(
      tx,
      unknown.map(({ link }) => link),
      new Date(clock.now()),
    );
    const links = await findLinks(tx, urls);
    const members = subscriptions.flatMap(({ spellings, channels }) =>
      spellings
        .flatMap((url) => links.get(url) ?? [])
        .slice(0, 1)
        .map(({ id }) => ({ id, channels })),
    );
    await joinChannels(tx, members);
    return count;
  });
  polls.wake();
  return { addedCount, existingCount: subscriptions.length - addedCount, rejected, notice: parsed.value.notice };
}
