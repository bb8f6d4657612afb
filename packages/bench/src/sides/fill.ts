import type { TransactionSql } from 'postgres';
import { ARCHIVE_SITE, type ArchiveText, LONG_TEXTS, SHORT_TEXTS } from '../content/archive.ts';
import { times } from '../content/random.ts';
import { progress } from '../rig/rig.ts';
import type { Side } from './side.ts';

export const LINKS = 10_000;
/** The account `default` follows every link, and has one in a hundred in this channel. */
export const CHANNEL = 'news';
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
    select texts.*, ${count} - age as id, 1 + abs(hashint4(age) % ${LINKS}) as feed_id, '${ARCHIVE_SITE}/posts/' || age as url,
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

/** The links and items. */
async function insertItems(sql: TransactionSql, { count }: Archive): Promise<void> {
  await sql`
    insert into feed_links (url, first_url, host, feed_title, created_at, paused)
    select url, url, '127.0.0.1', 'Feed ' || n, now(), true
    from generate_series(1, ${LINKS}::int) n, concat(${ARCHIVE_SITE}::text, '/feeds/', n) url`;
  await sql`insert into feed_link_availability (feed_link_id) select id from feed_links`;
  await sql`
    insert into items (id, feed_link_id, url_key, guid_key, title_key, text_key, fingerprint, published_at, fetched_at,
      time, url, title, description, word_count, categories, enclosures, og_image_url, content_html, search)
    overriding system value
    select id, feed_id, key, key, key, key, key, time, time, time, url, title, description, 1, '{}', '[]', '', html, search
    from archive`;
  await sql`select setval(pg_get_serial_sequence('items', 'id'), ${count})`;
  await sql`insert into item_changes (position, item_id, is_new) select id, id, true from items`;
  await sql`update change_log_head set position = ${count}`;
}

export const fillFreshet = (freshet: Side, archive: Archive): Promise<void> =>
  fill(freshet, archive, async (sql) => {
    await insertItems(sql, archive);
    await sql`
      insert into subscriptions (account_id, feed_link_id, added_url, paused) select 1, id, url, true from feed_links`;
    await sql`
      insert into channel_links (account_id, channel, feed_link_id)
      select 1, ${CHANNEL}, id from feed_links where id % 100 = 0`;
    // Of fifty items in a row, fifteen share one story, ten are in pairs, and the rest stand alone.
    await sql`
      insert into item_stories (item_id, item_time, story_id)
      select id, time, case when id % 10 < 3 then greatest(1, id - id % 50) when id % 10 = 4 then id - 1 else id end
      from items`;
  });

export const SUBSCRIPTIONS = 100;
export const readerName = (number: number): string => `reader-${number}`;

/**
 * Adds accounts that each follow links of their own choice, in five channels. Of their subscriptions, three in five
 * were marked read within the last day, one three days ago, and one never. Of the last day's items that this leaves
 * unread, a fifth were read singly, and a tenth of those saved.
 */
export async function fillAccounts({ database }: Side, { count }: Archive, accounts: number): Promise<void> {
  const itemsPerDay = Math.round(count / 6);
  await database.sql.begin(async (sql) => {
    await sql`set local session_replication_role = replica`;
    await sql`select setseed(0)`;
    await sql`insert into accounts ${sql(times(accounts, (number) => ({ name: readerName(number), created_at: new Date() })))}`;
    await sql`
      insert into subscriptions (account_id, feed_link_id, added_url, paused, read_through)
      select accounts.id, feed_links.id, url, true,
        case n % 5 when 0 then 0 when 1 then ${count - 3 * itemsPerDay}::int else ${count}::int - random() * ${itemsPerDay}::int end
      from accounts, generate_series(1, ${SUBSCRIPTIONS}::int) n, feed_links
      where accounts.id > 1 and feed_links.id = 1 + (accounts.id * 7919 + n * 97) % ${LINKS}::int`;
    await sql`
      insert into channel_links (account_id, channel, feed_link_id)
      select account_id, 'channel-' || feed_link_id / 7 % 5, feed_link_id from subscriptions where account_id > 1`;
    await sql`
      insert into item_states (account_id, item_id, feed_link_id, item_time, read, saved)
      select account_id, items.id, feed_link_id, time, true, random() < 0.1
      from subscriptions join items using (feed_link_id)
      where account_id > 1 and time > now() - interval '1 day' and items.id > read_through
        and hashint8(items.id * 1009 + account_id) % 5 = 0`;
  });
  await database.settle();
}

/** Listing does not read search vectors, and the smaller table without them is to its advantage. */
export const fillMiniflux = (miniflux: Side, archive: Archive, { isSearchable = false } = {}): Promise<void> =>
  fill(miniflux, archive, async (sql) => {
    await sql`
      insert into feeds (user_id, category_id, title, feed_url, site_url, disabled)
      select user_id, id, 'Feed ' || n, concat(${ARCHIVE_SITE}::text, '/feeds/', n), ${ARCHIVE_SITE}, true
      from categories, generate_series(1, ${LINKS}::int) n`;
    await sql`
      insert into entries (user_id, feed_id, hash, published_at, changed_at, title, url, author, content, document_vectors)
      select (select id from users), feed_id, md5(url), time, time, title, url, '', html,
        case when ${isSearchable} then setweight(to_tsvector(title), 'A') || setweight(to_tsvector(html), 'B') end
      from archive`;
  });
