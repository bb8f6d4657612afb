import { DAY, HOUR } from '@freshet/base/clock';
import { expect, test } from 'vitest';
import { range } from '../scenes.ts';
import { appAt, hexId, label, logIn, longId, READ, READING_LIST, STARRED, startAppScene } from './scene.ts';

// Each test makes the calls of one app's sync, in that app's spelling, and checks what that app breaks without.

const UNREAD = { s: READING_LIST, xt: READ };
const text = expect.any(String);
const secondsAgo = (ms: number) => Math.floor((Date.now() - ms) / 1000);

/** An account with one item that is read, one that is starred and labelled, and `count` more, past the display age. */
async function startAccount(count = 3, prefix = '') {
  const scene = await startAppScene();
  const { freshet, subscribe, mark, key } = scene;
  const blog = await subscribe('/blog', ['seen', 'starred'], { channels: ['Blogs'] });
  const news = await subscribe(
    '/news',
    range(count).map((n) => `n${n}`),
    { overrides: { archive: true } },
  );
  await mark('seen', { read: true });
  await mark('starred', { saved: true, addLabels: ['keep'] });
  freshet.clock.advance(2 * DAY);
  const app = await logIn(freshet.url + prefix, 'ann', key);
  const { subscriptions } = await app.get('subscription/list', { output: 'json' });
  const [seen, starred] = [(await scene.item('seen')).id, (await scene.item('starred')).id];
  return { ...scene, app, blog, news, subscriptions, seen, starred };
}

test('NetNewsWire: ids by 1,000 since its last sync, contents by 150, and edits by 1,000 long ids', async () => {
  const { freshet, app, blog, subscriptions, seen, starred } = await startAccount(1100);
  const { tags } = await app.get('tag/list');
  expect(tags.map((tag) => tag.id)).toContain(subscriptions[0].categories[0].id);
  const all = await app.ids({ s: READING_LIST, ot: secondsAgo(90 * DAY) });
  expect(new Set(all).size).toBe(1102);
  expect(await app.ids(UNREAD)).toEqual(all.filter((id) => id !== seen));
  expect(await app.ids({ s: STARRED })).toEqual([starred]);

  const T = await app.get('token');
  const items = await app.contents(all.map(longId), 150, { T });
  expect(items.map((item) => item.id)).toEqual(all.map(longId));
  expect(await app.post('stream/items/contents', { T, i: longId(seen) })).toMatchObject({
    id: text,
    updated: expect.any(Number),
    items: [
      {
        summary: { content: '<p>Of seen</p>' },
        categories: expect.arrayContaining([READ]),
        origin: { streamId: subscriptions[0].id },
      },
    ],
  });
  expect(await app.post('edit-tag', { T, a: READ, i: all.slice(0, 1000).map(longId) })).toBe('OK');
  expect(await app.ids(UNREAD)).toHaveLength(101);

  const ot = Math.floor(freshet.clock.now() / 1000);
  expect(await app.ids({ s: READING_LIST, ot })).toEqual([]);
  await blog.publish([{ title: 'backdated', guid: 'b', date: freshet.clock.now() - DAY }]);
  expect(await app.titles({ s: READING_LIST, ot })).toEqual(['backdated']);
});

test('Reeder: ids and continuations as strings, contents by bare hex, and T=x', async () => {
  const { app, item, starred } = await startAccount(20, '/api/greader.php');
  expect(await app.get('stream/items/ids', { ...UNREAD, n: 1 })).toEqual({
    itemRefs: [{ id: text }],
    continuation: expect.stringMatching(/^[\w-]+$/),
  });
  const unread = await app.ids({ ...UNREAD, n: 10_000 });
  expect((await app.contents(unread.map(hexId), 100, { T: 'x' })).map((it) => it.id)).toEqual(unread.map(longId));
  expect(await app.ids({ s: STARRED })).toEqual([starred]);
  expect(await app.post('edit-tag', { T: 'x', i: hexId(starred), r: STARRED })).toBe('OK');
  expect((await item('starred')).saved).toBe(false);
});

test("Read You: a month's read ids in both spellings, and decimal contents eight at once", async () => {
  const { app, seen, starred } = await startAccount(14);
  const ot = secondsAgo(30 * DAY);
  expect(await app.ids({ s: READ, ot })).toEqual([seen]);
  expect(await app.ids({ s: READING_LIST, it: READ, ot })).toEqual([seen]);
  expect(await app.ids({ s: STARRED })).toEqual([starred]);
  const wanted = [seen, ...(await app.ids(UNREAD))];
  expect((await app.contents(wanted, 2)).map((item) => item.id)).toEqual(wanted.map(longId));
});

test('Capy: typed tags, ids by 10,000, whole items, and a move that names only the new folder', async () => {
  const { app, blog, subscriptions, starred } = await startAccount(3, '/api/greader.php');
  expect((await app.get('tag/list')).tags.map((tag) => tag.type)).toEqual([undefined, 'folder', 'tag']);
  expect(subscriptions).toMatchObject([{ htmlUrl: text }, { htmlUrl: text }]);
  expect(await app.ids({ s: STARRED, n: 10_000 })).toEqual([starred]);
  expect(await app.ids({ s: label('keep'), n: 10_000 })).toEqual([starred]);
  const whole = {
    title: text,
    published: expect.any(Number),
    canonical: [{ href: text }],
    summary: { content: text },
    origin: { htmlUrl: text },
  };
  expect(await app.contents((await app.ids({ ...UNREAD, n: 10_000 })).map(longId), 250)).toMatchObject(
    range(4).map(() => whole),
  );

  await app.post('subscription/edit', { ac: 'edit', s: blog.stream, a: label('Moved') });
  expect((await app.get('subscription/list')).subscriptions[0].categories).toEqual([
    { id: label('Moved'), label: 'Moved' },
  ]);
});

