import { timestampMs } from '@bufbuild/protobuf/wkt';
import { DAY, HOUR, MINUTE } from '@freshet/base/clock';
import { ErrorDetailSchema, ErrorReason } from '@freshet/proto';
import { readMetrics, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';

const feed = rss([{ title: 'Post', link: 'http://127.0.0.1/post' }]);

async function healthAfter(freshet, id, polls) {
  for (let poll = 0; poll < polls; poll++) await freshet.collect(id);
  return (await freshet.link(id)).availability;
}

test('the fifth persistent failure disables a link, and a feed brings it back', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const routes = {
    400: { status: 400 },
    404: { status: 404 },
    410: { status: 410 },
    HTML: { body: '<html>Parked</html>' },
  };
  for (const [cause, route] of Object.entries(routes)) {
    const { id } = await freshet.add(site.serve(`/${cause}`, feed));
    site.serve(`/${cause}`, route);
    expect(await healthAfter(freshet, id, 4)).toMatchObject({ isActive: true, consecutiveFailures: 4 });
    expect(await healthAfter(freshet, id, 1)).toMatchObject({
      isActive: false,
      lastError: expect.stringContaining(cause),
    });
    expect(await freshet.items({ feedLinkIds: [id] })).toHaveLength(1);

    site.serve(`/${cause}`, feed);
    expect(await healthAfter(freshet, id, 1)).toMatchObject({ isActive: true, consecutiveFailures: 0, lastError: '' });
  }
});

test('a failure has a reason and a status, in its result and on its link, until the link is restored', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const { id } = await freshet.add(site.serve('/feed', feed));
  for (const [route, reason, publisherStatus] of [
    [{ body: Buffer.from('<html>Caf\xe9</html>', 'latin1') }, ErrorReason.NO_FEED, 0],
    [{ body: '<opml><body/></opml>' }, ErrorReason.OPML_LIST, 0],
    [{ body: Buffer.from(rss([{ title: 'Café' }]).body, 'latin1') }, ErrorReason.CHARSET, 0],
    [{ status: 403 }, ErrorReason.PUBLISHER_REFUSED, 403],
  ]) {
    site.serve('/feed', route);
    expect(await freshet.collect(id)).toMatchObject({ reason, publisherStatus });
    expect((await freshet.link(id)).availability).toMatchObject({ reason, publisherStatus });
  }
  await freshet.collector.restoreFeedLinks({ feedLinkIds: [id] });
  expect((await freshet.link(id)).availability).toMatchObject({ reason: ErrorReason.UNSPECIFIED, publisherStatus: 0 });
});

test('an import says what it refuses in fields as well as in words', async () => {
  const { collector } = await startFreshet();
  const importing = (text) => collector.importOpml({ opml: Buffer.from(text, 'latin1') });
  expect(await importing('<opml><body><outline type="rss" text="Lost"/><outl')).toMatchObject({
    cutShort: true,
    rejected: [{ detail: { reason: ErrorReason.INVALID_REQUEST, field: 'url' } }],
  });
  const error = await importing('<opml><body><outline text="Café" xmlUrl="a"/></body></opml>').catch((error) => error);
  expect(error.message).toMatch(/names no charset.*save it as UTF-8/);
  expect(error.findDetails(ErrorDetailSchema)).toMatchObject([{ reason: ErrorReason.CHARSET, field: 'opml' }]);
});

test('transient failures show, but are never counted and never disable: not even 403 for ever', async () => {
  const [freshet, site, barred] = await Promise.all([
    startFreshet({ FRESHET_FEED_MAX_SIZE: '2KB', FRESHET_ALLOW_NETWORKS: '127.0.0.1' }),
    startPublisher(),
    startPublisher('127.0.0.2'),
  ]);
  const routes = {
    ...Object.fromEntries([401, 403, 408, 500, 502, 503].map((status) => [status, { status, body: '404 not found' }])),
    429: { status: 429, headers: { 'retry-after': '0' } },
    'closed the connection': (request) => request.socket.destroy(),
    'too large': { body: ' '.repeat(3000) },
    'not public': { status: 302, headers: { location: barred.origin } },
    EPROTO: { status: 302, headers: { location: site.origin.replace('http', 'https') } },
  };
  const { id } = await freshet.add(site.serve('/feed', feed));
  for (const [cause, route] of Object.entries(routes)) {
    site.serve('/feed', route);
    const lastError = expect.stringContaining(cause);
    expect(await healthAfter(freshet, id, 6), cause).toMatchObject({
      isActive: true,
      consecutiveFailures: 0,
      lastError,
    });
  }
  await site.close();
  expect(await healthAfter(freshet, id, 6)).toMatchObject({
    isActive: true,
    lastError: expect.stringContaining('could not connect'),
  });
});

