import { headerLinks } from '@freshet/content/feeds/link-header.ts';
import { type Address, MAX_URL_LENGTH } from '@freshet/core/links';
import { FetchError, type Fetched } from '@freshet/net';
import type { CollectorOptions } from '../options.ts';
import { type LinkToPoll, type PollOutcome, readResponse, type SuccessfulPoll } from './fetch-feed.ts';
import { parse } from './parser.ts';

// A response may lead elsewhere: a feed names its new address, and a page advertises its feeds.

/** How many of a page's advertised feeds are tried before giving up. */
export const MAX_CANDIDATES = 3;
const MAX_MOVES = 3;

export interface PollSteps {
  inParseSlot<T>(work: () => Promise<T>): Promise<T>;
  get(target: LinkToPoll): Promise<Fetched>;
}

/** The feeds that a response advertises, best first. */
export const advertisedIn = ({ clock }: CollectorOptions, { body, url, headers }: Fetched) =>
  parse(clock, 'page', {
    bytes: body,
    url: url.href,
    contentType: headers['content-type'],
    links: headerLinks(headers.link, url.href),
  });

export const advertisesNoFeed = (refusal: FetchError) =>
  new FetchError('NO_FEED', `${refusal.message}, and it advertises no feed`);

export const advertisedFeedFailed = (cause: FetchError) =>
  new FetchError(cause.reason, `the page advertises a feed, but ${cause.message}`, cause);

/** The address that a document at `from` names. Credentials are kept only within their origin. */
function addressNamed(named: string, from: Address): Address | undefined {
  const url = new URL(named);
  url.username = url.password = url.hash = '';
  if (url.href.length > MAX_URL_LENGTH) return undefined;
  const { authorization = null, requestHeaders = null } = url.origin === new URL(from.url).origin ? from : {};
  return { url: url.href, host: url.hostname, authorization, requestHeaders };
}

function newAddressIn({ remembered, movedTo }: SuccessfulPoll, link: Address): Address | undefined {
  const here = movedTo ?? link;
  const named = remembered.newFeedUrl ? addressNamed(remembered.newFeedUrl, here) : undefined;
  return named?.url === here.url ? undefined : named;
}

/** Only a link that has never been a feed is searched for one. Later, a page is an outage or a parked domain. */
export const hasLeads = ({ link, lastSuccessAt }: LinkToPoll, outcome: PollOutcome): boolean =>
  outcome instanceof FetchError
    ? outcome.isNotAFeed && lastSuccessAt === null
    : newAddressIn(outcome, link) !== undefined;

/** Polls another address for the link, which will move there if the poll is saved. */
async function pollAt(
  context: CollectorOptions,
  { get, inParseSlot }: PollSteps,
  target: LinkToPoll,
  address: Address,
) {
  const there = { ...target, link: { ...target.link, ...address }, lastDocument: null };
  const response = await get(there);
  const poll = await inParseSlot(() => readResponse(context, there, response));
  return { poll: { ...poll, movedTo: poll.movedTo ?? address }, servedFrom: response.url.href };
}

const withNewFeedUrl = (poll: SuccessfulPoll, newFeedUrl: string | null): SuccessfulPoll => ({
  ...poll,
  remembered: { ...poll.remembered, newFeedUrl },
});

/** The poll of the address at which the moves end. Until that is a feed, or if they never end, the link stays. */
export async function followFeedMove(
  context: CollectorOptions,
  steps: PollSteps,
  target: LinkToPoll,
  first: SuccessfulPoll,
) {
  const visited = new Set([target.link.url, first.movedTo?.url]);
  let next = newAddressIn(first, target.link);
  for (let moves = 0; next && moves < MAX_MOVES && !visited.has(next.url); moves++) {
    const found = await pollAt(context, steps, target, next).catch((error) => {
      if (!(error instanceof FetchError)) throw error;
    });
    if (!found) return first;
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

/** The poll of the first feed that works among those a page advertises, or why there is none. */
export async function followPageToFeed(
  context: CollectorOptions,
  steps: PollSteps,
  target: LinkToPoll,
  page: Fetched,
  refusal: FetchError,
): Promise<PollOutcome> {
  const advertised = await steps.inParseSlot(() => advertisedIn(context, page));
  let failure = advertisesNoFeed(refusal);
  for (const address of advertised
    .flatMap(({ url }) => addressNamed(url, target.link) ?? [])
    .slice(0, MAX_CANDIDATES)) {
    const found = await pollAt(context, steps, target, address).catch(FetchError.ofPublisher);
    if (!(found instanceof FetchError)) return found.poll;
    failure = advertisedFeedFailed(found);
  }
  return failure;
}
