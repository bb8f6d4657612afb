import { Code, ConnectError } from '@connectrpc/connect';
import { feedLinkChannels, feedLinks, insertRows, isOneOf, type Transaction } from '@freshet/db';
import { checkCount, checkText, invalid, quote } from '@freshet/requests';
import { count, gt, sql } from 'drizzle-orm';

const MAX_CHANNELS = 100;

/** The channels of the `feed_links` row in scope. */
export const channelsOfLink = sql<string[]>`(
  select coalesce(json_agg(channel order by channel collate "C"), '[]') from ${feedLinkChannels}
  where feed_link_id = ${feedLinks}.id
)`;

export const unknownChannel = (name: string) => new ConnectError(`no channel is named ${quote(name)}`, Code.NotFound);

export function readChannel(field: string, text: string): string {
  const name = text.trim();
  if (!name) throw invalid(`${field} must not be an empty name`);
  checkText(field, name, 200);
  return name;
}

export function readChannels(field: string, names: string[]): string[] {
  checkCount(field, names, MAX_CHANNELS);
  return names.map((name) => readChannel(field, name));
}

export async function joinChannels(tx: Transaction, links: { id: number; channels: string[] }[]): Promise<void> {
  const rows = links.flatMap(({ id, channels }) => channels.map((channel) => ({ feedLinkId: id, channel })));
  if (rows.length === 0) return;
  await tx.execute(sql`${insertRows(feedLinkChannels, rows)} on conflict do nothing`);
  const [crowded] = await tx
    .select({ id: feedLinkChannels.feedLinkId })
    .from(feedLinkChannels)
    .where(
      isOneOf(
        feedLinkChannels.feedLinkId,
        links.map((link) => link.id),
      ),
    )
    .groupBy(feedLinkChannels.feedLinkId)
    .having(gt(count(), MAX_CHANNELS));
  if (crowded) throw invalid(`feed link ${crowded.id} would be in more than ${MAX_CHANNELS} channels`);
}
