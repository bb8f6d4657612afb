import type { Clock } from '@freshet/base/clock';
import { metaRefreshTarget } from '@freshet/content/html';
import { CookieJar } from 'tough-cookie';
import type { NetworkSettings } from './agents.ts';
import { FetchError } from './fetch-error.ts';
import { retryAtOf } from './http-time.ts';
import type { Route } from './lane.ts';
import { createLookup } from './lookup.ts';
import { createTransport, type HttpResponse, type ReadOptions } from './transport.ts';

export interface FetchOptions extends ReadOptions, Route {
  headers: Record<string, string>;
  /** Conditional headers. They are dropped after a permanent redirect, so that the new address shows what it has. */
  validators?: Record<string, string>;
  /** Sent only to the origin of the first URL. */
  authorization?: string | null;
  /** A subscriber's own headers, which replace ours. Sent only to the origin of the first URL. */
  requestHeaders?: Record<string, string> | null;
  /** The caller has already waited for the first hop's turn. */
  hasTurn?: boolean;
  /** Otherwise a page's meta refresh counts as a temporary redirect. */
  ignoreMetaRefresh?: boolean;
  /** May throw, to refuse a URL before it is requested. */
  checkUrl?(url: URL): Promise<void>;
}

export interface Fetched extends HttpResponse {
  /** After all redirects. */
  url: URL;
  /** After the permanent redirects that came before any temporary one. */
  permanentUrl: URL;
  /** Whether `authorization` and `requestHeaders` belong to `permanentUrl` too. */
  authorizationApplies: boolean;
  /** Whether cookies or credentials were sent that a request for `permanentUrl` itself might not have had. */
  dependsOnRedirects: boolean;
}

export interface PostOptions {
  body: string | Uint8Array;
  headers: Record<string, string>;
  timeout: number;
}

export type Fetcher = ReturnType<typeof createFetcher>;

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const PERMANENT_REDIRECTS = new Set([301, 308]);

/** Headers that route or frame a request. `requestHeaders` cannot set them. */
export const isReservedHeader = (name: string): boolean =>
  /^(host|connection|keep-alive|upgrade|expect|te|trailer|(transfer|accept)-encoding|content-length|proxy-.*)$/i.test(
    name,
  );

/** The same origin, or its upgrade to https. */
const isSameSite = (first: URL, url: URL) =>
  url.host === first.host && (url.protocol === first.protocol || url.protocol === 'https:');

/** Firewalls answer so while they hold a request back. */
const isHeldBack = ({ status, body }: HttpResponse) => (status === 202 || status === 204) && !body.toString().trim();

function redirectTarget(from: URL, location: string): URL {
  // Node reads headers as Latin-1, and servers write raw UTF-8 paths.
  const escaped = location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  const target = URL.parse(escaped, from.href);
  if (target?.protocol !== 'http:' && target?.protocol !== 'https:') {
    throw new FetchError(
      'PUBLISHER_FAILED',
      `${from.hostname} redirected to something that is not an http or https URL`,
    );
  }
  target.username = target.password = target.hash = '';
  return target;
}

function nextHop(url: URL, { status, headers, body }: HttpResponse, options: FetchOptions): URL | undefined {
  if (REDIRECTS.has(status) && headers.location) return redirectTarget(url, headers.location);
  return status === 200 && !options.ignoreMetaRefresh ? metaRefreshTarget(body, url) : undefined;
}

function privateHeaders({ requestHeaders, authorization }: FetchOptions): Record<string, string> {
  const given = Object.entries(requestHeaders ?? {}).filter(([name]) => !isReservedHeader(name));
  return {
    ...(authorization && { authorization }),
    ...Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), value])),
  };
}

/** Every request that Freshet makes to the outside, under the address policy. */
export function createFetcher(
  clock: Clock,
  settings: NetworkSettings & { userAgent: string },
  lookup = createLookup(),
) {
  const transport = createTransport(clock, settings, lookup);

  async function statusFailure(url: URL, { status, headers }: HttpResponse, { lane }: Route): Promise<FetchError> {
    const retryAt = retryAtOf(headers, clock.now());
    if (status === 429) await lane.pause(url.hostname, retryAt);
    return FetchError.ofStatus(url.hostname, status, retryAt);
  }

  /**
   * Follows redirects, each hop in its host's turn. Cookies last for this one chain. Resolves with a 2xx or a 304;
   * anything else is a FetchError.
   */
  async function get(first: URL, options: FetchOptions): Promise<Fetched> {
    let url = first;
    let permanentUrl = first;
    let timeLeft = options.timeout;
    let cookies: CookieJar | undefined;
    let dependsOnRedirects = false;
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      await options.checkUrl?.(url);
      if (hop > 0 || !options.hasTurn) await options.lane.turn(url.hostname, options.urgent);

      const headers: Record<string, string> = { 'user-agent': settings.userAgent, ...options.headers };
      if (permanentUrl === first) Object.assign(headers, options.validators);
      const ownHeaders = isSameSite(first, url) ? privateHeaders(options) : {};
      const isPersonal = Object.keys(ownHeaders).length > 0;
      Object.assign(headers, ownHeaders);
      const cookie = cookies?.getCookieStringSync(url.href);
      if (cookie) headers.cookie = headers.cookie ? `${headers.cookie}; ${cookie}` : cookie;
      const authorizationApplies = isSameSite(first, permanentUrl);
      if (permanentUrl !== first && (cookie || (isPersonal && !authorizationApplies))) dependsOnRedirects = true;
      const started = clock.now();
      const response = await transport.send({ url, headers, deadline: started + timeLeft }, options);
      timeLeft -= clock.now() - started;

      const target = nextHop(url, response, options);
      if (!target) {
        const isSuccess = response.status === 304 || (response.status < 300 && !isHeldBack(response));
        if (!isSuccess) throw await statusFailure(url, response, options);
        return { ...response, url, permanentUrl, authorizationApplies, dependsOnRedirects };
      }
      for (const line of response.headers['set-cookie'] ?? []) {
        cookies ??= new CookieJar();
        cookies.setCookieSync(line, url.href, { ignoreError: true });
      }
      if (permanentUrl === url && PERMANENT_REDIRECTS.has(response.status)) permanentUrl = target;
      url = target;
    }
    throw new FetchError('PUBLISHER_FAILED', `${first.hostname} redirected more than ${MAX_REDIRECTS} times`);
  }

  /** Takes no turn, follows no redirect and reads no body. Resolves with any status; with none, it is a FetchError. */
  async function post(url: URL, { body, headers, timeout }: PostOptions) {
    const outgoing = {
      url,
      body,
      headers: { 'user-agent': settings.userAgent, ...headers },
      deadline: clock.now() + timeout,
    };
    const response = await transport.send(outgoing, { timeout, maxSize: 0 });
    return {
      status: response.status,
      retryAt: retryAtOf(response.headers, clock.now()),
      location: response.headers.location,
    };
  }

  return { get, post, close: transport.close };
}
