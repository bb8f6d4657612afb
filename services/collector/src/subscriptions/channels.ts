import { Code } from '@connectrpc/connect';
import { quote, refusal } from '@freshet/base/errors';
import { loadChannelRule, loadSelectedLinkIds } from '@freshet/core/links';
import { readNames } from '@freshet/core/requests.ts';
import type { AccountEdit } from '@freshet/core/subscriptions';
import { all, channelLinks, insertRows, isOneOf } from '@freshet/db';
import { count, eq, gt, inArray, sql } from 'drizzle-orm';

const MAX_CHANNELS = 100;

export const unknownChannel = (name: string) =>
  refusal('NOT_FOUND', `no channel is named ${quote(name)}`, { field: 'channel' });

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

type LoadedChannel = Awaited<ReturnType<typeof loadChannel>>;

/** Tells a channel's watchers how it now differs from `before`. */
export async function announceChannel(edit: AccountEdit, before: LoadedChannel): Promise<void> {
  const { name: channel } = before;
  const after = await loadChannel(edit, channel);
  for (const feedLinkId of new Set([...before.linkIds, ...after.linkIds])) {
    if (!before.linkIds.has(feedLinkId)) edit.changes.push({ kind: 'entered', feedLinkId, channel });
    else if (!after.linkIds.has(feedLinkId) || after.tsquery !== before.tsquery) {
      edit.changes.push({ kind: 'reset', feedLinkId, channel });
    }
  }
}
