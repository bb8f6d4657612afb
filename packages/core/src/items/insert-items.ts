import { batchesOf } from '@freshet/base/collections';
import { copyRows, type ItemRow, ifRoomToCopy, insertRows, items, type Transaction } from '@freshet/db';
import { sql } from 'drizzle-orm';
import { vectorLiteral } from '../search/index.ts';
import type { ItemContent } from './item-content.ts';

export type NewItem = { entry: ItemContent } & Pick<ItemRow, 'feedLinkId' | 'time'>;
/** What the work that follows a save needs of an item. */
export type Written = Pick<ItemRow, 'id' | 'feedLinkId' | 'time' | 'url' | 'ogImageUrl' | 'description'>;

/** Keeps one statement, and the time that building it blocks the event loop, small. */
export const ITEMS_PER_STATEMENT = 200;

/**
 * COPY returns nothing, so ids are taken first. The statement also gives the search index room to merge its pending
 * entries in one pass, where the default `work_mem` would make it take two.
 */
const takeIds = (tx: Transaction, count: number) =>
  tx.execute<{ id: string }>(sql`
    select nextval(sequence) as id
    from cast(pg_get_serial_sequence('items', 'id') as regclass) sequence, set_config('work_mem', '32MB', true),
      generate_series(1, ${count})`);

type Row = ItemContent & Pick<ItemRow, 'feedLinkId' | 'time' | 'fetchedAt'>;

async function copyItems(tx: Transaction, rows: Row[]): Promise<Written[]> {
  const ids = await takeIds(tx, rows.length);
  const numbered = rows.map((row, i) => Object.assign(row, { id: Number(ids[i]?.id) }));
  await copyRows(tx, items, numbered);
  return numbered;
}

async function insertAsJson(tx: Transaction, rows: Row[]): Promise<Written[]> {
  const literal = rows.map((row) => ({ ...row, search: vectorLiteral(row.search) }));
  const ids = await tx.execute<{ id: string }>(sql`${insertRows(items, literal)} returning id`);
  return rows.map((row, i) => Object.assign(row, { id: Number(ids[i]?.id) }));
}

/** Stores items, and gives them with their ids, which grow in order. */
export async function insertItems(tx: Transaction, newItems: NewItem[], fetchedAt: Date): Promise<Written[]> {
  const written: Written[] = [];
  for (const batch of batchesOf(newItems, ITEMS_PER_STATEMENT)) {
    const rows = batch.map(({ entry, feedLinkId, time }) => ({ feedLinkId, time, fetchedAt, ...entry }));
    written.push(...((await ifRoomToCopy(tx, () => copyItems(tx, rows))) ?? (await insertAsJson(tx, rows))));
  }
  return written;
}
