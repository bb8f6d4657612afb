import { CollectStatus } from '@freshet/proto';
import { clientsOf, opml, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { sql } from 'drizzle-orm';
import { expect, test, vi } from 'vitest';
import * as parser from '../src/polling/parser.ts';
import { requestPolls } from '../src/polling/request-polls.ts';

const PATIENT = { FRESHET_FEED_TIMEOUT: '1h' };
const range = (length) => Array.from({ length }, (_, n) => n);
const post = (n) => ({ title: `Post ${n}`, link: `http://127.0.0.1/${n}` });

/** Feeds whose responses wait in `open`. */
const heldFeeds = (site, count, open = []) =>
  range(count).map((n) => site.serve(`/held/${n}`, (_, response) => open.push(response)));

const linksWhere = (freshet, condition) =>
  freshet.db.execute(sql`select from feed_link_availability where ${condition}`);

test('a request that comes after the answer, while the poll waits to be saved, gets a poll of its own', async () => {
  const [freshet, site] = await Promise.all([startFreshet(PATIENT), startPublisher()]);
  const { id } = await freshet.add(site.serve('/feed', rss([])));
  const open = [];
  site.serve('/feed', (_, response) => open.push(response));
  const first = freshet.collect(id);
  await expect.poll(() => open).toHaveLength(1);

  // Dated ahead, so that it falls after the answer without a race.
  const requestedAt = freshet.clock.now() + 60_000;
  await requestPolls(freshet, { links: undefined, requestedAt, joins: 'unanswered', isAwaited: true });
  site.serve('/feed', rss([post(1), post(2), post(3)]));
  open[0].end(rss([post(1)]).body);

  expect((await first).itemsNew).toBeGreaterThan(0);
  await expect.poll(freshet.items).toHaveLength(3);
  await expect.poll(() => linksWhere(freshet, sql`requested_at is not null`)).toEqual([]);
  expect(site.requests).toHaveLength(3);
});

test('news of a change is not satisfied by a poll that had already begun', async () => {
  const [freshet, site] = await Promise.all([
    startFreshet({ ...PATIENT, FRESHET_POLL_INTERVAL: '1h' }),
    startPublisher(),
  ]);
  const open = [];
  await freshet.collector.importOpml({ opml: opml(heldFeeds(site, 1, open)) });
  await expect.poll(() => open).toHaveLength(1);

  await requestPolls(freshet, { links: undefined, requestedAt: freshet.clock.now(), joins: 'none', isAwaited: false });
  site.serve('/held/0', rss([post(1)]));
  open[0].end(rss([]).body);

  await expect.poll(freshet.items).toHaveLength(1);
  expect(site.requests).toHaveLength(2);
});

test('256 publishers that hang leave room for the others', async () => {
  const [freshet, site, ...hanging] = await Promise.all([
    startFreshet({ ...PATIENT, FRESHET_POLL_INTERVAL: '1h' }),
    ...range(5).map((n) => startPublisher(`127.0.0.${n + 1}`)),
  ]);
  const open = [];
  await freshet.collector.importOpml({ opml: opml(hanging.flatMap((host) => heldFeeds(host, 64, open))) });
  await expect.poll(() => open).toHaveLength(256);

  await freshet.collector.importOpml({ opml: opml([site.serve('/feed', rss([post(1)]))]) });

  await expect.poll(freshet.items).toHaveLength(1);
});

test('a poll that someone waits for goes ahead of a bulk round that fills its host', async () => {
  const [freshet, site] = await Promise.all([startFreshet(PATIENT), startPublisher()]);
  const open = [];
  await freshet.collector.importOpml({ opml: opml(heldFeeds(site, 150, open)) });
  freshet.collector.collectFeeds({}).catch(() => {});
  await expect.poll(() => open).toHaveLength(128);
  const { id } = await freshet.add(site.serve('/feed', rss([])));

  site.serve('/feed', rss([post(1)]));

  expect(await freshet.collect(id)).toMatchObject({ itemsNew: 1 });
  expect(open).toHaveLength(128);
});

test('a small import does not wait for the end of a large one on the same host', async () => {
  const [freshet, site] = await Promise.all([
    startFreshet({ ...PATIENT, FRESHET_POLL_INTERVAL: '1h' }),
    startPublisher(),
  ]);
  const open = [];
  await freshet.collector.importOpml({ opml: opml(heldFeeds(site, 200, open)) });
  await expect.poll(() => open).toHaveLength(128);
  await freshet.collector.importOpml({ opml: opml([site.serve('/small', rss([post(1)]))]) });

  for (const _ of range(3)) {
    open.pop().end(rss([]).body);
    await expect.poll(() => open).toHaveLength(128);
  }

  expect(site.hits('/small')).toHaveLength(1);
});

test("one account's large feeds hold up neither another's small feed nor its large one", async () => {
  const [freshet, site] = await Promise.all([startFreshet(PATIENT), startPublisher()]);
  const large = { body: rss([post(1)]).body + ' '.repeat(600_000) };
  const quiet = await Promise.all(['/small', '/large'].map((path) => freshet.add(site.serve(path, rss([])))));
  const busy = clientsOf(freshet.url, undefined, 'busy').collector;
  await busy.importOpml({ opml: opml(range(16).map((n) => site.serve(`/busy/${n}`, large))) });

  // Each large document is parsed only when it is let through.
  const held = [];
  const realParse = parser.parseFeed;
  const spy = vi.spyOn(parser, 'parseFeed').mockImplementation(async (clock, input) => {
    if (input.bytes.length > 600_000 && input.url.includes('/busy/')) await new Promise((go) => held.push(go));
    return realParse(clock, input);
  });
  const round = busy.collectFeeds({});
  await expect.poll(() => site.hits('/busy')).toHaveLength(16);
  await expect.poll(() => held.length).toBeGreaterThan(0);

  site.serve('/small', rss([post(2)]));
  expect(await freshet.collect(quiet[0].id)).toMatchObject({ itemsNew: 1 });

  site.serve('/large', large);
  const polled = freshet.collect(quiet[1].id);
  await expect.poll(() => site.hits('/large')).toHaveLength(2);
  const placeInLine = () => spy.mock.calls.findIndex(([, input]) => input.url.endsWith('/large'));
  while (placeInLine() < 0) {
    await expect.poll(() => held.length > 0 || placeInLine() >= 0).toBe(true);
    held.shift()?.();
  }
  expect(await polled).toMatchObject({ itemsNew: 1 });
  expect(placeInLine()).toBeLessThan(12);

  spy.mockRestore();
  for (const go of held) go();
  await round;
});

test("one account's feeds that hang leave slots for another's", async () => {
  const [freshet, site, ...hanging] = await Promise.all([
    startFreshet(PATIENT),
    ...range(5).map((n) => startPublisher(`127.0.0.${n + 1}`)),
  ]);
  const { id } = await freshet.add(site.serve('/feed', rss([])));
  const open = [];
  const busy = clientsOf(freshet.url, undefined, 'busy').collector;
  await busy.importOpml({ opml: opml(hanging.flatMap((host) => heldFeeds(host, 70, open))) });
  await freshet.db.execute(sql`
    update feed_link_availability set requested_at = now(), is_urgent = true where feed_link_id <> ${id}`);
  await expect.poll(() => freshet.clock.advance(500) ?? open.length).toBeGreaterThanOrEqual(192);
  for (const _ of range(3)) {
    freshet.clock.advance(1000);
    expect(await freshet.collect(id)).toMatchObject({ status: CollectStatus.NOT_MODIFIED });
  }
  expect(open.length).toBeLessThan(256);
});
