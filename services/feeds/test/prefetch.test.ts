import { SECOND } from '@freshet/base/clock';
import { ImageStatus } from '@freshet/proto';
import { page, picture } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { failureOf, held, range, startScene } from './scenes.ts';

const { CACHED, PENDING, NO_IMAGE, FAILED, UNKNOWN_ITEM } = ImageStatus;

test('each id gets its true status, in the order asked, and nothing is asked for twice', async () => {
  const { freshet, site, subscribe } = await startScene();
  const [own, og, inline] = await Promise.all(
    ['/own.jpg', '/og.jpg', '/inline.jpg'].map(async (path) => site.serve(path, await picture())),
  );
  const gone = `${site.origin}/gone.jpg`;
  const cached = (ogImageUrl: string) => ({ status: CACHED, ogImageUrl, thumbnail: { width: 600, height: 400 } });
  const failed = (cause: string, ogImageUrl = '') => ({
    status: FAILED,
    ogImageUrl,
    error: expect.stringContaining(cause),
  });
  const none = { status: NO_IMAGE, ogImageUrl: '', error: '' };
  const cases = [
    [{ image: own, link: `${site.origin}/unread` }, cached(own)],
    [{ link: site.serve('/pictured', page({ image: og })) }, cached(og)],
    [{ link: site.serve('/down', { status: 500 }), content: `<img src="${inline}">` }, cached(inline)],
    [{ link: site.serve('/plain', page()) }, none],
    [{ link: site.serve('/episode', { headers: { 'content-type': 'audio/mpeg' }, body: 'ID3' }) }, none],
    [{}, none],
    [{ link: site.serve('/refusing', { status: 403 }) }, failed('403')],
    [{ image: gone }, failed('404', gone)],
  ];
  const feed = await subscribe(cases.map(([entry], i) => ({ ...entry, title: `case ${i}` })));
  const known = cases.map(([, expected], i) => ({ ...expected, itemId: feed.itemId(`case ${i}`) }));
  const expected = [...known, { itemId: '999', status: UNKNOWN_ITEM }, { itemId: 'x', status: UNKNOWN_ITEM }, known[1]];
  const prefetch = async () =>
    (await freshet.feeds.batchPrefetchImages({ itemIds: expected.map(({ itemId }) => itemId) })).images;

  await expect.poll(prefetch).toMatchObject(expected);
  const requestCount = site.requests.length;
  for (const image of await prefetch()) {
    expect(Boolean(image.ogImageProxyUrl)).toBe(Boolean(image.ogImageUrl));
    if (image.status !== CACHED) continue;
    const { ogImageUrl, ogImageProxyUrl, thumbnail } = image;
    expect((await fetch(ogImageProxyUrl)).status).toBe(200);
    expect(await freshet.items({ itemIds: [image.itemId] })).toMatchObject([
      { ogImageUrl, ogImageProxyUrl, thumbnail },
    ]);
  }
  expect(site.requests).toHaveLength(requestCount);
  expect(site.hits('/unread')).toEqual([]);
});

test('a slow image is reported as pending within five seconds, and is finished in the background', async () => {
  const { freshet, site, subscribe } = await startScene({ FRESHET_IMAGE_TIMEOUT: '10m' });
  const slow = held(await picture());
  const ogImageUrl = site.serve('/slow.jpg', slow.route);
  const { items } = await subscribe([{ title: 'slow', link: site.serve('/story', page({ image: ogImageUrl })) }]);
  const request = { itemIds: [items[0].id] };

  const call = freshet.feeds.batchPrefetchImages(request);
  await expect.poll(() => site.hits('/slow.jpg')).toHaveLength(1);
  freshet.clock.advance(5 * SECOND);
  expect((await call).images).toMatchObject([{ status: PENDING, ogImageUrl }]);
  const hurried = await freshet.feeds.batchPrefetchImages(request, { timeoutMs: 4000 });
  expect(hurried.images).toMatchObject([{ status: PENDING, ogImageUrl }]);

  slow.release();
  await expect.poll(async () => (await freshet.items())[0].thumbnail?.width).toBe(600);
  expect(site.hits('/slow.jpg')).toHaveLength(1);
});

test('a call takes 50 ids, and 500 items are at work at most', async () => {
  const { freshet, site, subscribe } = await startScene({
    FRESHET_ITEM_MAX_COUNT: 'off',
    FRESHET_IMAGE_TIMEOUT: '10m',
  });
  const image = site.serve('/stalled.jpg', () => {});
  const { id } = await subscribe(range(501).map((i) => ({ title: `item ${i}`, image })));
  const ids = (await freshet.items({ feedLinkIds: [id] })).map((item) => item.id);
  const prefetch = (itemIds: string[]) => failureOf(freshet.feeds.batchPrefetchImages({ itemIds }));

  expect(await prefetch([])).toBe('no failure');
  expect(await prefetch(ids.slice(0, 51))).toMatch(/^InvalidArgument: item_ids/);
  const outcomes = await Promise.all(range(10).map((i) => prefetch(ids.slice(50 * i, 50 * i + 50))));
  expect(new Set(outcomes)).toEqual(new Set(['no failure']));
  expect(await prefetch(ids.slice(500))).toMatch(/^ResourceExhausted: 500 images/);
});
