import { timestampMs } from '@bufbuild/protobuf/wkt';
import { DAY, HOUR, MINUTE } from '@freshet/base/clock';
import { CollectStatus } from '@freshet/proto';
import { opml, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';

const post = (n) => ({ title: `Post ${n}`, link: `http://127.0.0.1/${n}` });
const SCHEDULED = { FRESHET_POLL_INTERVAL: '' };

async function delayOf(freshet, id) {
  const { nextCheckAt, lastCheckedAt } = (await freshet.link(id)).availability;
  return timestampMs(nextCheckAt) - timestampMs(lastCheckedAt);
}

/** Jitter adds up to a tenth. */
const jittered = (ms) => expect.toSatisfy((delay) => delay >= ms - 1000 && delay <= ms * 1.1 + 1000, `about ${ms} ms`);

test('links are polled every 30 minutes, spread by jitter, and a restart causes no extra request', async () => {
  const [first, site] = await Promise.all([startFreshet(SCHEDULED), startPublisher()]);
  const ids = [];
  for (const n of [1, 2, 3, 4]) ids.push((await first.add(site.serve(`/${n}`, rss([])))).id);
  const delays = await Promise.all(ids.map((id) => delayOf(first, id)));
  expect(delays).toEqual(ids.map(() => jittered(30 * MINUTE)));
  expect(new Set(delays).size).toBeGreaterThan(1);
  await first.stop();

  const freshet = await startFreshet(first.env);
  freshet.clock.advance(29 * MINUTE);
  // Once a link that is due has been collected, the scheduler has looked at the others too.
  await freshet.collector.importOpml({ opml: opml([site.serve('/due', rss([post(0)]))]) });
  await expect.poll(freshet.items).toHaveLength(1);
  expect(site.requests).toHaveLength(5);

  for (const n of [1, 2, 3, 4]) site.serve(`/${n}`, rss([post(n)]));
  freshet.clock.advance(5 * MINUTE);
  await expect.poll(freshet.items).toHaveLength(5);
  expect(site.requests).toHaveLength(9);
});

test('the next check is never sooner than the publisher asks, within bounds', async () => {
  const [freshet, site] = await Promise.all([startFreshet(SCHEDULED), startPublisher()]);
  const cases = [
    [{ headers: { 'cache-control': 'public, max-age=7200' } }, 2 * HOUR],
    [{ headers: { 'cache-control': 'max-age=60, s-maxage=9000' } }, 30 * MINUTE],
    [{ headers: { 'cache-control': 'max-age=31536000' } }, 12 * HOUR],
    [{ headers: { date: new Date(0).toUTCString(), expires: new Date(3 * HOUR).toUTCString() } }, 3 * HOUR],
    [{ headers: { expires: '0' } }, 30 * MINUTE],
    [{ xml: '<ttl>90</ttl>' }, 90 * MINUTE],
  ];
  for (const [n, [options, delay]] of cases.entries()) {
    const { id } = await freshet.add(site.serve(`/${n}`, rss([], options)));
    expect(await delayOf(freshet, id), JSON.stringify(options)).toEqual(jittered(delay));
  }

  const hour = new Date().getUTCHours();
  const xml = `<ttl>40</ttl><skipHours>${[0, 1, 2, 3].map((n) => `<hour>${(hour + n) % 24}</hour>`).join('')}</skipHours>`;
  const { id } = await freshet.add(site.serve('/nights', rss([], { xml, headers: { etag: '"1"' } })));
  site.serve('/nights', { status: 304 });
  await freshet.collect(id);
  expect(new Date(timestampMs((await freshet.link(id)).availability.nextCheckAt)).getUTCHours()).toBe((hour + 4) % 24);
});

test('a 304 keeps the lifetime that was given before, unless it gives another', async () => {
  const [freshet, site] = await Promise.all([startFreshet(SCHEDULED), startPublisher()]);
  const { id } = await freshet.add(
    site.serve('/feed', rss([], { headers: { etag: '"1"', 'cache-control': 'max-age=7200' } })),
  );
  for (const [headers, hours] of [
    [{}, 2],
    [{ 'cache-control': 'max-age=3600' }, 1],
    [{}, 1],
  ]) {
    site.serve('/feed', { status: 304, headers });
    await freshet.collect(id);
    expect(await delayOf(freshet, id)).toEqual(jittered(hours * HOUR));
  }
});

test('a quiet feed slows down to a quarter of the display age at most, and a new item ends that', async () => {
  const [freshet, site] = await Promise.all([startFreshet({ FRESHET_DISPLAY_MAX_AGE: '12h' }), startPublisher()]);
  const { id } = await freshet.add(site.serve('/feed', rss([post(1)])));
  const delayAfter = async (ms) => {
    freshet.clock.advance(ms);
    await freshet.collect(id);
    return delayOf(freshet, id);
  };
  expect(await delayAfter(2 * DAY)).toEqual(jittered(2 * HOUR));
  expect(await delayAfter(90 * DAY)).toEqual(jittered(3 * HOUR));
  site.serve('/feed', rss([post(2)]));
  expect(await delayAfter(0)).toEqual(jittered(30 * MINUTE));
});

test('transient failures back off to four hours, but only to one interval when the host is not reached', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const failing = await freshet.add(site.serve('/failing', rss([])));
  const unreached = await freshet.add(site.serve('/unreached', rss([])));
  const delays = async (id) => {
    const all = [];
    while (all.length < 5) all.push(await freshet.collect(id).then(() => delayOf(freshet, id)));
    return all;
  };
  site.serve('/failing', { status: 500 });
  expect(await delays(failing.id)).toEqual([30, 60, 120, 240, 240].map((minutes) => jittered(minutes * MINUTE)));
  await site.close();
  expect(await delays(unreached.id)).toEqual([7.5, 15, 30, 30, 30].map((minutes) => jittered(minutes * MINUTE)));
});

