import { MB } from '@freshet/base/bytes';
import { HOUR, MINUTE, SECOND, sharedRun, sleep } from '@freshet/base/clock';
import { refusal } from '@freshet/base/errors';
import { createFetcher } from '@freshet/net';
import { createLocalJWKSet, errors, type JWTVerifyGetKey } from 'jose';
import type { Context } from '../context.ts';

/** How long a key that the issuer has withdrawn may still be trusted. */
const KEYS_MAX_AGE = 5 * MINUTE;
/** How long the last good keys stand in while the issuer is down. */
const KEYS_MAX_AGE_IN_OUTAGE = 12 * HOUR;
const FETCH_TIMEOUT = 5 * SECOND;
const FETCH_INTERVAL = SECOND;
const MAX_SIZE = MB;
/** The operator chose the URL, and an issuer often runs on a private network, where the outbound proxy cannot go. */
const ANY_NETWORK = ['0.0.0.0/0', '::/0'];

const keysUnavailable = () =>
  refusal('UNAVAILABLE', "The JWT cannot be checked without its issuer's keys: try again shortly.");

/** Finds a JWT's key in the issuer's JWKS. jose's own remote set forgets its keys when it cannot renew them. */
export function issuerKeys(href: string, { settings, clock, log }: Context): JWTVerifyGetKey {
  const fetcher = createFetcher(clock, { userAgent: settings.userAgent, allowNetworks: ANY_NETWORK });
  const url = new URL(href);
  let known: { findKey: JWTVerifyGetKey; fetchedAt: number } | undefined;
  let [askedAt, failedAt, loggedAt] = [-Infinity, -Infinity, -Infinity];

  /** Waiting for the next turn spares the issuer as a cool-down would, and refuses no new key. */
  async function fetchKeys(): Promise<boolean> {
    await sleep(clock, Math.max(askedAt + FETCH_INTERVAL - clock.now(), 0));
    askedAt = clock.now();
    try {
      const { body } = await fetcher.get(url, {
        headers: { accept: 'application/jwk-set+json, application/json' },
        timeout: FETCH_TIMEOUT,
        maxSize: MAX_SIZE,
        async checkUrl(hop) {
          if (hop.href !== url.href)
            throw new Error(`it redirects to ${hop.href}, and keys are taken from nowhere else`);
        },
      });
      known = { findKey: createLocalJWKSet(JSON.parse(new TextDecoder().decode(body))), fetchedAt: clock.now() };
      return true;
    } catch (err) {
      failedAt = clock.now();
      if (failedAt - loggedAt >= MINUTE) {
        loggedAt = failedAt;
        log.warn({ err }, 'could not get the keys at FRESHET_JWT_JWKS_URL');
      }
      return false;
    }
  }

  /** Says whether it worked. Calls share the fetch that is under way. */
  const renew = sharedRun(fetchKeys);
  const isYoungerThan = (age: number) => known !== undefined && clock.now() - known.fetchedAt < age;

  const findKnownKey: JWTVerifyGetKey = (header, token) => {
    if (!known || !isYoungerThan(KEYS_MAX_AGE_IN_OUTAGE)) throw keysUnavailable();
    return known.findKey(header, token);
  };

  return async (header, token) => {
    let isRenewed: boolean | undefined;
    if (!isYoungerThan(KEYS_MAX_AGE)) {
      // An issuer that has just failed is not waited for again.
      if (isYoungerThan(KEYS_MAX_AGE_IN_OUTAGE) && clock.now() - failedAt < MINUTE) void renew();
      else isRenewed = await renew();
    }
    try {
      return await findKnownKey(header, token);
    } catch (error) {
      if (!(error instanceof errors.JWKSNoMatchingKey)) throw error;
      if (!(isRenewed ?? (await renew()))) throw keysUnavailable();
      return findKnownKey(header, token);
    }
  };
}