test('FeedMe: counts, contents of a stream in the query, and an empty T', async () => {
  const { app, item, starred } = await startAccount();
  expect(await app.get('user-info')).toEqual({ userId: text, userName: 'ann', userProfileId: text, userEmail: text });
  expect((await app.get('tag/list')).tags).toHaveLength(3);
  expect(await app.ids({ s: STARRED })).toEqual([starred]);
  const first = await app.get('stream/contents', { ...UNREAD, ot: 0, n: 3 });
  const last = await app.get('stream/contents', { ...UNREAD, ot: 0, n: 3, c: first.continuation });
  expect([first.items.length, last.items.length, 'continuation' in last]).toEqual([3, 1, false]);
  const { max, unreadcounts } = await app.get('unread-count');
  expect([max, unreadcounts.at(-1)]).toEqual([
    4,
    { id: READING_LIST, count: 4, newestItemTimestampUsec: first.items[0].timestampUsec },
  ]);
  expect(await app.post('edit-tag', { T: '', i: longId(starred), a: READ })).toBe('OK');
  expect((await item('starred')).read).toBe(true);
});

test("Fluent Reader: streamless contents by arrival, from the first item's crawl time, and decimal edits", async () => {
  const { freshet, app, blog, news, item, seen, starred } = await startAccount();
  expect(await app.get('user-info')).toMatchObject({ userName: 'ann' });
  await news.publish(['latest']);
  const { items } = await app.get('stream/contents', { output: 'json', n: 125 });
  expect(items).toMatchObject({ length: 6, 0: { title: 'latest', canonical: [{ href: text }] } });

  freshet.clock.advance(HOUR);
  await blog.publish([{ title: 'backdated', guid: 'b', date: freshet.clock.now() - DAY }]);
  const next = await app.get('stream/contents', { n: 125, ot: Math.trunc(items[0].crawlTimeMsec / 1000) });
  expect(next.items).toMatchObject([{ title: 'backdated', canonical: [{ href: '' }] }, { title: 'latest' }]);
  expect([(await app.ids(UNREAD)).length, await app.ids({ s: STARRED })]).toEqual([6, [starred]]);
  expect(await app.post('edit-tag', { i: seen, r: READ })).toBe('OK');
  expect((await item('seen')).read).toBe(false);
});

test("RSS Guard's later versions: n=200000, contents by 9,999, and an edit in the query", async () => {
  const { app, news, seen } = await startAccount(3, '/api/greader.php');
  const year = { n: 200_000, ot: secondsAgo(365 * DAY) };
  expect(await app.ids({ s: READ, ...year })).toEqual([seen]);
  expect(await app.ids({ ...UNREAD, ...year })).toHaveLength(4);
  const items = await app.contents(
    range(9999).map((n) => longId(String(Number(seen) + 9998 - n))),
    9999,
  );
  expect(items.at(-1).id).toBe(longId(seen));
  expect(await app.post('subscription/edit', {}, { ac: 'edit', s: news.stream, t: 'Renamed' })).toBe('OK');
  expect((await app.get('subscription/list')).subscriptions[1].title).toBe('Renamed');
});

test("newsboat: each feed's contents by an encoded path, and several states in one edit", async () => {
  const { app, item, subscriptions, seen } = await startAccount();
  expect(subscriptions.map((it) => it.categories.length)).toEqual([1, 0]);
  const { items } = await app.get(`stream/contents/${encodeURIComponent(subscriptions[0].id)}`, { n: 20 });
  expect(items).toHaveLength(2);
  expect(items.find((it) => it.title === 'seen').categories).toEqual([READING_LIST, label('Blogs'), READ]);
  const a = ['kept-unread', 'tracking-kept-unread'].map((state) => `user/-/state/com.google/${state}`);
  expect(await app.post('edit-tag', { i: longId(seen), r: READ, a, ac: 'edit', T: await app.get('token') })).toBe('OK');
  expect((await item('seen')).read).toBe(false);
});

test('NewsFlash: T on every POST, and in the query of an import', async () => {
  const { freshet, site, app, blog, subscriptions, starred } = await startAccount();
  const T = await app.get('token');
  const byToken = appAt(freshet.url);
  expect(subscriptions[0].url).toBe(blog.url);
  const answer = await byToken.post('stream/items/contents', { T, i: starred });
  expect(answer).toEqual({
    id: text,
    updated: expect.any(Number),
    items: [expect.objectContaining({ origin: expect.objectContaining({ title: 'blog' }) })],
  });
  expect(await byToken.post('subscription/quickadd', { T, quickadd: blog.url })).not.toHaveProperty('error');
  const file = `<opml><body><outline text="New" xmlUrl="${site.origin}/new"/></body></opml>`;
  expect(await (await byToken.send('subscription/import', { T }, file)).text()).toBe('OK');
  expect((await app.get('subscription/list')).subscriptions.at(-1).title).toBe('New');
});
