import { DAY, HOUR } from '@freshet/base/clock';
import { page, picture, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';

const post = (name, date) => ({ title: name, link: `http://127.0.0.1/${name}`, date });
const titles = (freshet) => async () => (await freshet.items()).map((item) => item.title);

/** Passes `ms`, then an hour at a time until `read` gives `expected`: a job may be mid-run at the first jump. */
async function pass(freshet, ms, read, expected) {
  freshet.clock.advance(ms);
  let looks = 0;
  const look = () => {
    if (++looks % 40 === 0) freshet.clock.advance(HOUR);
    return read();
  };
  await expect.poll(look).toEqual(expected);
}

test("items go 7 days after their time, in any number, unless their link's retention says otherwise", async () => {
  const [freshet, site] = await Promise.all([startFreshet({ FRESHET_ITEM_MAX_COUNT: 'off' }), startPublisher()]);
  const many = Array.from({ length: 1100 }, (_, n) => post(`old-${n}`, Date.now() - DAY));
  await freshet.add(site.serve('/news', rss([post('undated'), ...many])));
  await freshet.add(site.serve('/archive', rss([post('archived', 0)])), { overrides: { archive: true } });
  await freshet.add(site.serve('/brief', rss([post('brief')])), {
    overrides: { retention: { seconds: 2n * 86_400n } },
  });

  await pass(freshet, 3 * DAY, async () => (await freshet.items()).length, 1102);
  await pass(freshet, 3 * DAY + HOUR, titles(freshet), ['undated', 'archived']);
  await pass(freshet, DAY, titles(freshet), ['archived']);
});

test('a pruned item stays away while it is listed, edited or not, and through failures and 304s', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const entries = [post('undated'), post('future', Date.now() + 999 * DAY), { description: 'Nameless' }];
  let builds = 0;
  const publish = (listed) =>
    site.serve('/feed', rss(listed, { xml: `<generator>${builds++}</generator>`, headers: { etag: '"1"' } }));
  const { id } = await freshet.add(publish(entries));
  await pass(freshet, 8 * DAY, titles(freshet), []);

  const edited = entries.map((entry) => (entry.title ? { ...entry, title: 'Edited' } : entry));
  for (const step of [entries, edited, edited, [], { status: 500 }, { status: 304 }, entries]) {
    if (Array.isArray(step)) publish(step);
    else site.serve('/feed', step);
    expect((await freshet.collect(id)).itemsNew).toBe(0);
    freshet.clock.advance(40 * DAY);
  }

  for (const _ of [1, 2]) {
    publish([]);
    await freshet.collect(id);
    freshet.clock.advance(31 * DAY);
  }
  expect(await freshet.db.execute(sql`select from pruned_items`)).toHaveLength(0);
});

test.each([
  ['edited', (entry) => ({ ...entry, title: 'Edited' }), ''],
  ['read by a new parser', (entry) => entry, 'update pruned_items set fingerprint = 1'],
])('a pruned item that is listed outside the window, and %s, stays away', async (_, edit, statement) => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const entry = post('dated', Date.now());
  const { id } = await freshet.add(site.serve('/feed', rss([entry])));
  await pass(freshet, 8 * DAY, titles(freshet), []);
  await freshet.collect(id);
  if (statement) await freshet.db.execute(sql.raw(statement));
  await freshet.db.execute(sql`delete from feed_documents`);

  for (const build of [1, 2]) {
    site.serve('/feed', rss([edit(entry)], { xml: `<generator>${build}</generator>` }));
    await freshet.collect(id);
    freshet.clock.advance(31 * DAY);
  }
  site.serve('/feed', rss([{ ...edit(entry), date: freshet.clock.now() }]));
  expect(await freshet.collect(id)).toMatchObject({ itemsSeen: 1, itemsNew: 0 });
});

test('expired images and articles are pruned too', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const link = site.serve('/page', page({ image: site.serve('/image', await picture()) }));
  const { items } = await freshet.add(site.serve('/feed', rss([{ title: 'Post', link }])), {
    overrides: { archive: true },
  });
  await freshet.feeds.batchPrefetchImages({ itemIds: [items[0].id] });
  await freshet.feeds.fetchArticleContent({ itemId: items[0].id });
  const cached = async () => {
    const rows = await freshet.db.execute(sql`
      select 'article' as cache from article_cache union select 'image' from image_proxy_cache union select 'ogp' from ogp_cache order by 1`);
    return rows.map((row) => row.cache);
  };
  await expect.poll(cached).toEqual(['article', 'image', 'ogp']);

  await pass(freshet, DAY + HOUR, cached, ['image', 'ogp']);
  await pass(freshet, 7 * DAY, cached, []);
  expect(await freshet.items()).toMatchObject([{ thumbnail: { width: 600 } }]);
});
