// What the index reads from the database.

import { isLost } from '@freshet/core/items';
import {
  accountChanges,
  arrayOf,
  changeLogHead,
  type Database,
  epochMs,
  itemArticles,
  itemChanges,
  itemFindings,
  itemRemovals,
  items,
  subscriptions,
} from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';

/** One statement reads this many log entries or items, and about this many bytes of vectors. */
export const BATCH = { rows: 1000, bytes: 500_000 };

/** A place in the timeline of all items. The time is text, so that it loses no precision. */
export interface TimelinePlace {
  exactTime: string;
  id: number;
}

export type StoredWords = TimelinePlace & {
  time: number;
  linkId: number;
  isRemoved: boolean;
  /** Null for the items that did not fit into the batch. */
  own: string | null;
  article: string | null;
};

const comparedWith = (comparison: '<' | '>=', place: TimelinePlace) =>
  sql`(time, id) ${sql.raw(comparison)} (${place.exactTime}::text::timestamptz, ${place.id}::bigint)`;

/** The vectors are those that `termsOf` chooses from. */
async function loadWords(db: Database, condition: SQL): Promise<StoredWords[]> {
  const fits = sql`sum(size) over (order by time desc, id desc) - size < ${BATCH.bytes}`;
  return db.execute<StoredWords & Record<string, unknown>>(sql`
    select id::float8, to_json(time) #>> '{}' as "exactTime", ${epochMs(sql`time`)}::float8 as time,
      feed_link_id::float8 as "linkId", is_removed as "isRemoved",
      case when ${fits} then own::text end as own, case when ${fits} then article::text end as article
    from (
      select id, time, feed_link_id, is_removed, own, article, pg_column_size(own) + coalesce(pg_column_size(article), 0) as size
      from (select * from ${items} where ${condition} order by time desc, id desc limit ${BATCH.rows}) ${items}
        cross join lateral (select
          coalesce(case when description = '' then (select search from ${itemFindings} where item_id = id) end, search) as own,
          (select search from ${itemArticles} where item_id = id) as article offset 0) vectors
    ) batch order by batch.time desc, batch.id desc`);
}

/** The next older items, newest first. */
export const loadWordsBefore = (db: Database, place: TimelinePlace) => loadWords(db, comparedWith('<', place));

/** Those of the items that are still stored, and no older than `oldest`. */
export const loadWordsOf = (db: Database, ids: number[], oldest: TimelinePlace) =>
  loadWords(db, sql`id in (select unnest(${arrayOf(ids, 'bigint')})) and (${comparedWith('>=', oldest)}) is true`);

export interface WordChanges {
  /** The position up to which these are all. */
  through: number;
  head: number;
  isLost: boolean;
  itemIds: number[];
  /** A link's items go without a log entry when its last subscriber leaves, so they are read again then and for the next one. */
  linkIds: number[];
  /** Its articles go in the same way, when the last subscriber turns full text off. */
  articleLinkIds: number[];
}

/** What the change log says after `position` about the items' words, and about which items are stored. */
export async function loadWordChanges(db: Database, position: number): Promise<WordChanges> {
  const next = (columns: SQL, log: SQL) =>
    sql`(select position, ${columns} from ${log} entry where position > ${position} order by position limit ${BATCH.rows})`;
  const isGone = sql`not exists (select from ${items} where id = item_id and not is_removed offset 0)`;
  const hasNoOtherSubscriber = sql`not exists (
    select from ${subscriptions} where feed_link_id = entry.feed_link_id and since < entry.position)`;
  const idsOf = (kind: string) => sql`coalesce(json_agg(distinct id) filter (where kind = ${kind}), '[]')`;
  const head = sql`(select position from ${changeLogHead})`;
  const [row] = await db.execute<{ changes: WordChanges }>(sql`
    select json_build_object(
      'through', case when count(*) = ${BATCH.rows} then max(position) else ${head} end,
      'head', ${head}, 'isLost', ${isLost(position)} or ${head} < ${position},
      'itemIds', ${idsOf('item')}, 'linkIds', ${idsOf('link')}, 'articleLinkIds', ${idsOf('articles')}
    ) as changes from (
      ${next(sql`item_id as id, case when not keeps_words then 'item' end as kind`, sql`${itemChanges}`)}
      union all ${next(sql`item_id, case when ${isGone} then 'item' end`, sql`${itemRemovals}`)}
      union all ${next(
        sql`feed_link_id, case when kind in ('subscribed', 'reset') and ${hasNoOtherSubscriber} then 'link'
          when kind = 'reset' then 'articles' end`,
        sql`${accountChanges}`,
      )}
      order by position limit ${BATCH.rows}
    ) entries`);
  return (row as NonNullable<typeof row>).changes;
}
