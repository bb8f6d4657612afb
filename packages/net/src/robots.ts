import { KB, MB } from '@freshet/base/bytes';
import { expiringCache } from '@freshet/base/cache';
import { type Clock, DAY, SECOND } from '@freshet/base/clock';
import robotsParser from 'robots-parser';
import { FetchError, REMEMBER_TRANSIENT } from './fetch-error.ts';
import type { Fetcher } from './fetcher.ts';
import { shareInFlight } from './in-flight.ts';
import type { Route } from './lane.ts';

/** RFC 9309 asks for at least 500 KiB to be read, and for a copy to be kept no longer than a day. */
const MAX_SIZE = 500 * KB;
const KEEP_RULES = DAY;
const TIMEOUT = 5 * SECOND;
const CACHE_BYTES = 8 * MB;

interface Rules {
  size: number;
  parsed?: ReturnType<typeof robotsParser>;
  failure?: FetchError;
}

/** By the RFC, `%7E` and `~` are the same in a rule or a path. The parser takes them to differ. */
const unescapeUnreserved = (text: string) =>
  text.replace(/%([0-7][\da-f])/gi, (escaped, hex) => {
    const character = String.fromCharCode(Number.parseInt(hex, 16));
    return /[\w.~-]/.test(character) ? character : escaped;
  });

/** The parser escapes characters such as `[` in a rule, but not in the path that it compares the rule with. */
const spelledAsRules = ({ origin, pathname, search }: URL) =>
  origin + encodeURI(unescapeUnreserved(pathname + search)).replaceAll('%25', '%');

/** A line that the size limit cut is dropped: half a rule would cover more than the whole. */
const wholeLines = (body: Buffer) =>
  body.length < MAX_SIZE ? body : body.subarray(0, Math.max(body.lastIndexOf('\n'), body.lastIndexOf('\r'), 0));

/** By the RFC, other lines, such as `Sitemap`, do not end a run of `User-agent` lines. To the parser they would. */
const groupsIn = (text: string) =>
  text.match(/^[^\S\r\n]*(user-agent|allow|disallow|crawl-delay)\b.*/gim)?.join('\n') ?? '';

/** Gives a function that throws unless the origin's robots.txt lets us fetch a URL. */
export function createRobotsCheck(fetcher: Fetcher, clock: Clock, userAgent: string) {
  const productToken = userAgent.match(/^[\w-]+/)?.[0];
  const cache = expiringCache<string, Rules>(clock, {
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ size }) => size + 500,
  });
  const share = shareInFlight<Rules>();

  async function load(origin: string, route: Route, timeout: number): Promise<Rules> {
    const url = new URL('/robots.txt', origin);
    const limits = { timeout: Math.min(timeout, TIMEOUT), maxSize: MAX_SIZE, truncate: true };
    const options = { ...route, ...limits, ignoreMetaRefresh: true, headers: { accept: 'text/plain, */*' } };
    const answer = await fetcher.get(url, options).catch(FetchError.ofPublisher);
    if (!(answer instanceof FetchError)) {
      const text = unescapeUnreserved(groupsIn(wholeLines(answer.body).toString()));
      return { size: answer.body.length, parsed: robotsParser(url.href, text) };
    }
    // By the RFC, a 4xx means that there are no rules; while the file cannot be reached, nothing is allowed.
    if (answer.status && answer.status < 500 && answer.status !== 429) return { size: 0 };
    return { size: 0, failure: answer };
  }

  return async (url: URL, route: Route, timeout: number): Promise<void> => {
    let rules = cache.get(url.origin);
    if (!rules) {
      rules = await share(`${route.lane.name} ${url.origin}`, () => load(url.origin, route, timeout));
      cache.set(url.origin, rules, { ttl: rules.failure ? REMEMBER_TRANSIENT : KEEP_RULES });
    }
    const { parsed, failure } = rules;
    if (failure) throw new FetchError(failure.reason, `${failure.message}, when asked for robots.txt`, failure);
    if (parsed && !parsed.isAllowed(spelledAsRules(url), productToken)) {
      throw new FetchError('ROBOTS', `the robots.txt of ${url.hostname} disallows this page`);
    }
  };
}
