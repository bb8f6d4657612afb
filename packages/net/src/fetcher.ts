import type { Clock } from '@freshet/base/clock';
import { inSpan, tracer } from '@freshet/base/tracing';
import { metaRefreshTarget } from '@freshet/content/html';
import type { NetworkSettings } from './agents.ts';
import { createClient, type HttpResponse, type ReadOptions, type SendOptions } from './client.ts';
import { FetchError } from './fetch-error.ts';
import { retryAtOf } from './http-time.ts';
import { createLookup } from './lookup.ts';
import { type ChainOptions, RedirectChain } from './redirect-chain.ts';

export interface FetchOptions extends ChainOptions, ReadOptions {
  /** Otherwise a page's meta refresh counts as a temporary redirect. */
  ignoreMetaRefresh?: boolean;
}

export interface Fetched
  extends HttpResponse,
    Pick<RedirectChain, 'url' | 'permanentUrl' | 'authorizationApplies' | 'dependsOnRedirects'> {}

interface PostOptions extends Pick<ChainOptions, 'headers' | 'timeout' | 'lane'> {
  body: string | Uint8Array;
  /** Posts the body again where a redirect points, though never from https to http. */
  followsRedirects?: boolean;
}

export type Fetcher = ReturnType<typeof createFetcher>;

const REDIRECTS = [301, 302, 303, 307, 308];

/** Firewalls answer so while they hold a request back. */
const isHeldBack = ({ status, body }: HttpResponse) => (status === 202 || status === 204) && !body.toString().trim();

/** A 303 says that the POST was taken. */
export const mayPostAgain = (status: number, from: URL, to: URL | null) =>
  REDIRECTS.includes(status) && status !== 303 && (to?.protocol === 'https:' || to?.protocol === from.protocol);

/** Every request that Freshet makes to the outside, under the address policy. */
export function createFetcher(
  clock: Clock,
  settings: NetworkSettings & { userAgent: string },
  lookup = createLookup(),
) {
  const client = createClient(clock, settings, lookup);

  /** A span names the host alone, since a feed's path and query may hold a key. */
  function send(chain: RedirectChain, options: SendOptions): Promise<HttpResponse> {
    const method = options.body === undefined ? 'GET' : 'POST';
    const span = tracer?.startRequest(method, { 'http.request.method': method, 'server.address': chain.url.hostname });
    return inSpan(
      span,
      () => client.send(chain, options),
      ({ status }) => ({ 'http.response.status_code': status }),
    );
  }

  /** Gives the time that Retry-After names, and pauses the lane after a 429. */
  async function heedRetryAfter(url: URL, { status, headers }: HttpResponse, { lane }: ChainOptions) {
    const retryAt = retryAtOf(headers, clock.now());
    if (status === 429) await lane?.pause(url.hostname, retryAt);
    return retryAt;
  }

  /** Follows redirects, each hop in its host's turn. Resolves with a 2xx or a 304; anything else is a FetchError. */
  async function get(first: URL, options: FetchOptions): Promise<Fetched> {
    const chain = new RedirectChain(first, options, settings.userAgent);
    const request = { follows: (status: number) => REDIRECTS.includes(status), ...options };
    await chain.enter();
    for (;;) {
      const response = await send(chain, request);
      const { status, headers, body } = response;
      const { url, permanentUrl, authorizationApplies, dependsOnRedirects } = chain;
      if (status !== 304 && (status >= 300 || isHeldBack(response))) {
        throw FetchError.ofStatus(url.hostname, status, await heedRetryAfter(url, response, options));
      }
      const target = status === 200 && !options.ignoreMetaRefresh && metaRefreshTarget(body, url);
      if (!target) return { status, headers, body, url, permanentUrl, authorizationApplies, dependsOnRedirects };
      await chain.follow(target, status, headers);
    }
  }

  /** Reads no body. Resolves with any status, and the URL that gave it; with none, it is a FetchError. */
  async function post(url: URL, options: PostOptions) {
    const chain = new RedirectChain(url, options, settings.userAgent);
    const follows = (status: number, location: string) =>
      Boolean(options.followsRedirects) && mayPostAgain(status, chain.url, URL.parse(location, chain.url.href));
    await chain.enter();
    const response = await send(chain, { ...options, maxSize: 0, follows });
    return { status: response.status, retryAt: await heedRetryAfter(chain.url, response, options), url: chain.url };
  }

  return { get, post, close: client.close };
}
