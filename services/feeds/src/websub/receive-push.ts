import { createHmac, timingSafeEqual } from 'node:crypto';
import { MB } from '@freshet/base/settings';
import { keyOf } from '@freshet/content/keys.ts';
import { hubLeases, hubPushes, type Transaction } from '@freshet/db';
import type { Exchange } from '@freshet/server';
import { eq, sql } from 'drizzle-orm';
import type { FeedsOptions } from '../options.ts';
import { type Answer, type KnownLease, NOT_ASKED_FOR } from './answer.ts';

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
  const [expected, given] = [createHmac(algorithm, secret).update(body).digest(), Buffer.from(hex, 'hex')];
  return expected.length === given.length && timingSafeEqual(expected, given);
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
export async function receivePush(options: FeedsOptions, lease: KnownLease, exchange: Exchange): Promise<Answer> {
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
