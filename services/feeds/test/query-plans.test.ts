import { DAY, HOUR } from '@freshet/clock';
import { searchQuery } from '@freshet/items/search';
import { startFreshet } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { pageQuery } from '../src/timeline/page-query.ts';
import { explain, ITEMS, loadMillionItems } from './million.ts';

const search = (text: string) => ({ tsquery: searchQuery(text).tsquery });

test('on a million items, every kind of page uses indexes and reads few rows', {
  timeout: 600_000,
}, async (context) => {
  context.skip(!process.env.FRESHET_TEST_DATABASE_URL, 'needs a PostgreSQL server: set FRESHET_TEST_DATABASE_URL');
  const { db } = await startFreshet({}, { services: ['feeds'] });
  const now = Date.now();
  await loadMillionItems(db, now);

  const firstPage = { links: { ids: [], channel: '' }, itemIds: [], now, limit: 21 };
  const shapes = {
    'first page': [{}, 'items_timeline'],
    'deep page': [{ after: { time: now - 20 * HOUR, id: 1 } }, 'items_timeline'],
    'page past the display age': [{ after: { time: now - 5 * DAY, id: 1 } }, 'items_timeline'],
    'one feed': [{ links: { ids: [7], channel: '' } }, 'items_link_timeline'],
    channel: [{ links: { ids: [], channel: 'c7' } }, 'items_link_timeline'],
    'distinct URLs': [{ distinctUrls: true }, 'items_url'],
    'rare word': [search('rare'), 'items_search'],
    'absent word': [search('absent'), 'items_search'],
    'absent word in a channel': [{ ...search('absent'), links: { ids: [], channel: 'c7' } }, 'items_search'],
    'rare word in one feed': [{ ...search('rare'), links: { ids: [7], channel: '' } }, 'items_search'],
    'common word in a channel': [{ ...search('common'), links: { ids: [], channel: 'c7' } }, 'items_timeline'],
    'frequent word': [search('frequent'), 'items_timeline'],
    'common word': [search('common'), 'items_timeline'],
  };
  for (const [scene, isArchive, maxAge] of [
    ['display age', 'false', undefined],
    ['all stored', 'false', Infinity],
    ['a few archives', 'id % 100 = 7', undefined],
    ['only archives', 'true', undefined],
  ]) {
    await db.execute(`update feed_links set archive = ${isArchive}`);
    await db.execute('analyze feed_links');
    for (const [shape, [request, index]] of Object.entries(shapes)) {
      const plan = await explain(db, pageQuery({ ...firstPage, ...request, maxAge }, { displayMaxAge: DAY }));
      const name = `${shape}, ${scene}`;
      expect.soft(plan.types, name).not.toContain('Seq Scan');
      expect.soft(plan.indexes, name).toContain(index);
      expect.soft(plan.rowsRead, name).toBeLessThan(ITEMS / 50);
    }
  }
});
