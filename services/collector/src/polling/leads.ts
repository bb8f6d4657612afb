import { type Address, MAX_URL_LENGTH } from '@freshet/core/links';
import { FetchError, type Fetched } from '@freshet/net';
import type { CollectorOptions } from '../options.ts';
import type { LinkToPoll, PollOutcome, SuccessfulPoll } from './fetch-feed.ts';
import { parse } from './parser.ts';

// A response may lead elsewhere: a feed names its new address, and a page advertises its feeds.

/** How many of a page's advertised feeds are tried before giving up. */
const MAX_CANDIDATES = 3;
const MAX_MOVES = 3;

/** One request of a poll, and what came of it. It throws when the publisher gave no response to read. */
export type Ask = (target: LinkToPoll) => Promise<{ response: Fetched; outcome: PollOutcome }>;

/** The feeds that a response advertises, best first. */
export const advertisedIn = ({ clock }: CollectorOptions, { body, url, headers }: Fetched) =>
  parse(clock, 'page', { bytes: body, url: url.href, contentType: headers['content-type'], linkHeader: headers.link });

export const isSameOrigin = (a: Address, b: Address) => new URL(a.url).origin === new URL(b.url).origin;

/** Credentials that are not given are kept, but never for another origin. */
export const withCredentialsOf = (from: Address | undefined, address: Address): Address =>
  from && isSameOrigin(from, address)
    ? {
        ...address,
        authorization: address.authorization ?? from.authorization,
        requestHeaders: address.requestHeaders ?? from.requestHeaders,
      }
    : address;

/** The address that a document at `from` names. */
export function addressNamed(named: string, from: Address): Address | undefined {
  const url = new URL(named);
  url.username = url.password = url.hash = '';
  if (url.href.length > MAX_URL_LENGTH) return undefined;
  return withCredentialsOf(from, { url: url.href, host: url.hostname, authorization: null, requestHeaders: null });
}

function newAddressIn({ remembered, movedTo }: SuccessfulPoll, link: Address): Address | undefined {
  const here = movedTo ?? link;
  const named = remembered.newFeedUrl ? addressNamed(remembered.newFeedUrl, here) : undefined;
  return named?.url === here.url ? undefined : named;
}

/** Polls another address for the link, which will move there if the poll is saved. */
async function pollAt(ask: Ask, target: LinkToPoll, address: Address) {
  const { response, outcome } = await ask({ ...target, link: { ...target.link, ...address }, lastDocument: null });
  if (outcome instanceof FetchError) throw outcome;
  return { poll: { ...outcome, movedTo: outcome.movedTo ?? address }, servedFrom: response.url.href };
}

const withNewFeedUrl = (poll: SuccessfulPoll, newFeedUrl: string | null): SuccessfulPoll => ({
  ...poll,
  isRememberedAlready: false,
  remembered: { ...poll.remembered, newFeedUrl },
});

/** The poll of the address at which the moves end. Until that is a feed, or if they never end, the link stays. */
export async function followFeedMove(ask: Ask, target: LinkToPoll, first: SuccessfulPoll): Promise<SuccessfulPoll> {
  let next = newAddressIn(first, target.link);
  if (!next) return first;
  const visited = new Set([target.link.url, first.movedTo?.url]);
  for (let moves = 0; moves < MAX_MOVES && !visited.has(next.url); moves++) {
    const found = await pollAt(ask, target, next).catch(FetchError.ofAny);
    if (found instanceof FetchError) return first;
    const { poll, servedFrom } = found;
    if (visited.has(servedFrom)) break;
    visited.add(next.url).add(poll.movedTo.url).add(servedFrom);
    const further = newAddressIn(poll, next);
    // The address stays remembered, for a link that cannot move because its subscriber has another there.
    if (!further || further.url === next.url) return withNewFeedUrl(poll, poll.movedTo.url);
    next = further;
  }
  return withNewFeedUrl(first, null);
}

/**
 * The first feed that works among those a page advertises, or why there is none. `tryFeed` may give or throw a failure,
 * and passes over an address by giving undefined.
 */
export async function firstAdvertisedFeed<Feed>(
  context: CollectorOptions,
  page: { response: Fetched; refusal: FetchError },
  tryFeed: (url: string) => Promise<Feed | FetchError | undefined>,
): Promise<Feed | FetchError> {
  let failure = new FetchError(page.refusal.reason, `${page.refusal.message}, and it advertises no feed`);
  for (const { url } of (await advertisedIn(context, page.response)).slice(0, MAX_CANDIDATES)) {
    const found = await tryFeed(url).catch(FetchError.ofPublisher);
    if (found instanceof FetchError) {
      failure = new FetchError(found.reason, `the page advertises a feed, but ${found.message}`, found);
    } else if (found) return found;
  }
  return failure;
}

/** The poll of the feed that a link's page advertises. */
export const followPageToFeed = (
  context: CollectorOptions,
  ask: Ask,
  target: LinkToPoll,
  page: { response: Fetched; refusal: FetchError },
): Promise<PollOutcome> =>
  firstAdvertisedFeed(context, page, async (url) => {
    const address = addressNamed(url, target.link);
    return address && (await pollAt(ask, target, address)).poll;
  });
