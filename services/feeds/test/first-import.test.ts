import { DAY } from '@freshet/base/clock';
import { startFreshet } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { pageQuery } from '../src/timeline/load-page.ts';
import { splitRequest } from '../src/timeline/page-shape.ts';
import { explain } from './million.ts';

test('before the database has statistics of a first import, looking for copies reads few rows', async () => {
  const { db } = await startFreshet({}, { services: ['feeds'] });
  await db.execute(`insert into feed_links (url, first_url, host, created_at)
    select 'http://127.0.0.1/' || n, n, '127.0.0.1', now() from generate_series(1, 20) n`);
  await db.execute(`insert into subscriptions (account_id, feed_link_id, added_url) select 1, id, '' from feed_links`);
  await db.execute(`
    insert into items (feed_link_id, url_key, guid_key, title_key, text_key, fingerprint, fetched_at, time,
      url, title, description, word_count, categories, enclosures, og_image_url, content_html, search)
    select id, row_number() over (), 0, 0, 0, 0, now(), now(), '', '', '', 0, '{}', '[]', '', repeat('x', 1500), ''
    from feed_links, generate_series(1, 500)`);
  await db.execute('analyze items (time)');

  const request = { accountId: 1, linkIds: [], itemIds: [], settings: { displayMaxAge: DAY }, limit: 21 };
  const { shape, values } = splitRequest({ ...request, now: Date.now(), distinctUrls: true }, true);
  expect((await explain(db, pageQuery(db, shape), values)).rowsRead).toBeLessThan(2000);
});
