import { DAY, HOUR, MINUTE } from '@freshet/base/clock';
import { clientsOf, opml, rss, startFreshet } from '@freshet/testkit';
import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { range, TOKENS } from '../scenes.ts';
import { appAt, hexId, label, logIn, longId, READ, READING_LIST, STARRED, startAppScene } from './scene.ts';

test('an app signs in with an account and its key, until the key is revoked', async () => {
  const { freshet, ann, key, apiKey, app } = await startAppScene();
  const logInBy = (query: string, body?) =>
    fetch(`${freshet.url}/api/greader.php/accounts/ClientLogin${query}`, { method: body ? 'POST' : 'GET', body });
  const multipart = new FormData();
  multipart.set('Email', 'ann');
  multipart.set('Passwd', key);

  for (const response of [await logInBy(`?Email=ann&Passwd=${key}`), await logInBy('', multipart)])
    expect(await response.text()).toBe(`SID=${key}\nLSID=${key}\nAuth=${key}\n`);
  const wrong = [`bob&Passwd=${key}`, 'ann&Passwd=guess', 'ann', `default&Passwd=${TOKENS.FRESHET_ADMIN_TOKEN}`];
  for (const rest of wrong) expect((await logInBy(`?Email=${rest}`)).status).toBe(401);

  expect(await app.get('token')).toBe(key);
  expect(await app.post('user-info', { T: 'x' })).toMatchObject({ userName: 'ann', userId: expect.any(String) });
  expect(await appAt(freshet.url).post('user-info', { T: key })).toMatchObject({ userName: 'ann' });
  expect(await appAt(freshet.url, 'wrong').post('user-info', { T: key })).toMatch(/^401/);
  expect(await appAt(freshet.url).get('user-info')).toMatch(/^401 Sign in/);

  await ann.accounts.revokeApiKey({ apiKeyId: apiKey.id });
  const refused = await app.send('subscription/list');
  expect([refused.status, refused.headers.get('x-reader-google-bad-token')]).toEqual([401, 'true']);
});

test('a server without tokens lets in its one account, and no key reaches a log or a metric', async () => {
  const open = await startFreshet();
  const local = await logIn(open.url, 'default', 'any thing');
  expect(await local.get('user-info')).toMatchObject({ userName: 'default' });
  const misnamed = await fetch(`${open.url}/accounts/ClientLogin?Email=ann&Passwd=any`);
  expect(await misnamed.text()).toContain('its one user name is "default"');

  const freshet = await startFreshet({ ...TOKENS, FRESHET_LOG_LEVEL: 'debug' });
  const { key } = await freshet.accounts.createApiKey({});
  await fetch(`${freshet.url}/accounts/ClientLogin?Email=default&Passwd=${key}`);
  for (const path of ['token', 'subscription/import', 'stream/contents/nothing', 'nothing'])
    await appAt(freshet.url).post(path, {}, { T: key });
  await expect.poll(() => freshet.logs.filter((line) => line.route).length).toBe(5);
  const metrics = await fetch(`${freshet.url}/metrics`, {
    headers: { authorization: `Bearer ${TOKENS.FRESHET_ADMIN_TOKEN}` },
  });
  const recorded = JSON.stringify(freshet.logs) + (await metrics.text());
  expect(recorded).toContain('route="/reader/api/0/token"');
  expect(recorded).not.toContain(key.slice(3));
});

