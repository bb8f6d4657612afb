import { DAY, HOUR, MINUTE } from '@freshet/base/clock';
import { imageProxyCache } from '@freshet/db';
import { picture, startPublisher } from '@freshet/testkit';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { held, metric, range, startImageScene } from './scenes.ts';

const statusOf = async (url: string) => (await fetch(url)).status;
const widthAt = async (url: string) => (await sharp(await (await fetch(url)).arrayBuffer()).metadata()).width;
const reads = (freshet, from: string) => metric(freshet, `freshet_cache_reads_total{cache="image",from="${from}"}`);

test('50 simultaneous misses make one download, and later views come from memory or get a 304', async () => {
  const { freshet, site, proxied } = await startImageScene();
  const slow = held(await picture());
  const url = proxied('/a.jpg', slow.route);
  const views = range(50).map(() => statusOf(url));
  await expect.poll(() => reads(freshet, 'origin')).toBe(50);
  slow.release();
  expect(new Set(await Promise.all(views))).toEqual(new Set([200]));

  const headers = Object.fromEntries((await fetch(url)).headers);
  expect(headers).toMatchObject({
    'content-type': 'image/webp',
    'x-content-type-options': 'nosniff',
    'x-request-id': expect.any(String),
    'cache-control': expect.stringMatching(/^public, max-age=86\d{3}$/),
  });
  const ifNoneMatch = async (etags: string) => (await fetch(url, { headers: { 'if-none-match': etags } })).status;
  expect(await ifNoneMatch(headers.etag)).toBe(304);
  expect(await ifNoneMatch(`"other", W/${headers.etag}`)).toBe(304);
  expect(await ifNoneMatch('"other"')).toBe(200);
  expect((await fetch(url, { method: 'HEAD' })).headers.get('etag')).toBe(headers.etag);
  expect(await reads(freshet, 'memory')).toBe(5);
  expect(site.requests).toHaveLength(1);
});

test('20 thumbnails from one host load at once at the default rates', async () => {
  const { freshet, site, proxied } = await startImageScene({ FRESHET_HOST_RATE_ON_DEMAND: '' });
  const slow = held(await picture({ width: 60, height: 40 }));
  const views = range(20).map((i) => statusOf(proxied(`/${i}.jpg`, slow.route)));
  await expect.poll(() => site.requests).toHaveLength(20);
  slow.release();
  expect(new Set(await Promise.all(views))).toEqual(new Set([200]));
  expect(await metric(freshet, 'freshet_lane_wait_seconds_bucket{le="0.5",lane="on_demand"}')).toBe(20);
});

test("a stalled host does not hold up another host's images", async () => {
  const { freshet, signer, proxied } = await startImageScene({ FRESHET_IMAGE_TIMEOUT: '10m' });
  const image = await picture({ width: 60, height: 40 });
  const stalled = held(image);
  const views = range(100).map((i) => statusOf(proxied(`/${i}.jpg`, stalled.route)));
  await expect.poll(() => metric(freshet, 'freshet_lane_wait_seconds_count{lane="on_demand"}')).toBe(100);

  const other = await startPublisher('127.0.0.2');
  expect(await statusOf(signer.proxyUrl(other.serve('/a.jpg', image)))).toBe(200);
  stalled.release();
  expect(new Set(await Promise.all(views))).toEqual(new Set([200]));
});

test("a host that refuses hot-linking gets one retry with its own Referer, and never the viewer's", async () => {
  const { site, proxied } = await startImageScene();
  const { body } = await picture();
  const guarded = ({ headers }, response) => response.writeHead(headers.referer ? 200 : 403).end(body);
  const view = async (url: string) =>
    (await fetch(url, { headers: { referer: 'http://127.0.0.9/private', cookie: 'a=b' } })).status;

  expect(await view(proxied('/guarded', guarded))).toBe(200);
  expect(await view(proxied('/refusing', { status: 403 }))).toBe(502);
  const own = `${site.origin}/`;
  expect(site.requests.map(({ headers }) => headers.referer)).toEqual([undefined, own, undefined, own]);
  expect(site.requests.filter(({ headers }) => headers.cookie)).toEqual([]);
});

