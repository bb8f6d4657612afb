import { KB } from '@freshet/base/bytes';
import { expiringCache } from '@freshet/base/cache';
import { type Clock, HOUR, SECOND } from '@freshet/base/clock';
import { batchesOf } from '@freshet/base/collections';
import { arrayOf, builtOnce, itemArticles, items, type Queryable } from '@freshet/db';
import { sql } from 'drizzle-orm';
import type { Context } from '../context.ts';

// Sizes are measured when they are asked for, so that collecting and pruning keep no count. Items are counted in an
// index, and only a sample of their rows is read.

/** `articleBytes` are apart from `bytes`, since only those who have full text bear them. */
type LinkSize = Record<'items' | 'bytes' | 'articleBytes', number>;

/** What an item takes beside its text. */
const ITEM_OVERHEAD = KB;
/** One more is read for each hundred items. */
const LEAST_SAMPLE = 32;
const LINKS_PER_STATEMENT = 200;
const MAX_REMEMBERED = 100_000;

const COUNTED_TEXTS = ['url', 'title', 'description', 'contentHtml'] as const;

/** What an item will count for, once it is stored. */
export const bytesOfItem = (item: Record<(typeof COUNTED_TEXTS)[number], string | Uint8Array>): number =>
  COUNTED_TEXTS.reduce((sum, field) => sum + Buffer.byteLength(item[field]), ITEM_OVERHEAD);

/** A text's length is in its header, so no body is fetched or decompressed. */
const storedBytes = sql`${ITEM_OVERHEAD} + ${sql.join(
  COUNTED_TEXTS.map((field) => sql`octet_length(${items[field]})`),
  sql` + `,
)}`;

const articleBytes = sql`coalesce((select octet_length(${itemArticles.contentHtml}) from ${itemArticles} where item_id = ${items.id}), 0)`;

const measure = (db: Queryable, linkIds: number[]) =>
  db.execute<{ id: number } & LinkSize>(sql`
    select link.id::float8, listed.count as items, listed.count * coalesce(sample.bytes, 0)::float8 as bytes,
      listed.count * coalesce(sample.article_bytes, 0)::float8 as "articleBytes"
    from unnest(${arrayOf(linkIds, 'bigint')}) link(id)
    cross join lateral (
      select array_agg(id) as ids, count(*)::int as count, least(count(*), ${LEAST_SAMPLE} + count(*) / 100) as taken
      from (select id from ${items} where feed_link_id = link.id order by time, id) in_order
    ) listed
    cross join lateral (
      select avg(${storedBytes}) as bytes, avg(${articleBytes}) as article_bytes from ${items}
      where id = any(array(select ids[1 + (2 * n - 1) * count / (2 * taken)] from generate_series(1, taken) n))
    ) sample`);

const cacheOf = builtOnce((_db, clock: Clock) =>
  expiringCache<number, LinkSize & { version: string }>(clock, { max: MAX_REMEMBERED }),
);

/**
 * The size of each link, by id. A version must change when items arrive or expire. Edits and articles do not show in
 * it, so a size is also forgotten after a second for each item, and an hour at most.
 */
export async function loadLinkSizes(
  { db, clock }: Context,
  tx: Queryable,
  versions: Map<number, string>,
): Promise<Map<number, LinkSize>> {
  const cache = cacheOf(db, clock);
  const sizes = new Map<number, LinkSize>();
  const unknown: number[] = [];
  for (const [id, version] of versions) {
    const known = cache.get(id);
    if (known?.version === version) sizes.set(id, known);
    else unknown.push(id);
  }
  for (const batch of batchesOf(unknown, LINKS_PER_STATEMENT)) {
    for (const { id, ...size } of await measure(tx, batch)) {
      sizes.set(id, size);
      cache.set(
        id,
        { ...size, version: versions.get(id) ?? '' },
        { ttl: Math.min(Math.max(size.items, 1) * SECOND, HOUR) },
      );
    }
  }
  return sizes;
}
