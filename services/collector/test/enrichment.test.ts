import { HOUR, MINUTE, SECOND } from '@freshet/base/clock';
import { page, picture, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';

const ON = { FRESHET_ENRICH: 'on' };
/** The search for a site's icon would take turns in the lane too. */
const WITH_ICON = { xml: '<image><url>/icon.png</url></image>' };
const range = (length) => Array.from({ length }, (_, n) => n);
const html = (body) => ({ headers: { 'content-type': 'text/html' }, body });

/** Waits until the only tasks left are those that wait for a retry. */
const tasksDone = (freshet) =>
  expect.poll(() => freshet.db.execute(sql`select from tasks where last_error is null`)).toHaveLength(0);

test('a 334-item feed causes 50 page look-ups, no more at a time than the setting allows, and none delays its saving', async () => {
  const [freshet, ...sites] = await Promise.all([
    startFreshet({ ...ON, FRESHET_OGP_TIMEOUT: '1m', FRESHET_LOOK_UP_CONCURRENCY: '8' }),
    startPublisher(),
    startPublisher('127.0.0.2'),
  ]);
  const open = [];
  const entries = range(334).map((n) => ({
    title: `${n}`,
    link: sites[n % 2].serve(`/page/${n}`, (_, response) => open.push(response)),
  }));
  expect((await freshet.add(sites[0].serve('/feed', rss(entries)))).items).toHaveLength(50);

  for (let left = 50; left > 0; left--) {
    await expect.poll(() => open.length, { interval: 5 }).toBe(Math.min(8, left));
    open.shift().end(page({ description: 'Found' }).body);
  }

  await tasksDone(freshet);
  expect(sites.flatMap((site) => site.hits('/page'))).toHaveLength(50);
  expect((await freshet.items()).map((item) => item.description)).toEqual(range(50).map(() => 'Found'));
});

test('a look-up fills what the feed lacks from OGP, then Twitter tags, then the content', async () => {
  const [freshet, site] = await Promise.all([startFreshet({ ...ON, FRESHET_OGP_TIMEOUT: '1m' }), startPublisher()]);
  const at = (name) => `${site.origin}/${name}.jpg`;
  const twitter = `<meta name="twitter:image" content="/card.jpg"><meta name="twitter:description" content="From the card">`;
  const late = (padding) =>
    page({ body: `<!--${'x'.repeat(padding)}--><meta property="og:image" content="/late.jpg">` });
  const content = '<img src="/pixel.gif" width="1" height="1"><img src="/inline.jpg">Text';
  site.serve('/robots.txt', { body: 'User-agent: *\nDisallow: /private' });
  const cases = [
    ['/ogp', page({ image: '/og.jpg', description: 'Herons', head: twitter }), {}, at('og'), 'Herons'],
    ['/twitter', page({ head: twitter }), {}, at('card'), 'From the card'],
    ['/has-text', page({ image: '/og.jpg', description: 'No' }), { description: 'Own' }, at('og'), 'Own'],
    ['/has-image', page({ image: '/og.jpg', description: 'Yes' }), { image: at('own') }, at('own'), 'Yes'],
    ['/has-both', page({ image: '/og.jpg' }), { image: at('own'), description: 'Own' }, at('own'), 'Own'],
    ['/late', late(490 * 1024), {}, at('late'), ''],
    ['/too-late', late(500 * 1024), {}, '', ''],
    ['/broken', { status: 500 }, { content }, at('inline'), 'Text'],
    ['/private', page({ image: '/og.jpg' }), {}, '', ''],
  ];
  const entries = cases.map(([path, route, entry]) => ({ ...entry, title: path, link: site.serve(path, route) }));
  const { id } = await freshet.add(site.serve('/feed', rss(entries)));
  await tasksDone(freshet);

  const found = cases.map(([title, , , ogImageUrl, description]) => ({ title, ogImageUrl, description }));
  expect(await freshet.items()).toMatchObject(found);
  expect([...site.hits('/has-both'), ...site.hits('/private')]).toEqual([]);

  site.serve('/feed', rss(entries.map((entry) => ({ ...entry, xml: '<category>edited</category>' }))));
  expect((await freshet.collect(id)).itemsUpdated).toBe(cases.length);
  await tasksDone(freshet);
  expect(await freshet.items()).toMatchObject(found);
  expect(await freshet.items({ query: 'herons' })).toMatchObject([{ title: '/ogp' }]);
  expect([site.hits('/ogp').length, site.hits('/broken').length, site.hits('/robots.txt').length]).toEqual([1, 1, 1]);
});

test('a look-up stops reading at the end of a head that has an image, and gives up after 3 s', async () => {
  const [freshet, site] = await Promise.all([startFreshet(ON), startPublisher()]);
  const neverEnding = (start) => (_, response) => response.writeHead(200, html('').headers).write(start);
  const endless = site.serve('/endless', neverEnding('<head><meta property="og:image" content="/a.jpg"></head><body>'));
  await freshet.add(site.serve('/1', rss([{ title: 'Endless', link: endless }])));
  await tasksDone(freshet);
  expect(await freshet.items()).toMatchObject([{ ogImageUrl: `${site.origin}/a.jpg` }]);

  await freshet.add(site.serve('/2', rss([{ title: 'Stalled', link: site.serve('/stalled', neverEnding('<head>')) }])));
  await expect.poll(() => site.hits('/stalled')).toHaveLength(1);
  freshet.clock.advance(3 * SECOND);
  await tasksDone(freshet);
  const { images } = await freshet.feeds.batchPrefetchImages({ itemIds: [(await freshet.items())[0].id] });
  expect(images[0].error).toMatch(/timed out after 3s/);
  expect(site.hits('/stalled')).toHaveLength(1);
});

test("a new item's thumbnail is cached unasked, for items on display only, and pages are left alone in images mode", async () => {
  const [freshet, site] = await Promise.all([startFreshet({ FRESHET_ENRICH: 'images' }), startPublisher()]);
  const image = await picture();
  const entries = [
    { title: 'Shown', image: site.serve('/shown.jpg', image), link: site.serve('/page', page()) },
    { title: 'Hidden', image: site.serve('/hidden.jpg', image), date: Date.now() - 25 * HOUR },
  ];
  const { id } = await freshet.add(site.serve('/feed', rss(entries)));
  await tasksDone(freshet);

  const [shown, hidden] = await freshet.items();
  expect(shown.thumbnail).toMatchObject({ width: 600, height: 400 });
  expect(hidden.thumbnail).toBeUndefined();
  expect((await fetch(shown.ogImageProxyUrl)).status).toBe(200);
  expect(site.requests.map((request) => request.path)).toEqual(['/feed', '/shown.jpg']);

  site.serve(
    '/feed',
    rss([{ ...entries[0], image: site.serve('/tall.jpg', await picture({ width: 100, height: 300 })) }]),
  );
  await freshet.collect(id);
  await tasksDone(freshet);
  expect((await freshet.items())[0].thumbnail).toMatchObject({ width: 100, height: 300 });
});

test('the hourly sweep warms what is missing, newest first, renews it after 24 h, and backs off from dead URLs', async () => {
  const [quiet, site] = await Promise.all([startFreshet({ FRESHET_DISPLAY_MAX_AGE: 'off' }), startPublisher()]);
  const image = await picture({ width: 40, height: 30 });
  const entries = range(20).map((n) => ({
    title: `${n}`,
    date: Date.now() - n * MINUTE,
    image: site.serve(`/image/${n}`, image),
  }));
  await quiet.add(
    site.serve('/feed', rss([...entries, { title: 'Dead', date: Date.now() - HOUR, image: `${site.origin}/dead` }])),
  );
  await quiet.stop();
  expect(site.requests).toHaveLength(1);

  const freshet = await startFreshet({ ...quiet.env, ...ON });
  await expect.poll(() => site.hits('/dead')).toHaveLength(1);
  await tasksDone(freshet);
  expect(site.hits('/image')).toHaveLength(20);
  expect(Number(site.hits('/image')[0].path.split('/')[2])).toBeLessThan(8);

  // Dead URLs wait 5, 20 and 80 minutes, so the third sweep passes this one over.
  for (const requests of [2, 3]) {
    freshet.clock.advance(HOUR);
    await expect.poll(() => site.hits('/dead')).toHaveLength(requests);
    await tasksDone(freshet);
  }
  await freshet.db.execute(
    sql`delete from image_proxy_cache where key = (select min(key) from image_proxy_cache where webp is not null)`,
  );
  freshet.clock.advance(HOUR);
  await expect.poll(() => site.hits('/image')).toHaveLength(21);
  await tasksDone(freshet);
  expect(site.hits('/dead')).toHaveLength(3);

  freshet.clock.advance(22 * HOUR);
  await expect.poll(() => site.hits('/image')).toHaveLength(40);
});

test('the warmer goes ahead of look-ups in their lane', async () => {
  const [freshet, site] = await Promise.all([
    startFreshet({ ...ON, FRESHET_HOST_RATE_BACKGROUND: '0.04' }),
    startPublisher(),
  ]);
  site.serve('/icon.png', await picture());
  const pages = range(8).map((n) => ({ title: `${n}`, link: site.serve(`/page/${n}`, page()) }));
  await freshet.add(site.serve('/first', rss(pages.slice(0, 1), WITH_ICON)));
  await tasksDone(freshet);
  // That took three of the burst's eight turns, with robots.txt and the icon, so two of these must wait.
  await freshet.add(site.serve('/rest', rss(pages.slice(1), WITH_ICON)));
  await expect.poll(() => freshet.db.execute(sql`select from tasks`)).toHaveLength(2);
  const pictured = { title: 'Pictured', description: 'Has all', image: site.serve('/image', await picture()) };
  await freshet.add(site.serve('/pictures', rss([pictured], WITH_ICON)));
  await expect.poll(() => freshet.db.execute(sql`select from tasks where leased_until is not null`)).toHaveLength(3);
  await freshet.items();

  freshet.clock.advance(25 * SECOND);

  await expect.poll(() => site.hits('/image')).toHaveLength(1);
  expect(site.hits('/page/')).toHaveLength(6);
});
