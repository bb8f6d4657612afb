import { STATUS_CODES } from 'node:http';
import { type Clock, DAY, SECOND } from '@freshet/clock';
import { FetchError } from './fetch-error.ts';
import type { Route } from './lane.ts';
import { type Answer, createTransport, type Reading } from './transport.ts';

export interface FetchOptions extends Reading, Route {
  headers: Record<string, string>;
  /** Conditional headers. They are dropped after a permanent redirect, so that the new address shows what it has. */
  validators?: Record<string, string>;
  /** Sent only to the origin of the first URL. */
  authorization?: string | null;
  /** The caller has already waited for the first hop's turn. */
  hasTurn?: boolean;
  /** May throw, to refuse a URL before it is requested. */
  checkUrl?(url: URL): Promise<void>;
}

export interface Fetched extends Answer {
  /** After all redirects. */
  url: URL;
  /** After the permanent redirects that came before any temporary one. */
  permanentUrl: URL;
  /** Whether `authorization` belongs to `permanentUrl` too. */
  authorizationApplies: boolean;
}

export type Fetcher = ReturnType<typeof createFetcher>;

const MAX_REDIRECTS = 5;
const MAX_RETRY_AFTER = DAY;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const PERMANENT_REDIRECTS = new Set([301, 308]);

function retryAtOf(header: string | undefined, now: number): number | undefined {
  if (!header) return undefined;
  const time = /^\d+$/.test(header) ? now + Number(header) * SECOND : Date.parse(header);
  return Number.isNaN(time) ? undefined : Math.min(Math.max(time, now), now + MAX_RETRY_AFTER);
}

/** The same origin, or its upgrade to https. */
const isSameSite = (first: URL, url: URL) =>
  url.host === first.host && (url.protocol === first.protocol || url.protocol === 'https:');

function redirectTarget(from: URL, location: string): URL {
  // Node reads headers as Latin-1, and servers write raw UTF-8 paths.
  const escaped = location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  const target = URL.parse(escaped, from.href);
  if (target?.protocol !== 'http:' && target?.protocol !== 'https:') {
    throw new FetchError('broken', `${from.hostname} redirected to something that is not an http or https URL`);
  }
  target.username = target.password = target.hash = '';
  return target;
}

/** GETs that follow redirects, each hop in its host's turn and under the address policy. */
export function createFetcher(clock: Clock, settings: { allowNetworks: string[]; userAgent: string }) {
  const transport = createTransport(clock, settings.allowNetworks);

  async function statusFailure(url: URL, { status, headers }: Answer, { lane }: Route): Promise<FetchError> {
    const retryAt = retryAtOf(headers['retry-after'], clock.now());
    if (status === 429) await lane.pause(url.hostname, retryAt);
    const message = `${url.hostname} answered HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim();
    return new FetchError('status', message, { status, retryAt });
  }

  /** Resolves with a 2xx or a 304; anything else is a FetchError. */
  async function get(first: URL, options: FetchOptions): Promise<Fetched> {
    let url = first;
    let permanentUrl = first;
    let timeLeft = options.timeout;
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      await options.checkUrl?.(url);
      if (hop > 0 || !options.hasTurn) await options.lane.turn(url.hostname, options.urgent);

      const headers: Record<string, string> = { 'user-agent': settings.userAgent, ...options.headers };
      if (permanentUrl === first) Object.assign(headers, options.validators);
      if (options.authorization && isSameSite(first, url)) headers.authorization = options.authorization;
      const started = clock.now();
      const answer = await transport.send(url, headers, options, started + timeLeft);
      timeLeft -= clock.now() - started;

      if (answer.status < 300 || answer.status === 304) {
        return { ...answer, url, permanentUrl, authorizationApplies: isSameSite(first, permanentUrl) };
      }
      if (!REDIRECTS.has(answer.status) || !answer.headers.location) throw await statusFailure(url, answer, options);
      const target = redirectTarget(url, answer.headers.location);
      if (permanentUrl === url && PERMANENT_REDIRECTS.has(answer.status)) permanentUrl = target;
      url = target;
    }
    throw new FetchError('broken', `${first.hostname} redirected more than ${MAX_REDIRECTS} times`);
  }

  return { get, close: transport.close };
}