test("a 503's Retry-After, in seconds or as a date and up to a day, holds back that feed alone", async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const cases = [
    ['7200', 2 * HOUR],
    [new Date(Date.now() + 5 * HOUR + MINUTE).toUTCString(), 5 * HOUR],
    ['99999999', DAY],
  ];
  for (const [n, [retryAfter, delay]] of cases.entries()) {
    const { id } = await freshet.add(site.serve(`/busy/${n}`, rss([])));
    site.serve(`/busy/${n}`, { status: 503, headers: { 'retry-after': retryAfter } });
    await freshet.collect(id);
    expect(await delayOf(freshet, id)).toEqual(jittered(delay));
  }
  await freshet.add(site.serve('/neighbour', rss([])));

  const round = await freshet.collector.collectFeeds({});
  expect(round).toMatchObject({ total: 4, successful: 1, queued: 3 });
  expect(round.results[0]).toMatchObject({
    status: CollectStatus.QUEUED,
    notice: expect.stringContaining('Retry-After'),
  });
  await expect(freshet.add(`${site.origin}/busy/0`)).rejects.toThrow(/Retry-After/);
  expect(site.hits('/busy')).toHaveLength(6);

  site.serve('/busy/0', rss([post(1)]));
  freshet.clock.advance(2 * HOUR);
  await expect.poll(freshet.items).toHaveLength(1);
  expect(site.hits('/busy')).toHaveLength(7);
});

test('with polling off, a failing link says that no retry comes by itself, unless it has an interval of its own', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const ids = [];
  for (const [path, overrides] of Object.entries({ '/asked': {}, '/timed': { pollInterval: { seconds: 600n } } })) {
    ids.push((await freshet.add(site.serve(path, rss([])), { overrides })).id);
    site.serve(path, { status: 500 });
    await freshet.collect(ids.at(-1));
    site.serve(path, rss([post(path)]));
  }
  freshet.clock.advance(DAY);
  await expect.poll(freshet.items).toHaveLength(1);
  expect(site.hits('/asked')).toHaveLength(2);
  const links = await Promise.all(ids.map(freshet.link));
  expect(links.map(({ availability }) => availability.onlyOnRequest)).toEqual([true, false]);
});

test("a 429 pauses its host's lane and no other, across a restart", async () => {
  const [first, site, other] = await Promise.all([startFreshet(), startPublisher(), startPublisher('127.0.0.2')]);
  const { id } = await first.add(site.serve('/limited', rss([])));
  await first.add(site.serve('/neighbour', rss([])));
  await first.add(other.serve('/feed', rss([])));
  site.serve('/limited', { status: 429, headers: { 'retry-after': '600' } });
  await first.collect(id);
  await expect(first.add(site.serve('/new', rss([])))).rejects.toThrow(/resource_exhausted.*429/);
  await first.stop();

  const freshet = await startFreshet(first.env);
  expect(await freshet.collector.collectFeeds({})).toMatchObject({ successful: 1, queued: 2 });
  expect(site.requests).toHaveLength(3);

  for (const path of ['/limited', '/neighbour']) site.serve(path, rss([post(path)]));
  freshet.clock.advance(10 * MINUTE);
  await expect.poll(freshet.items).toHaveLength(2);
});

test("a link's own interval is kept even with polling off, and pausing stops it until it is resumed", async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const overrides = { pollInterval: { seconds: 300n } };
  await freshet.add(site.serve('/unscheduled', rss([])));
  await freshet.add(site.serve('/steady', rss([])), { overrides });
  const { id } = await freshet.add(site.serve('/paused', rss([])), { overrides });
  expect(await delayOf(freshet, id)).toEqual(jittered(5 * MINUTE));
  await freshet.collector.updateFeedLink({ feedLinkId: id, overrides: { paused: true } });

  for (const path of ['/unscheduled', '/steady', '/paused']) site.serve(path, rss([post(path)]));
  freshet.clock.advance(HOUR);
  await expect.poll(freshet.items).toMatchObject([{ title: 'Post /steady' }]);
  expect(site.requests).toHaveLength(4);

  await freshet.collector.updateFeedLink({ feedLinkId: id, clearOverrides: ['paused'] });
  await expect.poll(freshet.items).toMatchObject([{ title: 'Post /paused' }, { title: 'Post /steady' }]);
});

test('a link that redirects to a paused host shows its wait', async () => {
  const [freshet, site, shared] = await Promise.all([startFreshet(), startPublisher(), startPublisher('127.0.0.2')]);
  const ids = [];
  for (const path of ['/1', '/2']) {
    ids.push(
      (await freshet.add(site.serve(path, { status: 302, headers: { location: shared.serve(path, rss([])) } }))).id,
    );
  }
  shared.serve('/1', { status: 429, headers: { 'retry-after': '7200' } });
  await freshet.collect(ids[0]);

  expect((await freshet.collect(ids[1])).notice).toContain('429');
  expect(timestampMs((await freshet.link(ids[1])).availability.nextCheckAt)).toBeGreaterThan(Date.now() + HOUR);
  expect(shared.hits('/2')).toHaveLength(1);
});
