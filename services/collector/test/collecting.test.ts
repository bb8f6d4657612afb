import { Code } from '@connectrpc/connect';
import { MINUTE, SECOND } from '@freshet/base/clock';
import { CollectStatus } from '@freshet/proto';
import { opml, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';

const post = (n) => ({ title: `Post ${n}`, link: `http://127.0.0.1/${n}` });

/** Makes a path hang, and gives the responses that wait there. */
function hold(site, path) {
  const held = [];
  site.serve(path, (_, response) => held.push(response));
  return held;
}

test('CollectFeeds takes ids, a channel or everything, and can skip what was just checked', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const news = await freshet.add(site.serve('/news', rss([])), { channels: ['news'] });
  const paused = await freshet.add(site.serve('/paused', rss([])), { overrides: { paused: true } });
  freshet.clock.advance(6 * MINUTE);
  const recent = await freshet.add(site.serve('/recent', rss([])));
  const polled = async (request) =>
    (await freshet.collector.collectFeeds(request)).results.map((result) => result.feedLinkId);

  expect(await polled({ unlessCheckedWithin: { seconds: 300n } })).toEqual([news.id]);
  expect(await polled({ channel: 'news' })).toEqual([news.id]);
  expect(await polled({})).toEqual([news.id, recent.id]);
  expect(await polled({ feedLinkIds: [paused.id] })).toEqual([paused.id]);
  await expect(polled({ feedLinkIds: [news.id, 'nope'] })).rejects.toMatchObject({
    code: Code.NotFound,
    rawMessage: expect.stringContaining('"nope"'),
  });
});

test('at its deadline CollectFeeds reports the rest as queued, and that is still collected', async () => {
  const [freshet, site] = await Promise.all([startFreshet({ FRESHET_FEED_TIMEOUT: '5m' }), startPublisher()]);
  await freshet.add(site.serve('/slow', rss([])));
  await freshet.add(site.serve('/fast', rss([])));
  const held = hold(site, '/slow');
  site.serve('/fast', rss([post(1)]));

  const round = freshet.collector.collectFeeds({});
  await expect.poll(freshet.items).toHaveLength(1);
  await expect.poll(() => held).toHaveLength(1);
  // In steps, so that the lease is renewed as it would be.
  for (let step = 0; step < 3; step++) {
    const leases = () => freshet.db.execute(sql`select leased_until::text from feed_link_availability order by 1`);
    const before = await leases();
    freshet.clock.advance(10 * SECOND);
    await expect.poll(leases).not.toEqual(before);
  }
  expect(await round).toMatchObject({
    successful: 1,
    queued: 1,
    results: [{ status: CollectStatus.QUEUED }, { itemsNew: 1 }],
  });

  held[0].end(rss([post(2)]).body);
  await expect.poll(freshet.items).toHaveLength(2);
  expect(held).toHaveLength(1);
});

test('a poll that has lost its lease, or its link, saves nothing', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const overtaken = await freshet.add(site.serve('/overtaken', rss([])));
  const removed = await freshet.add(site.serve('/removed', rss([])));
  const held = [hold(site, '/overtaken'), hold(site, '/removed')];
  const round = freshet.collector.collectFeeds({});
  await expect.poll(() => held.flat()).toHaveLength(2);

  await freshet.add(site.serve('/overtaken', rss([{ ...post(1), title: 'Newer' }])));
  await freshet.collector.removeFeedLink({ feedLinkId: removed.id });
  for (const response of held.flat()) response.end(rss([{ ...post(1), title: 'Older' }]).body);
  await round;
  await freshet.stop();

  expect(await (await startFreshet(freshet.env)).items()).toMatchObject([{ feedLinkId: overtaken.id, title: 'Newer' }]);
});

test('a feed that cannot be saved fails alone, and keeps its old validators', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const numbers = Array.from({ length: 12 }, (_, n) => n);
  await freshet.collector.importOpml({
    opml: opml(numbers.map((n) => site.serve(`/${n}`, rss([post(n)], { headers: { etag: '"1"' } })))),
  });
  await freshet.db.execute(sql`alter table items add constraint no_sevens check (title <> 'Post 7')`);

  expect(await freshet.collector.collectFeeds({})).toMatchObject({ successful: 11, failed: 1 });
  expect(freshet.logs.splice(0).filter((line) => line.level === 'error')).toHaveLength(1);

  await freshet.db.execute(sql`alter table items drop constraint no_sevens`);
  await freshet.collector.collectFeeds({});
  expect(site.hits('/7').map((request) => request.headers['if-none-match'])).toEqual([undefined, undefined]);
  expect(await freshet.items()).toHaveLength(12);
});

