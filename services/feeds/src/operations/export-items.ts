import { MB } from '@freshet/base/bytes';
import { batchesOf } from '@freshet/base/collections';
import { GENERATOR, labelStream, longItemId, STATE_PREFIX } from '@freshet/content/feeds/reader-export.ts';
import { type Caller, requireRole } from '@freshet/core/access';
import {
  feedLinkTitle,
  type ItemState,
  isReachable,
  isRead,
  ofItsArticle,
  ofItsLink,
  ofItsState,
  shownDescription,
  shownImageUrl,
  shownTitle,
} from '@freshet/core/items';
import { holdsItem, isPrivateItem } from '@freshet/core/links';
import { tokenFormat } from '@freshet/core/requests.ts';
import {
  type Database,
  feedLinks,
  type ItemRow,
  isOneOf,
  itemArticles,
  itemFindings,
  itemStates,
  items,
  subscriptions,
} from '@freshet/db';
import type { ExportItemsRequest } from '@freshet/proto';
import { eq, sql } from 'drizzle-orm';
import type { App } from '../app.ts';

const FILE_SIZE = 8 * MB;
/** More than fit in a file. */
const MAX_ITEMS = 40_000;
/** How much is read at a time: this many items, or fewer if they have this much content. */
const BATCH = { items: 1000, bytes: MB };

const pageToken = tokenFormat('export', 'page_token', ['id']);

const isHeld = sql<boolean>`${holdsItem} is true`;
const content = sql`coalesce(${itemArticles.contentHtml}, ${items.contentHtml})`;
const longFields = sql`${items.description}, ${items.authors}, ${items.categories}, ${items.enclosures}`;

/** The ids of the next items that the account has marked in any way, in batches. */
async function loadBatches(db: Database, accountId: number, afterId: number): Promise<number[][]> {
  const rows = await db.execute<{ id: string; bytes: number }>(sql`
    select ${items.id}, octet_length(concat(${items.title}, ${items.url}, ${items.guid})) + case when ${isHeld}
      then octet_length(${content}) + octet_length(concat(note, labels, ${longFields})) else 0 end as bytes
    from (
      select item_id as id from ${itemStates} where account_id = ${accountId} and item_id > ${afterId}
      union select ${items.id} from ${items} join ${subscriptions} on ${ofItsLink(accountId)}
      where ${items.id} > ${afterId} and ${items.id} <= read_through order by id
    ) marked join ${items} on ${items.id} = marked.id left join ${subscriptions} on ${ofItsLink(accountId)}
      left join ${itemStates} on ${ofItsState(accountId)} left join ${itemArticles} on ${ofItsArticle(accountId)}
    where ${isHeld} or ${isRead(accountId)} and ${isReachable(accountId)} order by marked.id limit ${MAX_ITEMS}`);
  const batches = batchesOf(rows, BATCH.bytes, (row) => Math.max(row.bytes, BATCH.bytes / BATCH.items));
  return Array.from(batches, (batch) => batch.map((row) => Number(row.id)));
}

function loadRows({ db }: App, accountId: number, ids: number[]) {
  const { id, guid, url, publishedAt, time } = items;
  // An item that is only read needs no more than what finds it again.
  const details = sql<Details | null>`case when ${isHeld} then json_build_object(
    'html', ${content}, 'description', ${shownDescription}, 'imageUrl', ${shownImageUrl}, 'authors', ${items.authors},
    'keywords', ${items.categories}, 'enclosures', ${items.enclosures}, 'language', ${items.language},
    'commentsUrl', ${items.commentsUrl}, 'secretPrefix', ${items.secretPrefix}, 'isPrivate', ${isPrivateItem(accountId)},
    'labels', labels, 'note', note, 'saved', saved) end`;
  const origin = { feedUrl: feedLinks.url, title: feedLinkTitle };
  return db
    .select({ id, guid, url, title: shownTitle, publishedAt, time, origin, details, read: isRead(accountId) })
    .from(items)
    .innerJoin(feedLinks, eq(feedLinks.id, items.feedLinkId))
    .leftJoin(subscriptions, ofItsLink(accountId))
    .leftJoin(itemStates, ofItsState(accountId))
    .leftJoin(itemArticles, ofItsArticle(accountId))
    .leftJoin(itemFindings, eq(itemFindings.itemId, items.id))
    .where(isOneOf(items.id, ids))
    .orderBy(items.id);
}

interface Details
  extends Pick<ItemRow, 'description' | 'authors' | 'enclosures' | 'language' | 'commentsUrl' | 'secretPrefix'>,
    Omit<ItemState, 'read'> {
  html: string;
  isPrivate: boolean;
  imageUrl: string;
  keywords: string[];
}

function detailsToJson({ html, imageUrl, enclosures, labels: _labels, saved: _saved, ...rest }: Details) {
  return {
    ...rest,
    author: rest.authors[0],
    content: { content: html },
    visual: imageUrl ? { url: imageUrl } : undefined,
    enclosure: enclosures.map(({ url, mediaType, sizeBytes, durationMs }) => ({
      href: url,
      type: mediaType,
      length: sizeBytes,
      duration: durationMs && durationMs / 1000,
    })),
  };
}

/** Google Reader's form as FreshRSS writes it, with a few members more. */
function itemToJson(row: Awaited<ReturnType<typeof loadRows>>[number]) {
  const { id, guid, url, title, publishedAt, time, origin, details, read } = row;
  const states = [read && 'read', details?.saved && 'starred'].flatMap((name) => (name ? STATE_PREFIX + name : []));
  const links = url ? [{ href: url }] : [];
  return JSON.stringify({
    id: longItemId(id),
    guid,
    title,
    published: publishedAt ? Math.floor(+publishedAt / 1000) : undefined,
    timestampUsec: `${+time}000`,
    canonical: links,
    alternate: details ? links : undefined,
    categories: [...states, ...(details?.labels ?? []).map(labelStream)],
    origin: { streamId: `feed/${origin.feedUrl}`, ...origin },
    ...(details && detailsToJson(details)),
  });
}

export async function exportItems(app: App, caller: Caller, request: ExportItemsRequest) {
  requireRole(caller, 'member');
  const { accountId } = caller;
  const afterId = request.pageToken ? pageToken.read(request.pageToken).id : 0;
  const batches = await app.inQueryTurn(caller, (db) => loadBatches(db, accountId, afterId));
  await caller.claim.hold(Math.min(batches.length * BATCH.bytes, FILE_SIZE));
  const parts: Buffer[] = [];
  let [size, count, lastId] = [0, 0, 0];
  for (const ids of batches) {
    if (size >= FILE_SIZE) break;
    await app.pace(BATCH.bytes);
    const lines = (await loadRows(app, accountId, ids)).map(itemToJson);
    const part = Buffer.from((size > 0 && lines.length > 0 ? ',\n' : '') + lines.join(',\n'));
    parts.push(part);
    size += part.length;
    count += ids.length;
    lastId = ids.at(-1) ?? lastId;
  }
  const hasMore = count === MAX_ITEMS || lastId < (batches.at(-1)?.at(-1) ?? 0);
  return {
    json: Buffer.concat([Buffer.from(`{"generator":"${GENERATOR}","items":[\n`), ...parts, Buffer.from('\n]}\n')]),
    nextPageToken: hasMore ? pageToken.write({ id: lastId }) : '',
  };
}
