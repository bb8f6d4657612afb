import { MINUTE, SECOND, sleep } from '@freshet/base/clock';
import { refusal } from '@freshet/base/errors';
import { MB } from '@freshet/base/settings';
import { createFetcher, Lane } from '@freshet/net';
import { createRemoteJWKSet, customFetch, errors, type JWTVerifyGetKey } from 'jose';
import type { AccessOptions } from './options.ts';

/** How long a key that the issuer has withdrawn may still be trusted. */
const KEYS_MAX_AGE = 5 * MINUTE;
const FETCH_TIMEOUT = 5 * SECOND;
const FETCH_INTERVAL = SECOND;
const MAX_SIZE = MB;
/** The operator chose the URL, and an issuer often runs on a private network. */
const ANY_NETWORK = ['0.0.0.0/0', '::/0'];

/** Finds a JWT's key in the issuer's JWKS. */
export function issuerKeys(url: string, { settings, db, clock, log }: AccessOptions): JWTVerifyGetKey {
  const fetcher = createFetcher(clock, { ...settings, allowNetworks: ANY_NETWORK });
  const lane = new Lane('on_demand', { db, clock, rate: Infinity, onWait: () => {} });
  let lastFetchAt = -Infinity;
  let loggedAt = -Infinity;

  // jose's cool-down refuses a new key while it lasts, and does not follow a failure. Waiting for the next turn
  // accepts the key, and spares the issuer just the same: jose runs one fetch at a time.
  async function fetchInTurn(href: string): Promise<Response> {
    await sleep(clock, Math.max(lastFetchAt + FETCH_INTERVAL - clock.now(), 0));
    lastFetchAt = clock.now();
    const { body } = await fetcher.get(new URL(href), {
      lane,
      hasTurn: true,
      headers: { accept: 'application/jwk-set+json, application/json' },
      timeout: FETCH_TIMEOUT,
      maxSize: MAX_SIZE,
      async checkUrl(hop) {
        if (hop.href !== href) throw new Error(`it redirects to ${hop.href}, and keys are taken from nowhere else`);
      },
    });
    return new Response(body.toString());
  }
  const findKey = createRemoteJWKSet(new URL(url), {
    cacheMaxAge: KEYS_MAX_AGE,
    cooldownDuration: 0,
    [customFetch]: fetchInTurn,
  });

  return (header, token) =>
    findKey(header, token).catch((err) => {
      if (err instanceof errors.JWKSNoMatchingKey || err instanceof errors.JWKSMultipleMatchingKeys) throw err;
      if (clock.now() - loggedAt >= MINUTE) {
        loggedAt = clock.now();
        log.warn({ err }, 'could not get the keys at FRESHET_JWT_JWKS_URL');
      }
      throw refusal('UNAVAILABLE', "The JWT cannot be checked without its issuer's keys: try again shortly.");
    });
}