test('an item has every field, under an id of 14 digits in any of its forms', async () => {
  const { freshet, site, subscribe, item, mark, app } = await startAppScene();
  await freshet.db.execute(sql`select setval(pg_get_serial_sequence('items', 'id'), 57000000000015)`);
  const date = Date.now() - 30 * HOUR;
  const xml = `<author>Bea</author><enclosure url="${site.origin}/a.mp3" type="audio/mpeg" length="9"/>`;
  const full = { title: 'full', link: `${site.origin}/full`, date, content: '<p>One</p><script>x</script>', xml };
  const feed = await subscribe('/news', [full], { channels: ['Daily'] });
  await mark('full', { read: true, saved: true, addLabels: ['a/b+c'] });
  const { id, fetchedAt } = await item('full');
  const arrival = Number(fetchedAt.seconds) * 1000 + fetchedAt.nanos / 1e6;

  expect(await app.ids({})).toEqual(['57000000000016']);
  const forms = [id, hexId(id), longId(id), longId(id).replace(/\/0+/, '/')];
  for (const form of forms) {
    expect(await app.contents([form, '7', '-5', 'ffffffffffffffff'])).toEqual([
      {
        id: longId(id),
        title: 'full',
        author: 'Bea',
        published: Math.floor(date / 1000),
        crawlTimeMsec: `${arrival}`,
        timestampUsec: `${arrival}000`,
        canonical: [{ href: full.link }],
        alternate: [{ href: full.link, type: 'text/html' }],
        summary: { content: '<p>One</p>' },
        categories: [READING_LIST, label('Daily'), label('a/b+c'), READ, STARRED],
        origin: { streamId: feed.stream, title: 'news', htmlUrl: `${site.origin}/home` },
        enclosure: [{ href: `${site.origin}/a.mp3`, type: 'audio/mpeg', length: 9 }],
      },
    ]);
  }
  expect(await app.post('stream/items/contents', { i: '7' })).toEqual({
    id: READING_LIST,
    updated: expect.any(Number),
    items: [],
  });
  expect(await app.post('stream/items/contents', { i: 'seven' })).toMatch(/^400 i is no item id/);

  await app.post('subscription/edit', { ac: 'edit', s: feed.stream, t: 'AT&T <b> 1 < 2 &amp;' });
  expect((await app.get('subscription/list')).subscriptions[0].title).toBe('AT&T ＜b> 1 < 2 ＆amp;');
});

test('streams go by arrival, past the display age but within filters and retention, and unknown ones fail', async () => {
  const { freshet, ann, subscribe, mark, app } = await startAppScene();
  const news = await subscribe('/news', ['first'], { channels: ['a/b+c'], overrides: { filter: '-advert' } });
  await news.publish(['advert', 'first']);
  const blog = await subscribe('/blog', ['second']);
  freshet.clock.advance(30 * HOUR);
  const between = Math.floor((freshet.clock.now() - MINUTE) / 1000);
  await news.publish([{ title: 'backdated', guid: 'b', date: Date.now() - HOUR }, 'first']);
  await mark('first', { read: true });
  await mark('second', { saved: true, addLabels: ['keep'] });
  await ann.collector.updateChannel({ channel: 'Seconds', allLinks: true, query: 'second' });

  const cases = [
    [{ n: 1 }, 'backdated second first'],
    [{ n: 2, r: 'o' }, 'first second backdated'],
    [{ n: 1e9, ot: between }, 'backdated'],
    [{ n: 'many', ot: 0, nt: between }, 'second first'],
    [{ xt: READ }, 'backdated second'],
    [{ xt: [READ, STARRED] }, 'backdated'],
    [{ it: READ }, 'first'],
    [{ s: READ }, 'first'],
    [{ s: READ, xt: READ }, ''],
    [{ s: 'user/42/state/com.google/starred' }, 'second'],
    [{ s: news.stream }, 'backdated first'],
    [{ s: `feed/${blog.url}` }, 'second'],
    [{ s: label('a/b+c'), xt: READ }, 'backdated'],
    [{ s: label('keep') }, 'second'],
    [{ s: label('Seconds') }, 'second'],
  ];
  for (const [query, expected] of cases)
    expect((await app.titles(query)).join(' '), JSON.stringify(query)).toBe(expected);
  for (const path of [label('a/b+c'), encodeURIComponent(label('a/b+c'))])
    expect(await app.get(`stream/contents/${path}`)).toMatchObject({ id: label('a/b+c'), items: { length: 2 } });

  const { unreadcounts } = await app.get('unread-count');
  expect(Object.fromEntries(unreadcounts.map(({ id, count }) => [id, count]))).toEqual({
    [news.stream]: 1,
    [blog.stream]: 1,
    [label('a/b+c')]: 1,
    [label('Seconds')]: 1,
    [label('keep')]: 1,
    [READING_LIST]: 2,
  });

  for (const s of ['feed/999', 'feed/http://127.0.0.1/none', label('none'), label(''), `${READ}er`, 'splice/1']) {
    expect(await app.get('stream/items/ids', { s }), s).toMatch(/^404/);
    expect(await app.post('mark-all-as-read', { s }), s).toMatch(/^404/);
  }
  for (const query of [{ c: '20' }, { ot: 'monday' }, { xt: news.stream }, { s: label('\0') }])
    expect(await app.get('stream/contents', query)).toMatch(/^400/);
  expect(await app.get('stream/contents/%FF')).toMatch(/^400/);
  expect(await app.get('preference/list')).toMatch(/^404/);
  expect(await app.get('mark-all-as-read', { s: READING_LIST })).toMatch(/^404/);

  await app.post('subscription/edit', { ac: 'unsubscribe', s: blog.stream });
  freshet.clock.advance(8 * DAY);
  await expect.poll(() => app.ids({})).toEqual([]);
  expect(await app.titles({ s: STARRED })).toEqual(['second']);
});

