import { invalid } from '@freshet/base/errors';
import { isLoopback } from '@freshet/base/settings';
import { DEFAULT_ACCOUNT_ID } from '@freshet/db';
import type { Context } from '../context.ts';
import { ACCOUNT_HEADER, accountNameIn, ensureAccount, findAccountId } from './account-names.ts';
import {
  denied,
  jwtExpired,
  type Principal,
  type RequestHead,
  type Role,
  type SignedIn,
  UNMADE_ACCOUNT_ID,
  unauthenticated,
} from './caller.ts';
import { createJwtVerifier, looksLikeJwt } from './jwt.ts';
import { hasExpired, Revocations } from './revocations.ts';
import { boundedBy, callerOfApiKey, looksLikeApiKey, RecentCallers, serverTokenRoles } from './tokens.ts';

/** How the feeds service vouches for a caller. It is believed only beside the admin token, whose rights it narrows. */
const VOUCHING_HEADER = 'freshet-refresh-for';

interface SignInOptions {
  /** In place of the one in `Authorization`. */
  token?: string;
  /** A call that changes nothing makes no account either, so that a mistyped name leaves nothing behind. */
  isRead?: boolean;
  /** For the log, should this make an account. */
  requestId?: string;
}

export type Access = ReturnType<typeof createAccess>;

/** Finds callers from a request's headers. A refusal is a ConnectError that says why. */
export function createAccess(context: Context) {
  const { settings, db, clock } = context;
  const { corsOrigins, publicUrl } = settings;
  const trustedOrigins = publicUrl ? [...corsOrigins, new URL(publicUrl).origin] : corsOrigins;
  const roleOfServerToken = serverTokenRoles(settings);
  const verifyJwt = createJwtVerifier(context);

  const byApiKey = new RecentCallers(clock, (key) => callerOfApiKey(context, key));
  const byJwt = new RecentCallers(clock, async (token, requestId) => {
    if (!verifyJwt) throw unauthenticated('JWTs are not turned on: set FRESHET_JWT_JWKS_URL or FRESHET_JWT_SECRET.');
    const { accountName, expiresAt } = await verifyJwt(token);
    return { role: 'member', ...boundedBy(await ensureAccount(context, accountName, requestId), settings), expiresAt };
  });
  const byAccountHeader = new RecentCallers(clock, async (name, requestId) => ({
    role: 'admin',
    accountId: (await ensureAccount(context, name, requestId)).id,
    isBounded: false,
  }));
  const byAccountToRead = new RecentCallers(clock, async (name) => {
    const accountId = await findAccountId(db, name);
    const account = accountId ? { accountId } : { accountId: UNMADE_ACCOUNT_ID, unmadeAccountName: name };
    return { role: 'admin', isBounded: false, ...account };
  });

  function localAdmin(request: RequestHead, token: string): Principal {
    const objection = objectionWithoutTokens(request, trustedOrigins);
    if (objection) throw denied(objection);
    // Whoever sends one expects an account of their own, and must not be given the admin's.
    if (looksLikeApiKey(token) || looksLikeJwt(token)) {
      throw unauthenticated('API keys and JWTs work only once FRESHET_ADMIN_TOKEN is set.');
    }
    return { role: 'admin', accountId: DEFAULT_ACCOUNT_ID, isBounded: false };
  }

  async function bearerOf(token: string, requestId?: string): Promise<Principal> {
    if (!token) throw unauthenticated('A token is needed: send "Authorization: Bearer <token>".');
    const role = roleOfServerToken(token);
    if (role) return { role, accountId: DEFAULT_ACCOUNT_ID, isBounded: false };
    if (looksLikeApiKey(token)) return byApiKey.find(token);
    if (!looksLikeJwt(token)) throw unauthenticated('The token is not valid.');
    const caller = await byJwt.find(token, requestId);
    if (hasExpired(caller, clock.now())) throw jwtExpired();
    return caller;
  }

  async function identify(
    request: RequestHead,
    token: string,
    { isRead, requestId }: SignInOptions,
  ): Promise<Principal> {
    const caller = settings.adminToken ? await bearerOf(token, requestId) : localAdmin(request, token);
    if (caller.role !== 'admin' && ACCOUNT_HEADER.toLowerCase() in request.headers) {
      throw denied(`The ${ACCOUNT_HEADER} header needs the admin token.`);
    }
    const accountName = accountNameIn(request);
    if (accountName !== undefined) return (isRead ? byAccountToRead : byAccountHeader).find(accountName, requestId);
    return (caller.role === 'admin' && vouchedForIn(request)) || caller;
  }

  return {
    async signIn(
      request: RequestHead,
      { token = bearerTokenIn(request), ...how }: SignInOptions = {},
    ): Promise<SignedIn> {
      const credentials: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
      const principal = await identify(request, token, how);
      for (const name of [ACCOUNT_HEADER.toLowerCase(), VOUCHING_HEADER]) {
        const value = request.headers[name];
        if (typeof value === 'string') credentials[name] = value;
      }
      return { ...principal, credentials };
    },
    /** Credentials with which the collector takes a call to be this principal's. */
    vouchFor: ({ role, accountId, isBounded }: Principal): SignedIn['credentials'] => ({
      [VOUCHING_HEADER]: `${role} ${accountId} ${isBounded ? 'bounded' : 'unbounded'}`,
      ...(settings.adminToken && { authorization: `Bearer ${settings.adminToken}` }),
    }),
    /** Makes a revocation or a deletion hold at once for this process's new calls. Other copies follow in seconds. */
    forgetCallers() {
      for (const callers of [byApiKey, byJwt, byAccountHeader, byAccountToRead]) callers.clear();
    },
    revocations: new Revocations(context),
  };
}

const bearerTokenIn = ({ headers }: RequestHead) => /^bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';

function vouchedForIn({ headers }: RequestHead): Principal | undefined {
  const value = headers[VOUCHING_HEADER];
  if (value === undefined) return undefined;
  const [, role, id, bounds] = /^(admin|member|reader) (\d{1,15}) (bounded|unbounded)$/.exec(String(value)) ?? [];
  if (!role) throw invalid('Freshet-Refresh-For', 'is malformed. It is for the feeds service alone.');
  return { role: role as Role, accountId: Number(id), isBounded: bounds === 'bounded' };
}

const FORWARDING_HEADER = /^(forwarded|via|x-real-ip|x-forwarded-.*)$/;

/** Loopback alone is no protection: a proxy, or a page in the operator's browser, calls from there too. */
function objectionWithoutTokens({ headers, httpVersion }: RequestHead, origins: string[]): string | undefined {
  // A bare nginx proxy adds no header, but hardly anything else still speaks HTTP/1.0.
  if (httpVersion === '1.0' || Object.keys(headers).some((name) => FORWARDING_HEADER.test(name))) {
    return 'This request came through a proxy: set FRESHET_ADMIN_TOKEN to allow that.';
  }
  // A page whose name was rebound to 127.0.0.1 is same-origin to its browser, and only Host gives it away.
  const host = String(headers[':authority'] ?? headers.host);
  if (!isLoopback(host.replace(/:\d+$/, ''))) {
    return 'The Host header is not a loopback name: call localhost, or set FRESHET_ADMIN_TOKEN to allow other names.';
  }
  const { origin, 'sec-fetch-site': site = 'none' } = headers;
  // A GET from an <img> or a link has no Origin.
  const trusted =
    origin === undefined
      ? site === 'none' || site === 'same-origin'
      : origin === `http://${host}` || origins.includes(origin);
  if (trusted) return undefined;
  return 'This request came from a web page on another origin: list that origin in FRESHET_CORS_ORIGINS.';
}
