import { DAY } from '@freshet/base/clock';
import {
  asJson,
  type Database,
  feedLinks,
  insertRows,
  isOneOf,
  itemStories,
  items,
  stories,
  storyTerms,
  type Transaction,
  timeParam,
  timeText,
  turnAt,
  upsertRows,
} from '@freshet/db';
import { and, eq, isNull, sql } from 'drizzle-orm';
import { appendChanges } from '../items/index.ts';
import { lockFeedLinks } from '../links/index.ts';
import { type IndexEntry, type Story, StoryBatch, type StoryItem } from './batch.ts';

/** Longer than a story stays open. It goes by when a row was written, so an archive's old items find each other too. */
const KEEP = 7 * DAY;
const ROWS_PER_DELETE = 10_000;

function loadItems(tx: Transaction, ids: number[]): Promise<StoryItem[]> {
  const { id, feedLinkId, time, title, description } = items;
  return tx
    .select({ id, feedLinkId, time, title, description, accountId: feedLinks.ownerAccountId })
    .from(items)
    .innerJoin(feedLinks, eq(feedLinks.id, feedLinkId))
    .leftJoin(itemStories, eq(itemStories.itemId, id))
    .where(and(isOneOf(id, ids), isNull(itemStories.itemId)));
}

async function loadEntries(tx: Transaction, keys: number[]): Promise<IndexEntry[]> {
  const [row] = await tx.execute<{ entries: IndexEntry[] }>(
    sql`select ${asJson(sql`
    select key, item_count as "itemCount", story_ids as "storyIds" from ${storyTerms} where ${isOneOf(storyTerms.key, keys)}`)} as entries`,
  );
  return row?.entries ?? [];
}

function loadStories(tx: Transaction, ids: number[]): Promise<Story[]> {
  const { id, accountId, profile } = stories;
  return tx.select({ id, accountId, profile }).from(stories).where(isOneOf(id, ids));
}

async function saveIndex(tx: Transaction, { changedEntries, changedStories }: StoryBatch, now: number): Promise<void> {
  if (changedStories.size === 0) return;
  // As text, or each of thousands of rows would spell it anew.
  const writtenAt = timeText(now) as unknown as Date;
  const dated = <Row>(rows: Map<number, Row>) => [...rows.values()].map((row) => ({ writtenAt, ...row }));
  await tx.execute(upsertRows(storyTerms, storyTerms.key, dated(changedEntries)));
  await tx.execute(upsertRows(stories, stories.id, dated(changedStories)));
}

/** Copies take turns at the index, or two reports of one event could each begin a story. */
const lockIndex = (tx: Transaction) => tx.execute(turnAt('stories'));

/** Gives a story to each of these items that has none yet. */
export function giveStories(db: Database, itemIds: number[], now: number): Promise<void> {
  return db.transaction(async (tx) => {
    await lockIndex(tx);
    const waiting = await loadItems(tx, itemIds);
    if (waiting.length === 0) return;
    const batch = new StoryBatch(waiting);
    const candidateIds = batch.findCandidates(await loadEntries(tx, batch.keys));
    const given = batch.assign(await loadStories(tx, candidateIds));

    await lockFeedLinks(tx, [...new Set(waiting.map((item) => item.feedLinkId))]);
    await saveIndex(tx, batch, now);
    // Some may have been pruned before their links were locked.
    const stored = await tx.execute<{ item_id: string }>(sql`
      ${insertRows(itemStories, given)} where exists (select from ${items} where id = "itemId") returning item_id`);
    const storedIds = stored.map((row) => Number(row.item_id));
    await appendChanges(tx, [], storedIds, { keepsWords: true });
  });
}

/** Deletes a batch of what no new item can match, and says whether there may be more. Items keep their story ids. */
export function forgetOldStories(db: Database, now: number): Promise<boolean> {
  return db.transaction(async (tx) => {
    await lockIndex(tx);
    let mayHaveMore = false;
    for (const table of [stories, storyTerms]) {
      const { count } = await tx.execute(sql`delete from ${table} where ctid = any(array(
        select ctid from ${table} where written_at < ${timeParam(now - KEEP)} limit ${ROWS_PER_DELETE}))`);
      mayHaveMore ||= count === ROWS_PER_DELETE;
    }
    return mayHaveMore;
  });
}
