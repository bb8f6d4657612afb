import type { IncomingHttpHeaders } from 'node:http';
import { CookieJar } from 'tough-cookie';
import { FetchError } from './fetch-error.ts';
import type { Route } from './lane.ts';

/** Without a lane, no hop waits for a turn. */
export interface ChainOptions extends Partial<Route> {
  headers: Record<string, string>;
  /** Conditional headers. They are dropped after a permanent redirect, so that the new address shows what it has. */
  validators?: Record<string, string>;
  /** Sent only to the origin of the first URL. */
  authorization?: string | null;
  /** A subscriber's own headers, which replace ours. Sent only to the origin of the first URL. */
  requestHeaders?: Record<string, string> | null;
  /** The caller has already waited for the first hop's turn. */
  hasTurn?: boolean;
  /** May throw, to refuse a URL before it is requested. */
  checkUrl?(url: URL): Promise<void>;
  /** For all hops together, without the waits for a turn. */
  timeout: number;
}

const MAX_REDIRECTS = 5;
const PERMANENT_REDIRECTS = [301, 308];

/** Headers that route or frame a request. `requestHeaders` cannot set them. */
export const isReservedHeader = (name: string): boolean =>
  /^(host|connection|keep-alive|upgrade|expect|te|trailer|(transfer|accept)-encoding|content-length|proxy-.*)$/i.test(
    name,
  );

/** The same origin, or its upgrade to https. */
const isSameSite = (first: URL, url: URL) =>
  url.host === first.host && (url.protocol === first.protocol || url.protocol === 'https:');

function privateHeaders({ requestHeaders, authorization }: ChainOptions): Record<string, string> {
  const given = Object.entries(requestHeaders ?? {}).filter(([name]) => !isReservedHeader(name));
  return {
    ...(authorization && { authorization }),
    ...Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), value])),
  };
}

/** What one fetch carries from hop to hop: where it is, its cookies, and the time that it has left. */
export class RedirectChain {
  url: URL;
  /** After the permanent redirects that came before any temporary one. */
  permanentUrl: URL;
  /** Whether cookies or credentials were sent that a request for `permanentUrl` itself might not have had. */
  dependsOnRedirects = false;
  /** For the request to `url`, once `enter` has resolved. */
  headers: Record<string, string> = {};
  timeLeft: number;
  #redirects = 0;
  #cookies: CookieJar | undefined;

  constructor(
    private readonly first: URL,
    private readonly options: ChainOptions,
    private readonly userAgent: string,
  ) {
    this.url = this.permanentUrl = first;
    this.timeLeft = options.timeout;
  }

  /** Whether `authorization` and `requestHeaders` belong to `permanentUrl` too. */
  get authorizationApplies(): boolean {
    return isSameSite(this.first, this.permanentUrl);
  }

  /** Resolves when `url` may be requested. */
  async enter(): Promise<void> {
    const { url, first, options } = this;
    await options.checkUrl?.(url);
    if (this.#redirects > 0 || !options.hasTurn) await options.lane?.turn(url.hostname, options.urgent);

    const hasMoved = this.permanentUrl !== first;
    const own = isSameSite(first, url) ? privateHeaders(options) : {};
    const cookie = this.#cookies?.getCookieStringSync(url.href);
    this.headers = { 'user-agent': this.userAgent, ...options.headers, ...(!hasMoved && options.validators), ...own };
    if (cookie) this.headers.cookie = own.cookie ? `${own.cookie}; ${cookie}` : cookie;
    const isPersonal = Object.keys(own).length > 0;
    if (hasMoved && (cookie || (isPersonal && !this.authorizationApplies))) this.dependsOnRedirects = true;
  }

  /** Goes on to the `target` that a response to `url` has named, and enters it. */
  async follow(target: URL, status: number, headers: IncomingHttpHeaders): Promise<void> {
    if (++this.#redirects > MAX_REDIRECTS) {
      throw new FetchError('PUBLISHER_FAILED', `${this.first.hostname} redirected more than ${MAX_REDIRECTS} times`);
    }
    for (const line of headers['set-cookie'] ?? []) {
      this.#cookies ??= new CookieJar();
      this.#cookies.setCookieSync(line, this.url.href, { ignoreError: true });
    }
    target.username = target.password = target.hash = '';
    if (this.permanentUrl === this.url && PERMANENT_REDIRECTS.includes(status)) this.permanentUrl = target;
    this.url = target;
    await this.enter();
  }
}
