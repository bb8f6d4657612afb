import { createHmac } from 'node:crypto';
import { MB } from '@freshet/base/bytes';
import { DAY, SECOND } from '@freshet/base/clock';
import { keyOf } from '@freshet/content/keys.ts';
import { HUB_CALLBACK_ROUTE, hubCallbackPath } from '@freshet/core/links';
import { isSameSecret } from '@freshet/core/secrets';
import { all, type HubLeaseRow, hubLeases, hubPushes, type Transaction } from '@freshet/db';
import { type Exchange, type Route, sendText } from '@freshet/server';
import { eq, isNotNull, sql } from 'drizzle-orm';
import type { FeedsOptions } from '../options.ts';

/** A lease whose callback was called, with its secret in the clear. */
type KnownLease = Omit<HubLeaseRow, 'secret'> & { secret: string };

interface Answer {
  /** The label that it is counted under. */
  outcome: 'verified' | 'denied' | 'accepted' | 'ping' | 'replayed' | 'forged' | 'busy' | 'unsolicited';
  status: number;
  text?: string;
  /** In seconds. */
  retryAfter?: number;
}

const NOT_ASKED_FOR: Answer = { outcome: 'unsolicited', status: 404, text: 'No such subscription was asked for.\n' };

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
async function verifyIntent({ db, clock }: FeedsOptions, lease: KnownLease, exchange: Exchange): Promise<Answer> {
  const query = exchange.query();
  if (exchange.request.method !== 'GET' || query.get('hub.topic') !== lease.topicUrl) return NOT_ASKED_FOR;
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

/** What may wait for the collector. A lease's own share is smaller, so that one hub cannot shut out the others. */
const MAX_WAITING = { count: 5000, bytes: 128 * MB };
const MAX_WAITING_PER_LEASE = { count: 200, bytes: 16 * MB };
const REMEMBERED_PUSHES = 200;

const GONE: Answer = { outcome: 'unsolicited', status: 410, text: 'The subscription has ended.\n' };
const BUSY: Answer = { outcome: 'busy', status: 503, text: 'Too many pushes are waiting.\n', retryAfter: 10 };
/** All of these are answered alike, which tells a forger nothing. */
const taken = (outcome: Answer['outcome']): Answer => ({ outcome, status: 202 });

function isSignedWith(secret: string, signature: string, body: Buffer): boolean {
  const [, algorithm, hex = ''] = /^(sha(?:1|256|384|512))=((?:[\da-f]{2})+)$/.exec(signature.toLowerCase()) ?? [];
  if (!algorithm) return false;
  return isSameSecret(createHmac(algorithm, secret).update(body).digest(), Buffer.from(hex, 'hex'));
}

async function hasRoom(tx: Transaction, leaseId: number): Promise<boolean> {
  const isUnder = (limit: typeof MAX_WAITING, rows = sql`true`) =>
    sql`count(*) filter (where ${rows}) < ${limit.count}
      and coalesce(sum(octet_length(body)) filter (where ${rows}), 0) < ${limit.bytes}`;
  const [row] = await tx.execute<{ has_room: boolean }>(sql`
    select ${isUnder(MAX_WAITING)} and ${isUnder(MAX_WAITING_PER_LEASE, sql`lease_id = ${leaseId}`)} as has_room
    from ${hubPushes}`);
  return row?.has_room ?? false;
}

/** Stores a push for the collector. The lease's lock keeps its pushes in order, and lets no two copies take the same. */
async function handOver(tx: Transaction, push: typeof hubPushes.$inferInsert, hash: number): Promise<Answer> {
  const isThis = eq(hubLeases.id, push.leaseId);
  const [lease] = await tx.select({ seen: hubLeases.seenPushes }).from(hubLeases).where(isThis).for('no key update');
  if (!lease) return GONE;
  if (lease.seen.includes(hash)) return taken('replayed');
  if (!(await hasRoom(tx, push.leaseId))) {
    // Not every hub tries again.
    await tx.update(hubLeases).set({ wantsPoll: true }).where(isThis);
    return BUSY;
  }
  await tx.insert(hubPushes).values(push);
  const seenPushes = [hash, ...lease.seen].slice(0, REMEMBERED_PUSHES);
  await tx.update(hubLeases).set({ seenPushes, lastPushAt: push.receivedAt }).where(isThis);
  return taken('accepted');
}

/** Answers a hub's POST, once whatever it calls for has been committed. */
async function receivePush(options: FeedsOptions, lease: KnownLease, exchange: Exchange): Promise<Answer> {
  const { db, clock, settings } = options;
  if (lease.feedLinkId === null) return GONE;
  const receivedAt = new Date(clock.now());
  if (!lease.expiresAt || lease.expiresAt < receivedAt) return NOT_ASKED_FOR;

  const body = await exchange.readBody(settings.feedMaxSize);
  const { 'x-hub-signature': signature, 'content-type': contentType } = exchange.request.headers;
  // A hub that has no secret can prove nothing, so its pushes are only hints to poll.
  const isSigned = lease.hubHasSecret && signature !== undefined;
  if (isSigned && !isSignedWith(lease.secret, String(signature), body)) return taken('forged');
  if (isSigned && body.length > 0) {
    const hash = keyOf(body.toString('latin1'));
    return db.transaction((tx) => handOver(tx, { leaseId: lease.id, contentType, body, receivedAt }, hash));
  }
  await db
    .update(hubLeases)
    .set({ wantsPoll: true, lastPushAt: isSigned || !lease.hubHasSecret ? receivedAt : undefined })
    .where(eq(hubLeases.id, lease.id));
  return taken('ping');
}

const LEASE_ID = new RegExp(`^${HUB_CALLBACK_ROUTE}(\\d{1,15})/`);

async function loadLease({ db, keyring }: FeedsOptions, path: string): Promise<KnownLease | undefined> {
  const [, id] = LEASE_ID.exec(path) ?? [];
  if (!id) return undefined;
  const [lease] = await db
    .select()
    .from(hubLeases)
    .where(eq(hubLeases.id, Number(id)));
  if (!lease || !keyring.canOpen(lease.secret)) return undefined;
  const secret = keyring.open(lease.secret);
  const isGenuine = isSameSecret(Buffer.from(hubCallbackPath(lease.id, secret)), Buffer.from(path));
  return isGenuine ? { ...lease, secret } : undefined;
}

/** The callback that WebSub hubs are given. Each lease has its own, so a push can reach no other link. */
export function hubCallbackRoutes(options: FeedsOptions): Route[] {
  const calls = options.metrics.counter(
    'freshet_websub_callbacks_total',
    'Requests to the WebSub callback, by outcome.',
    'outcome',
  );
  const route = (method: Route['method'], answer: typeof receivePush): Route => ({
    method,
    path: `${HUB_CALLBACK_ROUTE}*`,
    async handle(exchange) {
      const lease = await loadLease(options, exchange.path);
      const { outcome, status, text = '', retryAfter } = lease ? await answer(options, lease, exchange) : NOT_ASKED_FOR;
      calls.inc({ outcome });
      if (outcome === 'accepted' || outcome === 'ping') options.onPush?.();
      if (retryAfter) exchange.response.setHeader('retry-after', retryAfter);
      sendText(exchange.response, status, text);
    },
  });
  return [route('GET', verifyIntent), route('POST', receivePush)];
}
