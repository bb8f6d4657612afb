import { feedLinkAvailability as availability, feedLinks, items } from '@freshet/db';
import { FetchError } from '@freshet/fetch';
import { loadFeedItems } from '@freshet/items';
import type { Address } from '@freshet/links';
import { unknownFeedLink } from '@freshet/links';
import type { AddFeedLinkRequest } from '@freshet/proto';
import { MAX_PAGE_SIZE } from '@freshet/requests';
import { desc, eq } from 'drizzle-orm';
import { addressAfter, readResponse } from '../collect/fetch-feed.ts';
import { savePolls } from '../collect/save.ts';
import type { Context } from '../context.ts';
import { addressesOf } from '../links/address.ts';
import { joinChannels, readChannels } from '../links/channels.ts';
import { loadFeedLinks } from '../links/feed-link.ts';
import { advertisedIn, type FetchedAddress, fetchFirstReachable, isNotAFeed } from '../links/find-feed.ts';
import { checkLimits, NO_OVERRIDES, type Overrides, readOverrides } from '../links/overrides.ts';
import { findLink, insertLinks } from '../links/subscribe.ts';

/** How many of a page's advertised feeds are tried before giving up. */
const MAX_CANDIDATES = 3;

async function healthOf({ db }: Context, linkId: number) {
  const [health] = await db.select().from(availability).where(eq(availability.feedLinkId, linkId));
  return health;
}

/** When one spelling is already subscribed to, that link's address and credentials are the ones to use. */
async function fetchAsKnown(context: Context, addresses: [Address, ...Address[]]): Promise<FetchedAddress> {
  const urls = addresses.map((address) => address.url);
  const link = await findLink(context.db, urls);
  if (!link) return fetchFirstReachable(context, addresses);
  const retryAt = +((await healthOf(context, link.id))?.retryAt ?? 0);
  if (retryAt > context.clock.now()) {
    throw new FetchError('busy', `its Retry-After asks us to wait until ${new Date(retryAt).toISOString()}`);
  }
  const authorization = addresses[0].authorization ?? link.authorization;
  return fetchFirstReachable(context, [{ url: link.url, host: link.host, authorization }]);
}

/** Reads a response as the feed of the link that it belongs to, stored or not. */
async function read(context: Context, { address, response }: FetchedAddress, given: Partial<Overrides>) {
  const { db, settings } = context;
  const landed = addressAfter(response, address);
  const known = await findLink(db, [address.url, landed.url]);
  const link = { ...NO_OVERRIDES, ...(known ?? landed), ...given };
  checkLimits(link, settings);
  const health = known && (await healthOf(context, known.id));
  const target = {
    link: { ...link, authorization: address.authorization },
    lastSuccessAt: health?.lastSuccessAt ?? null,
    lastDocument: null,
  };
  const { authorization } = link.url === address.url ? address : landed;
  return {
    link,
    knownId: known?.id,
    authorization,
    firstUrl: address.url,
    outcome: await readResponse(context, target, response),
  };
}

/** The feed at the typed address or, failing that, the first that works among those its page advertises. */
async function findFeed(context: Context, typed: string, given: Partial<Overrides>) {
  const page = await fetchAsKnown(context, addressesOf(typed));
  try {
    return await read(context, page, given);
  } catch (error) {
    if (!isNotAFeed(error)) throw error;
    let failure = new FetchError('wrong_type', `${error.message}, and it advertises no feed`);
    for (const { url } of (await advertisedIn(context, page.response)).slice(0, MAX_CANDIDATES)) {
      const [address] = addressesOf(url);
      if (new URL(url).origin === new URL(page.address.url).origin)
        address.authorization ??= page.address.authorization;
      const feed = await fetchAsKnown(context, [address])
        .then((candidate) => read(context, candidate, given))
        .catch(FetchError.ofPublisher);
      if (!(feed instanceof FetchError)) return feed;
      failure = new FetchError(feed.kind, `the page advertises a feed, but ${feed.message}`, feed);
    }
    throw failure;
  }
}

export async function addFeedLink(context: Context, request: AddFeedLinkRequest) {
  const { db, clock } = context;
  const channels = readChannels('channels', request.channels);
  const given = readOverrides(request.overrides);
  const { link, knownId, authorization, firstUrl, outcome } = await findFeed(context, request.url, given);

  const { id, created, result } = await db.transaction(async (tx) => {
    const row = {
      ...NO_OVERRIDES,
      url: link.url,
      host: link.host,
      authorization,
      firstUrl,
      feedTitle: '',
      siteUrl: '',
    };
    const created = !knownId && (await insertLinks(tx, [row], new Date(clock.now()))) === 1;
    const [stored] = await tx
      .update(feedLinks)
      .set({ ...given, authorization: authorization ?? feedLinks.authorization })
      .where(knownId ? eq(feedLinks.id, knownId) : eq(feedLinks.url, link.url))
      .returning({ id: feedLinks.id });
    // It was removed while its feed was being read.
    if (!stored) throw unknownFeedLink(String(knownId));
    await joinChannels(tx, [{ id: stored.id, channels }]);
    const [result] = await savePolls(context, tx, [{ linkId: stored.id, outcome }]);
    return { id: stored.id, created, result };
  });
  if (result) context.onSaved(result);

  const [feedLink] = await loadFeedLinks(db, eq(feedLinks.id, id), 1);
  const newest = await db
    .select({ id: items.id })
    .from(items)
    .where(eq(items.feedLinkId, id))
    .orderBy(desc(items.time), desc(items.id))
    .limit(MAX_PAGE_SIZE);
  return {
    feedLink,
    result,
    created,
    items: await loadFeedItems(
      context,
      newest.map((item) => item.id),
    ),
  };
}
