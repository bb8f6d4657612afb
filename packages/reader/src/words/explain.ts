// The server writes for programmers, and names fields, settings and ids. The page says the same in a reader's words.
import { Code, ConnectError } from '@freshet/client';

const OUT_OF_REACH = 'The server is out of reach.';
const UNEXPLAINED = 'Something went wrong. Please try again.';

/** The first that matches a message replaces it. */
const REWORDINGS: [RegExp, (match: RegExpExecArray) => string][] = [
  [/^cannot reach |^HTTP 50[234]$|^protocol error|^the server ended|^no heartbeat/, () => OUT_OF_REACH],
  [/^the collector is unavailable/, () => 'Feeds cannot be checked or changed just now. Reading still works.'],
  [/(\S+) answered (?:HTTP )?(\d{3})/, ([, site, status]) => `${site} ${meaningOf(Number(status))} (${status}).`],
  [/Retry-After/, () => 'The publisher has asked us to wait before trying again.'],
  [/DNS name (\S+)/, ([, site]) => `No site was found at ${site}.`],
  [/could not connect to (\S+)/, ([, site]) => `${site} could not be reached.`],
  [/the exchange with (\S+) failed/, ([, site]) => `No proper connection could be made to ${site}.`],
  [/address \S+ is not public/, () => 'That address is on a private network, which this server may not visit.'],
  [/robots\.txt/, () => 'The site does not let programs read this page.'],
  [/advertises no feed/, () => 'No feed was found at that address.'],
  [/is an OPML list/, () => 'That is a list of feeds. Save it, and import it under Manage feeds.'],
  [/not a feed|not RSS|not a JSON Feed/, () => 'What is at that address is not a feed.'],
  [/readMaxBytes|^opml has \d+ bytes|^HTTP 413$/, () => 'That file is too large. The limit is 10 MB.'],
  [/^opml cannot be read/, () => 'That file is not a list of subscriptions. Export an OPML file from your old reader.'],
  [/^url is empty|outline has no address/, () => 'It has no address.'],
  [/^url has \d+ char/, () => 'That address is too long.'],
  [/^url /, () => 'That is not a web address.'],
  [/already has that address/, () => 'You already follow a feed at that address.'],
  [/only excludes/, () => 'Add a word to look for: a search cannot only leave words out.'],
  [/holds no word/, () => 'That has no word to look for, so it would hide every post.'],
  [/^no feed link has/, () => 'You no longer follow that feed.'],
  [/^no channel is named/, () => 'That channel is gone.'],
  [/^no (stored )?item has/, () => 'That item is no longer kept.'],
  [/^the item has no URL/, () => 'It has no page of its own.'],
  [/at most (\d+) (?:feed )?links/, ([, most]) => `This account can follow at most ${most} feeds.`],
  [/more than (\d+) channels/, ([, most]) => `A feed can be in at most ${most} channels.`],
];

/** Field, setting and RPC names, and ids. */
const JARGON = /[a-z]_[a-z]|\b[A-Za-z][a-z]+[A-Z][a-z]+|\bRPC\b|\bid\b|feed link|\bcursor\b|FRESHET_/;

const BY_CODE: Partial<Record<Code, string>> = {
  [Code.InvalidArgument]: 'The server could not accept that. Please check what you entered.',
  [Code.NotFound]: 'That is no longer here.',
  [Code.PermissionDenied]: 'This sign-in is not allowed to do that.',
  [Code.ResourceExhausted]: 'That is more than the server can take just now.',
  [Code.Unavailable]: OUT_OF_REACH,
};

function meaningOf(status: number): string {
  if (status === 401) return 'asks for a password';
  if (status === 403) return 'refused the request';
  if (status === 404 || status === 410) return 'has nothing at that address';
  if (status === 429) return 'asks us to slow down';
  return status >= 500 ? 'is having trouble' : 'did not accept the request';
}

/** One of the server's messages, such as why a feed's last check failed, as a sentence. */
export function reword(message: string, fallback = UNEXPLAINED): string {
  for (const [pattern, write] of REWORDINGS) {
    const match = pattern.exec(message);
    if (match) return write(match);
  }
  if (!message || JARGON.test(message.replace(/"[^"]*"/g, ''))) return fallback;
  const capitalised = message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  return /[.!?]$/.test(capitalised) ? capitalised : `${capitalised}.`;
}

/** Why a call failed. */
export function explain(cause: unknown): string {
  const { code, rawMessage } = ConnectError.from(cause);
  if (code === Code.Unauthenticated) return 'The server does not accept that key or token.';
  if (code === Code.DeadlineExceeded) return 'No answer came in time.';
  // These carry the browser's own words, or a proxy's.
  if (code === Code.Unknown || code === Code.Internal) return UNEXPLAINED;
  return reword(rawMessage.replace(/^could not get (a feed from url|the page): /, ''), BY_CODE[code]);
}

/** What the server's notice about a feed or an imported file warns of. */
export function warningsIn(notice: string): string[] {
  return [
    /cut short/.test(notice) && 'The file ends too soon, so some of it may be missing.',
    /garbled/.test(notice) && 'The file does not say correctly how its text is encoded, so some may look garbled.',
  ].filter((warning) => warning !== false);
}

/** How many of a feed's entries its notice says were left out, for their age or their number. */
export function leftOutIn(notice: string): number {
  const counts = [...notice.matchAll(/(\d+) (?:older than|beyond the newest) /g)];
  return counts.reduce((sum, [, count]) => sum + Number(count), 0);
}
