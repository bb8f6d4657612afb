import {
  accountChanges,
  accounts,
  arrayOf,
  builtOnce,
  changeLogGaps,
  changeLogHead,
  channelLinks,
  channelRules,
  itemChanges,
  itemRemovals,
  items,
  type Queryable,
  subscriptions,
} from '@freshet/db';
import { gt, type SQL, sql } from 'drizzle-orm';
import type { LinkSelection } from '../../links/index.ts';

/** A stretch of the change log, and whom it concerns, so that the others need not read it. */
export interface Step {
  from: number;
  to: number;
  /** What changed for each of the accounts that were asked about. */
  accounts: Map<number, { hasOwnChanges: boolean; linkIds: number[]; channels: string[] }>;
}

export function concerns(step: Pick<Step, 'accounts'>, { accountId, linkIds, channel }: LinkSelection): boolean {
  const changed = step.accounts.get(accountId);
  if (!changed || changed.hasOwnChanges) return true;
  return (
    changed.linkIds.some((id) => linkIds.length === 0 || linkIds.includes(id)) &&
    (!channel || changed.channels.includes(channel.name))
  );
}

/** A query for the links whose items changed or left at the positions that meet a condition. */
const linksTouched = (isInStretch: SQL) => sql`
  select feed_link_id from ${itemRemovals} where ${isInStretch} union
  select (select feed_link_id from ${items} where id = item_id) from ${itemChanges} where ${isInStretch}`;

const UNCHANGED = { hasOwnChanges: false, linkIds: [], channels: [] };

/** What changed between two positions, for those of the accounts that `accountIds` selects that had any change. */
export async function changesByAccount(db: Queryable, from: number, to: number, accountIds: SQL) {
  const isInStep = sql`position > ${from} and position <= ${to}`;
  const rows = await db.execute<{ id: string; linkIds: number[]; channels: string[] }>(sql`
    with touched as (${linksTouched(isInStep)}), followed as (
      select account_id, json_agg(distinct feed_link_id) as links, jsonb_agg(distinct channel) as channels
      from touched join ${subscriptions} using (feed_link_id) left join ${channelLinks} using (account_id, feed_link_id)
      where account_id in (${accountIds}) group by account_id
    )
    select account_id as id, links as "linkIds", channels || (
      select coalesce(jsonb_agg(channel), '[]') from ${channelRules} where account_id = followed.account_id and all_links
    ) as channels from followed`);
  const own = await db.selectDistinct({ id: accountChanges.accountId }).from(accountChanges).where(isInStep);

  const accounts: Step['accounts'] = new Map();
  for (const { id, ...changed } of rows) accounts.set(Number(id), { ...UNCHANGED, ...changed });
  for (const { id } of own) accounts.set(id, { ...UNCHANGED, hasOwnChanges: true });
  return accounts;
}

export async function describeStep(db: Queryable, from: number, to: number, accountIds: number[]): Promise<Step> {
  // Past a gap, each watcher must read for itself, to learn whether its place was lost.
  if ((await db.$count(changeLogGaps, gt(changeLogGaps.before, from))) > 0) return { from, to, accounts: new Map() };
  const accounts = await changesByAccount(db, from, to, sql`select unnest(${arrayOf(accountIds, 'bigint')})`);
  for (const id of accountIds) if (!accounts.has(id)) accounts.set(id, UNCHANGED);
  return { from, to, accounts };
}

/** Past this many changes of other accounts, reading a list again is quicker than looking through them. */
const MAX_LOOKED_THROUGH = 2000;

const selectIsUnchanged = builtOnce((db) => {
  const [accountId, since] = [sql.placeholder('accountId'), sql`(select ${sql.placeholder('since')}::bigint)`];
  const ofAccount = sql`${subscriptions} where account_id = ${accountId}`;
  const isUnchanged = sql<boolean>`case
    when position = ${since} then true
    when position - ${since} not between 0 and ${MAX_LOOKED_THROUGH} then false
    else not exists (select from ${accountChanges} where account_id = ${accountId} and position > ${since})
      and not exists (select from ${accounts} where id = ${accountId} and forgotten_through > ${since})
      and not exists (select from ${ofAccount} and (forgotten_through > ${since}
        or feed_link_id = any(array(${linksTouched(sql`position > ${since}`)}))))
    end`;
  return db.select({ isUnchanged }).from(changeLogHead).prepare('is_unchanged');
});

/** Whether the log shows that nothing has happened to the account or to its links' items after a position. */
export async function isUnchangedSince(db: Queryable, accountId: number, since: number): Promise<boolean> {
  const [row] = await selectIsUnchanged(db).execute({ accountId, since });
  return row?.isUnchanged ?? false;
}
