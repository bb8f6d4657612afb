import { MINUTE } from '@freshet/base/clock';
import type { Caller } from '@freshet/core/access';
import { sightedItems } from '@freshet/core/items';
import { type Address, loadRequestedLimits, mostGenerous } from '@freshet/core/links';
import {
  applyOverrides,
  checkLimits,
  type GivenOverrides,
  loadDefaults,
  type Overrides,
  readOverrides,
  restFor,
} from '@freshet/core/subscriptions';
import {
  feedLinkAvailability as availability,
  type FeedLinkRow,
  feedDocuments,
  type Sealed,
  type SubscriptionRow,
} from '@freshet/db';
import { FetchError, type Fetched } from '@freshet/net';
import type { PreviewFeedRequest } from '@freshet/proto';
import { eq, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { addressAfter, readResponse, type SuccessfulPoll, usableDocument } from '../polling/fetch-feed.ts';
import { firstAdvertisedFeed, isSameOrigin, withCredentialsOf } from '../polling/leads.ts';
import { type Addresses, addressesOf, readRequestHeaders } from './address.ts';
import { isSameSource } from './change-source.ts';
import type { AddressFetcher } from './fetch-address.ts';
import { type Followed, findFollowed, findShared, firstAt, isPrivate, type Source, sourceOf } from './stored-links.ts';

// From what someone typed to a feed that has been read. Nothing is stored here.

interface FindContext extends CollectorOptions {
  fetchAddress: AddressFetcher;
}

interface FeedRequest {
  caller: Caller;
  url: string;
  fromPage: boolean;
  requestHeaders: Sealed | null;
  overrides: GivenOverrides;
  /** The account's. */
  defaults: Partial<Overrides>;
  /** The subscription that is to move to this feed. */
  replacing?: Followed;
  /** Reads the feed as a first poll for this account alone would. */
  isPreview?: boolean;
}

export interface FoundFeed {
  source: Source;
  /** The feed's address before any redirect. */
  addedUrl: string;
  /** The stored link that this feed is, if any, and the account's subscription to it. */
  link?: FeedLinkRow;
  subscription?: SubscriptionRow;
  /** Absent when the link was polled so lately that no request was made. */
  outcome?: SuccessfulPoll;
}

type Known = { link: FeedLinkRow; subscription?: SubscriptionRow };

/** A link that succeeded within this time is joined as it is. */
const RECENT = 5 * MINUTE;

/** The account's own subscription at one of the addresses, or else a link that it may join. */
async function findKnown({ db }: FindContext, request: FeedRequest, addresses: Addresses): Promise<Known | undefined> {
  if (request.replacing) return request.replacing;
  const urls = addresses.map((address) => address.url);
  const followed = await findFollowed(db, request.caller.accountId, urls);
  const { fromPage } = request;
  const { charset = null, pageRule = null } = request.overrides;
  const own = firstAt(followed, urls, fromPage);
  if (own || isPrivate({ ...addresses[0], charset, fromPage, pageRule })) return own;
  const link = firstAt(await findShared(db, urls), urls, fromPage);
  return link && { link };
}

/** What a poll needs to know of the link that `address` would be, with this request applied. */
async function linkToPoll(
  { db, settings, keyring }: FindContext,
  request: FeedRequest,
  address: Address,
  known?: Known,
) {
  const {
    charset = known?.link.charset ?? null,
    pageRule = known?.link.pageRule ?? null,
    ...given
  } = request.overrides;
  const own = applyOverrides({ defaults: request.defaults, settings }, known?.subscription, given);
  checkLimits(own, settings);
  const source = sourceOf({ ...address, charset, pageRule, fromPage: request.fromPage });
  const alone = { link: { ...source, ...mostGenerous([own], settings) }, lastSuccessAt: null, lastDocument: null };
  if (!known) return { ...alone, health: undefined };

  const { id } = known.link;
  const [stored] = await db
    .select({ health: availability, lastDocument: feedDocuments })
    .from(availability)
    .leftJoin(feedDocuments, eq(feedDocuments.feedLinkId, availability.feedLinkId))
    .where(eq(availability.feedLinkId, id));
  if (request.isPreview) return { ...alone, health: stored?.health };
  const others = (await loadRequestedLimits(db, [id], request.caller.accountId)).get(id) ?? [];
  // Undated entries that others have had their time with are new to a newcomer, so the feed must be read whole.
  const lacksItems =
    !known.subscription && (await db.execute(sql`select from ${sightedItems(id)} where is_gone limit 1`)).length > 0;
  return {
    link: {
      ...source,
      ...mostGenerous(isSameSource(keyring, known.link, source) ? [own, ...others] : [own], settings),
    },
    // The time for which nobody followed a link is no outage to catch up on.
    lastSuccessAt: known.subscription || others.length > 0 ? (stored?.health.lastSuccessAt ?? null) : null,
    lastDocument: lacksItems ? null : (stored?.lastDocument ?? null),
    health: stored?.health,
  };
}

/** Where to ask: a known link is asked where it is now, unless that would carry given credentials elsewhere. */
function addressesToAsk(request: FeedRequest, typed: Addresses, known: Known | undefined): Addresses {
  const { authorization, requestHeaders } = typed[0];
  const isMovedAway = known && (authorization || requestHeaders) && !typed.some((it) => isSameOrigin(it, known.link));
  if (!known || isMovedAway) return typed;
  if (request.replacing) return typed.map((address) => withCredentialsOf(known.link, address)) as Addresses;
  return [withCredentialsOf(known.link, { url: known.link.url, host: known.link.host, authorization, requestHeaders })];
}

/** What was found at an address: a feed, or a response that is none. */
type Attempt = FoundFeed | { address: Address; response: Fetched; refusal: FetchError };

async function tryAddresses(context: FindContext, request: FeedRequest, typed: Addresses): Promise<Attempt> {
  const now = context.clock.now();
  const known = await findKnown(context, request, typed);
  const addresses = addressesToAsk(request, typed, known);
  const stored = await linkToPoll(context, request, addresses[0], known);
  if (known && known.link.url === addresses[0].url) {
    const { lastError, retryAt } = stored.health ?? {};
    const isFresh = !lastError && now - +(stored.lastSuccessAt ?? 0) < RECENT && usableDocument(context, stored);
    // Adding one's own subscription again polls it, for a caller who may poll at will.
    const wantsPoll = known.subscription && !request.caller.isBounded;
    if (isFresh && !wantsPoll && isSameSource(context.keyring, known.link, stored.link)) {
      return { source: sourceOf(known.link), addedUrl: known.link.firstUrl, link: known.link };
    }
    if (retryAt && +retryAt > now) {
      throw new FetchError('PUBLISHER_RATE_LIMITED', `its Retry-After asks us to wait until ${retryAt.toISOString()}`, {
        retryAt: +retryAt,
      });
    }
  }

  const { address, response } = await context.fetchAddress(request.caller, addresses, stored);
  const landed = addressAfter(response, address);
  const found = known ?? (await findKnown(context, request, [landed]));
  if (found && address.url !== found.link.url) {
    // Others may follow that link, so it takes only what its own address gives to anyone. Redirects may also end at
    // an address that it has left, which may have changed hands.
    const isAsItsOwnPoll = landed.url === found.link.url && !response.dependsOnRedirects;
    const isForStoredLink = !known || landed.url === found.link.url;
    if (isForStoredLink && !isAsItsOwnPoll) return tryAddresses(context, request, [landed]);
  }
  // A stored link stays where it is until its poll is saved. A new one starts at the redirects' end, where others can
  // join it, unless the way there may have unlocked the answer.
  const start = !found && response.dependsOnRedirects ? address : landed;
  const home = found && !request.replacing ? addressesToAsk(request, [known ? address : landed], found)[0] : start;
  const target = await linkToPoll(context, request, home, found);
  try {
    const outcome = await readResponse(context, { ...target, lastDocument: null }, response);
    return { source: sourceOf(target.link), addedUrl: address.url, ...found, outcome };
  } catch (error) {
    if (error instanceof FetchError && error.isNotAFeed) return { address, response, refusal: error };
    throw error;
  }
}

/** Checks what AddFeedLink and PreviewFeed say of a feed. */
export const loadFeedRequest = async (
  { db, settings, keyring }: CollectorOptions,
  caller: Caller,
  request: Pick<PreviewFeedRequest, 'url' | 'fromPage' | 'overrides' | 'requestHeaders'>,
): Promise<FeedRequest> => ({
  caller,
  url: request.url,
  fromPage: request.fromPage || request.overrides?.pageRule !== undefined,
  overrides: readOverrides(request.overrides, restFor(caller, settings)),
  requestHeaders: readRequestHeaders(keyring, request.requestHeaders),
  defaults: await loadDefaults(db, caller.accountId),
});

/** The feed at the typed address or, failing that, the first that works among those its page advertises. */
export async function findFeed(context: FindContext, request: FeedRequest): Promise<FoundFeed> {
  const page = await tryAddresses(context, request, addressesOf(context.keyring, request.url, request.requestHeaders));
  if (!('refusal' in page)) return page;
  if (request.fromPage) throw page.refusal;

  const found = await firstAdvertisedFeed(context, page, async (url) => {
    const address = withCredentialsOf(page.address, addressesOf(context.keyring, url)[0]);
    const feed = await tryAddresses(context, request, [address]);
    return 'refusal' in feed ? feed.refusal : feed;
  });
  if (!(found instanceof FetchError)) return found;
  const mayListPosts =
    found.reason === 'NO_FEED' && !request.replacing && /html/i.test(page.response.headers['content-type'] ?? '');
  throw mayListPosts
    ? new FetchError(found.reason, `${found.message}; if it lists posts, from_page makes a feed of them`)
    : found;
}
