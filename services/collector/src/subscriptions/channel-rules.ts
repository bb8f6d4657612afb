import { create } from '@bufbuild/protobuf';
import { quote, refusal } from '@freshet/base/errors';
import { countChannels, readStoredQuery } from '@freshet/core/items';
import type { AccountEdit } from '@freshet/core/subscriptions';
import { all, channelLinks, channelRules, type Queryable } from '@freshet/db';
import { type Channel, ChannelSchema } from '@freshet/proto';
import { eq, getTableColumns, sql } from 'drizzle-orm';
import type { CollectorOptions } from '../options.ts';
import { announceChannel, joinChannels, loadChannel, unknownChannel } from './channels.ts';

export type RuleChange = Partial<Pick<typeof channelRules.$inferSelect, 'query' | 'tsquery' | 'allLinks'>>;

/** Each may cost a search whenever channels are listed. */
const MAX_RULES = 100;

const isRule = (accountId: number, name: string) =>
  all(eq(channelRules.accountId, accountId), eq(channelRules.channel, name));

export const listRules = (db: Queryable, accountId: number) =>
  db
    .select({ ...getTableColumns(channelRules), takesAnyItem: sql<boolean>`coalesce(''::tsvector @@ tsquery, true)` })
    .from(channelRules)
    .where(eq(channelRules.accountId, accountId))
    .orderBy(sql`channel collate "C"`);

export function readRuleChange({ query, allLinks }: { query?: string; allLinks?: boolean }): RuleChange {
  return {
    ...(query !== undefined && { query: query.trim(), tsquery: readStoredQuery('query', query) }),
    ...(allLinks !== undefined && { allLinks }),
  };
}

export async function changeRule(edit: AccountEdit, channel: string, change: RuleChange): Promise<void> {
  const { tx, accountId } = edit;
  const before = await loadChannel(edit, channel);
  const [stored] = await tx.delete(channelRules).where(isRule(accountId, channel)).returning();
  const rule = { accountId, channel, query: '', tsquery: null, allLinks: false, ...stored, ...change };
  if (rule.query || rule.allLinks) await tx.insert(channelRules).values(rule);
  if ((await tx.$count(channelRules, eq(channelRules.accountId, accountId))) > MAX_RULES) {
    throw refusal('ACCOUNT_LIMIT', `an account has at most ${MAX_RULES} keyword channels`);
  }
  await announceChannel(edit, before);
}

/** Deletes a channel, and gives what it was made of. */
export async function deleteChannel(edit: AccountEdit, name: string) {
  const { tx, accountId } = edit;
  const before = await loadChannel(edit, name);
  if (!before.exists) throw unknownChannel(name);
  const [rule] = await tx.delete(channelRules).where(isRule(accountId, name)).returning();
  const members = await tx
    .delete(channelLinks)
    .where(all(eq(channelLinks.accountId, accountId), eq(channelLinks.channel, name)))
    .returning();
  await announceChannel(edit, before);
  return { rule, linkIds: members.map((member) => member.feedLinkId) };
}

/** Moves a channel's links and rule to a new name, and gives how many links that was. */
export async function moveChannel(edit: AccountEdit, oldName: string, newName: string): Promise<number> {
  const { rule, linkIds } = await deleteChannel(edit, oldName);
  const target = await loadChannel(edit, newName);
  if (target.exists && (target.tsquery !== (rule?.tsquery ?? null) || target.allLinks !== (rule?.allLinks ?? false))) {
    const message = `${quote(newName)} is in use and has another query or all_links, so the two cannot merge`;
    throw refusal('CONFLICT', message, { field: 'new_name' });
  }
  if (rule) await changeRule(edit, newName, { query: rule.query, tsquery: rule.tsquery, allLinks: rule.allLinks });
  await joinChannels(
    edit,
    linkIds.map((feedLinkId) => ({ feedLinkId, channels: [newName], isNew: false })),
  );
  return linkIds.length;
}

/** The one way from stored channels to the wire. */
export async function loadChannels(context: CollectorOptions, accountId: number, names: string[]): Promise<Channel[]> {
  const rules = new Map((await listRules(context.db, accountId)).map((rule) => [rule.channel, rule]));
  const channels = names.map((name) => ({
    name,
    query: '',
    tsquery: null,
    allLinks: false,
    takesAnyItem: true,
    ...rules.get(name),
  }));
  const counts = await countChannels(context.db, context, accountId, channels);
  return channels.map(({ name, query, allLinks }) =>
    create(ChannelSchema, { ...counts.get(name), name, query, allLinks }),
  );
}