test('marks apply to any number of ids, and marking all spares what arrived later', async () => {
  const { freshet, subscribe, item, app } = await startAppScene();
  const news = await subscribe('/news', ['a'], { channels: ['Daily'] });
  await subscribe('/blog', ['b']);
  await subscribe('/more', ['c']);
  const [a, b, c] = await app.ids({ r: 'o' });

  const expired = range(2500).map((n) => String(1e6 + n));
  const ignored = ['like', 'broadcast', 'tracking-kept-unread'].map((state) => `user/-/state/com.google/${state}`);
  expect(await app.post('edit-tag', { i: [...expired, a], a: [READ, STARRED, label('x'), ...ignored] })).toBe('OK');
  expect(await item('a')).toMatchObject({ read: true, saved: true, labels: ['x'] });
  await app.post('edit-tag', { i: a, a: 'user/-/state/com.google/kept-unread', r: [STARRED, label('x')] });
  expect(await item('a')).toMatchObject({ read: false, saved: false, labels: [] });
  expect(await app.post('edit-tag', { i: a, a: `${READ}er` })).toMatch(/^404/);

  const markAll = async (fields) => `${await app.post('mark-all-as-read', fields)} ${await app.titles({ xt: READ })}`;
  const [{ timestampUsec }] = await app.contents([a]);
  freshet.clock.advance(HOUR);
  await news.publish([{ title: 'late', guid: 'late', date: Date.now() - DAY }, 'a']);
  await app.post('edit-tag', { i: b, a: STARRED });
  await app.post('edit-tag', { i: c, a: label('x') });
  expect(await markAll({})).toBe('400 s is required late,c,b,a');
  expect(await markAll({ s: READ })).toBe('OK late,c,b,a');
  expect(await markAll({ s: STARRED, ts: timestampUsec })).toBe('OK late,c,b,a');
  expect(await markAll({ s: label('Daily'), ts: timestampUsec })).toBe('OK late,c,b');
  expect(await markAll({ s: STARRED })).toBe('OK late,c');
  expect(await markAll({ s: label('x') })).toBe('OK late');
  expect(await markAll({ s: READING_LIST, ts: Math.floor(Date.now() / 1000) })).toBe('OK late');
  expect(await markAll({ s: READING_LIST })).toBe('OK ');
});

test('what a neighbour had collected arrives with the subscription, for a sync and for marking all', async () => {
  const { freshet, site, ann, subscribe, app } = await startAppScene();
  const url = site.serve('/shared', rss([{ title: 'shared', guid: 's' }]));
  await clientsOf(freshet.url, TOKENS.FRESHET_ADMIN_TOKEN, 'bob').collector.addFeedLink({ url });
  await subscribe('/news', ['seen']);
  freshet.clock.advance(HOUR);
  const lastSync = Math.floor((freshet.clock.now() - MINUTE) / 1000);
  await ann.collector.addFeedLink({ url });

  expect([await app.titles({ ot: lastSync }), await app.titles({ nt: lastSync })]).toEqual([['shared'], ['seen']]);
  await app.post('mark-all-as-read', { s: READING_LIST, ts: lastSync });
  const { items } = await app.get('stream/contents', { xt: READ });
  expect(items).toMatchObject([{ title: 'shared' }]);
  const [{ id, timestampUsec }] = items;
  expect((await app.get('unread-count')).unreadcounts.at(-1).newestItemTimestampUsec).toBe(timestampUsec);
  await app.post('edit-tag', { i: id, a: STARRED });
  expect(await app.titles({ s: STARRED, ot: lastSync })).toEqual(['shared']);
  await app.post('mark-all-as-read', { s: READING_LIST, ts: timestampUsec });
  expect(await app.ids({ xt: READ })).toEqual([]);
});

