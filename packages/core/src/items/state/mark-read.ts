import {
  accountChanges,
  all,
  isOneOf,
  itemChanges,
  itemStates,
  items,
  subscriptions,
  type Transaction,
} from '@freshet/db';
import { eq, lte, sql } from 'drizzle-orm';
import type { Context } from '../../context.ts';
import { keepsItem, lockAccount, lockSubscriptions, selectedSubscriptions } from '../../links/index.ts';
import { appendAccountChanges } from '../change-log/append.ts';
import {
  admittedAt,
  allReadThrough,
  handedOverAt,
  isAmongHeld,
  isInSelection,
  isOfHeldItems,
  isRead,
  matchesQueries,
  ofItsLink,
  possibleMatches,
  type Selection,
} from '../selection.ts';
import { changeStates } from './update-items.ts';

const MAX_SINGLY = 10_000;

/** What the caller has seen: the change log up to a position, and perhaps only what was fetched by a time. */
interface Seen {
  position: number;
  fetchedBy?: number;
}

const hadArrivedBy = (position: number) =>
  sql`greatest((select position from ${itemChanges} where item_id = ${items.id} and is_new), ${handedOverAt}) <= ${position}`;

const wasFetchedBy = (time?: number) => all(time !== undefined && lte(items.fetchedAt, new Date(time)));

/** Moves each link's mark, which writes no row for each item. */
async function markLinks(tx: Transaction, selection: Selection, { position, fetchedBy }: Seen, now: number) {
  const { accountId } = selection;
  const marks = await tx.execute<{ link_id: string; through: string }>(sql`
    select ${subscriptions.feedLinkId} as link_id, newest.id as through from ${selectedSubscriptions(selection)} cross join lateral (
      select id from (
        select id, time, published_at from ${items} where ${ofItsLink(accountId)} and id > ${allReadThrough} and ${wasFetchedBy(fetchedBy)}
        order by id + 0 desc offset 0
      ) ${items} where ${hadArrivedBy(position)} limit 1
    ) newest`);
  if (marks.length === 0) return;
  const linkIds = marks.map((mark) => Number(mark.link_id));
  const isMarked = all(eq(subscriptions.accountId, accountId), isOneOf(subscriptions.feedLinkId, linkIds));
  await lockSubscriptions(tx, isMarked);
  // A longer retention may since have admitted items whose ids are below a mark. They must stay unread.
  const admittedSince = sql`select feed_link_id from ${accountChanges}
    where account_id = ${accountId} and admitted_through is not null and position > ${position}`;
  const spared = await tx
    .select({ id: items.id })
    .from(items)
    .innerJoin(subscriptions, ofItsLink(accountId))
    .where(
      all(
        isMarked,
        sql`${items.feedLinkId} in (${admittedSince}) and ${admittedAt} > ${position} and not ${isRead(accountId)}`,
      ),
    );

  const isCovered = sql`account_id = ${accountId} and feed_link_id = link_id and item_id <= through`;
  await tx.execute(sql`
    with marks as (
      select * from json_to_recordset(${JSON.stringify(marks)}::json) as marks(link_id bigint, through bigint)
    ), dropped as (
      delete from ${itemStates} state using marks where ${isCovered} and not ${keepsItem}
    ), kept as (
      update ${itemStates} state set read = null from marks where ${isCovered} and ${keepsItem} and read is not null
    )
    update ${subscriptions} set read_through = greatest(read_through, through)
    from marks where account_id = ${accountId} and feed_link_id = link_id`);
  const changes = linkIds.map((feedLinkId) => ({ kind: 'marked_read' as const, feedLinkId }));
  const sparedIds = spared.map((item) => item.id);
  if (sparedIds.length > 0) await changeStates(tx, accountId, sparedIds, { read: false }, now);
  await appendAccountChanges(tx, accountId, changes, now);
}

/** Marks matches one by one, and says whether there are more. */
async function markMatches(tx: Transaction, selection: Selection, seen: Seen, now: number): Promise<boolean> {
  const isMatch = all(isOfHeldItems(selection) && isAmongHeld(selection), isInSelection({ ...selection, read: false }));
  const unread = await tx
    .select({ id: sql`${items.id}`.mapWith(Number) })
    .from(possibleMatches(selection))
    .leftJoin(subscriptions, ofItsLink(selection.accountId))
    .where(all(isMatch, hadArrivedBy(seen.position), wasFetchedBy(seen.fetchedBy)))
    .orderBy(sql`${items.time} desc`)
    .limit(MAX_SINGLY + 1);
  const ids = unread.slice(0, MAX_SINGLY).map((item) => item.id);
  await changeStates(tx, selection.accountId, ids, { read: true }, now);
  return unread.length > MAX_SINGLY;
}

/** Marks the selected items that the caller has seen. */
export function markSelectionRead({ db, clock }: Context, selection: Selection, seen: Seen) {
  return db.transaction(async (tx) => {
    await lockAccount(tx, selection.accountId);
    if (matchesQueries(selection) || isOfHeldItems(selection))
      return { hasMore: await markMatches(tx, selection, seen, clock.now()) };
    await markLinks(tx, selection, seen, clock.now());
    return { hasMore: false };
  });
}
