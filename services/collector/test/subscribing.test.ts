import { Code } from '@connectrpc/connect';
import { CollectStatus } from '@freshet/proto';
import { page, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';

const post = { title: 'First post', link: 'http://127.0.0.1/first', image: 'http://127.0.0.1/first.jpg' };
const alternate = (href, title = '') =>
  `<link rel="alternate" type="application/rss+xml" href="${href}" title="${title}">`;

test('adding a feed costs one GET, even at a server that refuses HEAD, and stores its items before answering', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const { body } = rss([post], { title: 'River news', xml: '<link>http://127.0.0.1/home</link>' });
  const url = site.serve('/feed', (request, response) =>
    response.writeHead(request.method === 'GET' ? 200 : 405).end(body),
  );

  const added = await freshet.add(url, { channels: ['water', ' news '] });

  expect(site.requests).toMatchObject([
    { method: 'GET', headers: { 'user-agent': expect.stringMatching(/^Freshet\/\d/) } },
  ]);
  expect(added).toMatchObject({
    created: true,
    feedLink: { url, title: 'River news', siteUrl: 'http://127.0.0.1/home', channels: ['news', 'water'] },
    result: { status: CollectStatus.COLLECTED, itemsSeen: 1, itemsNew: 1 },
    items: [{ feedLinkId: added.id, feedTitle: 'River news', title: 'First post', ogImageUrl: post.image }],
  });
  expect(added.items[0].ogImageProxyUrl).toMatch(`${freshet.url}/images/`);
  expect(await freshet.items()).toEqual(added.items);
});

test('one feed, however it is spelled and however many add it at once, is one link', async () => {
  const [freshet, site] = await Promise.all([
    startFreshet({ FRESHET_ALLOW_NETWORKS: '127.0.0.0/8,::1' }),
    startPublisher(),
  ]);
  const rest = site.serve('/feed', rss([post])).replace('http://127.0.0.1', '');

  const first = await Promise.all([1, 2, 3].map(() => freshet.add(`localhost${rest}`, { channels: ['a'] })));
  expect(first.filter((response) => response.created)).toHaveLength(1);
  for (const spelling of [
    `  http://LOCALHOST${rest}\n`,
    `feed://localhost${rest}`,
    `feed:http://localhost${rest}#top`,
  ]) {
    expect(await freshet.add(spelling, { channels: ['b'] })).toMatchObject({ id: first[0].id, created: false });
  }

  const { feedLinks } = await freshet.collector.listFeedLinks({});
  expect(feedLinks).toMatchObject([{ url: `http://localhost${rest}`, channels: ['a', 'b'] }]);
  expect(await freshet.items()).toHaveLength(1);
});

test("a site's address finds the first of its advertised feeds that works", async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const feedUrl = site.serve('/posts.xml', rss([post], { title: 'Posts' }));
  const home = site.serve('/', page({ head: alternate('/gone.xml', 'Old') + alternate('posts.xml', 'New') }));

  expect((await freshet.collector.discoverFeeds({ url: home })).candidates).toMatchObject([
    { url: `${site.origin}/gone.xml`, title: 'Old' },
    { url: feedUrl, title: 'New' },
  ]);
  expect((await freshet.collector.discoverFeeds({ url: feedUrl })).candidates).toMatchObject([
    { url: feedUrl, title: 'Posts' },
  ]);
  expect((await freshet.collector.listFeedLinks({})).feedLinks).toEqual([]);
  expect((await freshet.add(home)).feedLink.url).toBe(feedUrl);
});

test('credentials in a URL go to that origin only, and are never shown', async () => {
  const [freshet, site, other] = await Promise.all([
    startFreshet({ FRESHET_LOG_LEVEL: 'debug' }),
    startPublisher(),
    startPublisher('127.0.0.2'),
  ]);
  const url = site.serve('/private', rss([{ title: 'Relative', link: '/post' }]));
  const added = await freshet.add(url.replace('//', '//ann:s3cr%40t@'));
  await freshet.add(url, { overrides: { archive: true } });

  site.serve('/private', { status: 301, headers: { location: other.serve('/moved', rss([])) } });
  await freshet.collect(added.id);
  await freshet.collect(added.id);

  const basic = `Basic ${btoa('ann:s3cr@t')}`;
  expect(site.requests.map((request) => request.headers.authorization)).toEqual([basic, basic, basic]);
  expect(other.requests.map((request) => request.headers.authorization)).toEqual([undefined, undefined]);
  const errors = await Promise.all(
    [
      `${site.origin.replace('//', '//ann:s3cr@')}/missing`,
      'http://ann:s3cr@not a host/',
      'ftp://ann:s3cr@127.0.0.1/',
    ].map((bad) => freshet.add(bad).catch((error) => error.message)),
  );
  const exported = Buffer.from((await freshet.collector.exportOpml({})).opml).toString();
  const shown = JSON.stringify([added, errors, exported, freshet.logs], (_, value) =>
    typeof value === 'bigint' ? 0 : value,
  );
  expect(shown).not.toMatch(/s3cr|ann:|Basic/);
});

test('what cannot be subscribed to gets an error that names the cause, and nothing is stored', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const { body } = rss([post]);
  const cases = [
    ['', Code.InvalidArgument, /url is empty/],
    ['not a url', Code.InvalidArgument, /is not a URL/],
    ['hello', Code.InvalidArgument, /is not a URL/],
    ['ftp://127.0.0.1/feed', Code.InvalidArgument, /http or https/],
    ['file:///feed.xml', Code.InvalidArgument, /http or https/],
    [`${site.origin}/${'a'.repeat(2000)}`, Code.InvalidArgument, /limit is 2000/],
    [site.serve('/page', page()), Code.FailedPrecondition, /HTML page.*advertises no feed/],
    [site.serve('/empty', { body: '' }), Code.FailedPrecondition, /empty/],
    [site.serve('/cut', { body: body.slice(0, body.indexOf('</item>')) }), Code.FailedPrecondition, /cut short/],
    [site.serve('/gone', { status: 404 }), Code.NotFound, /404/],
    [site.serve('/forbidden', { status: 403 }), Code.PermissionDenied, /403/],
    [site.serve('/broken', { status: 500 }), Code.Unavailable, /500/],
    [site.serve('/stale', { status: 304 }), Code.Unavailable, /304/],
  ];
  for (const [url, code, message] of cases) {
    await expect(freshet.add(url), url).rejects.toMatchObject({ code, rawMessage: expect.stringMatching(message) });
  }
  const good = site.serve('/feed', rss([post]));
  await expect(freshet.add(good, { channels: [' '] })).rejects.toThrow(/channels must not be an empty name/);
  await expect(freshet.add(good, { channels: ['a\0'] })).rejects.toThrow(/control characters/);
  expect((await freshet.collector.listFeedLinks({})).feedLinks).toEqual([]);
});

test("a key in a feed's query does not reach its items' relative links", async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const { items } = await freshet.add(site.serve('/log?key=s3cret', rss([{ title: 'Version 2', link: '#v2' }])));
  expect(items).toMatchObject([{ url: `${site.origin}/log#v2` }]);
});
