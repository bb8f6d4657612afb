import { DEFAULT_ACCOUNT_ID } from '@freshet/db';
import { ACCOUNT_HEADER, accountNameIn, ensureAccount } from './account-names.ts';
import { callerOfApiKey, looksLikeApiKey } from './api-keys.ts';
import type { Principal } from './caller.ts';
import { refreshingCallerIn } from './collector-headers.ts';
import { createJwtVerifier, looksLikeJwt } from './jwt.ts';
import { objectionWithoutTokens } from './loopback.ts';
import type { AccessOptions } from './options.ts';
import { RecentCallers } from './recent-callers.ts';
import { denied, jwtExpired, unauthenticated } from './refusals.ts';
import type { RequestHead } from './request-head.ts';
import { hasExpired, Revocations } from './revocations.ts';
import { serverTokenRoles } from './server-tokens.ts';

/** Finds callers from a request's headers. A refusal is a ConnectError that says why. */
export interface Access {
  identify(request: RequestHead): Promise<Principal>;
  /** Makes a revocation or a deletion hold at once for this process's new calls. Other copies follow in seconds. */
  forgetCallers(): void;
  revocations: Revocations;
}

export function createAccess(options: AccessOptions): Access {
  const { settings, db, clock, log } = options;
  const { corsOrigins, publicUrl } = settings;
  const trustedOrigins = publicUrl ? [...corsOrigins, new URL(publicUrl).origin] : corsOrigins;
  const roleOfServerToken = serverTokenRoles(settings);
  const verifyJwt = createJwtVerifier(options);

  const byApiKey = new RecentCallers(clock, (key) => callerOfApiKey(db, key));
  const byJwt = new RecentCallers(clock, async (token) => {
    if (!verifyJwt) throw unauthenticated('JWTs are not turned on: set FRESHET_JWT_JWKS_URL or FRESHET_JWT_SECRET.');
    const { accountName, expiresAt } = await verifyJwt(token);
    return { role: 'member', accountId: await ensureAccount(db, accountName, clock.now()), isBounded: true, expiresAt };
  });
  const byAccountHeader = new RecentCallers(clock, async (name) => ({
    role: 'admin',
    accountId: await ensureAccount(db, name, clock.now()),
    isBounded: false,
  }));

  function localAdmin(request: RequestHead, token: string): Principal {
    const objection = objectionWithoutTokens(request, trustedOrigins);
    if (objection) throw denied(objection);
    // Whoever sends one expects an account of their own, and must not be given the admin's.
    if (looksLikeApiKey(token) || looksLikeJwt(token)) {
      throw unauthenticated('API keys and JWTs work only once FRESHET_ADMIN_TOKEN is set.');
    }
    return { role: 'admin', accountId: DEFAULT_ACCOUNT_ID, isBounded: false };
  }

  async function bearerOf(token: string): Promise<Principal> {
    if (!token) throw unauthenticated('A token is needed: send "Authorization: Bearer <token>".');
    const role = roleOfServerToken(token);
    if (role) return { role, accountId: DEFAULT_ACCOUNT_ID, isBounded: false };
    if (looksLikeApiKey(token)) return byApiKey.find(token);
    if (!looksLikeJwt(token)) throw unauthenticated('The token is not valid.');
    const caller = await byJwt.find(token);
    if (hasExpired(caller, clock.now())) throw jwtExpired();
    return caller;
  }

  async function identify(request: RequestHead): Promise<Principal> {
    const [, token = ''] = /^bearer +(\S+)$/i.exec(request.headers.authorization ?? '') ?? [];
    const caller = settings.adminToken ? await bearerOf(token) : localAdmin(request, token);
    if (caller.role !== 'admin' && ACCOUNT_HEADER.toLowerCase() in request.headers) {
      throw denied(`The ${ACCOUNT_HEADER} header needs the admin token.`);
    }
    const accountName = accountNameIn(request);
    if (accountName !== undefined) return byAccountHeader.find(accountName);
    return (caller.role === 'admin' && refreshingCallerIn(request)) || caller;
  }

  return {
    identify,
    forgetCallers() {
      for (const callers of [byApiKey, byJwt, byAccountHeader]) callers.clear();
    },
    revocations: new Revocations(db, clock, log),
  };
}
