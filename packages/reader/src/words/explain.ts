// The server writes for programmers, and names fields, settings and ids. The page goes by its reasons alone.
import { Code, ConnectError, type ErrorDetail, ErrorReason, errorDetailOf } from '@freshet/client';

const OUT_OF_REACH = 'The server is out of reach.';
const UNEXPLAINED = 'Something went wrong. Please try again.';

export const CUT_SHORT = 'The file ends too soon, so some of it may be missing.';

/** A refusal of the page's own, whose message is already in a reader's words. */
export class Objection extends Error {}

type Failure = Pick<ErrorDetail, 'reason' | 'publisherStatus'> & { field?: string };

const UNUSABLE: Record<string, string> = {
  url: 'That is not a web address.',
  opml: 'That file is not a list of subscriptions. Export an OPML file from your old reader.',
  json: 'That file holds no items that can be read. Export JSON from FreshRSS, Inoreader, Feedly or Miniflux.',
  filter: 'That filter cannot be used. To hide a word, put a minus right before it, as in -sponsored.',
  query: 'That search cannot be used. To leave a word out, put a minus right before it, as in -sponsored.',
};

const GONE: Record<string, string> = {
  feed_link_id: 'You no longer follow that feed.',
  feed_link_ids: 'You no longer follow that feed.',
  channel: 'That channel is gone.',
  item_id: 'That item is no longer kept.',
  item_ids: 'That item is no longer kept.',
};

/** Why a call, a check of a feed or the fetching of a page failed. Undefined for a reason that has no words here. */
export function describe({ reason, field = '', publisherStatus }: Failure): string | undefined {
  const site = (meaning: string) => `The site ${meaning}${publisherStatus ? ` (${publisherStatus})` : ''}.`;
  switch (reason) {
    case ErrorReason.INVALID_REQUEST:
      return UNUSABLE[field] ?? 'The server could not accept that. Please check what you entered.';
    case ErrorReason.REQUEST_TOO_LARGE:
      return 'That is too large for the server.';
    case ErrorReason.NOT_FOUND:
      return GONE[field] ?? 'That is no longer here.';
    case ErrorReason.CONFLICT:
      return field === 'url' ? 'You already follow a feed at that address.' : 'That name is already in use.';
    case ErrorReason.ROLE:
      return 'This sign-in is not allowed to do that.';
    case ErrorReason.ACCOUNT_LIMIT:
      return field === 'channels'
        ? 'A feed cannot be in so many channels.'
        : 'That is more than this account may have.';
    case ErrorReason.SERVER_BUSY:
      return 'That is more than the server can take just now.';
    case ErrorReason.COLLECTOR_UNAVAILABLE:
      return 'Feeds cannot be checked or changed just now. Reading still works.';
    case ErrorReason.NOT_CONFIGURED:
      return 'Whoever runs this server must set that up first.';
    case ErrorReason.QUERY_ONLY_EXCLUDES:
      return 'Add a word to look for: a search cannot only leave words out.';
    case ErrorReason.QUERY_WITHOUT_WORDS:
      return 'That has no word to look for, so it would hide every post.';
    case ErrorReason.PUBLISHER_REFUSED:
      return site(publisherStatus === 401 ? 'asks for a password' : 'refused the request');
    case ErrorReason.PUBLISHER_NOT_FOUND:
      return site('has nothing at that address');
    case ErrorReason.PUBLISHER_RATE_LIMITED:
      return site('asks us to wait before trying again');
    case ErrorReason.PUBLISHER_FAILED:
      return site('is having trouble');
    case ErrorReason.PUBLISHER_UNREACHABLE:
      return site('could not be reached');
    case ErrorReason.ROBOTS:
      return site('does not let programs read this page');
    case ErrorReason.ADDRESS_BLOCKED:
      return 'That address is on a private network, which this server may not visit.';
    case ErrorReason.CONTENT_TOO_LARGE:
      return 'What is at that address is too large.';
    case ErrorReason.NO_FEED:
      return 'No feed was found at that address.';
    case ErrorReason.OPML_LIST:
      return 'That is a list of feeds. Save it, and import it under Manage feeds.';
    case ErrorReason.WRONG_CONTENT:
      return 'No article was found on its page.';
    case ErrorReason.CHARSET:
      return field === 'opml'
        ? 'That file does not say correctly how its text is encoded. Save it as UTF-8, and try again.'
        : site('does not say correctly how its text is encoded');
    default:
      return undefined;
  }
}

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
  return describe(errorDetailOf(cause)) ?? BY_CODE[ConnectError.from(cause).code] ?? UNEXPLAINED;
}
