import { fillPlaceholders, sql } from 'drizzle-orm';

const LINKS = 2000;
export const ITEMS = 1_000_000;

/**
 * Fills an empty database with a week of narrow items. Link n is in channel `c<n % 40>`. Every item holds the word
 * `common`, one in 100 `frequent`, and one in 50,000 `rare`. One article in ten is carried by two links.
 * As in real prose, there are more everyday words than PostgreSQL keeps statistics of: `a0` to `f198`.
 */
export async function loadMillionItems(db, now: number) {
  const run = (statement: string) => db.execute(sql.raw(statement));
  await run(`
    insert into feed_links (url, first_url, host, created_at)
    select 'http://127.0.0.1/' || n, n, '127.0.0.1', now() from generate_series(1, ${LINKS}) n`);
  await run(`insert into subscriptions (account_id, feed_link_id, added_url) select 1, id, '' from feed_links`);
  await run(`insert into channel_links select 1, 'c' || id % 40, id from feed_links`);

  // Building indexes and checking keys once is many times faster than doing so row by row.
  const suspended = await run(`
    select 'drop index ' || indexname as drop, indexdef as restore
    from pg_indexes where tablename = 'items' and indexname <> 'items_pkey'
    union all
    select 'alter table items drop constraint ' || conname,
      'alter table items add constraint ' || conname || ' ' || pg_get_constraintdef(oid)
    from pg_constraint where conrelid = 'items'::regclass and contype = 'f'`);
  for (const { drop } of suspended) await run(drop);
  await run(`
    insert into items (feed_link_id, url_key, guid_key, title_key, text_key, fingerprint, fetched_at, time,
      url, title, description, word_count, categories, enclosures, og_image_url, content_html, search)
    select 1 + n % ${LINKS}, n - (n % 10 = 0)::int, n, 0, 0, 0, time, time, '', '', 'A summary.', 0, '{}', '[]', '', '',
      (format('common:1 a%1$s:2 b%1$s:2 c%1$s:2 d%1$s:2 e%1$s:2 f%1$s:2', n % 199)
        || case when n % 101 = 0 then ' frequent:3' else '' end
        || case when n % 50001 = 0 then ' rare:4' else '' end)::tsvector
    from generate_series(1, ${ITEMS}) n,
      lateral (select to_timestamp(${now / 1000} - (${ITEMS} - n) * 0.6) as time) at`);
  for (const { restore } of suspended) await run(restore);
  await db.$client`vacuum analyze`;
}

/** The plan's nodes that read a table, and how many rows or index entries they went through. */
export async function explain(db, query, values, table = 'items') {
  const { sql: text, params } = query.toSQL();
  const [{ 'QUERY PLAN': plans }] = await db.$client.unsafe(
    `explain (analyze, format json) ${text}`,
    fillPlaceholders(params, values),
  );
  const flatten = (node) => [node, ...(node.Plans ?? []).flatMap(flatten)];
  const nodes = flatten(plans[0].Plan).filter(
    (node) => node['Relation Name'] === table || node['Index Name']?.startsWith(`${table}_`),
  );
  const rowsOf = (node) => (node['Actual Rows'] + (node['Rows Removed by Filter'] ?? 0)) * node['Actual Loops'];
  return {
    types: nodes.map((node) => node['Node Type']),
    indexes: nodes.filter((node) => node['Actual Loops'] > 0).map((node) => node['Index Name']),
    rowsRead: nodes.reduce((total, node) => total + rowsOf(node), 0),
  };
}