test('calls that overlap share one poll and its result, even when their clocks disagree', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const held = hold(site, '/feed');
  await freshet.collector.importOpml({ opml: opml([`${site.origin}/feed`]) });
  // As if a copy whose clock is ahead had asked first.
  await freshet.db.execute(sql`update feed_link_availability set requested_at = now() + interval '1 hour'`);
  await expect.poll(() => held).toHaveLength(1);

  const round = freshet.collector.collectFeeds({});
  await expect
    .poll(() => freshet.db.execute(sql`select from feed_link_availability where requested_at <= now()`))
    .toHaveLength(1);
  held[0].end(rss([post(1)]).body);

  expect((await round).results).toMatchObject([{ itemsNew: 1 }]);
  expect(site.requests).toHaveLength(1);
});

test('the planner learns of a first import at once, so that no plan for a small store is kept', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const entries = Array.from({ length: 300 }, (_, n) => ({ title: `Post ${n}`, description: 'a'.repeat(600) }));

  await freshet.add(site.serve('/feed', rss(entries)), { overrides: { itemMaxCount: 300 } });
  freshet.clock.advance(SECOND);

  const knownToPlanner = () => freshet.db.execute(`select reltuples from pg_class where oid = 'items'::regclass`);
  await expect.poll(knownToPlanner).toEqual([{ reltuples: 300 }]);
});

test('what real publishers write oddly still arrives whole', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const png = 'data:image/png;base64,iVBORw0KGgo';
  const pictures = {
    enclosed: `<p>See<img src="${png}" alt="Sales <rose>">and <img src="cid:1" alt="Map"></p>`,
    placeholders: `<p>Only<img src="${png}" alt="Pixel" width="1"><img src="${png}" alt="Lazy" data-hi-src="x">
      <img src="data:image/gif;base64,R0lGODlhAQABAAAA" alt="Loading"></p>`,
    previews: `<img src="${png}" alt="Blur"><noscript><img src="/a.png"></noscript>
      <img src="${png}" alt="B"><img src="/b.png" alt="B">`,
    fluid: '<img src="/a.png" width="0" height="0" sizes="100vw">',
  };
  const entries = [
    ...Object.entries(pictures).map(([guid, content]) => ({ guid, content })),
    {
      guid: 'escaped',
      title: '<![CDATA[Floods]]>',
      link: '<![CDATA[http://127.0.0.1/floods]]>',
      description: '<![CDATA[<p>High water</p>]]>',
    },
    { guid: 'nested', xml: '<description><![CDATA[<![CDATA[<p>High water</p>]]>]]></description>' },
    { guid: 'halves', xml: '<title>&#55356;&#57098; &#xD83C;&#xDF0A;</title>' },
    { guid: 'linked', xml: '<dc:creator><a href="/ann">Ann</a></dc:creator><category>&lt;b>Rivers&lt;/b></category>' },
    { guid: 'blank', content: '<p>&nbsp;</p>', description: 'High water' },
    { guid: 'schemeless', link: 'www.site.invalid/floods' },
  ];
  await freshet.add(site.serve('/feed', rss(entries)));
  const items = await freshet.items({ includeContent: true, includeText: true });
  const expectOf = (guid) => expect.soft(items.find((item) => item.guid === guid));

  expectOf('enclosed').toMatchObject({ contentText: 'See [Sales <rose>] and [Map]' });
  expectOf('enclosed').toMatchObject({ contentHtml: expect.stringContaining('[Sales &lt;rose&gt;]') });
  expectOf('placeholders').toMatchObject({ contentText: 'Only' });
  expectOf('previews').toMatchObject({ contentHtml: expect.stringMatching(/^<img [^>]*>\s*<img [^>]*>$/) });
  expectOf('fluid').toMatchObject({ contentHtml: expect.stringMatching(/^<img src="[^"]*" \/>$/) });
  expectOf('escaped').toMatchObject({ title: 'Floods', url: 'http://127.0.0.1/floods', contentText: 'High water' });
  expectOf('nested').toMatchObject({ contentText: 'High water' });
  expectOf('halves').toMatchObject({ title: '🌊 🌊' });
  expectOf('linked').toMatchObject({ authors: ['Ann'], categories: ['Rivers'] });
  expectOf('blank').toMatchObject({ contentText: 'High water' });
  expectOf('schemeless').toMatchObject({ url: 'http://www.site.invalid/floods' });
});
