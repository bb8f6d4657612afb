import { isDeepStrictEqual } from 'node:util';
import { gzipSync } from 'node:zlib';
import { createClient } from '@connectrpc/connect';
import { createConnectTransport, createGrpcTransport } from '@connectrpc/connect-node';
import { DAY } from '@freshet/base/clock';
import { FeedsService } from '@freshet/proto';
import { clientsOf, opml, page, rss } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { failureOf, range, startScene, TOKENS, titles } from './scenes.ts';

const file = (value) => ({ json: Buffer.from(JSON.stringify(value)) });
const ARCHIVE = { overrides: { archive: true } };
const OLD = Date.UTC(2019, 4, 6);
const HTML = '<p onclick="x()">Kept words</p><script>alert(1)</script>';

const stateOf = ({ title, read, saved, labels, note }) =>
  [title, read && 'read', saved && 'saved', ...labels, note].filter(Boolean).join(' ');
async function statesIn({ feeds }, request = {}) {
  const { items } = await feeds.fetchFeeds({ maxAge: {}, pageSize: 200, ...request });
  return items.map(stateOf).sort();
}

const streams = ({ read, saved, label }) =>
  [read && 'state/com.google/read', saved && 'state/com.google/starred', label && `label/${label}`]
    .filter(Boolean)
    .map((stream) => `user/1005/${stream}`);

/** How each reader writes a list of entries. */
const FORMATS = {
  FreshRSS: (entries, feedUrl) => ({
    id: 'user/ann/state/org.freshrss/starred',
    items: entries.map((it) => ({
      guid: it.title,
      title: it.title,
      published: OLD / 1000,
      // Only the guid is still the same.
      alternate: [{ href: `${it.url}/moved` }],
      content: { content: HTML },
      categories: ['user/-/state/com.google/reading-list', ...streams(it)],
      origin: { streamId: 'feed/7', feedUrl },
    })),
  }),
  Inoreader: (entries, feedUrl) => ({
    items: entries.map((it) => ({
      title: it.title,
      published: OLD / 1000,
      canonical: [{ href: `${it.url}?utm_source=ino` }],
      summary: { content: HTML },
      categories: streams({ ...it, saved: false }),
      starred: it.saved ? 1_600_000_000 : undefined,
      origin: { streamId: `feed/${feedUrl}` },
    })),
  }),
  Feedly: (entries, feedUrl) =>
    entries.map((it) => ({
      originId: it.title,
      title: it.title,
      published: OLD,
      alternate: [{ href: it.url }],
      content: { content: HTML },
      unread: !it.read,
      categories: [{ id: 'user/1/category/Folder', label: 'Folder' }],
      tags: [
        it.saved && { id: 'user/1/tag/global.saved', label: 'Saved' },
        it.label && { id: 'user/1/tag/0a', label: it.label },
      ].filter(Boolean),
      origin: { streamId: `feed/${feedUrl}` },
    })),
  Miniflux: (entries, feedUrl) => ({
    total: entries.length,
    entries: entries.map((it) => ({
      title: it.title,
      url: it.url,
      published_at: new Date(OLD).toISOString(),
      content: HTML,
      status: it.read ? 'read' : 'unread',
      starred: Boolean(it.saved),
      tags: ['by the publisher'],
      feed: { feed_url: feedUrl },
    })),
  }),
};

