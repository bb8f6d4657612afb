import { base64Decode } from '@bufbuild/protobuf/wire';
import { Code, ConnectError, type Interceptor } from '@connectrpc/connect';
import { unlessAborted } from '@freshet/base/clock';

/**
 * Gives the token for a request, or undefined for none. It is asked each time, so it should keep the token until that
 * expires. `refused` is true when the server has just refused the last one.
 */
export type TokenSource = (context: { refused: boolean }) => string | undefined | Promise<string | undefined>;

export interface CredentialOptions {
  /** An API key, a JWT, the admin token or the read token; or a function that gives the current one. */
  token?: string | TokenSource | undefined;
  /** The account to act as. Only the admin may name one. */
  account?: string | undefined;
}

const PRINTABLE = /^[ -~]*$/;
const BAD_TOKEN = 'token must be printable ASCII, with no line break';

/** Who a client says that it is. */
export class Credentials {
  readonly #token: CredentialOptions['token'];
  readonly #account: string | undefined;
  #wasRefused = false;
  #renewal: Promise<string | undefined> | undefined;

  constructor({ token, account }: CredentialOptions) {
    if (typeof token === 'string' && !PRINTABLE.test(token)) throw new TypeError(BAD_TOKEN);
    // An empty name must not quietly act as the default account.
    if (account === '') throw new TypeError('account must be a name, or be left out');
    this.#token = token;
    this.#account = account;
  }

  /** Takes note of a call's failure, and says whether another token might cure it. */
  canRenewAfter(error: unknown): boolean {
    if (typeof this.#token !== 'function' || ConnectError.from(error).code !== Code.Unauthenticated) return false;
    this.#wasRefused = !this.#renewal;
    return true;
  }

  async accountKey(): Promise<string> {
    if (this.#account) return this.#account === 'default' ? '' : `account ${this.#account}`;
    const token = (await this.#currentToken()) ?? '';
    if (token.startsWith('fk_')) return `key ${digestOf(token)}`;
    const subject = subjectOf(token);
    return subject === undefined ? '' : `account ${subject}`;
  }

  /** Sets each request's headers. A refused call is made once more with a new token; `watch` does so for streams. */
  readonly interceptor: Interceptor = (next) => async (request) => {
    const send = (token: string | undefined) => {
      if (token) request.header.set('Authorization', `Bearer ${token}`);
      if (this.#account) request.header.set('Freshet-Account', encodeURIComponent(this.#account));
      return next(request);
    };
    const token = await unlessAborted(request.signal, this.#currentToken());
    return send(token).catch(async (error: unknown) => {
      if (request.stream || !this.canRenewAfter(error)) throw error;
      const renewed = await unlessAborted(request.signal, this.#currentToken());
      if (!renewed || renewed === token) throw error;
      return send(renewed);
    });
  };

  async #currentToken(): Promise<string | undefined> {
    const source = this.#token;
    if (typeof source !== 'function') return source;
    if (this.#wasRefused) {
      this.#wasRefused = false;
      // Calls that are refused together share one renewal, since a refresh token may be good for one use.
      this.#renewal = (async () => source({ refused: true }))().finally(() => {
        this.#renewal = undefined;
      });
    }
    const token = await (this.#renewal ?? source({ refused: false }));
    if (token && !PRINTABLE.test(token)) throw new ConnectError(BAD_TOKEN, Code.Unauthenticated);
    return token;
  }
}

/** A JWT's `sub`, unverified: it only chooses a cache. */
function subjectOf(token: string): string | undefined {
  try {
    const payload = base64Decode(token.split('.')[1] ?? '');
    const { sub } = JSON.parse(new TextDecoder().decode(payload));
    return typeof sub === 'string' ? sub : undefined;
  } catch {
    return undefined;
  }
}

/** 64 bits of FNV-1a, too few to give a key away. Web Crypto is missing on pages served over plain http. */
function digestOf(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}
