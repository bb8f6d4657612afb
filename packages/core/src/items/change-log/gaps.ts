import { refusal } from '@freshet/base/errors';
import { accounts, feedLinks, type Queryable, subscriptions } from '@freshet/db';
import { sql } from 'drizzle-orm';
import { isSelectedSubscription, type LinkSelection } from '../../links/index.ts';
import { type Cursor, isLost, lostCursor } from './cursor.ts';

const tooOld = (reason: string) => refusal('CURSOR_LOST', `cursor is too old: ${reason}; begin again with from_start`);

/**
 * Throws `out_of_range` if the log no longer has all that a reader at `cursor` is owed: a selected item that arrived
 * after `unseenAfter` has been pruned since the cursor was made, or removals after it have expired. By default, what
 * a replay from the start has not reached yet may go: it promises what is stored, and a long one must be able to finish.
 */
export async function checkNoGap(db: Queryable, selection: LinkSelection, cursor: Cursor, unseenAfter?: number) {
  const caughtUpTo = Math.max(cursor.position, cursor.origin);
  const someLink = (condition: ReturnType<typeof sql>) => sql`(
    select ${feedLinks.id} from ${feedLinks} join ${subscriptions} on ${subscriptions.feedLinkId} = ${feedLinks.id}
    where ${isSelectedSubscription(selection)} and ${condition} limit 1)`;
  const [gap] = await db.execute<{ pruned: string | null; is_forgotten: boolean; is_lost: boolean }>(sql`
    select
      ${someLink(sql`pruned_at > ${cursor.asOf} and pruned_through > greatest(${unseenAfter ?? caughtUpTo}, since)`)} as pruned,
      ${accounts.forgottenThrough} > ${caughtUpTo}
        or ${someLink(sql`${feedLinks.forgottenThrough} > ${caughtUpTo}`)} is not null as is_forgotten,
      ${isLost(cursor.asOf)} as is_lost
    from ${accounts} where id = ${selection.accountId}`);
  if (gap?.is_lost) throw lostCursor('cursor');
  if (gap?.pruned) throw tooOld(`items of feed link ${gap.pruned} that came after it were pruned`);
  if (gap?.is_forgotten) throw tooOld('removals and changes of state are kept for 7 days');
}