test("each reader's state arrives, whether the feed is polled or followed before the import or after it", async () => {
  const { freshet, site } = await startScene();
  const entries = [
    { title: 'one', read: true },
    { title: 'two', saved: true, label: 'a/b' },
    { title: 'three' },
    { title: 'gone', read: true, saved: true },
    { title: 'forgotten', read: true },
  ].map((it) => ({ ...it, url: `${site.origin}/${it.title}` }));
  const feed = rss(entries.slice(0, 3).map(({ title, url }) => ({ title, guid: title, link: url, date: OLD })));

  for (const [name, format] of Object.entries(FORMATS)) {
    const feedUrl = site.serve(`/${name}`, feed);
    const exported = file(format(entries, feedUrl));
    const wanted = ['gone read saved', 'one read', 'three', name === 'Miniflux' ? 'two saved' : 'two saved a/b'];
    const [early, late, last] = ['early', 'late', 'last'].map((it) =>
      clientsOf(freshet.url, undefined, `${name} ${it}`),
    );

    await early.collector.importOpml({ opml: opml([feedUrl]), ...ARCHIVE });
    expect(await early.feeds.importItems(exported), name).toMatchObject({
      matched: 0,
      created: 2,
      waiting: 2,
      rejected: 0,
    });
    await early.collector.collectFeeds({});
    expect(await early.feeds.importItems(exported), name).toMatchObject({ matched: 4, created: 0, waiting: 1 });

    const { feedLink } = await late.collector.addFeedLink({ url: feedUrl, ...ARCHIVE });
    expect(await statesIn(late), name).toEqual(['one', 'three', 'two']);
    expect(await late.feeds.importItems(exported), name).toMatchObject({ matched: 3, created: 1, waiting: 1 });

    await last.feeds.importItems(exported);
    await last.collector.addFeedLink({ url: feedUrl, ...ARCHIVE });
    for (const account of [early, late, last]) {
      expect(await statesIn(account), name).toEqual(wanted);
      expect(await statesIn(account, { feedLinkIds: [feedLink.id] }), name).toEqual(wanted.slice(1));
    }
    const { items } = await late.feeds.fetchFeeds({ saved: true, query: 'kept words', includeContent: true });
    expect(items, name).toMatchObject([
      { title: 'gone', contentHtml: '<p>Kept words</p>', time: { seconds: BigInt(OLD / 1000) } },
    ]);
  }
});

test('a guid of another feed, or a URL that many entries share, marks no stranger', async () => {
  const { freshet, site, subscribe } = await startScene();
  const link = `${site.origin}/show`;
  const feed = await subscribe(['1', '2', '3'].map((guid) => ({ title: `episode ${guid}`, guid, link })));
  const entries = [
    { guid: '1', title: 'elsewhere', starred: true, origin: { feedUrl: `${site.origin}/another` } },
    { title: 'episode 2', url: link, starred: true, feed: { feed_url: site.origin + feed.path } },
    { title: 'episode 0', url: link, starred: true, feed: { feed_url: site.origin + feed.path } },
  ];
  expect(await freshet.feeds.importItems(file(entries))).toMatchObject({ matched: 1, created: 2 });
  expect(await freshet.feeds.importItems(file(entries))).toMatchObject({ matched: 3, created: 0 });
  expect(await statesIn(freshet)).toEqual([
    'elsewhere saved',
    'episode 0 saved',
    'episode 1',
    'episode 2 saved',
    'episode 3',
  ]);
});

test('a starred entry whose URL or guid the publisher has since reused stays itself', async () => {
  const { freshet, site, subscribe } = await startScene();
  const entry = (title, guid, path) => ({ title, guid, link: site.origin + path });
  const feed = await subscribe([entry('outage', 'a', '/status'), entry('old', '7', '/old')]);
  await freshet.feeds.updateItems({ itemIds: feed.items.map((item) => item.id), saved: true });
  const { json } = await freshet.feeds.exportItems({});

  const { freshet: moved } = await startScene();
  await moved.feeds.importItems({ json });
  await moved.add(site.serve(feed.path, rss([entry('repair', 'b', '/status'), entry('new', '7', '/new')])));
  expect(await statesIn(moved)).toEqual(['new', 'old saved', 'outage saved', 'repair']);
});

