import { DAY } from '@freshet/base/clock';
import { changesByAccount, concerns, cursorAt } from '@freshet/core/items';
import { accounts, all, changeLogHead, isOneOf, timeParam, webhookScan, webhooks } from '@freshet/db';
import { inArray, lte, type SQL, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { linkSelectionOf } from './webhook.ts';

// One scan of the change log serves all webhooks, and touches only those that it concerns. An idle webhook needs no
// write to keep up: when it is next made due, its cursor jumps to where that scan began.

/** Past these, every webhook reads the log for itself: the stretch is too long to sum up, or may have begun to expire. */
const MAX_STRETCH = 100_000;
const MAX_AGE = DAY;

/** Any other is waiting for a lease, and will read the head when it gets one. */
const mayMissChanges = sql`(${webhooks.dueAt} is null or ${webhooks.leaseToken} is not null)`;

export const isScanDue = sql`exists (select from ${webhooks})
  and (select position from ${changeLogHead}) is distinct from (select position from ${webhookScan})`;

async function findConcerned({ db }: CollectorOptions, from: number, to: number): Promise<SQL | undefined> {
  const changed = await changesByAccount(db, from, to, sql`select ${webhooks.accountId} from ${webhooks}`);
  if (changed.size === 0) return undefined;
  const { id, accountId, feedLinkIds, channel } = webhooks;
  const candidates = await db
    .select({ id, accountId, feedLinkIds, channel })
    .from(webhooks)
    .where(all(isOneOf(accountId, [...changed.keys()]), mayMissChanges));
  const ids = candidates.filter((it) => concerns({ accounts: changed }, linkSelectionOf(it))).map((it) => it.id);
  return ids.length > 0 ? isOneOf(id, ids) : undefined;
}

/** Makes due the webhooks that the log's new entries concern. Says whether there was anything to scan. */
export async function scanChangeLog(context: CollectorOptions): Promise<boolean> {
  const { db, clock } = context;
  const [state] = await db
    .select({ to: changeLogHead.position, scan: webhookScan })
    .from(changeLogHead)
    .leftJoin(webhookScan, sql`true`)
    .where(isScanDue);
  if (!state) return false;

  const now = clock.now();
  const { to, scan } = state;
  const from = scan?.position ?? 0;
  const canSumUp = scan && to - from <= MAX_STRETCH && now - +scan.scannedAt <= MAX_AGE;
  const isConcerned = canSumUp ? await findConcerned(context, from, to) : mayMissChanges;

  const reached = { position: to, scannedAt: new Date(now) };
  await db.transaction(async (tx) => {
    const moved = await tx
      .insert(webhookScan)
      .values({ only: true, ...reached })
      .onConflictDoUpdate({ target: webhookScan.only, set: reached, setWhere: lte(webhookScan.position, from) })
      .returning();
    // If it did not move, another copy has scanned this stretch meanwhile.
    if (moved.length === 0 || !isConcerned) return;
    // Deleting an account deletes its webhooks in an order of its own, which could deadlock with the update.
    const owners = tx.select({ id: webhooks.accountId }).from(webhooks).where(isConcerned);
    await tx.select({ id: accounts.id }).from(accounts).where(inArray(accounts.id, owners)).for('key share');
    const position = sql`(${webhooks.cursor} ->> 'position')::bigint`;
    await tx
      .update(webhooks)
      .set({
        wantedThrough: to,
        dueAt: sql`coalesce(${webhooks.dueAt}, ${timeParam(now)})`,
        cursor: sql`case when ${webhooks.dueAt} is null and ${position} < ${from}
          then ${JSON.stringify(cursorAt(from))}::jsonb else ${webhooks.cursor} end`,
      })
      .where(all(isConcerned, sql`(${position} < ${to}) is not false`));
  });
  return true;
}
