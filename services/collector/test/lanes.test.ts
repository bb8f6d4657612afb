import { SECOND } from '@freshet/base/clock';
import { opml, picture, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';

const range = (length) => Array.from({ length }, (_, n) => n);

/** One request every 25 s: longer than a test runs, yet a wait that a lane accepts. */
const SLOW = '0.04';

test('the collect lane lets a burst of 5 go, then holds the rate, and delays no other host', async () => {
  const [freshet, busy, other] = await Promise.all([
    startFreshet({ FRESHET_POLL_INTERVAL: '30m', FRESHET_HOST_RATE_COLLECT: SLOW }),
    startPublisher(),
    startPublisher('127.0.0.2'),
  ]);
  const feedAt = (site, n) => site.serve(`/${n}`, rss([{ title: `${n}` }]));
  await freshet.collector.importOpml({ opml: opml([...range(6).map((n) => feedAt(busy, n)), feedAt(other, 0)]) });
  await expect.poll(freshet.items).toHaveLength(6);
  expect([busy.requests.length, other.requests.length]).toEqual([5, 1]);

  // The wait is longer than a request's time-out, and must not count against it.
  freshet.clock.advance(25 * SECOND);
  await expect.poll(freshet.items).toHaveLength(7);
  expect(busy.requests).toHaveLength(6);
});

test('the background lane bursts to 8 and the on-demand lane to 20, and a full lane delays no other', async () => {
  const [freshet, site] = await Promise.all([
    startFreshet({
      FRESHET_ENRICH: 'images',
      FRESHET_HOST_RATE_COLLECT: SLOW,
      FRESHET_HOST_RATE_BACKGROUND: SLOW,
      FRESHET_HOST_RATE_ON_DEMAND: SLOW,
    }),
    startPublisher(),
  ]);
  const image = await picture({ width: 40, height: 30 });
  const entries = range(29).map((n) => ({ title: `${n}`, image: site.serve(`/image/${n}`, image) }));
  const { id } = await freshet.add(site.serve('/feed', rss(entries)));
  const cold = async () => (await freshet.items()).filter((item) => !item.thumbnail);
  await expect.poll(cold).toHaveLength(21);
  expect(site.hits('/image')).toHaveLength(8);

  const responses = await Promise.all((await cold()).map((item) => fetch(item.ogImageProxyUrl)));

  expect(responses.map((response) => response.status).sort()).toEqual([...range(20).map(() => 200), 429]);
  expect((await freshet.collect(id)).error).toBe('');
  expect(site.hits('/image')).toHaveLength(28);
});

test('a stalled image host slows neither collection nor the images of other hosts', async () => {
  const [freshet, site, stalled] = await Promise.all([
    startFreshet({ FRESHET_ENRICH: 'images', FRESHET_IMAGE_TIMEOUT: '1h' }),
    startPublisher(),
    startPublisher('127.0.0.2'),
  ]);
  const hanging = range(50).map((n) => ({ title: `${n}`, image: stalled.serve(`/${n}`, () => {}) }));
  await freshet.add(site.serve('/hanging-1', rss(hanging)));
  await freshet.add(site.serve('/hanging-2', rss(hanging)));
  await expect.poll(() => stalled.requests.length).toBeGreaterThan(0);

  const older = { title: 'Older', date: Date.now() - 60 * SECOND, image: site.serve('/image', await picture()) };
  const { id } = await freshet.add(site.serve('/feed', rss([older])));

  expect(await freshet.collector.collectFeeds({})).toMatchObject({ successful: 3 });
  await expect.poll(() => freshet.items({ feedLinkIds: [id] })).toMatchObject([{ thumbnail: { width: 600 } }]);
  expect(stalled.requests.length).toBeLessThanOrEqual(8);
});
