// The server writes for programmers, and names fields, settings and ids. The page goes by its reasons alone.
import { Code, ConnectError, type ErrorDetail, ErrorReason, errorDetailOf } from '@freshet/client';

const OUT_OF_REACH = 'The server is out of reach.';
const UNEXPLAINED = 'Something went wrong. Please try again.';
const TOO_FAST = 'This account is asking too much at once. Please try again shortly.';
const FULL = 'This account’s storage is full, so nothing new is collected. To make room, remove feeds or saved items.';

export const CUT_SHORT = 'The file ends too soon, so some of it may be missing.';

/** A refusal of the page's own, whose message is already in a reader's words. */
export class Objection extends Error {}

type Failure = Pick<ErrorDetail, 'reason' | 'publisherStatus'> & { field?: string };

/** What a publisher's site did. The status that it gave is added. */
const OF_SITE: Partial<Record<ErrorReason, string>> = {
  [ErrorReason.PUBLISHER_REFUSED]: 'refused the request',
  [ErrorReason.PUBLISHER_NOT_FOUND]: 'has nothing at that address',
  [ErrorReason.PUBLISHER_RATE_LIMITED]: 'asks us to wait before trying again',
  [ErrorReason.PUBLISHER_FAILED]: 'is having trouble',
  [ErrorReason.PUBLISHER_UNREACHABLE]: 'could not be reached',
  [ErrorReason.ROBOTS]: 'does not let programs read this page',
  [ErrorReason.CHARSET]: 'does not say correctly how its text is encoded',
};

const BY_REASON: Partial<Record<ErrorReason, string>> = {
  [ErrorReason.INVALID_REQUEST]: 'The server could not accept that. Please check what you entered.',
  [ErrorReason.REQUEST_TOO_LARGE]: 'That is too large for the server.',
  [ErrorReason.NOT_FOUND]: 'That is no longer here.',
  [ErrorReason.CONFLICT]: 'That name is already in use.',
  [ErrorReason.ROLE]: 'This sign-in is not allowed to do that.',
  [ErrorReason.ACCOUNT_LIMIT]: 'That is more than this account may have.',
  [ErrorReason.SERVER_BUSY]: 'That is more than the server can take just now.',
  [ErrorReason.COLLECTOR_UNAVAILABLE]: 'Feeds cannot be checked or changed just now. Reading still works.',
  [ErrorReason.NOT_CONFIGURED]: 'Whoever runs this server must set that up first.',
  [ErrorReason.QUERY_ONLY_EXCLUDES]: 'Add a word to look for: a search cannot only leave words out.',
  [ErrorReason.QUERY_WITHOUT_WORDS]: 'That has no word to look for, so it would hide every post.',
  [ErrorReason.ADDRESS_BLOCKED]: 'That address is on a private network, which this server may not visit.',
  [ErrorReason.CONTENT_TOO_LARGE]: 'What is at that address is too large.',
  [ErrorReason.NO_FEED]: 'No feed was found at that address.',
  [ErrorReason.OPML_LIST]: 'That is a list of feeds. Save it, and import it under Manage feeds.',
  [ErrorReason.WRONG_CONTENT]: 'No article was found on its page.',
};

/** Where the field that a reason is about gives better words. */
const BY_FIELD: Partial<Record<ErrorReason, Record<string, string>>> = {
  [ErrorReason.INVALID_REQUEST]: {
    url: 'That is not a web address.',
    opml: 'That file is not a list of subscriptions. Export an OPML file from your old reader.',
    json: 'That file holds no items that can be read. Export JSON from FreshRSS, Inoreader, Feedly or Miniflux.',
    filter: 'That filter cannot be used. To hide a word, put a minus right before it, as in -sponsored.',
    query: 'That search cannot be used. To leave a word out, put a minus right before it, as in -sponsored.',
  },
  [ErrorReason.NOT_FOUND]: {
    feed_link_id: 'You no longer follow that feed.',
    feed_link_ids: 'You no longer follow that feed.',
    channel: 'That channel is gone.',
    item_id: 'That item is no longer kept.',
    item_ids: 'That item is no longer kept.',
  },
  [ErrorReason.CONFLICT]: { url: 'You already follow a feed at that address.' },
  [ErrorReason.ACCOUNT_LIMIT]: { channels: 'A feed cannot be in so many channels.' },
  [ErrorReason.CHARSET]: {
    opml: 'That file does not say correctly how its text is encoded. Save it as UTF-8, and try again.',
  },
};

/** Why a call, a check of a feed or the fetching of a page failed. Undefined for a reason that has no words here. */
export function describe({ reason, field = '', publisherStatus }: Failure): string | undefined {
  const needsPassword = reason === ErrorReason.PUBLISHER_REFUSED && publisherStatus === 401;
  const deed = needsPassword ? 'asks for a password' : OF_SITE[reason];
  const ofSite = deed && `The site ${deed}${publisherStatus ? ` (${publisherStatus})` : ''}.`;
  return BY_FIELD[reason]?.[field] ?? BY_REASON[reason] ?? ofSite;
}

/** Why a check of a feed failed. The only limit that stops one is the account's storage. */
export const describeCheck = (failure: Failure): string =>
  failure.reason === ErrorReason.ACCOUNT_LIMIT ? FULL : (describe(failure) ?? 'The feed could not be read.');

/** For errors that carry no reason, such as the browser's own or a proxy's. */
const BY_CODE: Partial<Record<Code, string>> = {
  [Code.Unauthenticated]: 'The server does not accept that key or token.',
  [Code.DeadlineExceeded]: 'No answer came in time.',
  [Code.Unavailable]: OUT_OF_REACH,
  // An answer that was cut off.
  [Code.InvalidArgument]: OUT_OF_REACH,
};

/** Why a call failed. */
export function explain(cause: unknown): string {
  if (cause instanceof Objection) return cause.message;
  const detail = errorDetailOf(cause);
  if (detail.reason === ErrorReason.ACCOUNT_LIMIT && detail.retryAfter) return TOO_FAST;
  return describe(detail) ?? BY_CODE[ConnectError.from(cause).code] ?? UNEXPLAINED;
}
