import { randomUUID } from 'node:crypto';
import { SECOND } from '@freshet/base/clock';
import { readHead } from '@freshet/core/items';
import { timeParam, webhooks } from '@freshet/db';
import { and, eq, type SQL, sql } from 'drizzle-orm';
import type { PgUpdateSetSource } from 'drizzle-orm/pg-core';
import type { CollectorOptions } from '../options.ts';
import { type StoredWebhook, webhookColumns } from './webhook.ts';

/** How long a crashed copy's webhooks wait for another. It outlasts an attempt, so it is never renewed during one. */
export const LEASE = 30 * SECOND;

export interface LeasedWebhook extends StoredWebhook {
  leaseToken: string;
  /** The change log's head, read after the lease was taken. */
  head: number;
}

/** Leases up to `count` due webhooks. Accounts take turns, and within one the longest waiting goes first. */
export async function leaseWebhooks({ db, clock }: CollectorOptions, count: number): Promise<LeasedWebhook[]> {
  const now = clock.now();
  const leaseToken = randomUUID();
  const isDue = sql`due_at <= ${timeParam(now)} and not paused`;
  const leased = await db
    .update(webhooks)
    .set({ leaseToken, dueAt: new Date(now + LEASE) })
    .where(sql`id = any(array(
      select id from ${webhooks} where ${isDue} and id = any(array(
        select id from ${webhooks} where ${isDue}
        order by row_number() over (partition by account_id order by due_at), due_at limit ${count}))
      for update skip locked))`)
    .returning(webhookColumns);
  const head = leased.length > 0 ? await readHead(db) : 0;
  return leased.map((webhook) => ({ ...webhook, leaseToken, head }));
}

/** Not after the lease has run out and gone to another copy, nor after the webhook has been deleted. */
export const isStillLeased = ({ id, leaseToken }: LeasedWebhook): SQL | undefined =>
  and(eq(webhooks.id, id), eq(webhooks.leaseToken, leaseToken));

/** A `dueAt` for a webhook that has delivered up to `position`: now if there may be more for it, and otherwise idle. */
export const dueUnlessCaughtUp = ({ head }: LeasedWebhook, position: number, now: number): SQL =>
  sql`case when ${position} < greatest(${head}, ${webhooks.wantedThrough}) or ${webhooks.cursor} is null
    then ${timeParam(now)} end`;

export async function release(
  { db }: CollectorOptions,
  webhook: LeasedWebhook,
  changes: PgUpdateSetSource<typeof webhooks>,
): Promise<void> {
  await db
    .update(webhooks)
    .set({ ...changes, leaseToken: null })
    .where(isStillLeased(webhook));
}
