import { create } from '@bufbuild/protobuf';
import { countMatches, countsOnDisplay } from '@freshet/core/items';
import { isSelectedSubscription } from '@freshet/core/links';
import { arrayOf, channelLinks, channelRules, subscriptions } from '@freshet/db';
import { type Channel, ChannelSchema } from '@freshet/proto';
import { sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { listRules } from './channel-rules.ts';

/** By code point, so that the order is the same whatever the database's locale. */
export async function channelNamesAfter({ db }: CollectorOptions, accountId: number, after: string, limit: number) {
  const rows = await db.execute<{ channel: string }>(sql`
    select channel from (
      select channel from ${channelLinks} where account_id = ${accountId}
      union select channel from ${channelRules} where account_id = ${accountId}
    ) names where channel collate "C" > ${after} order by channel collate "C" limit ${limit}`);
  return rows.map((row) => row.channel);
}

/** The counts of channels that have no rule. A link is counted once, however many of them it is in. */
async function countPlainChannels(context: CollectorOptions, accountId: number, names: string[]) {
  const isMember = sql`${channelLinks.accountId} = ${accountId} and ${channelLinks.channel} = any(${arrayOf(names, 'text')})`;
  const counts = sql`(
    select feed_link_id, shown, unread from ${subscriptions}, ${countsOnDisplay(context)}
    where account_id = ${accountId} and feed_link_id in (select feed_link_id from ${channelLinks} where ${isMember}))`;
  const rows = await context.db
    .select({
      name: sql<string>`channel`,
      feedLinkCount: sql<number>`count(*)::int`,
      itemCount: sql<number>`sum(shown)::int`,
      unreadCount: sql<number>`sum(unread)::int`,
    })
    .from(
      sql`(with counts as materialized ${counts}
        select * from ${channelLinks} join counts using (feed_link_id) where ${isMember}) members`,
    )
    .groupBy(sql`channel`)
    .prepare('channel_counts')
    .execute();
  return new Map(rows.map((row) => [row.name, row]));
}

/** The one way from stored channels to the wire. */
export async function loadChannels(context: CollectorOptions, accountId: number, names: string[]): Promise<Channel[]> {
  const { db } = context;
  const rules = new Map((await listRules(db, accountId)).map((rule) => [rule.channel, rule]));
  const plainNames = names.filter((name) => !rules.has(name));
  const plain = await countPlainChannels(context, accountId, plainNames);
  const channels: Channel[] = [];
  // One after another, so that an account with many keyword channels takes one connection.
  for (const name of names) {
    const rule = rules.get(name);
    const selection = rule && { accountId, linkIds: [], channel: { ...rule, name } };
    const counts = selection
      ? {
          feedLinkCount: await db.$count(subscriptions, isSelectedSubscription(selection)),
          ...(await countMatches(db, context, selection)),
        }
      : plain.get(name);
    channels.push(create(ChannelSchema, { ...counts, name, query: rule?.query, allLinks: rule?.allLinks }));
  }
  return channels;
}
