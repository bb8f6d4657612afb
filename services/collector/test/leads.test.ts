import { CollectStatus } from '@freshet/proto';
import { opml, page, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';

const feed = (title, newUrl = '') =>
  rss([{ title, guid: title }], {
    xml:
      newUrl &&
      `<itunes:new-feed-url xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd">${newUrl}</itunes:new-feed-url>`,
  });
const advertising = (...paths) =>
  page({ head: paths.map((path) => `<link rel="alternate" type="application/rss+xml" href="${path}">`).join('') });

async function start() {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  return {
    freshet,
    site,
    urlOf: async (id) => (await freshet.link(id)).url,
    /** Imports an address, and polls it. */
    async imported(url) {
      await freshet.collector.importOpml({ opml: opml([url]) });
      const [{ id }] = (await freshet.collector.listFeedLinks({})).feedLinks;
      return { id, result: await freshet.collect(id) };
    },
  };
}

test('itunes:new-feed-url moves a link once the new address is a feed, though the old document stays the same', async () => {
  const { freshet, site, urlOf } = await start();
  const newUrl = site.serve('/new', page());
  const oldUrl = site.serve('/old', feed('one', newUrl));
  const { id } = await freshet.add(oldUrl);
  expect(await freshet.collect(id)).toMatchObject({ status: CollectStatus.NOT_MODIFIED });
  expect(await urlOf(id)).toBe(oldUrl);

  site.serve('/new', feed('two', newUrl));
  expect(await freshet.collect(id)).toMatchObject({ itemsNew: 1 });
  expect(await urlOf(id)).toBe(newUrl);
  site.requests.length = 0;
  await freshet.collect(id);
  expect(site.requests.map(({ path }) => path)).toEqual(['/new']);
  expect(await freshet.items()).toHaveLength(2);
});

test('a chain of new addresses is followed to its end', async () => {
  const { freshet, site, urlOf } = await start();
  const last = site.serve('/c', feed('c'));
  const { id } = await freshet.add(site.serve('/a', feed('a', site.serve('/b', feed('b', last)))));
  await freshet.collect(id);
  expect(await urlOf(id)).toBe(last);
});

test.each([
  ['names the old one', (oldUrl) => feed('other', oldUrl)],
  ['redirects to the old one', (location) => ({ status: 302, headers: { location } })],
])('a new address that %s is no move, and is not asked again', async (_, answer) => {
  const { freshet, site, urlOf } = await start();
  const oldUrl = site.serve('/old', feed('one', `${site.origin}/new`));
  site.serve('/new', answer(oldUrl));
  const { id } = await freshet.add(oldUrl);
  await freshet.collect(id);
  await freshet.collect(id);
  expect(await urlOf(id)).toBe(oldUrl);
  expect(site.hits('/new')).toHaveLength(1);
  expect(await freshet.items()).toMatchObject([{ title: 'one' }]);
});

test('credentials follow a new address within their origin, and no further', async () => {
  const { freshet, site, urlOf } = await start();
  const elsewhere = await startPublisher();
  const oldUrl = site.serve('/old', feed('one', site.serve('/new', feed('one'))));
  const { id } = await freshet.add(oldUrl.replace('//', '//user:password@'), { requestHeaders: { 'x-key': 'k' } });
  await freshet.collect(id);
  const farUrl = elsewhere.serve('/far', feed('one'));
  site.serve('/new', feed('one', farUrl));
  await freshet.collect(id);
  await freshet.collect(id);

  expect(await urlOf(id)).toBe(farUrl);
  const sent = ({ headers }) => [headers.authorization, headers['x-key']].filter(Boolean).length;
  expect(site.hits('/new').map(sent)).toEqual([2, 2]);
  expect(elsewhere.requests.map(sent)).toEqual([0, 0]);
});

test('an imported page becomes the first of its feeds that works', async () => {
  const { freshet, site, urlOf, imported } = await start();
  const feedUrl = site.serve('/feed', feed('one'));
  const pageUrl = site.serve('/', advertising('/gone', '/feed'));
  const { id, result } = await imported(pageUrl);
  expect(result).toMatchObject({ status: CollectStatus.COLLECTED, itemsNew: 1 });
  expect(await urlOf(id)).toBe(feedUrl);
  expect(await freshet.collector.importOpml({ opml: opml([pageUrl]) })).toMatchObject({ addedCount: 0 });
});

test('an imported page with no working feed says so', async () => {
  const { freshet, site, imported } = await start();
  const { id, result } = await imported(site.serve('/', page()));
  expect(result.error).toMatch(/advertises no feed/);
  site.serve('/', advertising('/'));
  expect((await freshet.collect(id)).error).toMatch(/^the page advertises a feed, but/);
});

test('a link that was once a feed does not follow the page that has taken its place', async () => {
  const { freshet, site } = await start();
  const { id } = await freshet.add(site.serve('/feed', feed('one')));
  site.serve('/feed', advertising(site.serve('/parked', feed('for sale'))));
  expect(await freshet.collect(id)).toMatchObject({ status: CollectStatus.FAILED });
  expect(site.hits('/parked')).toEqual([]);
});

test('a feed that only a Link header names is discovered, added and imported', async () => {
  const { freshet, site, urlOf, imported } = await start();
  const url = site.serve('/feed', feed('one'));
  const link = [
    '</wp-json/>; rel="alternate"; type="application/json"',
    '</other>; rel=alternate; type="application/rss+xml"; anchor="/elsewhere"',
    '</feed>; rel="ALTERNATE home"; type="application/rss+xml"; title="News, daily"',
  ];
  const pageUrl = site.serve('/', { ...page(), headers: { 'content-type': 'text/html', link } });
  const { candidates } = await freshet.collector.discoverFeeds({ url: pageUrl });
  expect(candidates).toMatchObject([{ url, title: 'News, daily' }]);
  const added = await freshet.add(pageUrl);
  expect(added.feedLink.url).toBe(url);
  await freshet.collector.removeFeedLink({ feedLinkId: added.id });
  expect(await urlOf((await imported(pageUrl)).id)).toBe(url);
});

test('a malformed Link header does not spoil a feed', async () => {
  const { freshet, site } = await start();
  const url = site.serve('/feed', rss([{ title: 'one' }], { headers: { link: '<unclosed; rel=hub' } }));
  expect((await freshet.add(url)).items).toHaveLength(1);
});