test('a disabled link is left out of rounds, tried again within the hour, then less often, and comes back by itself', async () => {
  const [freshet, site] = await Promise.all([startFreshet({ FRESHET_POLL_INTERVAL: '30m' }), startPublisher()]);
  const { id } = await freshet.add(site.serve('/feed', feed));
  site.serve('/feed', { status: 404 });
  for (const [polls, least, most] of [
    [5, 45 * MINUTE, HOUR],
    [1, 90 * MINUTE, 2 * HOUR],
    [6, DAY, 27 * HOUR],
  ]) {
    const { nextCheckAt, lastCheckedAt } = await healthAfter(freshet, id, polls);
    expect(timestampMs(nextCheckAt) - timestampMs(lastCheckedAt)).toSatisfy((wait) => wait >= least && wait < most);
  }

  expect((await freshet.collector.collectFeeds({})).total).toBe(0);
  expect((await freshet.collector.collectFeeds({ feedLinkIds: [id], unlessCheckedWithin: {} })).total).toBe(0);

  site.serve('/feed', feed);
  freshet.clock.advance(DAY + 3 * HOUR);
  await expect.poll(async () => (await freshet.link(id)).availability.isActive).toBe(true);
});

test('restoring clears the failures and makes links due, but unpauses none', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const ids = [];
  for (const path of ['/disabled', '/paused']) {
    ids.push((await freshet.add(site.serve(path, feed), { overrides: { paused: path === '/paused' } })).id);
    site.serve(path, { status: 410 });
    await healthAfter(freshet, ids.at(-1), 5);
  }
  await freshet.add(site.serve('/healthy', feed));
  expect((await freshet.collector.listFeedLinks({ isActive: false })).feedLinks).toHaveLength(2);
  expect((await freshet.collector.listFeedLinks({ failing: false })).feedLinks).toHaveLength(1);

  expect((await freshet.collector.restoreFeedLinks({})).restoredCount).toBe(2);

  const [restored, paused] = await Promise.all(ids.map(freshet.link));
  expect(restored.availability).toMatchObject({ isActive: true, consecutiveFailures: 0, lastError: '' });
  expect(timestampMs(restored.availability.nextCheckAt)).toBeLessThanOrEqual(freshet.clock.now());
  expect(paused.overrides.paused).toBe(true);
  expect(paused.availability.nextCheckAt).toBeUndefined();
});

test('each round is logged, and failing links are warned about and measured', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  for (const path of ['/1', '/2', '/3']) await freshet.add(site.serve(path, feed));
  const warnings = () => freshet.logs.filter((line) => line.level === 'warn').map((line) => line.msg);

  for (const path of ['/1', '/2']) site.serve(path, { status: 403 });
  expect(await freshet.collector.collectFeeds({})).toMatchObject({ total: 3, successful: 1, failed: 2, queued: 0 });
  await expect.poll(() => freshet.logs).toContainEqual(expect.objectContaining({ successful: 1, failed: 2, total: 3 }));
  freshet.clock.advance(MINUTE);
  await expect.poll(warnings).toContain('most feed links are failing: 2 of 3');

  site.serve('/3', { status: 403 });
  await freshet.collector.collectFeeds({});
  freshet.clock.advance(MINUTE);
  await expect.poll(warnings).toContain('collection has stopped: all 3 feed links are failing');

  const metrics = (await readMetrics(freshet.collectorUrl)).text.split('\n');
  expect(metrics).toEqual(
    expect.arrayContaining([
      'freshet_polls_total{outcome="failed"} 5',
      'freshet_items_new_total 3',
      'freshet_feed_links{state="active"} 3',
      'freshet_feed_links_failing 3',
      'freshet_schedule_lag_seconds 0',
      'freshet_lane_wait_seconds_count{lane="collect"} 9',
    ]),
  );
});
