import { Code, ConnectError } from '@connectrpc/connect';
import { feedLinkChannels, feedLinks, isOneOf, type Queryable } from '@freshet/db';
import { checkCount, checkText, idOf, quote } from '@freshet/requests';
import { and, type Column, type SQL, sql } from 'drizzle-orm';

/** Which feed links a request is about. With no ids and no channel, all of them. */
export interface LinkSelection {
  ids: number[];
  channel: string;
}

const MAX_IDS = 1000;

export const unknownFeedLink = (id: string) => new ConnectError(`no feed link has the id ${quote(id)}`, Code.NotFound);

/** Checks the request's `feed_link_ids` and `channel`. An id that does not exist is an error. */
export async function readLinkSelection(
  db: Queryable,
  { feedLinkIds, channel = '' }: { feedLinkIds: string[]; channel?: string },
): Promise<LinkSelection> {
  checkCount('feed_link_ids', feedLinkIds, MAX_IDS);
  checkText('channel', channel, 200);
  const ids = [...new Set(feedLinkIds.map(idOf))];
  if (ids.length > 0) {
    const rows = await db.select({ id: feedLinks.id }).from(feedLinks).where(isOneOf(feedLinks.id, ids));
    const known = new Set(rows.map((row) => row.id));
    const unknown = feedLinkIds.find((id) => !known.has(idOf(id)));
    if (unknown !== undefined) throw unknownFeedLink(unknown);
  }
  return { ids, channel: channel.trim() };
}

/** The condition that `linkId` is a selected link's; undefined when all are. */
export function selectedLinks({ ids, channel }: LinkSelection, linkId: Column = feedLinks.id): SQL | undefined {
  const inChannel = sql`${linkId} in (select feed_link_id from ${feedLinkChannels} where channel = ${channel})`;
  return and(ids.length > 0 ? isOneOf(linkId, ids) : undefined, channel ? inChannel : undefined);
}
