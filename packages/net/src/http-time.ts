import type { IncomingHttpHeaders } from 'node:http';
import { DAY, SECOND } from '@freshet/base/clock';
import CachePolicy from 'http-cache-semantics';

const MAX_RETRY_AFTER = DAY;

/** Date.parse alone would take "3600" for a year, and a date without a zone for local time. HTTP's are all UTC. */
function parseHttpDate(text = ''): number | undefined {
  if (!/\d:\d\d/.test(text)) return undefined;
  const hasZone = /(GMT|UTC?|[ECMP][SD]T|Z|[+-]\d\d:?\d\d)$/i.test(text);
  const time = Date.parse(hasZone ? text : `${text} GMT`);
  return Number.isNaN(time) ? undefined : time;
}

/** The time that a Retry-After header names, at most a day ahead. */
export function retryAtOf({ 'retry-after': header = '' }: IncomingHttpHeaders, now: number): number | undefined {
  const time = /^\d+$/.test(header) ? now + Number(header) * SECOND : parseHttpDate(header);
  return time === undefined ? undefined : Math.min(Math.max(time, now), now + MAX_RETRY_AFTER);
}

/** Only what the publisher states counts: nothing is guessed from Last-Modified or `immutable`. */
const PRIVATE_CACHE = { shared: false, cacheHeuristic: 0, immutableMinTimeToLive: 0 };

/** How much longer a response stays fresh, by RFC 9111. Expires is read against the publisher's own clock. */
export function cacheLifetime(headers: IncomingHttpHeaders, now: number): number {
  if (!headers['cache-control'] && !headers.expires) return 0;
  // The library knows directives only in lower case, and reads dates with Date.parse.
  const normalised = {
    'cache-control': headers['cache-control']?.toLowerCase(),
    pragma: headers.pragma,
    date: new Date(parseHttpDate(headers.date) ?? now).toUTCString(),
    expires: new Date(parseHttpDate(headers.expires) ?? 0).toUTCString(),
  };
  const lifetime = new CachePolicy({ headers: {} }, { headers: normalised }, PRIVATE_CACHE).maxAge();
  const age = Math.max(Number.parseInt(headers.age ?? '', 10) || 0, 0);
  return Math.max(lifetime - age, 0) * SECOND;
}