test('a file that is cut short or of another kind changes nothing, and an unfit entry is named', async () => {
  const { freshet } = await startScene();
  const good = { guid: 'a', title: 'Café\0', starred: 1 };
  const failure = (text) => failureOf(freshet.feeds.importItems({ json: Buffer.from(text) }));
  expect(await failure(JSON.stringify([good, good]).slice(0, -9))).toMatch(/^InvalidArgument: json is cut short/);
  expect(await failure('<opml/>')).toMatch(/json is not JSON/);
  expect(await failure('['.repeat(100))).toMatch(/json is nested over/);
  expect(await failure(`[{"content":"${'x'.repeat(17 * 2 ** 20)}"}]`)).toMatch(/json has an entry of over 16 MB/);
  expect(await failure(Buffer.from(JSON.stringify([good]), 'latin1'))).toMatch(/its bytes are not UTF-8/);
  const [folder, content] = [`http://127.0.0.1/${'p'.repeat(1900)}`, '<a href=x>a</a>'.repeat(300)];
  const growing = range(40).map((n) => ({ url: `${folder}/${n}`, title: `${n}`, starred: true, content }));
  expect(await failure(JSON.stringify({ entries: growing }))).toMatch(/json grows too large/);
  expect(await failure('')).toMatch(/json is empty/);
  expect(await failure('{"name":"a package"}')).toMatch(/no list of items/);
  expect(await failure('{"items":[{"id":"1","url":"http://127.0.0.1/a"}]}')).toMatch(/not an export of FreshRSS/);
  expect((await freshet.collector.listFeedLinks({})).feedLinks).toEqual([]);

  const text = JSON.stringify([good, null, { ...good, guid: 'b', note: 'x'.repeat(10_001) }]);
  expect(await freshet.feeds.importItems({ json: Buffer.from(`\ufeff${text}`, 'utf16le') })).toMatchObject({
    created: 1,
    rejected: 2,
    reasons: ['entry 2 has no link and no guid', 'entry 3 has a note of over 10000 characters'],
  });
  expect(await statesIn(freshet)).toEqual(['Café saved']);
});

test("FreshRSS's escapes are undone in authors and labels, as in titles, but our own text is left alone", async () => {
  const { freshet } = await startScene();
  const item = (guid) => ({ guid, title: 'Q&amp;A', author: ';Ann &amp; Bob', categories: ['user/-/label/R&amp;D'] });
  await freshet.feeds.importItems(file({ items: [item('theirs')] }));
  await freshet.feeds.importItems(file({ generator: 'Freshet', items: [item('ours')] }));
  const labelled = async (label) => (await freshet.feeds.fetchFeeds({ label })).items;
  expect(await labelled('R&D')).toMatchObject([{ title: 'Q&A', author: 'Ann & Bob' }]);
  expect(await labelled('R&amp;D')).toMatchObject([{ title: 'Q&amp;A' }]);
});

test('a large file is read in pieces by every protocol, as if it were whole', async () => {
  const { freshet } = await startScene();
  const entry = (n) => ({ guid: `${n}`, title: `${n} é?>>~ 釣り`, url: `http://127.0.0.1/${n}`, status: 'read' });
  // The first entry is listed again in another batch, and the last shares a URL with the second.
  const entries = [
    entry(0),
    { ...entry(1), starred: true },
    ...range(5100).map((n) => entry(n + 2)),
    { ...entry(0), status: 'unread', starred: true },
    { ...entry(1), guid: 'other', title: 'Other', starred: true },
  ];
  const { json } = file({ entries });
  const escaped = json.toString('base64').replaceAll('/', '\\/').replaceAll('+', '\\u002B');
  const post = (body) =>
    fetch(`${freshet.url}/freshet.v1.FeedsService/ImportItems`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    }).then((response) => response.json());

  expect(await failureOf(freshet.feeds.importItems({ json: json.subarray(0, -2) }))).toMatch(/json is cut short/);
  expect(await post(`{"json":"${escaped}`)).toMatchObject({ message: 'json must be the file in base64' });
  expect(await post(`{"json":"${escaped}","jsno":1}`)).toMatchObject({ message: expect.stringContaining('jsno') });
  expect(await statesIn(freshet)).toEqual([]);

  expect(await post(`{ "json" : "${escaped}" }`)).toEqual({ created: 3, waiting: 5100 });
  expect(await statesIn(freshet)).toEqual(['0 é?>>~ 釣り read saved', '1 é?>>~ 釣り read saved', 'Other read saved']);
  for (const createTransport of [createConnectTransport, createGrpcTransport]) {
    const feeds = createClient(FeedsService, createTransport({ baseUrl: freshet.url, httpVersion: '2' }));
    expect(await feeds.importItems({ json })).toMatchObject({ matched: 3, created: 0, waiting: 5100 });
  }
});

