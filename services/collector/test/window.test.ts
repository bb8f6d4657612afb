import { timestampMs } from '@bufbuild/protobuf/wkt';
import { DAY, HOUR, MINUTE } from '@freshet/base/clock';
import { rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';

const aged = (title, age) => ({
  title,
  link: `http://127.0.0.1/${title}`,
  date: age === undefined ? undefined : Date.now() - age,
});
const titles = (items) => items.map((item) => item.title);

test('entries from the last 48 h and undated ones are kept, and the rest is counted and explained', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const entries = [aged('old', 48 * HOUR + MINUTE), aged('recent', 48 * HOUR - MINUTE), aged('undated')];

  const { result, items } = await freshet.add(site.serve('/feed', rss(entries)));

  expect(titles(items)).toEqual(['undated', 'recent']);
  expect(items[0].publishedAt).toBeUndefined();
  expect(result).toMatchObject({ itemsSeen: 3, itemsNew: 2, itemsOutsideWindow: 1 });
  expect(result.notice).toMatch(
    /Of 3 entries, left out 1 older than 48h.*archive.*Found 1 entry older than the display age of 24h/,
  );
});

test('of 334 entries the newest 50 are kept, wherever they stand, and ties go in document order', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const numbers = Array.from({ length: 334 }, (_, n) => n);
  const first50 = numbers.slice(0, 50).map(String);

  const oldestFirst = await freshet.add(
    site.serve('/dated', rss(numbers.map((n) => aged(`${n}`, (n + 1) * MINUTE)).reverse())),
  );
  expect(titles(oldestFirst.items)).toEqual(first50);
  expect(oldestFirst.result).toMatchObject({
    itemsOutsideWindow: 284,
    notice: expect.stringContaining('284 beyond the newest 50'),
  });

  for (const date of [undefined, Date.now() - HOUR]) {
    const { items } = await freshet.add(site.serve(`/${date}`, rss(numbers.map((n) => ({ ...aged(`${n}`), date })))));
    expect(titles(items)).toEqual(first50);
  }
});

test("an item's time is fixed at the first save, and a future date pins nothing", async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const { id, items } = await freshet.add(site.serve('/feed', rss([aged('future', -30 * DAY), aged('past', HOUR)])));
  expect(items[0].time).toEqual(items[0].fetchedAt);
  expect(items[1].time).toEqual(items[1].publishedAt);

  freshet.clock.advance(HOUR);
  site.serve('/feed', rss([aged('future', -30 * DAY), aged('past', -HOUR), aged('later', -30 * MINUTE)]));
  await freshet.collect(id);

  const after = await freshet.items();
  expect(after).toMatchObject([
    { title: 'later' },
    ...items.map(({ id, time, fetchedAt }) => ({ id, time, fetchedAt })),
  ]);
  expect(timestampMs(after[2].publishedAt)).toBeGreaterThan(timestampMs(items[1].publishedAt));
});

test("a weekend's outage drops nothing that the feed still lists", async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const { id } = await freshet.add(site.serve('/feed', rss([])));
  site.serve('/feed', { status: 503 });
  freshet.clock.advance(4 * DAY);
  await freshet.collect(id);

  site.serve('/feed', rss([aged('friday', -HOUR), aged('long-before', 3 * DAY)]));
  await freshet.collect(id);

  expect(titles(await freshet.items())).toEqual(['friday']);
});

test('widening the window brings in the backlog, even from a publisher that would answer 304', async () => {
  const [first, site] = await Promise.all([startFreshet(), startPublisher()]);
  const { body } = rss([aged('new', HOUR), aged('last-week', 5 * DAY), aged('last-year', 400 * DAY)]);
  const url = site.serve('/feed', (request, response) =>
    request.headers['if-none-match']
      ? response.writeHead(304).end()
      : response.writeHead(200, { etag: '"1"' }).end(body),
  );
  const { id } = await first.add(url);
  await first.stop();

  const freshet = await startFreshet({ ...first.env, FRESHET_ITEM_CUTOFF: '6d' });
  expect(await freshet.collect(id)).toMatchObject({ itemsNew: 1, itemsUpdated: 0 });
  await freshet.collector.updateFeedLink({ feedLinkId: id, overrides: { archive: true } });
  expect(await freshet.collect(id)).toMatchObject({ itemsNew: 1, itemsUpdated: 0 });
  await freshet.collect(id);

  expect(site.requests.map((request) => request.headers['if-none-match'])).toEqual([
    undefined,
    undefined,
    undefined,
    '"1"',
  ]);
  expect(titles((await freshet.feeds.fetchFeeds({})).items)).toEqual(['new', 'last-week', 'last-year']);
});

test("an item's image is the feed's best, with its escaping, and never a video or the channel's", async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const at = (name) => `http://127.0.0.1/${name}.jpg?sig=a%2Fb%3d`;
  const sources = [
    `<itunes:image href="${at(0)}"/>`,
    `<media:group><media:thumbnail url="${at(1)}"/></media:group>`,
    `<media:content url="${at(2)}" medium="image"/>`,
    `<enclosure url="${at(3)}" type="image/jpeg"/>`,
    `<hatena:imageurl>${at(4)}</hatena:imageurl>`,
    '<media:thumbnail url=""/><media:content url="http://127.0.0.1/clip.mp4" type="video/mp4"/>',
  ];
  const entries = sources.map((_, n) => ({ ...aged(`${n}`), xml: sources.slice(n).reverse().join('') }));

  const { items } = await freshet.add(
    site.serve('/feed', rss(entries, { xml: `<image><url>${at('logo')}</url></image>` })),
  );

  expect(items.map((item) => item.ogImageUrl)).toEqual([...[0, 1, 2, 3, 4].map(at), '']);
  expect(items.at(-1).ogImageProxyUrl).toBe('');
});
