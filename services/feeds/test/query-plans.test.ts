import { DAY, HOUR } from '@freshet/base/clock';
import { searchQuery } from '@freshet/core/search';
import { startFreshet } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { pageQuery } from '../src/timeline/load-page.ts';
import { splitRequest } from '../src/timeline/page-shape.ts';
import { explain, ITEMS, loadMillionItems } from './million.ts';
import { range, startScene } from './scenes.ts';

const search = (text: string) => ({ tsquery: searchQuery(text).tsquery });

test('on a million items, every kind of page uses indexes and reads few rows', {
  timeout: 600_000,
}, async (context) => {
  context.skip(!process.env.FRESHET_TEST_DATABASE_URL, 'needs a PostgreSQL server: set FRESHET_TEST_DATABASE_URL');
  const { db } = await startFreshet({}, { services: ['feeds'] });
  const now = Date.now();
  await loadMillionItems(db, now);

  const firstPage = { accountId: 1, linkIds: [], itemIds: [], settings: { displayMaxAge: DAY }, now, limit: 21 };
  const shapes = {
    'first page': [{}, 'items_timeline'],
    'deep page': [{ after: { time: now - 20 * HOUR, id: 1 } }, 'items_timeline'],
    'page past the display age': [{ after: { time: now - 5 * DAY, id: 1 } }, 'items_timeline'],
    'one feed': [{ linkIds: [7] }, 'items_link_timeline'],
    channel: [{ channel: { name: 'c7' } }, 'items_link_timeline'],
    unread: [{ read: false }, 'items_link_timeline'],
    'distinct URLs': [{ distinctUrls: true }, 'items_url'],
    'rare word': [search('rare'), 'items_search'],
    'absent word': [search('absent'), 'items_search'],
    'absent word in a channel': [{ ...search('absent'), channel: { name: 'c7' } }, 'items_search'],
    'rare word as a channel': [{ channel: { name: 'rare', allLinks: true, ...search('rare') } }, 'items_search'],
    'common word as a channel': [
      { channel: { name: 'common', allLinks: true, ...search('common') } },
      'items_timeline',
    ],
    'rare word in one feed': [{ ...search('rare'), linkIds: [7] }, 'items_search'],
    'common word in a channel': [{ ...search('common'), channel: { name: 'c7' } }, 'items_link_timeline'],
    // This crosses the index entries of the channel's 25,000 items with the word's 10,000.
    'frequent word in a channel': [{ ...search('frequent'), channel: { name: 'c7' } }, 'items_link_timeline', 40_000],
    'frequent word': [search('frequent'), 'items_timeline'],
    'common word': [search('common'), 'items_timeline'],
  };
  for (const [scene, isArchive, maxAge] of [
    ['display age', 'false', undefined],
    ['all stored', 'false', Infinity],
    ['a few archives', 'feed_link_id % 100 = 7', undefined],
    ['only archives', 'true', undefined],
  ]) {
    await db.execute(`update subscriptions set archive = ${isArchive}`);
    await db.execute('analyze subscriptions');
    for (const [shape, [request, index, mostRows = ITEMS / 50]] of Object.entries(shapes)) {
      const split = splitRequest({ ...firstPage, ...request, maxAge }, true);
      const plan = await explain(db, pageQuery(db, split.shape), split.values);
      const name = `${shape}, ${scene}`;
      expect.soft(plan.types, name).not.toContain('Seq Scan');
      expect.soft(plan.indexes, name).toContain(index);
      expect.soft(plan.rowsRead, name).toBeLessThan(mostRows);
    }
  }
});

test('a page reads one subscription for each item, though its account and its link have far more than most', async () => {
  const { freshet, subscribe } = await startScene();
  const { db, clock } = freshet;
  const popular = await subscribe(range(20).map((n) => ({ guid: `${n}`, title: `${n}`, date: clock.now() })));
  await db.execute(`insert into accounts (name, created_at) select 'a' || n, now() from generate_series(1, 2000) n`);
  await db.execute(`
    insert into feed_links (url, first_url, host, created_at)
    select 'http://127.0.0.1/' || n, n, '127.0.0.1', now() from generate_series(1, 2000) n`);
  await db.execute(`
    insert into subscriptions (account_id, feed_link_id, added_url)
    select accounts.id, feed_links.id, '' from accounts join feed_links on name = 'a' || first_url
    union all (select id, ${popular.id}, '' from accounts where id <> 1 limit 300)
    union all (select 1, id, '' from feed_links where id <> ${popular.id} limit 300)`);
  await db.execute('analyze');

  const request = { accountId: 1, linkIds: [], itemIds: [], maxAge: Infinity, now: clock.now(), limit: 21 };
  const { shape, values } = splitRequest({ ...request, settings: { displayMaxAge: DAY } }, true);
  expect((await explain(db, pageQuery(db, shape), values, 'subscriptions')).rowsRead).toBeLessThan(100);
});
