// The parts of migrations that SQL cannot express. Each runs at a fixed point among them, so it names the columns of
// that moment, not those of today's schema.

import { batchesOf } from '@freshet/base/collections';
import { isEvidentKey, secretPrefixOf } from '@freshet/content/feeds/feed-path.ts';
import { htmlToText, sanitize } from '@freshet/content/html';
import { countWords } from '@freshet/content/word-count.ts';
import { APOSTROPHE_LETTERS } from '@freshet/content/words.ts';
import type { MigrationStep } from '@freshet/db';
import { compileStoredQueries } from '../search/query.ts';
import { type SearchableItem, searchVector } from '../search/vector.ts';

type Migration = Parameters<MigrationStep>[0];
type StoredItem = SearchableItem & { id: string; isLong: boolean };

const ITEMS_PER_BATCH = 2000;
const LONG_ITEMS_PER_BATCH = 20;
const BYTES_PER_BATCH = 8_000_000;

/**
 * Whether the vector is close to one of PostgreSQL's limits on positions, and so must be made again from the text.
 * Asking for the length first spares reading the vectors of short items.
 */
const IS_LONG = `
  octet_length(title) + octet_length(description) + octet_length(content_html) > 400 and exists (
    select from unnest(search)
    where positions is null or cardinality(positions) > 230 or positions[cardinality(positions)] > 15000
  )`;

async function stage(tx: Migration, items: (SearchableItem & { id: string })[], isWhole: boolean): Promise<void> {
  const rows = JSON.stringify(items.map((item) => ({ id: item.id, terms: searchVector(item) })));
  await tx`
    insert into search_upgrade
    select id, terms, ${isWhole}::boolean from json_to_recordset(${rows}::text::json) as staged(id bigint, terms tsvector)`;
}

async function stageLongItems(tx: Migration, ids: string[]): Promise<void> {
  for (const batch of batchesOf(ids, LONG_ITEMS_PER_BATCH)) {
    const items = await tx<(StoredItem & { html: string })[]>`
      select id, title, to_json(array_remove(array[author], '')) as authors,
        to_json(categories) as categories, url, description, content_html as html
      from items where id in ${tx(batch)}`;
    const withText = items.map((item) => ({ ...item, contentText: htmlToText(item.html) }));
    await stage(tx, withText, true);
  }
}

/** Works out each item's new terms, a batch at a time. */
async function stageAll(tx: Migration): Promise<void> {
  for (let lastId: string | undefined = '0'; lastId; ) {
    const items: StoredItem[] = await tx`
      select id, title, to_json(array_remove(array[author], '')) as authors,
        to_json(categories) as categories, url, ${tx.unsafe(IS_LONG)} as "isLong"
      from items where id > ${lastId} order by id limit ${ITEMS_PER_BATCH}`;
    const short = items.filter((item) => !item.isLong);
    const longIds = items.filter((item) => item.isLong).map((item) => item.id);
    await stage(tx, short, false);
    await stageLongItems(tx, longIds);
    lastId = items.at(-1)?.id;
  }
}

/** Changing the column's type writes the table and its indexes once. An update would leave every row in them twice. */
async function rewriteVectors(tx: Migration): Promise<void> {
  const [column] = await tx`
    select attcompression = 'l' as "usesLz4" from pg_attribute where attrelid = 'items'::regclass and attname = 'search'`;
  await tx`
    create function upgraded_search(bigint, tsvector) returns tsvector stable language plpgsql as $$
    begin
      return (select case when is_whole then terms else $2 || terms end from search_upgrade where id = $1);
    end $$`;
  await tx.unsafe(`
    alter table items alter search type tsvector using upgraded_search(id, search),
      alter search set compression ${column?.usesLz4 ? 'lz4' : 'default'}`);
  await tx`drop function upgraded_search`;
}

/** Adds the fields to vectors that were stored without them. */
const indexItemFields: MigrationStep = async (tx, onProgress) => {
  onProgress('Indexing the titles, authors, categories and sites of stored items; this can take minutes.');
  await tx`lock table items`;
  await tx`set local maintenance_work_mem = '256MB'`;
  await tx`set local jit = off`;
  await tx`create unlogged table search_upgrade (id bigint primary key, terms tsvector, is_whole boolean)`;
  await stageAll(tx);
  await rewriteVectors(tx);
  await tx`drop table search_upgrade`;
  await tx`analyze items`;
};

/** Fills `word_counts` for the items that have no count, or have their article's. */
const countFeedWords: MigrationStep = async (tx, onProgress) => {
  onProgress('Counting the words of stored items; this can take minutes.');
  for (const ids of await idBatches(tx, 'word_count is null or feed_content_html is not null')) {
    const items = await tx<{ id: string; html: string }[]>`
      select id, coalesce(feed_content_html, content_html) as html from items where id in ${tx(ids)}`;
    const counts = JSON.stringify(items.map(({ id, html }) => ({ id, words: countWords(htmlToText(html)) })));
    await tx`insert into word_counts select * from json_to_recordset(${counts}::text::json) as counted(id bigint, words int)`;
  }
  await tx`analyze word_counts`;
};

