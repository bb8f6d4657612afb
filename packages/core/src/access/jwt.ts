import { ConnectError } from '@connectrpc/connect';
import { SECOND } from '@freshet/base/clock';
import type { Settings } from '@freshet/base/settings';
import { errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from 'jose';
import type { Context } from '../context.ts';
import { ACCOUNT_NAME_RULE, DEFAULT_ACCOUNT_NAME, isAccountName } from './account-names.ts';
import { denied, jwtExpired, unauthenticated } from './caller.ts';
import { issuerKeys } from './issuer-keys.ts';

const SECRET_ALGORITHMS = ['HS256', 'HS384', 'HS512'];
const JWKS_ALGORITHMS = 'RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA Ed25519'.split(' ');

/** For `nbf`, when the issuer's clock is ahead of ours. `exp` gets none. */
const CLOCK_TOLERANCE = 30 * SECOND;

export const looksLikeJwt = (token: string): boolean => /^ey[\w-]+\.[\w-]+\.[\w-]*$/.test(token);

type VerifyJwt = (token: string) => Promise<{ accountName: string; expiresAt: number }>;

/** Claims that must be or include one of the values that are listed for them. */
function expectedClaimsOf({
  jwtAudienceClaim = 'aud',
  jwtAudience = '',
  jwtClaims = [],
}: Settings): [string, string[]][] {
  const claims = new Map<string, string[]>();
  for (const { name, value } of jwtClaims) claims.set(name, [...(claims.get(name) ?? []), value]);
  return [[jwtAudienceClaim, [jwtAudience]], ...claims];
}

/** A number or a boolean matches the way it is written. */
const holdsOneOf = (claim: unknown, values: string[]) =>
  [claim].flat().some((part) => part !== undefined && typeof part !== 'object' && values.includes(String(part)));

/** Undefined when JWTs are not turned on. */
export function createJwtVerifier(context: Context): VerifyJwt | undefined {
  const { settings, clock } = context;
  const { jwtSecret, jwtJwksUrl, jwtIssuer: issuer } = settings;
  // Each algorithm has one source of keys, so a token cannot have a public key used as a secret.
  const sources = new Map<string, JWTVerifyGetKey>();
  if (jwtSecret) for (const algorithm of SECRET_ALGORITHMS) sources.set(algorithm, () => Buffer.from(jwtSecret));
  if (jwtJwksUrl) {
    const keys = issuerKeys(jwtJwksUrl, context);
    for (const algorithm of JWKS_ALGORITHMS) sources.set(algorithm, keys);
  }
  if (sources.size === 0) return undefined;

  const findKey: JWTVerifyGetKey = (header, token) => {
    const source = sources.get(header.alg);
    if (!source) throw new errors.JOSEAlgNotAllowed();
    return source(header, token);
  };
  const expectedClaims = expectedClaimsOf(settings);
  const checks = {
    algorithms: [...sources.keys()],
    issuer,
    requiredClaims: ['exp', 'sub'],
    clockTolerance: CLOCK_TOLERANCE / SECOND,
  };

  async function claimsOf(token: string): Promise<JWTPayload> {
    try {
      return (await jwtVerify(token, findKey, { ...checks, currentDate: new Date(clock.now()) })).payload;
    } catch (error) {
      if (error instanceof ConnectError) throw error;
      if (error instanceof errors.JWTExpired) throw jwtExpired();
      throw unauthenticated(`The JWT is not valid: ${ConnectError.from(error).rawMessage}.`);
    }
  }

  return async (token) => {
    const claims = await claimsOf(token);
    for (const [name, values] of expectedClaims) {
      if (!holdsOneOf(claims[name], values))
        throw unauthenticated(`The JWT is not valid: missing or unexpected "${name}" claim.`);
    }
    // Supabase gives such a token, with the usual audience, to any visitor who asks.
    if (claims.is_anonymous === true && !expectedClaims.some(([name]) => name === 'is_anonymous')) {
      throw unauthenticated('The JWT is of an anonymous user ("is_anonymous"): sign in first.');
    }
    const { sub, exp = 0 } = claims;
    const expiresAt = exp * SECOND;
    if (expiresAt <= clock.now()) throw jwtExpired();
    if (!isAccountName(sub)) throw unauthenticated(`The JWT is not valid: "sub" must be ${ACCOUNT_NAME_RULE}.`);
    if (sub === DEFAULT_ACCOUNT_NAME) throw denied(`A JWT cannot act as the account "${DEFAULT_ACCOUNT_NAME}".`);
    return { accountName: sub, expiresAt };
  };
}
