import { Code, ConnectError } from '@connectrpc/connect';
import { feedLinks, itemChanges, items } from '@freshet/db';
import { loadFeedItems, withinContentBudget } from '@freshet/items';
import { type LinkSelection, selectedLinks } from '@freshet/links';
import type { FeedItem } from '@freshet/proto';
import { and, eq, gt, lte, or, sql } from 'drizzle-orm';
import type { FeedsOptions } from '../options.ts';
import type { Cursor } from './cursor.ts';
import { type Filter, matchesItem } from './filter.ts';

export interface Changes {
  items: FeedItem[];
  updatedItems: FeedItem[];
  /** How far the log was read. */
  position: number;
}

const MAX_BATCH = 100;
/** How many entries of the log one query reads, however few of them match. */
const MAX_STRETCH = 5000;

/** Throws if, since `asOf`, a selected item was pruned that arrived after `position`. */
export async function checkNoGap(
  { db }: FeedsOptions,
  links: LinkSelection,
  position: number,
  asOf: number,
): Promise<void> {
  const [link] = await db
    .select({ id: feedLinks.id })
    .from(feedLinks)
    .where(and(gt(feedLinks.prunedAt, asOf), gt(feedLinks.prunedThrough, position), selectedLinks(links)))
    .limit(1);
  if (link) {
    const message = `cursor is too old: items of feed link ${link.id} that came after it were pruned; begin again with from_start`;
    throw new ConnectError(message, Code.OutOfRange);
  }
}

/** Where a read from `start` stops. Pruning empties long runs of positions, so entries are counted instead. */
async function stretchEnd({ db }: FeedsOptions, start: number, head: number): Promise<number> {
  if (head - start <= MAX_STRETCH) return head;
  const { position } = itemChanges;
  const [last] = await db
    .select({ position })
    .from(itemChanges)
    .where(gt(position, start))
    .orderBy(position)
    .offset(MAX_STRETCH - 1)
    .limit(1);
  return Math.min(head, last?.position ?? head);
}

/** The next batch after `cursor`, reading no further than `head`. */
export async function readChanges(
  context: FeedsOptions,
  filter: Filter,
  includeContent: boolean,
  cursor: Cursor,
  head: number,
): Promise<Changes> {
  const end = await stretchEnd(context, cursor.position, head);
  const { position, itemId, isNew } = itemChanges;
  const contentSize = includeContent ? sql<number>`octet_length(${items.contentHtml})` : sql<number>`0`;
  const found = await context.db
    .select({ position, itemId, isNew, contentSize })
    .from(itemChanges)
    .innerJoin(items, eq(items.id, itemId))
    .where(
      and(
        gt(position, cursor.position),
        lte(position, end),
        or(eq(isNew, true), gt(position, cursor.origin)),
        selectedLinks(filter.links, items.feedLinkId),
        matchesItem(filter, items),
      ),
    )
    .orderBy(position)
    .limit(MAX_BATCH);
  const batch = withinContentBudget(found);
  // An item that arrives in this batch is sent as it is now, which covers its update too.
  const newIds = new Set(batch.filter((change) => change.isNew).map((change) => String(change.itemId)));
  const loaded = await loadFeedItems(context, [...new Set(batch.map((change) => change.itemId))], includeContent);

  // Checked after reading, so that no pruning can slip in between. What a replay from the start has not
  // reached yet may go: it promises what is stored, and a long one must be able to finish.
  await checkNoGap(context, filter.links, Math.max(cursor.position, cursor.origin), cursor.asOf);
  const isWhole = batch.length === found.length && found.length < MAX_BATCH;
  return {
    items: loaded.filter((item) => newIds.has(item.id)),
    updatedItems: loaded.filter((item) => !newIds.has(item.id)),
    position: isWhole ? end : (batch.at(-1)?.position ?? end),
  };
}