test('a saved page is one item of a link that is never polled, and goes once it is unsaved', async () => {
  const { freshet, site } = await startScene();
  site.serve('/robots.txt', { body: 'User-agent: *\nDisallow: /closed' });
  const url = site.serve('/essay', page({ title: 'An essay' }));
  const { item } = await freshet.feeds.saveUrl({ url });
  expect(item).toMatchObject({
    title: 'An essay',
    url,
    saved: true,
    feedTitle: 'Saved',
    contentHtml: expect.stringContaining('<p>'),
  });
  expect((await freshet.feeds.saveUrl({ url: site.serve('/essay?utm_source=again', page({})) })).item.id).toBe(item.id);
  expect(titles(await freshet.items({ query: 'essay' }))).toEqual(['An essay']);
  expect(await failureOf(freshet.feeds.saveUrl({ url: site.serve('/closed', page({})) }))).toMatch(
    /^PermissionDenied.*robots/,
  );
  expect(await failureOf(freshet.feeds.saveUrl({ url: 'essay' }))).toMatch(/url must be an absolute/);

  expect(await freshet.link(item.feedLinkId)).toMatchObject({
    url: 'freshet://saved/',
    isPrivate: true,
    unreadCount: 1,
  });
  expect((await freshet.collector.collectFeeds({ feedLinkIds: [item.feedLinkId] })).total).toBe(0);
  const repoint = { feedLinkId: item.feedLinkId, url: site.serve('/feed', rss([{ title: 'a' }])) };
  expect(await failureOf(freshet.collector.updateFeedLink(repoint))).toMatch(/never polled/);
  await freshet.collector.removeFeedLink({ feedLinkId: item.feedLinkId });
  const { item: second } = await freshet.feeds.saveUrl({ url: site.serve('/second', page({ title: 'Second' })) });
  expect(second.feedLinkId).toBe(item.feedLinkId);

  await freshet.feeds.updateItems({ itemIds: [item.id], saved: false });
  await freshet.clock.advance(9 * DAY);
  await expect.poll(async () => titles(await freshet.db.execute('select title from items'))).toEqual(['Second']);
});

test('an export, imported into an empty account, gives the same feeds, channels, state, labels and notes', async () => {
  const { freshet, site, subscribe } = await startScene();
  const entry = (title) => ({ title, guid: title, link: `${site.origin}/${encodeURIComponent(title)}`, date: OLD });
  const blog = await subscribe(['a', 'b &amp; c', 'd', 'both'].map(entry), { ...ARCHIVE, channels: ['Blogs'] });
  const other = await subscribe([entry('both'), { title: 'no link', guid: '1' }], ARCHIVE);
  const left = await subscribe([{ ...entry('left'), content: '<p>Still <b>here</b></p>' }], ARCHIVE);
  const update = (feed, title, change) => freshet.feeds.updateItems({ itemIds: [feed.itemId(title)], ...change });
  await freshet.feeds.markRead({ feedLinkIds: [blog.id] });
  await update(blog, 'a', { read: false, addLabels: ['x/y', '釣り'] });
  await update(blog, 'd', { note: ' "so"\n<b>true</b> ' });
  await update(other, 'no link', { saved: true });
  await update(left, 'left', { saved: true, read: true });
  await freshet.collector.removeFeedLink({ feedLinkId: left.id });
  await freshet.feeds.saveUrl({ url: site.serve('/essay', page({ title: 'An essay' })) });
  await freshet.collector.updateChannel({ channel: 'Words', query: 'both', allLinks: true });

  const copy = clientsOf(freshet.url, undefined, 'copy');
  await copy.collector.importOpml({ opml: (await freshet.collector.exportOpml({})).opml });
  const { json } = await freshet.feeds.exportItems({});
  expect(await copy.feeds.importItems({ json })).toMatchObject({ matched: 5, created: 2, rejected: 0, waiting: 0 });
  expect(await freshet.feeds.importItems({ json })).toMatchObject({ matched: 7, created: 0 });

  async function libraryOf(account) {
    const { items } = await account.feeds.fetchFeeds({ saved: true, includeContent: true });
    return {
      opml: Buffer.from((await account.collector.exportOpml({})).opml).toString(),
      feeds: await Promise.all([blog, other].map(({ id }) => statesIn(account, { feedLinkIds: [id] }))),
      saved: items.map((it) => [stateOf(it), it.url, it.guid, it.time, it.description, it.contentHtml]),
      labels: (await account.feeds.listLabels({})).labels,
    };
  }
  const library = await libraryOf(freshet);
  expect(library.feeds[1]).toEqual(['both', 'no link saved']);
  expect(library.saved).toHaveLength(3);
  expect(await libraryOf(copy)).toEqual(library);
});

