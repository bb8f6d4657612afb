import type { Row } from 'postgres';
import { uniqueWordOf } from '../content/feed.ts';
import type { Database } from '../rig/database.ts';
import type { PublishedFeed } from '../rig/publisher.ts';

/** A feed collector under measurement, on a database of its own. */
export interface Side {
  name: string;
  database: Database;
  /** Where its items are, with the columns id, url and title. */
  itemTable: string;
  /** Fetches nothing. */
  subscribe(feeds: PublishedFeed[]): Promise<void>;
  /** Polls every feed, and gives the seconds until all was committed. Throws if a poll failed. */
  collect(): Promise<number>;
  /** Of the program that collects. */
  cpuSeconds(): Promise<number>;
  /** The URLs of the items that hold a word. */
  search(word: string): Promise<string[]>;
}

export function checkNoFailure(name: string, [failure]: readonly Row[]): void {
  if (failure) throw new Error(`${name} could not collect a feed: ${failure.error}`);
}

export async function checkLastItemIsFound({ name, database: { sql }, itemTable, search }: Side): Promise<void> {
  const [last] = await sql<{ url: string }[]>`select url from ${sql(itemTable)} order by id desc limit 1`;
  if (!last || !(await search(uniqueWordOf(last.url))).includes(last.url)) {
    throw new Error(`A search does not find the last item that ${name} stored.`);
  }
}

/** Checks that the sides hold `expected` items each, with the same URLs and titles. */
export async function checkStoredItems(sides: Side[], expected: number): Promise<void> {
  let reference: Set<string> | undefined;
  for (const { name, database, itemTable } of sides) {
    const { sql } = database;
    const rows = await sql<{ item: string }[]>`select url || ' ' || title as item from ${sql(itemTable)}`;
    const items = new Set(rows.map((row) => row.item));
    if (rows.length !== expected || items.size !== expected) {
      throw new Error(`${name} stored ${rows.length} items, ${items.size} of them distinct, of ${expected} published.`);
    }
    reference ??= items;
    for (const item of items) if (!reference.has(item)) throw new Error(`Only ${name} stored ${item}.`);
  }
}
