import FeedParser from 'feedparser';
import got from 'got';
import pLimit from 'p-limit';
import { createDatabase, type Rig } from '../rig/rig.ts';
import { secondsOf } from '../rig/timing.ts';
import type { Side } from './side.ts';

interface Item {
  url: string;
  title: string;
  content: string;
}

const CONCURRENCY = 16;

async function parse(body: string): Promise<Item[]> {
  if (body.startsWith('{')) {
    const { items }: { items: (Item & { content_html: string })[] } = JSON.parse(body);
    return items.map(({ url, title, content_html }) => ({ url, title, content: content_html }));
  }
  const parser = new FeedParser({});
  parser.end(body);
  const items: Item[] = [];
  for await (const { link, title, description } of parser) items.push({ url: link, title, content: description });
  return items;
}

/** The collector one would write first: got, feedparser and an insert for each entry. It indexes, but does not sanitise. */
export async function startBaseline(rig: Rig): Promise<Side> {
  const database = await createDatabase(rig);
  const { sql } = database;
  await sql`
    create table feeds (url text primary key, etag text);
    create table items (id bigserial primary key, url text unique, title text, content text, search tsvector);
    create index on items using gin (search)`.simple();

  async function poll(feed: { url: string; etag: string | null }): Promise<void> {
    const headers = { 'if-none-match': feed.etag ?? undefined };
    const response = await got(feed.url, { headers, retry: { limit: 0 }, timeout: { request: 60_000 } });
    for (const { url, title, content } of response.statusCode === 304 ? [] : await parse(response.body)) {
      await sql`
        insert into items (url, title, content, search)
        values (${url}, ${title}, ${content}, to_tsvector('english', ${`${title} ${content}`})) on conflict do nothing`;
    }
    await sql`update feeds set etag = ${response.headers.etag ?? null} where url = ${feed.url}`;
  }

  return {
    name: 'got, feedparser and row-by-row inserts',
    database,
    itemTable: 'items',
    async subscribe(feeds) {
      await sql`insert into feeds ${sql(feeds, 'url')}`;
    },
    collect: () =>
      secondsOf(async () =>
        pLimit(CONCURRENCY).map(await sql<{ url: string; etag: string | null }[]>`select * from feeds`, poll),
      ),
    async search(word) {
      const rows = await sql`select url from items where search @@ plainto_tsquery('english', ${word})`;
      return rows.map((row) => row.url);
    },
  };
}