test('feeds, folders and labels are added, moved, renamed and removed', async () => {
  const { site, ann, item, mark, app } = await startAppScene();
  const [one, two, three] = ['one', 'two', 'three'].map((title) =>
    site.serve(`/${title}`, rss([{ title, guid: title }], { title })),
  );
  const edit = (fields) => app.post('subscription/edit', fields);
  const listed = async () =>
    (await app.get('subscription/list')).subscriptions.map(
      (it) => `${it.title}: ${it.categories.map(({ label }) => label)}`,
    );

  const added = await app.post('subscription/quickadd', { quickadd: one });
  expect(added).toEqual({
    numResults: 1,
    query: one,
    streamId: expect.stringMatching(/^feed\/\d+$/),
    streamName: 'one',
  });
  expect(await app.post('subscription/quickadd', { quickadd: `${site.origin}/none` })).toEqual({
    numResults: 0,
    error: expect.stringContaining('404'),
  });
  const s = added.streamId;
  expect(await edit({ ac: 'subscribe', s: `feed/${two}`, t: 'Second', a: [label('A'), label('B')] })).toBe('OK');
  await edit({ ac: 'edit', s, t: 'one', a: label('A') });
  expect((await ann.collector.listFeedLinks({})).feedLinks[0].overrides.title).toBeUndefined();
  await edit({ ac: 'edit', s: [s, `feed/${two}`], t: 'First', a: label('C') });
  expect(await listed()).toEqual(['First: C', 'Second: A,B,C']);
  await edit({ ac: 'edit', s: `feed/${two}`, a: label('D'), r: label('A') });
  expect(await edit({ ac: 'edit', s: 'feed/999' })).toMatch(/^404/);
  expect(await edit({ ac: 'rename', s })).toMatch(/^400/);

  await mark('one', { addLabels: ['old', 'gone'] });
  expect(await app.post('rename-tag', { s: label('C'), dest: label('E') })).toBe('OK');
  expect(await app.post('rename-tag', { s: label('old'), dest: label('new') })).toBe('OK');
  expect(await app.post('rename-tag', { s: label('new'), dest: label('E') })).toMatch(
    /^400 "E" is the name of a folder/,
  );
  expect(await app.post('rename-tag', { s: label('E'), dest: label('new') })).toMatch(
    /^400 "new" is the name of a tag/,
  );
  expect(await app.post('disable-tag', { s: [label('B'), label('gone')] })).toBe('OK');
  expect(await app.post('disable-tag', { s: label('gone') })).toBe('OK');
  expect(await app.post('disable-tag', { s: label(' ') })).toMatch(/^400/);
  expect((await item('one')).labels).toEqual(['new']);
  expect((await app.get('tag/list')).tags).toEqual([
    { id: STARRED },
    { id: label('D'), type: 'folder' },
    { id: label('E'), type: 'folder' },
    { id: label('new'), type: 'tag' },
  ]);

  expect(await (await app.send('subscription/import', {}, opml([three]))).text()).toBe('OK');
  expect((await app.send('subscription/import', {}, 'no OPML')).status).toBe(400);
  await edit({ ac: 'unsubscribe', s });
  expect(await listed()).toEqual(['Second: D,E', ': ']);
  expect(await app.get('subscription/export')).toContain(`xmlUrl="${three}"`);
});