test('an article that moved out into Saved comes back to the item that it was made from', async () => {
  const { freshet, site, subscribe } = await startScene();
  const entry = (title) => ({ title, link: `${site.origin}/${title}`, date: OLD });
  await subscribe([entry('a')], ARCHIVE);
  const blog = await subscribe(
    [{ ...entry('a'), guid: 'a' }, entry('b'), { title: 'c', guid: '1' }, entry('d')],
    ARCHIVE,
  );
  await freshet.feeds.updateItems({ itemIds: ['a', 'b', 'c'].map(blog.itemId), saved: true });

  const away = clientsOf(freshet.url, undefined, 'away');
  await away.feeds.importItems({ json: (await freshet.feeds.exportItems({})).json });
  await away.feeds.saveUrl({ url: site.serve('/d', page({ title: 'd' })) });
  await away.feeds.updateItems({ itemIds: (await away.items()).map((item) => item.id), addLabels: ['away'] });
  const { json } = await away.feeds.exportItems({});
  expect(await freshet.feeds.importItems({ json })).toMatchObject({ matched: 3, created: 1 });
  expect(await freshet.feeds.importItems({ json })).toMatchObject({ matched: 4, created: 0 });
  expect(await statesIn(freshet)).toEqual(['a', 'a saved away', 'b saved away', 'c saved away', 'd', 'd saved away']);
});

test("a URL that inherited a feed's key is hidden from read-only callers after a move too", async () => {
  const { freshet, site } = await startScene(TOKENS);
  const [old, moved] = ['old', 'default'].map((name) => clientsOf(freshet.url, TOKENS.FRESHET_ADMIN_TOKEN, name));
  const { items } = await old.collector.addFeedLink({
    url: site.serve('/k3y/feed', rss([{ title: 'a', link: 'post' }])),
  });
  await old.feeds.updateItems({ itemIds: [items[0].id], saved: true });
  await moved.feeds.importItems({ json: (await old.feeds.exportItems({})).json });
  const urlsFor = async ({ feeds }) => (await feeds.fetchFeeds({ saved: true })).items.map((item) => item.url);
  expect(await urlsFor(moved)).toEqual([`${site.origin}/k3y/post`]);
  expect(await urlsFor(clientsOf(freshet.url, TOKENS.FRESHET_READ_TOKEN))).toEqual(['']);
});

test('a large export comes in several whole files', async () => {
  const { freshet } = await startScene();
  const content = `<p>${'x'.repeat(400_000)}</p>`;
  await freshet.feeds.importItems(file(range(40).map((n) => ({ guid: `${n}`, starred: 1, content }))));
  const first = await freshet.feeds.exportItems({});
  const second = await freshet.feeds.exportItems({ pageToken: first.nextPageToken });
  const guids = [first, second].flatMap(({ json }) => JSON.parse(Buffer.from(json)).items.map((item) => item.guid));
  const asJson = await fetch(`${freshet.url}/freshet.v1.FeedsService/ExportItems?encoding=json&message={}`);
  const written = { json: Buffer.from(first.json).toString('base64'), nextPageToken: first.nextPageToken };
  expect(isDeepStrictEqual(await asJson.json(), written)).toBe(true);
  expect([guids, second.nextPageToken]).toEqual([range(40).map(String), '']);
});

test('a JSON request that is large by its values, and not by its file, is refused before it is parsed', async () => {
  const { freshet } = await startScene();
  const body = `{"json":"","more":[${'[],'.repeat(200_000)}[]]}`;
  for (const rpc of ['FeedsService/ImportItems', 'CollectorService/ImportOpml']) {
    for (const encoding of ['identity', 'gzip']) {
      const response = await fetch(`${freshet.url}/freshet.v1.${rpc}`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', 'content-encoding': encoding },
        body: encoding === 'gzip' ? gzipSync(body) : body,
      });
      expect(await response.json()).toMatchObject({ message: expect.stringContaining('too many values') });
    }
  }
});
