import { Code } from '@connectrpc/connect';
import { quote, refusal } from '@freshet/base/errors';
import { readStoredQuery } from '@freshet/core/items';
import { loadChannelRule, loadSelectedLinkIds } from '@freshet/core/links';
import { readNames } from '@freshet/core/requests.ts';
import type { AccountEdit } from '@freshet/core/subscriptions';
import { all, channelLinks, channelRules, insertRows, isOneOf, type Queryable } from '@freshet/db';
import { count, eq, getTableColumns, gt, inArray, sql } from 'drizzle-orm';

const MAX_CHANNELS = 100;
/** Each may cost a search whenever channels are listed. */
const MAX_RULES = 100;

export const readChannels = (field: string, names: string[]): string[] => readNames(field, names, MAX_CHANNELS);

interface Joining {
  feedLinkId: number;
  channels: string[];
  /** A new subscription's items reach its channels' watchers with it. */
  isNew: boolean;
}

export async function joinChannels({ tx, accountId, changes }: AccountEdit, links: Joining[]): Promise<void> {
  const rows = links.flatMap(({ feedLinkId, channels }) =>
    channels.map((channel) => ({ accountId, feedLinkId, channel })),
  );
  if (rows.length === 0) return;
  const joined = await tx.execute<{ feed_link_id: string; channel: string }>(
    sql`${insertRows(channelLinks, rows)} on conflict do nothing returning feed_link_id, channel`,
  );
  const older = new Set(links.flatMap(({ feedLinkId, isNew }) => (isNew ? [] : feedLinkId)));
  for (const { feed_link_id, channel } of joined) {
    if (older.has(Number(feed_link_id))) changes.push({ kind: 'entered', feedLinkId: Number(feed_link_id), channel });
  }

  const linkIds = links.map((link) => link.feedLinkId);
  const [crowded] = await tx
    .select({ id: channelLinks.feedLinkId })
    .from(channelLinks)
    .where(all(eq(channelLinks.accountId, accountId), isOneOf(channelLinks.feedLinkId, linkIds)))
    .groupBy(channelLinks.feedLinkId)
    .having(gt(count(), MAX_CHANNELS));
  if (crowded)
    throw refusal('ACCOUNT_LIMIT', `feed link ${crowded.id} would be in more than ${MAX_CHANNELS} channels`, {
      field: 'channels',
      code: Code.InvalidArgument,
    });
}

export async function leaveChannels({ tx, accountId, changes }: AccountEdit, feedLinkId: number, names: string[]) {
  if (names.length === 0) return;
  const { channel } = channelLinks;
  const left = await tx
    .delete(channelLinks)
    .where(all(eq(channelLinks.accountId, accountId), eq(channelLinks.feedLinkId, feedLinkId), inArray(channel, names)))
    .returning({ channel });
  for (const { channel } of left) changes.push({ kind: 'reset', feedLinkId, channel });
}

/** A channel's rule, and the links that it draws on. */
export async function loadChannel({ tx, accountId }: AccountEdit, name: string) {
  const channel = await loadChannelRule(tx, accountId, name);
  const linkIds = new Set(await loadSelectedLinkIds(tx, { accountId, linkIds: [], channel }));
  return { ...channel, linkIds, exists: linkIds.size > 0 || channel.allLinks || channel.tsquery !== null };
}

/** Tells a channel's watchers how it now differs from `before`. */
async function announceChannel(edit: AccountEdit, before: Awaited<ReturnType<typeof loadChannel>>): Promise<void> {
  const { name: channel } = before;
  const after = await loadChannel(edit, channel);
  for (const feedLinkId of new Set([...before.linkIds, ...after.linkIds])) {
    if (!before.linkIds.has(feedLinkId)) edit.changes.push({ kind: 'entered', feedLinkId, channel });
    else if (!after.linkIds.has(feedLinkId) || after.tsquery !== before.tsquery) {
      edit.changes.push({ kind: 'reset', feedLinkId, channel });
    }
  }
}

export type RuleChange = Partial<Pick<typeof channelRules.$inferSelect, 'query' | 'tsquery' | 'allLinks'>>;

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
  if (!before.exists) throw refusal('NOT_FOUND', `no channel is named ${quote(name)}`, { field: 'channel' });
  const [rule] = await tx.delete(channelRules).where(isRule(accountId, name)).returning();
  const members = await tx
    .delete(channelLinks)
    .where(all(eq(channelLinks.accountId, accountId), eq(channelLinks.channel, name)))
    .returning();
  await announceChannel(edit, before);
  return { rule, linkIds: members.map((member) => member.feedLinkId) };
}
