import { ConnectError } from '@connectrpc/connect';
import { SECOND } from '@freshet/base/clock';
import { errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from 'jose';
import { ACCOUNT_NAME_RULE, DEFAULT_ACCOUNT_NAME, isAccountName } from './account-names.ts';
import { issuerKeys } from './issuer-keys.ts';
import type { AccessOptions } from './options.ts';
import { denied, jwtExpired, unauthenticated } from './refusals.ts';

const SECRET_ALGORITHMS = ['HS256', 'HS384', 'HS512'];
const JWKS_ALGORITHMS = 'RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA Ed25519'.split(' ');

/** For `nbf`, when the issuer's clock is ahead of ours. `exp` gets none. */
const CLOCK_TOLERANCE = 30 * SECOND;

export const looksLikeJwt = (token: string): boolean => /^ey[\w-]+\.[\w-]+\.[\w-]*$/.test(token);

export type VerifyJwt = (token: string) => Promise<{ accountName: string; expiresAt: number }>;

/** Undefined when JWTs are not turned on. */
export function createJwtVerifier(options: AccessOptions): VerifyJwt | undefined {
  const { settings, clock } = options;
  const { jwtSecret, jwtJwksUrl, jwtAudience: audience, jwtIssuer: issuer } = settings;
  // Each algorithm has one source of keys, so a token cannot have a public key used as a secret.
  const sources = new Map<string, JWTVerifyGetKey>();
  if (jwtSecret) for (const algorithm of SECRET_ALGORITHMS) sources.set(algorithm, () => Buffer.from(jwtSecret));
  if (jwtJwksUrl) {
    const keys = issuerKeys(jwtJwksUrl, options);
    for (const algorithm of JWKS_ALGORITHMS) sources.set(algorithm, keys);
  }
  if (sources.size === 0) return undefined;

  const findKey: JWTVerifyGetKey = (header, token) => {
    const source = sources.get(header.alg);
    if (!source) throw new errors.JOSEAlgNotAllowed();
    return source(header, token);
  };
  const checks = {
    algorithms: [...sources.keys()],
    audience,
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
    const { sub, exp = 0 } = await claimsOf(token);
    const expiresAt = exp * SECOND;
    if (expiresAt <= clock.now()) throw jwtExpired();
    if (!isAccountName(sub)) throw unauthenticated(`The JWT is not valid: "sub" must be ${ACCOUNT_NAME_RULE}.`);
    if (sub === DEFAULT_ACCOUNT_NAME) throw denied(`A JWT cannot act as the account "${DEFAULT_ACCOUNT_NAME}".`);
    return { accountName: sub, expiresAt };
  };
}