test('an expired thumbnail is served while it is refreshed, and while its origin is down', async () => {
  const { freshet, site, proxied } = await startImageScene();
  const url = proxied('/a.jpg', await picture({ width: 100 }));
  expect(await widthAt(url)).toBe(100);

  const slow = held(await picture({ width: 200 }));
  site.serve('/a.jpg', slow.route);
  freshet.clock.advance(DAY);
  expect(await widthAt(url)).toBe(100);
  await expect.poll(() => site.requests).toHaveLength(2);
  expect(await widthAt(url)).toBe(100);
  slow.release();
  await expect.poll(() => widthAt(url)).toBe(200);

  site.serve('/a.jpg', { status: 500 });
  freshet.clock.advance(DAY);
  // The last refresh may still be winding up, and a view that joins it starts no other. So keep viewing.
  const widths = new Set();
  const cacheAfterView = async () => {
    widths.add(await widthAt(url));
    return freshet.db.select().from(imageProxyCache);
  };
  await expect.poll(cacheAfterView).toMatchObject([{ failureCount: 1 }]);
  expect(widths).toEqual(new Set([200]));
  expect(await widthAt(url)).toBe(200);
  expect(site.requests).toHaveLength(3);
});

test('a failure is remembered briefly, and longer each time', async () => {
  const { freshet, site, proxied } = await startImageScene();
  const url = proxied('/a.jpg', { status: 404 });
  const requestsAfter = async (ms: number) => {
    freshet.clock.advance(ms);
    const response = await fetch(url);
    expect([response.status, response.headers.get('cache-control')]).toEqual([404, 'no-store']);
    return site.requests.length;
  };
  expect(await requestsAfter(0)).toBe(1);
  expect(await requestsAfter(4 * MINUTE)).toBe(1);
  expect(await requestsAfter(MINUTE)).toBe(2);
  expect(await requestsAfter(15 * MINUTE)).toBe(2);

  site.serve('/a.jpg', await picture());
  freshet.clock.advance(5 * MINUTE);
  expect(await statusOf(url)).toBe(200);
});

test('the cache stays under its size cap by dropping the oldest', async () => {
  const { freshet, proxied } = await startImageScene({ FRESHET_IMAGE_CACHE_SIZE: '10KB' });
  for (const i of range(30)) await fetch(proxied(`/${i}.jpg`, await picture({ width: 500 + i, height: 400 })));
  const rows = await freshet.db.select().from(imageProxyCache).orderBy(imageProxyCache.width);
  expect(rows.reduce((total, row) => total + row.webp.length, 0)).toBeLessThan(10 * 1024);
  expect(rows.length).toBeGreaterThan(5);
  expect(rows.map((row) => row.width)).toEqual(
    range(30)
      .map((i) => 500 + i)
      .slice(-rows.length),
  );
});

test("an item's thumbnail size and ThumbHash outlive the cached bytes", async () => {
  const { freshet, site, subscribe } = await startImageScene();
  const { items } = await subscribe([{ title: 'a', image: site.serve('/a.jpg', await picture()) }]);
  expect(items[0].thumbnail).toBeUndefined();
  await fetch(items[0].ogImageProxyUrl);
  const [{ thumbnail }] = await freshet.items();
  expect(thumbnail).toMatchObject({ width: 600, height: 400 });
  expect(thumbnail.thumbhash.length).toBeGreaterThan(15);

  freshet.clock.advance(2 * DAY + HOUR);
  await expect.poll(() => freshet.db.select().from(imageProxyCache)).toEqual([]);
  expect(await freshet.items()).toMatchObject([{ thumbnail }]);
});
