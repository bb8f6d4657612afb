import type { TransactionSql } from 'postgres';
import { ARCHIVE_SITE, type ArchiveText, LONG_TEXTS, SHORT_TEXTS } from '../content/archive.ts';
import { progress } from '../rig/rig.ts';
import type { Side } from './side.ts';

const FEEDS = 1000;
const TEXTS_PER_INSERT = 2000;

export interface Archive {
  texts: ArchiveText[];
  count: number;
}

/** Makes the view `archive`: `count` items, oldest first, over six days, which is within Freshet's retention. */
async function createArchiveView(sql: TransactionSql, { texts, count }: Archive): Promise<void> {
  await sql`
    create temp table texts (number int primary key, title text, description text, html text, search tsvector)
    on commit drop`;
  for (let from = 0; from < texts.length; from += TEXTS_PER_INSERT) {
    await sql`insert into texts ${sql(texts.slice(from, from + TEXTS_PER_INSERT))}`;
  }
  await sql`analyze texts`;
  await sql.unsafe(`
    create temp view archive as
    select texts.*, 1 + age % ${FEEDS} as feed_id, '${ARCHIVE_SITE}/posts/' || age as url,
      hashint8extended(age, 0) & (1::bigint << 52) - 1 as key, now() - interval '6 days' * (age::float / ${count}) as time
    from generate_series(${count - 1}, 0, -1) age
    join texts on number = case when age < ${LONG_TEXTS} then age else ${LONG_TEXTS} + age % ${SHORT_TEXTS} end`);
}

/** Runs `insert` with the item table's indexes dropped and foreign keys unchecked, then builds the indexes. */
async function fill(side: Side, archive: Archive, insert: (sql: TransactionSql) => Promise<void>): Promise<void> {
  progress(`Filling ${side.name} with ${archive.count} items.`);
  await side.database.sql.begin(async (sql) => {
    await sql`set local session_replication_role = replica`;
    await sql`set local work_mem = '256MB'`;
    const indexes = await sql<{ name: string; definition: string }[]>`
      select indexrelid::regclass::text as name, pg_get_indexdef(indexrelid) as definition from pg_index
      where indrelid = ${side.itemTable}::text::regclass and indexrelid not in (select conindid from pg_constraint)`;
    for (const { name } of indexes) await sql`drop index ${sql(name)}`;
    await createArchiveView(sql, archive);
    await insert(sql);
    for (const { definition } of indexes) await sql.unsafe(definition);
  });
  await side.database.settle();
}

export const fillFreshet = (freshet: Side, archive: Archive): Promise<void> =>
  fill(freshet, archive, async (sql) => {
    await sql`
      insert into feed_links (url, first_url, host, feed_title, created_at, paused)
      select url, url, '127.0.0.1', 'Feed ' || n, now(), true
      from generate_series(1, ${FEEDS}::int) n, concat(${ARCHIVE_SITE}::text, '/feeds/', n) url`;
    await sql`insert into feed_link_availability (feed_link_id) select id from feed_links`;
    await sql`
      insert into items (feed_link_id, url_key, guid_key, title_key, text_key, fingerprint, published_at, fetched_at,
        time, url, title, description, author, categories, enclosures, og_image_url, content_html, search)
      select feed_id, key, key, key, key, key, time, time, time, url, title, description, '', '{}', '[]', '', html, search
      from archive`;
    await sql`insert into item_changes (position, item_id, is_new) select id, id, true from items`;
    await sql`update change_log_head set position = ${archive.count}`;
  });

/** Its search vectors are left out: listing does not read them, and the smaller table is to its advantage. */
export const fillMiniflux = (miniflux: Side, archive: Archive): Promise<void> =>
  fill(miniflux, archive, async (sql) => {
    await sql`
      insert into feeds (user_id, category_id, title, feed_url, site_url, disabled)
      select user_id, id, 'Feed ' || n, concat(${ARCHIVE_SITE}::text, '/feeds/', n), ${ARCHIVE_SITE}, true
      from categories, generate_series(1, ${FEEDS}::int) n`;
    await sql`
      insert into entries (user_id, feed_id, hash, published_at, changed_at, title, url, author, content)
      select (select id from users), feed_id, md5(url), time, time, title, url, '', html from archive`;
  });
