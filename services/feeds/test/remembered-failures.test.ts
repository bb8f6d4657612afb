import { HOUR, SECOND } from '@freshet/base/clock';
import { ImageStatus } from '@freshet/proto';
import { page, picture, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { held, range, startScene } from './scenes.ts';

/** An item whose page names an image, and a way to ask for that image. */
async function startItemScene() {
  const { freshet, site, subscribe } = await startScene();
  const routes = { '/robots.txt': { status: 404 }, '/page': page({ image: '/a.jpg' }), '/a.jpg': await picture() };
  const mend = () => Object.entries(routes).map(([path, route]) => site.serve(path, route));
  const { items } = await subscribe([{ title: 'a', link: mend()[1] }]);
  async function statusAfter(ms) {
    freshet.clock.advance(ms);
    return (await freshet.feeds.batchPrefetchImages({ itemIds: [items[0].id] })).images[0].status;
  }
  return { site, mend, statusAfter };
}

test.each(['/robots.txt', '/page', '/a.jpg'])('a 503 of %s is remembered, but for less than 30 s', async (path) => {
  const { site, mend, statusAfter } = await startItemScene();
  site.serve(path, { status: 503 });
  expect(await statusAfter(0)).toBe(ImageStatus.FAILED);
  mend();
  expect(await statusAfter(0)).toBe(ImageStatus.FAILED);
  expect(await statusAfter(25 * SECOND)).toBe(ImageStatus.CACHED);
  expect(site.hits(path)).toHaveLength(2);
});

test('a page that goes on failing is left alone for longer, and for as long as it asks', async () => {
  const { site, statusAfter } = await startItemScene();
  const requestsAfter = (ms) => statusAfter(ms).then(() => site.hits('/page').length);
  site.serve('/page', { status: 503 });
  expect(await requestsAfter(0)).toBe(1);
  expect(await requestsAfter(10 * SECOND)).toBe(2);
  expect(await requestsAfter(10 * SECOND)).toBe(2);
  site.serve('/page', { status: 503, headers: { 'retry-after': '7200' } });
  expect(await requestsAfter(30 * SECOND)).toBe(3);
  expect(await requestsAfter(HOUR / 2)).toBe(3);
  expect(await requestsAfter(1.5 * HOUR)).toBe(4);
});

test("a stalled host gets 8 on-demand look-ups at a time, and holds up no other host's", async () => {
  const { freshet, site, subscribe } = await startScene({ FRESHET_OGP_TIMEOUT: '10m' });
  const stalled = held(page());
  const other = await startPublisher('127.0.0.2');
  const slow = await subscribe(
    range(12).map((n) => ({ title: `${n}`, link: site.serve(`/page/${n}`, stalled.route) })),
  );
  const quick = await subscribe([{ title: 'quick', link: other.serve('/page', page()) }]);
  const prefetch = ({ items }) => freshet.feeds.batchPrefetchImages({ itemIds: items.map(({ id }) => id) });

  const waiting = prefetch(slow);
  await expect.poll(() => site.hits('/page')).toHaveLength(8);
  expect((await prefetch(quick)).images).toMatchObject([{ status: ImageStatus.NO_IMAGE }]);
  expect(site.hits('/page')).toHaveLength(8);
  stalled.release();
  await waiting;
  await expect.poll(() => site.hits('/page')).toHaveLength(12);
});
