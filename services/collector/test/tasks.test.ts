import { hash } from 'node:crypto';
import { HOUR, SECOND } from '@freshet/base/clock';
import { queueTasks } from '@freshet/core/items';
import { page, picture, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { sql } from 'drizzle-orm';
import { expect, onTestFinished, test } from 'vitest';
import { startFetchingTasks } from '../src/queue/task-workers.ts';

const ON = { FRESHET_ENRICH: 'on' };
const range = (length) => Array.from({ length }, (_, n) => n);

/** The tasks for items: a link's icon is sought too. */
const tasksOf = (freshet) => freshet.db.execute(sql`select attempts, last_error from tasks where kind <> 'icon'`);
/** A search that is under way when the clock jumps would time out. */
const iconsSought = (freshet) =>
  expect.poll(() => freshet.db.execute(sql`select from tasks where kind = 'icon'`)).toEqual([]);
const failed = (freshet, attempts) =>
  expect.poll(() => tasksOf(freshet)).toMatchObject([{ attempts, last_error: expect.any(String) }]);

/** Entries whose pages wait in `open` to be answered. */
const heldPages = (site, count, open) =>
  range(count).map((n) => ({ title: `${n}`, link: site.serve(`/page/${n}`, (_, response) => open.push(response)) }));

test.each(['/page', '/robots.txt'])('a look-up is tried again 30 s after %s answers 503', async (path) => {
  const [freshet, site] = await Promise.all([startFreshet(ON), startPublisher()]);
  const link = site.serve('/page', page({ description: 'Found' }));
  site.serve(path, { status: 503 });
  await freshet.add(site.serve('/feed', rss([{ title: 'Post', link }])));
  await failed(freshet, 1);

  site.serve('/robots.txt', { body: '' });
  site.serve('/page', page({ description: 'Found' }));
  freshet.clock.advance(30 * SECOND);

  await expect.poll(() => tasksOf(freshet)).toEqual([]);
  expect(await freshet.items()).toMatchObject([{ description: 'Found' }]);
  expect(site.hits(path)).toHaveLength(2);
});

test('a page that keeps failing gets five attempts, and one that is gone gets one', async () => {
  const [freshet, site] = await Promise.all([startFreshet(ON), startPublisher()]);
  const entries = [500, 404].map((status) => ({ title: `${status}`, link: site.serve(`/${status}`, { status }) }));
  await freshet.add(site.serve('/feed', rss(entries)));

  for (const attempts of [1, 2, 3, 4]) {
    await failed(freshet, attempts);
    freshet.clock.advance(2 * HOUR);
  }

  await expect.poll(() => tasksOf(freshet)).toEqual([]);
  expect([site.hits('/500').length, site.hits('/404').length]).toEqual([5, 1]);
});

test('a task whose attempts all ended in a crash is given up', async () => {
  const [freshet, site] = await Promise.all([startFreshet(ON), startPublisher()]);
  await freshet.add(site.serve('/feed', rss([{ title: 'Post', link: site.serve('/page', { status: 500 }) }])));
  await failed(freshet, 1);

  await freshet.db.execute(sql`update tasks set attempts = 5`);
  freshet.clock.advance(2 * HOUR);

  await expect.poll(() => tasksOf(freshet)).toEqual([]);
  expect(site.hits('/page')).toHaveLength(1);
});

test('an image that changes while the old one is being warmed is warmed too', async () => {
  const [freshet, site] = await Promise.all([startFreshet({ FRESHET_ENRICH: 'images' }), startPublisher()]);
  const open = [];
  const entry = { title: 'Post', guid: '1', image: site.serve('/old', (_, response) => open.push(response)) };
  const { id } = await freshet.add(site.serve('/feed', rss([entry])));
  await expect.poll(() => open).toHaveLength(1);

  site.serve('/feed', rss([{ ...entry, image: site.serve('/new', await picture({ width: 100, height: 300 })) }]));
  await freshet.collect(id);
  open[0].end((await picture({ width: 40, height: 30 })).body);

  await expect.poll(() => tasksOf(freshet)).toEqual([]);
  expect(await freshet.items()).toMatchObject([{ thumbnail: { width: 100, height: 300 } }]);
});

test('each host gets eight look-ups at a time', async () => {
  const [freshet, ...sites] = await Promise.all([
    startFreshet({ ...ON, FRESHET_OGP_TIMEOUT: '1m' }),
    startPublisher(),
    startPublisher('127.0.0.2'),
  ]);
  for (const site of sites) await freshet.add(site.serve('/feed', rss(heldPages(site, 20, []))));

  await expect.poll(() => sites.map((site) => site.hits('/page').length)).toEqual([8, 8]);
  expect((await tasksOf(freshet)).filter((task) => task.attempts > 0)).toHaveLength(16);
});

test('hosts take turns at a slot, however many tasks they have and however new', async () => {
  const [freshet, ...sites] = await Promise.all([
    startFreshet({ ...ON, FRESHET_OGP_TIMEOUT: '1m', FRESHET_LOOK_UP_CONCURRENCY: '1' }),
    ...range(3).map((n) => startPublisher(`127.0.0.${n + 1}`)),
  ]);
  const open = [];
  for (const [n, site] of sites.entries())
    await freshet.add(site.serve('/feed', rss(heldPages(site, n * 20 + 5, open))));

  for (const _ of range(12)) {
    await expect.poll(() => open, { interval: 5 }).toHaveLength(1);
    open.pop().end(page().body);
  }

  for (const site of sites) expect(site.hits('/page').length).toBeGreaterThanOrEqual(2);
});

test('new tasks do not wait for their turn behind a backlog on many hosts', async () => {
  const [freshet, late, ...backlog] = await Promise.all([
    startFreshet({ ...ON, FRESHET_OGP_TIMEOUT: '1m', FRESHET_LOOK_UP_CONCURRENCY: '1' }),
    startPublisher('127.0.0.99'),
    ...range(10).map((n) => startPublisher(`127.0.0.${n + 10}`)),
  ]);
  const open = [];
  await freshet.add(late.serve('/backlog', rss(backlog.flatMap((site) => heldPages(site, 5, open)))));
  await expect.poll(() => open).toHaveLength(1);
  await freshet.add(late.serve('/feed', rss(heldPages(late, 1, open))));

  for (const _ of range(2)) {
    open.pop().end(page().body);
    await expect.poll(() => open, { interval: 5 }).toHaveLength(1);
  }

  expect(late.hits('/page')).toHaveLength(1);
});

test('a host that hangs is left alone for a while, then asked one page at a time until it answers', async () => {
  const [freshet, site, other] = await Promise.all([
    startFreshet({ ...ON, FRESHET_OGP_TIMEOUT: '20s' }),
    startPublisher(),
    startPublisher('127.0.0.2'),
  ]);
  const open = [];
  const entries = heldPages(site, 30, open);
  await freshet.add(site.serve('/first', rss(entries.slice(0, 8))));
  await expect.poll(() => open).toHaveLength(8);
  await iconsSought(freshet);
  freshet.clock.advance(20 * SECOND);
  const lookUps = (condition) => freshet.db.execute(sql`select from tasks where kind = 'look_up' and ${condition}`);
  await expect.poll(() => lookUps(sql`last_error like '%timed out%'`)).toHaveLength(8);

  await freshet.add(site.serve('/rest', rss(entries.slice(8))));
  await freshet.add(other.serve('/feed', rss([{ title: 'Other', link: other.serve('/page', page()) }])));
  await expect.poll(() => tasksOf(freshet)).toHaveLength(30);
  await iconsSought(freshet);
  expect([open.length, other.hits('/page').length]).toEqual([8, 1]);

  freshet.clock.advance(30 * SECOND);
  await expect.poll(() => open).toHaveLength(9);
  expect(await lookUps(sql`leased_until is not null and last_error is null`)).toHaveLength(1);
  open[8].end(page().body);
  await expect.poll(() => open).toHaveLength(17);
});

test('an image on a host of 3,200 characters is given up, and holds up no other', async () => {
  const [freshet, site] = await Promise.all([
    startFreshet({ FRESHET_ENRICH: 'images', FRESHET_HOST_RATE_BACKGROUND: '' }),
    startPublisher(),
  ]);
  // Text that does not compress, or an index would take it.
  const host = `${range(100)
    .map((n) => hash('md5', `${n}`))
    .join('.')}.invalid`;
  const entries = [
    { title: 'Long', image: `http://${host}/a.jpg` },
    { title: 'Plain', image: site.serve('/image', await picture({ width: 40, height: 30 })) },
  ];
  await freshet.add(site.serve('/feed', rss(entries)));

  await expect.poll(() => tasksOf(freshet)).toEqual([]);
  expect(await freshet.items({ query: 'plain' })).toMatchObject([{ thumbnail: { width: 40 } }]);
});

test('fetching tasks go on at a trickle while collecting is behind, and in every slot once it has caught up', async () => {
  const { db, clock } = await startFreshet({ FRESHET_STORIES: 'off' });
  await queueTasks(
    db,
    'story',
    range(170).map((n) => ({ id: n + 1, time: new Date(clock.now()), urlToFetch: `http://${n}.invalid/` })),
  );
  const claims = [];
  const lookout = { isCollectingBehind: () => claims.length === 0, watch() {}, noteWork() {} };
  async function load(ids) {
    claims.push(ids.length);
    return [];
  }

  const job = startFetchingTasks({ db, clock, lookout, log: console }, { kind: 'story', capacity: 160, load });
  onTestFinished(job.stop);
  job.wake();

  await expect.poll(() => claims.length).toBeGreaterThan(1);
  expect(claims[0]).toBe(10);
  expect(claims[1]).toBeGreaterThanOrEqual(150);
});