/** The ids of the items that pass a test, in batches that are small enough to be read with their content. */
async function idBatches(tx: Migration, condition: string): Promise<string[][]> {
  const batches = await tx.unsafe<{ ids: string[] }[]>(`
    select json_agg(id::text) as ids from (
      select id, sum(octet_length(content_html) + coalesce(octet_length(feed_content_html), 0) + 1000) over (order by id) as bytes
      from items where ${condition}
    ) sized group by bytes / ${BYTES_PER_BATCH}`);
  return batches.map(({ ids }) => ids);
}

/** The first release kept the elements that end lines of code, and the tables that number them. */
const mendCodeBlocks: MigrationStep = async (tx) => {
  const isOld = (html: string) =>
    html.match(/<pre>.*?<\/pre>(?:\s*<\/td>)?/gs)?.some((block) => /<(?:br|div|\/td)\b/.test(block));
  for (const ids of await idBatches(tx, "coalesce(feed_content_html, content_html) like '%<pre>%'")) {
    const items = await tx<{ id: string; url: string; html: string; isAside: boolean }[]>`
      select id, url, coalesce(feed_content_html, content_html) as html, feed_content_html is not null as "isAside"
      from items where id in ${tx(ids)}`;
    for (const { id, url, html, isAside } of items.filter((item) => isOld(item.html))) {
      const column = isAside ? 'feed_content_html' : 'content_html';
      await tx`update items set ${tx(column)} = ${sanitize(html, url).html} where id = ${id}`;
    }
  }
  for (const { key } of await tx`select key from article_cache where article->>'contentHtml' like '%<pre>%'`) {
    const [cached] = await tx`select article->>'contentHtml' as html from article_cache where key = ${key}`;
    if (!isOld(cached?.html)) continue;
    const mended = sanitize(cached?.html, '').html;
    await tx`update article_cache set article = article || jsonb_build_object('contentHtml', ${mended}::text) where key = ${key}`;
  }
};

/** Indexes again the items that have an apostrophe which used to count as a letter. */
const reindexApostrophes: MigrationStep = async (tx) => {
  const hasOne = `concat(title, description, author, authors, categories, content_html, feed_content_html) ~ '[${APOSTROPHE_LETTERS}]'`;
  for (const ids of await idBatches(tx, hasOne)) {
    const items = await tx<(SearchableItem & { id: string; html: string; feedHtml: string | null })[]>`
      select id, title, description, to_json(coalesce(nullif(authors, '{}'), array_remove(array[author], ''))) as authors,
        to_json(categories) as categories, url, content_html as html, feed_content_html as "feedHtml"
      from items where id in ${tx(ids)}`;
    const rows = items.map((item) => {
      const vectorWith = (html: string) => searchVector({ ...item, contentText: htmlToText(html) });
      return {
        id: item.id,
        terms: vectorWith(item.html),
        feed_terms: item.feedHtml === null ? null : vectorWith(item.feedHtml),
      };
    });
    await tx`
      update items set search = terms, feed_search = feed_terms
      from json_to_recordset(${JSON.stringify(rows)}::text::json) as indexed(id bigint, terms tsvector, feed_terms tsvector)
      where items.id = indexed.id`;
  }
};

/**
 * Earlier releases did not note which URLs had inherited a feed's path, and a feed may not list those items again. A
 * site's own links often begin as its feed's does, so only a segment that is evidently a key is hidden.
 */
const hideFeedKeys: MigrationStep = async (tx) => {
  const links = await tx<{ id: string; url: string }[]>`
    select distinct id, unnest(array[url, first_url]) as url from feed_links where url like 'http%'`;
  const keyed = links.map(({ id, url }) => ({ id, prefix: secretPrefixOf(url, isEvidentKey) }));
  await tx`
    update items set secret_prefix = prefix
    from json_to_recordset(${JSON.stringify(keyed.filter(({ prefix }) => prefix))}::text::json) as keyed(id bigint, prefix text)
    where feed_link_id = keyed.id and secret_prefix = ''
      and strpos(concat(url, guid, og_image_url, comments_url, external_url, enclosures, episode, content_html), prefix) > 0`;
};

/** The steps that migrations name. Whatever opens a database that may hold items passes these. */
export const migrationSteps = {
  compileStoredQueries,
  indexItemFields,
  countFeedWords,
  mendCodeBlocks,
  reindexApostrophes,
  hideFeedKeys,
};
