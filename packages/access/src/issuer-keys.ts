import { Code, ConnectError } from '@connectrpc/connect';
import { type Clock, MINUTE, SECOND, sleep } from '@freshet/clock';
import type { Logger } from '@freshet/log';
import { createRemoteJWKSet, customFetch, errors, type JWTVerifyGetKey } from 'jose';

/** How long a key that the issuer has withdrawn may still be trusted. */
const KEYS_MAX_AGE = 5 * MINUTE;
const FETCH_TIMEOUT = 5 * SECOND;
const FETCH_INTERVAL = SECOND;

/** Finds a JWT's key in the issuer's JWKS. The operator chose the URL, so the address policy does not apply. */
export function issuerKeys(url: string, clock: Clock, log: Logger): JWTVerifyGetKey {
  let lastFetchAt = -Infinity;
  let loggedAt = -Infinity;

  // jose's cool-down refuses a new key while it lasts, and does not follow a failure. Waiting for the next turn
  // accepts the key, and spares the issuer just the same: jose runs one fetch at a time.
  async function fetchInTurn(href: string, init: RequestInit): Promise<Response> {
    await sleep(clock, Math.max(lastFetchAt + FETCH_INTERVAL - clock.now(), 0));
    lastFetchAt = clock.now();
    return fetch(href, init);
  }
  const findKey = createRemoteJWKSet(new URL(url), {
    cacheMaxAge: KEYS_MAX_AGE,
    timeoutDuration: FETCH_TIMEOUT,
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
      throw new ConnectError(
        "The JWT cannot be checked without its issuer's keys: try again shortly.",
        Code.Unavailable,
      );
    });
}