test("a read-only key changes nothing and sees no address, and nobody reaches another account's things", async () => {
  const { freshet, ann, subscribe, item, mark, app } = await startAppScene();
  const secret = 'k3y0fTheFeed9x7Qw2Lm';
  const entries = ['a', { title: 'b', link: 'b.html', content: '<p><a href="more.html">More</a></p>' }];
  const feed = await subscribe(`/news/${secret}/feed.xml`, entries, { channels: ['Daily'] });
  await mark('a', { addLabels: ['x'] });
  const { id } = await item('a');
  const everything = async (as) =>
    JSON.stringify([
      await as.get('subscription/list'),
      await as.get('tag/list'),
      (await as.get('stream/contents')).items,
    ]);
  const before = await everything(app);
  const writes = [
    ['edit-tag', { i: id, a: READ }],
    ['mark-all-as-read', { s: feed.stream }],
    ['rename-tag', { s: label('x'), dest: label('y') }],
    ['disable-tag', { s: label('Daily') }],
    ['subscription/edit', { ac: 'edit', s: feed.stream, t: 'Mine' }],
    ['subscription/edit', { ac: 'unsubscribe', s: feed.stream }],
  ];

  const reader = await logIn(freshet.url, 'ann', (await ann.accounts.createApiKey({ readOnly: true })).key);
  const others = [['subscription/quickadd', { quickadd: feed.url }], ['subscription/import'], ['subscription/export']];
  for (const [path, fields] of [...writes, ...others]) expect(await reader.post(path, fields), path).toMatch(/^403/);
  expect(await reader.ids({ s: feed.stream })).toHaveLength(2);
  expect(await reader.get('stream/contents', { s: `feed/${feed.url}` })).toMatch(/^404/);
  expect(before).toContain(`${secret}/more.html`);
  expect(await everything(reader)).not.toContain(secret);

  const { key } = await clientsOf(freshet.url, TOKENS.FRESHET_ADMIN_TOKEN, 'bob').accounts.createApiKey({});
  const bob = await logIn(freshet.url, 'bob', key);
  for (const [path, fields] of writes)
    expect(await bob.post(path, fields)).toMatch(['edit-tag', 'disable-tag'].includes(path) ? 'OK' : /^404/);
  expect([await bob.ids({}), await bob.contents([id])]).toEqual([[], []]);
  expect(await everything(app)).toBe(before);
});

test('a later page shows a mark that was made after the first, and ends with what has arrived since', async () => {
  const { subscribe, mark, app } = await startAppScene();
  const feed = await subscribe('/news', ['a']);
  for (const title of ['b', 'c']) await feed.publish([title]);
  const secondPageOn = async (query) => ({ ...query, c: (await app.get('stream/items/ids', query)).continuation });

  const unread = await secondPageOn({ n: 1, xt: READ });
  await mark('b', { read: true });
  expect(await app.titles(unread)).toEqual(['a']);
  const oldestFirst = await secondPageOn({ n: 1, r: 'o' });
  await feed.publish(['d']);
  expect(await app.titles(oldestFirst)).toEqual(['b', 'c', 'd']);
});

test('a list that is asked for again shows every change since, whatever neighbours do meanwhile', async () => {
  const { freshet, site, ann, subscribe, mark, app } = await startAppScene();
  const feed = await subscribe('/news', ['a', 'b']);
  const unread = async () => (await app.ids({ xt: READ, n: 1 })).length;
  const bob = clientsOf(freshet.url, TOKENS.FRESHET_ADMIN_TOKEN, 'bob');
  const changes = [
    [2, () => bob.collector.addFeedLink({ url: site.serve('/other', rss([{ title: 'theirs' }])) })],
    [4, () => feed.publish(['c', 'd'])],
    [3, () => mark('a', { read: true })],
    [2, () => ann.collector.updateFeedLink({ feedLinkId: feed.id, overrides: { filter: '-title:b' } })],
    [0, () => ann.collector.removeFeedLink({ feedLinkId: feed.id })],
    [1, () => subscribe('/more', ['e'])],
  ];
  expect(await unread()).toBe(2);
  for (const [count, change] of changes) {
    await change();
    expect(await unread()).toBe(count);
  }
  freshet.clock.advance(8 * DAY);
  await expect.poll(unread).toBe(0);
});

test('contents that outgrow a batch come whole, compressed or not', async () => {
  const { freshet, key, subscribe } = await startAppScene();
  const content = `<p>${'word '.repeat(60_000)}</p>`;
  await subscribe(
    '/long',
    range(9).map((n) => ({ title: `${n}`, guid: `${n}`, content })),
  );

  for (const [accepted, encoding] of Object.entries({
    'gzip;q=0': null,
    'deflate, gzip': 'gzip',
    'gzip, br;q=0.9': 'br',
  })) {
    const headers = { authorization: `GoogleLogin auth=${key}`, 'accept-encoding': accepted };
    const response = await fetch(`${freshet.url}/reader/api/0/stream/contents`, { headers });
    expect(response.headers.get('content-encoding')).toBe(encoding);
    expect((await response.json()).items.map((item) => item.summary.content === content)).toEqual(
      range(9).map(() => true),
    );
  }
});
