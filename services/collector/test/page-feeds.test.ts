import { timestampDate } from '@bufbuild/protobuf/wkt';
import { DAY, HOUR, MINUTE } from '@freshet/base/clock';
import { CollectStatus, ErrorReason } from '@freshet/proto';
import { clientsOf, page, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';

const start = (env = {}) => Promise.all([startFreshet(env), startPublisher()]);
const titles = (items) => items.map((item) => item.title).sort();
const html = (body, headers = {}) => ({
  headers: { 'content-type': 'text/html', ...headers },
  body: `<!doctype html><title>News</title><main>${body}</main>`,
});
const index = (names, headers?) =>
  html(names.map((name) => `<article><h2><a href="/news/${name}">${name}</a></h2></article>`).join(''), headers);

test('a page is followed like a feed: a reshuffle brings nothing, a new post one item, and a redesign a failure', async () => {
  const [freshet, site] = await start();
  const url = site.serve('/news', index(['a', 'b', 'c', 'd']));
  await expect(freshet.add(url)).rejects.toThrow(/from_page/);
  const { id, feedLink, items } = await freshet.add(url, { fromPage: true, overrides: { itemMaxCount: 3 } });
  expect(feedLink).toMatchObject({ title: 'News', fromPage: true, isPrivate: false });
  expect(titles(items)).toEqual(['a', 'b', 'c']);

  site.serve('/news', index(['d', 'c', 'b', 'a']));
  expect(await freshet.collect(id)).toMatchObject({ itemsNew: 0, itemsUpdated: 0, itemsOutsideWindow: 1 });
  site.serve('/news', index(['e', 'a', 'd', 'b'], { etag: '"e"' }));
  expect(await freshet.collect(id)).toMatchObject({ itemsNew: 1 });
  site.serve('/news', { status: 304 });
  expect(await freshet.collect(id)).toMatchObject({ status: CollectStatus.NOT_MODIFIED });
  site.serve('/news', html('<div id="app"></div>'));
  expect(await freshet.collect(id)).toMatchObject({ status: CollectStatus.FAILED, reason: ErrorReason.NO_FEED });

  await expect(freshet.add(site.serve('/story', page()), { fromPage: true })).rejects.toThrow(/no list of posts/);
  const closed = await startPublisher();
  closed.serve('/robots.txt', { body: 'User-agent: *\nDisallow: /news' });
  await expect(freshet.add(closed.serve('/news', index(['a', 'b', 'c'])), { fromPage: true })).rejects.toThrow(
    /robots/,
  );
});

test('from_page is part of a link, a rule makes it private, and both survive OPML', async () => {
  const [freshet, site] = await start();
  const [ann, bob] = ['ann', 'bob'].map((name) => clientsOf(freshet.url, undefined, name).collector);
  const url = site.serve('/news', rss([{ title: 'fed', guid: 'fed' }]));
  const feed = await freshet.add(url);
  site.serve('/news', index(['a', 'b', 'c']));
  const shared = await freshet.add(url, { fromPage: true });
  expect(shared.id).not.toBe(feed.id);

  const { pageRule } = await ann.previewFeed({ url, fromPage: true });
  expect(pageRule).toMatchObject({ item: 'article', link: 'h2 a', title: 'h2' });
  await expect(ann.addFeedLink({ url, overrides: { pageRule: { item: 'a[' } } })).rejects.toThrow(/page_rule.item/);
  await expect(freshet.collector.updateFeedLink({ feedLinkId: feed.id, overrides: { pageRule } })).rejects.toThrow(
    /from_page/,
  );
  const own = await ann.addFeedLink({ url, overrides: { pageRule: { item: 'article + article' } } });
  expect(own.feedLink).toMatchObject({ fromPage: true, isPrivate: true });
  expect(titles(own.items)).toEqual(['b', 'c']);

  await bob.importOpml({ opml: (await freshet.collector.exportOpml({})).opml });
  expect((await bob.listFeedLinks({})).feedLinks.map((link) => link.id)).toEqual([feed.id, shared.id]);
  const { opml } = await ann.exportOpml({});
  await ann.removeFeedLink({ feedLinkId: own.feedLink.id });
  await ann.importOpml({ opml });
  const [again] = (await ann.listFeedLinks({})).feedLinks;
  expect(again).toMatchObject({ fromPage: true, overrides: { pageRule: { item: 'article + article' } } });
  await ann.collectFeeds({ feedLinkIds: [again.id] });
  expect((await ann.listFeedLinks({})).feedLinks[0].unreadCount).toBe(2);
});

test('a sitemap is a feed, and the titles that it lacks are looked up', async () => {
  const [freshet, site] = await start({ FRESHET_ENRICH: 'on' });
  const today = new Date(freshet.clock.now() - HOUR).toISOString();
  const body = `<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
    <url><loc>${site.serve('/bare', page({ title: 'Herons return' }))}</loc><lastmod>${today}</lastmod></url>
    <url><loc>${site.origin}/old</loc><lastmod>2001-01-01</lastmod></url>
    <url><loc>${site.serve('/told', page())}</loc><n:news><n:publication><n:name>The Post</n:name></n:publication>
      <n:publication_date>${today}</n:publication_date><n:title><![CDATA[Fish & <chips>]]></n:title></n:news></url></urlset>`;
  expect((await freshet.add(site.serve('/sitemap.xml', { body }))).result).toMatchObject({ itemsSeen: 3, itemsNew: 2 });
  await expect.poll(async () => titles(await freshet.items())).toEqual(['Fish & <chips>', 'Herons return']);
  expect(titles(await freshet.items({ query: 'title:herons' }))).toEqual(['Herons return']);

  const list = { body: `<sitemapindex><sitemap><loc>${site.origin}/sitemap.xml</loc></sitemap></sitemapindex>` };
  await expect(freshet.add(site.serve('/index.xml', list))).rejects.toThrow(/index of sitemaps.*\/sitemap\.xml/);
});

const atomPage = (title, time, rel, next) => ({
  body: `<feed xmlns="http://www.w3.org/2005/Atom"><title>Paged</title><link rel="${rel}" href="${next}"/>
    <entry><id>${title}</id><title>${title}</title><updated>${new Date(time).toISOString()}</updated></entry></feed>`,
});
const jsonPage = (title, next) => ({
  body: JSON.stringify({ title: 'Paged', next_url: next, items: [{ id: title, title }] }),
});

test("an archive reads a feed's further pages once, and they are no news to its neighbour", async () => {
  const [freshet, site] = await start();
  const now = freshet.clock.now();
  const url = site.serve('/1', atomPage('one', now, 'next', '2'));
  site.serve('/2', atomPage('two', now - HOUR, 'prev-archive', '3'));
  site.serve('/3', atomPage('three', now - 400 * DAY, 'next', '2'));
  const neighbour = clientsOf(freshet.url, undefined, 'neighbour');
  const { feedLink, result } = await neighbour.collector.addFeedLink({ url });
  expect(feedLink.availability.hasMorePages).toBe(true);
  expect(result.notice).toMatch(/further pages.*archive/);
  const { watchCursor: cursor } = await neighbour.feeds.fetchFeeds({});

  const { id } = await freshet.add(url, { overrides: { archive: true } });
  await expect.poll(async () => titles(await freshet.items())).toEqual(['one', 'three', 'two']);
  site.serve('/1', atomPage('fresh', now, 'next', '2'));
  await freshet.collect(id);
  const sent = [];
  for await (const { items } of neighbour.feeds.watchFeeds({ cursor })) {
    if (sent.push(...items) > 0) break;
  }
  expect(titles(sent)).toEqual(['fresh']);
  expect(site.hits('/2')).toHaveLength(1);
});

test('a backfill waits while its account is full, and goes on by itself once there is room', async () => {
  const [freshet, site] = await start();
  const ann = clientsOf(freshet.url, undefined, 'ann');
  site.serve('/3', jsonPage('three'));
  site.serve('/2', async (_request, response) => {
    await freshet.db.execute(`update accounts set max_bytes = 1, is_full = true where name = 'ann'`);
    response.end(jsonPage('two', '/3').body);
  });
  await ann.collector.addFeedLink({ url: site.serve('/1', jsonPage('one', '/2')), overrides: { archive: true } });
  const stored = async () => titles((await ann.feeds.fetchFeeds({})).items);
  await expect.poll(stored).toEqual(['one', 'two']);
  await expect.poll(() => freshet.db.execute('select from tasks where last_error is null')).toHaveLength(0);
  expect(site.hits('/3')).toEqual([]);

  await ann.accounts.updateAccount({ limits: {} });
  freshet.clock.advance(10 * MINUTE);
  await expect.poll(stored).toEqual(['one', 'three', 'two']);
});

test('a backfill ends at the hundredth page', async () => {
  const [freshet, site] = await start();
  for (let n = 1; n <= 102; n++) site.serve(`/${n}`, jsonPage(`${n}`, `/${n + 1}`));
  await freshet.add(`${site.origin}/1`, { overrides: { archive: true } });
  await expect.poll(async () => (await freshet.items()).length, { timeout: 25_000, interval: 500 }).toBe(100);
  expect(await freshet.db.execute('select from backfills where next_url is not null')).toHaveLength(0);
});

const sitemap = (site, names, dates = {}) => ({
  body: `<urlset>${names.map((name) => `<url><loc>${site.origin}/news/${name}</loc><lastmod>${dates[name] ?? ''}</lastmod></url>`).join('')}</urlset>`,
});
const namesOf = (items) => items.map((item) => item.url.split('/').at(-1));

test('a page or a sitemap with more undated posts than the count limit still brings new ones, wherever they stand', async () => {
  const [freshet, site] = await start({ FRESHET_ITEM_MAX_COUNT: '3' });
  const old = ['a', 'b', 'c', 'd'];
  const paged = await freshet.add(site.serve('/news', index(old)), { fromPage: true });
  const mapped = await freshet.add(site.serve('/map', sitemap(site, old)));
  site.serve('/news', index([...old, 'e', 'f']));
  site.serve('/map', sitemap(site, [...old, 'e', 'f'], { f: new Date(freshet.clock.now() - HOUR).toISOString() }));
  for (const { id } of [paged, mapped]) {
    expect(await freshet.collect(id)).toMatchObject({ itemsNew: 2, itemsOutsideWindow: 1 });
    expect(namesOf(await freshet.items({ feedLinkIds: [id] })).sort()).toEqual(['a', 'b', 'c', 'e', 'f']);
  }
});

test("a sitemap's undated pages do not crowd its dated posts out of the first poll", async () => {
  const [freshet, site] = await start({ FRESHET_ITEM_MAX_COUNT: '3' });
  const dates = { post: new Date(freshet.clock.now() - HOUR).toISOString() };
  const { items } = await freshet.add(site.serve('/map', sitemap(site, ['a', 'b', 'c', 'd', 'post'], dates)));
  expect(namesOf(items).sort()).toEqual(['a', 'b', 'post']);
});

test.each(['page', 'feed'])(
  'a post of a %s that turns up dated only by its day is shown, though that day began over a display age ago',
  async (kind) => {
    const [freshet, site] = await start();
    freshet.clock.advance(DAY - (freshet.clock.now() % DAY) + 2 * HOUR);
    const yesterday = new Date(freshet.clock.now() - DAY).toISOString().slice(0, 10);
    const post = (name) => `<article><h2><a href="/news/${name}">${name}</a></h2><time>${yesterday}</time></article>`;
    const entry = (name) =>
      `<item><title>${name}</title><link>/news/${name}</link><pubDate>${yesterday}</pubDate></item>`;
    const listing = (...names) =>
      kind === 'page'
        ? html(names.map(post).join(''))
        : { body: `<rss><channel>${names.map(entry).join('')}</channel></rss>` };
    const { id } = await freshet.add(site.serve('/news', listing('a', 'b')), { fromPage: kind === 'page' });
    site.serve('/news', listing('evening', 'a', 'b'));
    await freshet.collect(id);
    expect(titles((await freshet.feeds.fetchFeeds({})).items)).toEqual(['evening']);
  },
);

test("the undated posts of an archive's further pages come after those of its first", async () => {
  const [freshet, site] = await start();
  const withNext = (names, next) => ({
    ...index(names),
    body: `${index(names).body}<a rel="next" href="${next}">»</a>`,
  });
  site.serve('/page/3', index(['g', 'h', 'i']));
  site.serve('/page/2', withNext(['d', 'e', 'f'], '/page/3'));
  const url = site.serve('/news', withNext(['a', 'b', 'c'], '/page/2'));
  await freshet.add(url, { fromPage: true, overrides: { archive: true } });
  await expect.poll(async () => namesOf(await freshet.items()).join('')).toBe('abcdefghi');
});

test("a post is not stored again when its link's query changes, but posts that differ only there stay apart", async () => {
  const [freshet, site] = await start();
  const post = (name, href) => `<article><h2><a href="${href}">${name}</a></h2></article>`;
  const front = (names) =>
    html(
      names.map((name, place) => post(name, `/news/what-the-${name}-did?mod=lead${place}`)).join('') +
        names.map((name) => post(`On ${name}`, `/news/2026/view?id=${name}`)).join(''),
    );
  const { id } = await freshet.add(site.serve('/news', front(['a', 'b'])), { fromPage: true });
  site.serve('/news', front(['c', 'a', 'b']));
  await freshet.collect(id);
  expect(titles(await freshet.items())).toEqual(['On a', 'On b', 'On c', 'a', 'b', 'c']);
});

test("a day with no year takes that of its post's address or its heading, and a lazy picture is found", async () => {
  const [freshet, site] = await start();
  const post = (name, folder, day) =>
    `<li><h3><a href="${folder}/${name}">${name}</a></h3><img src="data:," data-original="/${name}.jpg"><i>${day} · 5 min</i></li>`;
  const body = `<ul>${post('a', '/news', 'March 3') + post('b', '/2021/03', 'Mar 2nd') + post('c', '/2020/12', 'Jan 1')}</ul>
    <h2>2019</h2><ul>${post('d', '/news', '9 May')}</ul>`;
  await freshet.add(site.serve('/news', html(body)), { fromPage: true, overrides: { archive: true } });
  const items = await freshet.items();
  const dayOf = ({ publishedAt }) => publishedAt && timestampDate(publishedAt).toISOString().slice(0, 10);
  const days = Object.fromEntries(items.map((item) => [item.title, dayOf(item)]));
  expect.soft(days).toStrictEqual({ a: undefined, b: '2021-03-02', c: undefined, d: '2019-05-09' });
  expect(items.find(({ title }) => title === 'a').ogImageUrl).toBe(`${site.origin}/a.jpg`);
});
