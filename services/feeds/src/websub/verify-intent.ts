import { DAY, SECOND } from '@freshet/base/clock';
import { all, hubLeases } from '@freshet/db';
import type { Exchange } from '@freshet/server';
import { eq, isNotNull } from 'drizzle-orm';
import type { FeedsOptions } from '../options.ts';
import { type Answer, type KnownLease, NOT_ASKED_FOR } from './answer.ts';

/** For a hub that does not say how long a lease is. */
const ASSUMED_LEASE = DAY;
const MAX_LEASE = 30 * DAY;
/** The rest of a lease is left for retries. */
const RENEW_AT_SHARE = 0.8;
/** However short its leases, a hub is asked no more often than this. */
const MIN_RENEWAL_WAIT = 2 * SECOND;
const WAIT_AFTER_DENIAL = DAY;

function grantOf(leaseSeconds: string | null, now: number) {
  const length = Math.min(
    /^0*[1-9]\d*$/.test(leaseSeconds ?? '') ? Number(leaseSeconds) * SECOND : ASSUMED_LEASE,
    MAX_LEASE,
  );
  return {
    expiresAt: new Date(now + length),
    dueAt: new Date(now + Math.max(length * RENEW_AT_SHARE, MIN_RENEWAL_WAIT)),
  };
}

/** Answers a hub's GET. Only a request that is waiting for it is confirmed, and only once. */
export async function verifyIntent(
  { db, clock }: FeedsOptions,
  lease: KnownLease,
  exchange: Exchange,
): Promise<Answer> {
  const { method, url = '' } = exchange.request;
  const query = new URLSearchParams(url.slice(exchange.path.length));
  if (method !== 'GET' || query.get('hub.topic') !== lease.topicUrl) return NOT_ASKED_FOR;
  const [mode, challenge] = [query.get('hub.mode'), query.get('hub.challenge')];
  const isThis = eq(hubLeases.id, lease.id);
  const isLive = all(isThis, isNotNull(hubLeases.feedLinkId));
  const now = clock.now();

  if (mode === 'denied') {
    const dueAt = new Date(now + WAIT_AFTER_DENIAL);
    // Polls were slowed for the lease's sake, and the next one takes them back to their usual pace.
    const wantsPoll = lease.wantsPoll || lease.expiresAt !== null;
    await db
      .update(hubLeases)
      .set({ pendingMode: null, hasFailed: true, expiresAt: null, dueAt, wantsPoll })
      .where(isLive);
    return { outcome: 'denied', status: 200 };
  }
  if (!challenge || (mode !== 'subscribe' && mode !== 'unsubscribe')) return NOT_ASKED_FOR;
  const isPending = eq(hubLeases.pendingMode, mode);
  const granted = { ...grantOf(query.get('hub.lease_seconds'), now), pendingMode: null, attempts: 0, hasFailed: false };
  const { count } =
    mode === 'subscribe'
      ? await db.update(hubLeases).set(granted).where(all(isLive, isPending))
      : await db.delete(hubLeases).where(all(isThis, isPending));
  return count > 0 ? { outcome: 'verified', status: 200, text: challenge } : NOT_ASKED_FOR;
}
