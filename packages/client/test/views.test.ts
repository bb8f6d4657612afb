import 'fake-indexeddb/auto';
import { DAY, HOUR, MINUTE } from '@freshet/base/clock';
import { rss } from '@freshet/testkit';
import { IDBFactory } from 'fake-indexeddb';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { Code, createFreshet, createItemViews } from '../src/index.ts';
import { Outbox } from '../src/store/outbox.ts';
import { Storage } from '../src/store/storage.ts';
import { listenTo, startWithFeed, titles } from './setting.ts';

beforeEach(() => void vi.stubGlobal('indexedDB', new IDBFactory()));

const posts = (...names) => names.map((title, i) => ({ title, date: Date.now() - (i + 1) * HOUR }));

function openViews({ client, clock }, options = {}) {
  const views = createItemViews(client, { clock, ...options });
  onTestFinished(views.forget);
  return { ...views, show: (selection = {}) => listenTo(views.view(selection)) };
}

test('the same selection gives the same view', async () => {
  const { view } = openViews(await startWithFeed());
  expect(view({ query: 'a', read: false })).toBe(view({ read: false, channel: '', query: 'a' }));
  expect(view({ read: false })).not.toBe(view());
  expect(view({ maxAgeMs: Infinity })).not.toBe(view());
});

test('a view loads more, leaves changes beyond its end to later pages, and keeps its place when listed again', async () => {
  const setting = await startWithFeed(posts('a', 'b', 'c', 'd', 'e'));
  const all = openViews(setting, { pageSize: 2 }).show();
  await expect.poll(all.titles).toEqual(['a', 'b']);

  await setting.publish({ title: 'late', date: Date.now() - 10 * HOUR });
  await setting.publish({ title: 'new' });
  await expect.poll(all.titles).toEqual(['new', 'a', 'b']);
  await Promise.all([all.store.loadMore(), all.store.loadMore()]);
  expect(all.titles()).toEqual(['new', 'a', 'b', 'c', 'd']);

  await all.store.refresh();
  expect(all.titles()).toEqual(['new', 'a', 'b', 'c', 'd']);
  expect(all.snapshot).toMatchObject({ hasMore: true, isLoadingMore: false });
  await all.store.loadMore();
  expect(all.titles().slice(-2)).toEqual(['e', 'late']);
  expect(all.snapshot.hasMore).toBe(false);
});

test('a view grows no longer than maxItems', async () => {
  const all = openViews(await startWithFeed(posts('a', 'b', 'c', 'd')), { pageSize: 2, maxItems: 3 }).show();
  await expect.poll(all.titles).toHaveLength(2);
  await all.store.loadMore();
  expect([all.titles(), all.snapshot.hasMore]).toEqual([['a', 'b', 'c'], false]);
});

test('a search keeps its items while the server is away, and then gets the page that it missed', async () => {
  const setting = await startWithFeed(posts('heron one', 'reeds', 'heron two', 'heron three'));
  const search = openViews(setting, { pageSize: 2 }).show({ query: 'heron' });
  await expect.poll(search.titles).toEqual(['heron one', 'heron two']);

  setting.network.isDown = true;
  setting.network.cut();
  await search.store.loadMore();
  expect([search.titles(), search.snapshot.status]).toEqual([['heron one', 'heron two'], 'offline']);

  setting.network.isDown = false;
  await expect.poll(search.titles).toEqual(['heron one', 'heron two', 'heron three']);
  await setting.publish({ title: 'heron four' });
  await expect.poll(search.titles).toHaveLength(4);
  expect(search.snapshot.status).toBe('live');
});

test('a view shows its saved copy while the server hangs', async () => {
  const setting = await startWithFeed(posts('heron', 'reeds'));
  await openViews(setting).view({ query: 'heron' }).refresh();
  setting.network.hangs = true;
  const search = openViews(setting).show({ query: 'heron' });
  await expect.poll(search.titles).toEqual(['heron']);
  expect(search.snapshot.status).toBe('loading');
});

test("items leave by their own link's display age, and older ones can be asked for", async () => {
  const setting = await startWithFeed([...posts('today'), { title: 'yesterday', date: Date.now() - 30 * HOUR }]);
  const { server, publisher, clock } = setting;
  const views = openViews(setting, { refreshIntervalMs: 7 * DAY });
  const all = views.show();
  await expect.poll(all.titles).toEqual(['today']);
  expect(all.snapshot.olderItemsHidden).toBe(true);
  await expect.poll(views.show({ maxAgeMs: Infinity }).titles).toEqual(['today', 'yesterday']);

  const archive = rss([{ title: 'ancient', guid: 'ancient', date: Date.now() - 100 * DAY }]);
  await server.add(publisher.serve('/archive', archive), { overrides: { archive: true } });
  await expect.poll(all.titles).toEqual(['today', 'ancient']);

  server.clock.advance(23 * HOUR + MINUTE);
  clock.advance(23 * HOUR + MINUTE);
  const hurried = () => {
    clock.advance(5000);
    return all.titles();
  };
  await expect.poll(hurried).toEqual(['ancient']);
});

test('forgetting empties the views of every tab, and nothing is written back', async () => {
  const setting = await startWithFeed(posts('private'));
  const [here, there] = [openViews(setting), openViews(setting)];
  const [mine, theirs] = [here.show(), there.show({ query: 'private' })];
  await expect.poll(() => [mine.titles(), theirs.titles()]).toEqual([['private'], ['private']]);

  await here.forget();
  await expect.poll(() => theirs.snapshot).toMatchObject({ items: [], error: { code: Code.Unauthenticated } });
  expect(mine.snapshot).toMatchObject({ items: [], status: 'refused' });
  expect(setting.network.calls.every(({ signal }) => signal.aborted)).toBe(true);

  const calls = setting.network.calls.length;
  await theirs.store.save(await setting.server.items());
  await there.show({ read: false }).store.refresh();
  await expect(there.updateItems(['1'], { read: true })).rejects.toThrow('signed out');
  expect(setting.network.calls).toHaveLength(calls);
  expect(await indexedDB.databases()).toEqual([]);
});

test('a change of state shows in every view at once, and is undone when the server refuses it', async () => {
  const setting = await startWithFeed(posts('a', 'b'));
  const views = openViews(setting);
  const [all, unread] = [views.show(), views.show({ read: false })];
  await expect.poll(() => [all.titles().length, unread.titles().length]).toEqual([2, 2]);

  setting.network.refusal = 403;
  const change = views.updateItems([all.snapshot.items[0].id], { read: true });
  expect([all.snapshot.items[0].read, unread.titles()]).toEqual([true, ['b']]);
  expect(all.store.getSnapshot()).toBe(all.snapshot);
  await expect(change).rejects.toMatchObject({ code: Code.PermissionDenied });
  expect([all.snapshot.items[0].read, unread.titles()]).toEqual([false, ['a', 'b']]);
});

test('marks go in batches, outlast an outage and a reload, and are not lost with an unknown id', async () => {
  const setting = await startWithFeed(posts(...'abcdefgh'));
  const { network, server } = setting;
  const ids = (await server.items()).map((item) => item.id);
  const before = createItemViews(setting.client, { clock: setting.clock });
  network.isDown = true;
  for (const id of [...ids, '999999']) before.updateItems([id], { read: true }).catch(() => {});
  before.updateItems([ids[0]], { read: false, saved: true }).catch(() => {});
  await expect.poll(() => network.count('UpdateItems')).toBeGreaterThan(0);
  await before.forget({ keepMarks: true });

  const all = openViews(setting).show();
  await expect.poll(() => all.snapshot.waitingMarks).toBe(9);
  network.isDown = false;
  await all.store.refresh();
  await expect.poll(() => all.snapshot.waitingMarks).toBe(0);
  expect(titles(await server.items({ read: false, saved: true }))).toEqual(['a']);
  expect(await server.items({ read: true })).toHaveLength(7);

  const calls = network.count('UpdateItems');
  await Promise.all(ids.map((id) => all.store.updateItems([id], { read: false })));
  expect(network.count('UpdateItems') - calls).toBe(1);
  expect(await server.items({ read: true })).toEqual([]);
});

test('labels and notes wait as marks do, and one that is refused takes no other along', async () => {
  const setting = await startWithFeed(posts('a', 'b'));
  const { network, server, client, clock } = setting;
  const [a, b] = (await server.items()).map((item) => item.id);
  await server.feeds.updateItems({ itemIds: [a], addLabels: ['old', 'kept'] });
  const before = createItemViews(client, { clock });
  const shown = listenTo(before.view());
  await expect.poll(() => shown.snapshot.status).toBe('live');
  network.isDown = true;
  for (const [id, state] of [
    [a, { addLabels: ['new', 'brief'], removeLabels: ['old', 'kept'], note: 'first' }],
    [a, { addLabels: ['kept'], removeLabels: ['brief'], note: 'second' }],
    [b, { addLabels: ['x'.repeat(1000)], note: 'stays' }],
  ])
    before.updateItems([id], state).catch(() => {});
  const annotated = { labels: ['kept', 'new'], note: 'second' };
  expect(shown.snapshot.items[0]).toMatchObject(annotated);
  await expect.poll(() => network.count('UpdateItems')).toBeGreaterThan(0);
  await before.forget({ keepMarks: true });

  network.isDown = false;
  openViews(setting);
  await expect.poll(() => server.items()).toMatchObject([annotated, { labels: [], note: 'stays' }]);
});

test('spaces round a label mean nothing, as on the server', async () => {
  const setting = await startWithFeed(posts('a'));
  const [{ id }] = await setting.server.items();
  const views = openViews(setting);
  await Promise.all([
    views.updateItems([id], { addLabels: ['Work', 'Home '] }),
    views.updateItems([id], { removeLabels: ['Home'] }),
  ]);
  const work = views.view({ label: ' Work ' });
  await work.refresh();
  expect(await setting.server.items()).toMatchObject([{ labels: ['Work'] }]);
  expect(titles(work.getSnapshot().items)).toEqual(['a']);
});

test('a MarkRead that the server refuses takes no mark behind it along', async () => {
  const { client, clock, server } = await startWithFeed(posts('a'));
  const [{ id }] = await server.items();
  const storage = new Storage('freshet outbox', clock);
  const outbox = new Outbox({ freshet: client, storage, clock, onChange() {}, async onDelivered() {} });
  const outcomes = await Promise.allSettled([
    outbox.add([id], { read: true }, () => client.feeds.markRead({ feedLinkIds: ['999999'] })),
    outbox.add([id], { saved: true }),
  ]);
  expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
  expect(await server.items()).toMatchObject([{ read: false, saved: true }]);
});

test("marks that wait are never sent as another account's", async () => {
  const setting = await startWithFeed(posts('a'));
  const [{ id }] = await setting.server.items();
  const asAnn = createFreshet({
    baseUrl: setting.server.url,
    account: 'ann',
    fetch: () => Promise.reject(new Error()),
  });
  const anns = createItemViews(asAnn, { clock: setting.clock });
  anns.updateItems([id], { read: true }).catch(() => {});
  await expect.poll(() => new Storage('freshet views', setting.clock).readMarks('account ann')).toHaveLength(1);
  await anns.forget({ keepMarks: true });

  await openViews(setting).updateItems([id], { saved: true });
  expect(await setting.server.items()).toMatchObject([{ read: false, saved: true }]);
});

test('unread and saved views follow changes from another device, and keepChanged keeps what was read', async () => {
  const setting = await startWithFeed(posts('a', 'b'));
  const views = openViews(setting);
  const unread = views.show({ read: false, oldestFirst: true });
  const kept = views.show({ read: false, keepChanged: true });
  const saved = views.show({ saved: true });
  await expect
    .poll(() => [unread.titles(), kept.titles(), saved.snapshot.status])
    .toEqual([['b', 'a'], ['a', 'b'], 'live']);

  await setting.server.feeds.updateItems({ itemIds: [kept.snapshot.items[0].id], read: true, saved: true });
  await expect.poll(() => [unread.titles(), saved.titles(), kept.snapshot.items[0].read]).toEqual([['b'], ['a'], true]);
  expect(kept.titles()).toEqual(['a', 'b']);
  await kept.store.refresh();
  expect(kept.titles()).toEqual(['b']);

  await setting.server.collector.removeFeedLink({ feedLinkId: setting.id });
  await expect.poll(unread.titles).toEqual([]);
  await saved.store.refresh();
  expect(saved.titles()).toEqual(['a']);
});

test('marking a view read reaches its unloaded pages and other tabs, and spares what it has not heard of', async () => {
  const setting = await startWithFeed(posts('a', 'b', 'c'));
  const all = openViews(setting, { pageSize: 2 }).view();
  await all.refresh();
  const otherTab = openViews(setting).show({ read: false });
  await setting.publish({ title: 'unheard' });
  await expect.poll(otherTab.titles).toHaveLength(4);

  const marked = await all.markAllRead();
  expect(all.getSnapshot().items.map((item) => item.read)).toEqual([true, true]);
  expect(titles(await setting.server.items({ read: false }))).toEqual(['unheard']);
  await expect.poll(otherTab.titles).toEqual(['unheard']);

  await all.updateItems(marked, { read: false });
  await expect.poll(otherTab.titles).toEqual(['unheard', 'a', 'b', 'c']);
});

test('a view of named items follows them at any age, and neither shows nor marks any other', async () => {
  const setting = await startWithFeed(posts('a', 'b'));
  const [a] = await setting.server.items();
  setting.server.clock.advance(30 * HOUR);
  const named = openViews(setting).show({ itemIds: [a.id] });
  await expect.poll(named.titles).toEqual(['a']);

  await setting.publish({ title: 'new' });
  await setting.server.feeds.updateItems({ itemIds: [a.id], saved: true });
  await expect.poll(() => named.snapshot.items).toMatchObject([{ title: 'a', saved: true }]);
  expect(await named.store.markAllRead()).toEqual([a.id]);
  expect(titles(await setting.server.items({ read: false }))).toEqual(['new', 'b']);
});

test('a view follows a filter, which removes items and later brings them back', async () => {
  const setting = await startWithFeed(posts('news', 'sponsored'));
  const all = openViews(setting).show();
  const setFilter = (filter) =>
    setting.server.collector.updateFeedLink({ feedLinkId: setting.id, overrides: { filter } });
  await expect.poll(all.titles).toHaveLength(2);
  await setFilter('-title:sponsored');
  await expect.poll(all.titles).toEqual(['news']);
  await setFilter('');
  await expect.poll(all.titles).toEqual(['news', 'sponsored']);
  expect(setting.network.count('FetchFeeds')).toBe(1);
});

test('a grouped view keeps one item for a story as other outlets report it', async () => {
  const title = 'Harbour bridge closes after cargo ship strikes northern pier';
  const setting = await startWithFeed(posts(title), { FRESHET_STORIES: 'on' });
  const views = openViews(setting);
  const grouped = views.show({ groupByStory: true });
  await expect.poll(() => grouped.snapshot.items[0]?.storyId).toBeTruthy();
  const story = views.show({ storyId: grouped.snapshot.items[0].storyId });

  const report = { title: 'Cargo ship strikes northern pier, and harbour bridge closes', guid: 'b', date: Date.now() };
  await setting.server.add(
    setting.publisher.serve('/other', rss([report, { title: 'A recipe for plums', guid: 'c' }])),
  );
  await expect.poll(() => grouped.snapshot.items.map((item) => item.storySize)).toEqual([1, 2]);
  expect(grouped.titles()).toEqual(['A recipe for plums', title]);
  await expect.poll(story.titles).toEqual([report.title, title]);

  const itemIds = [story.snapshot.items[0].id];
  await views.updateItems(itemIds, { saved: true });
  await expect.poll(() => grouped.snapshot.items[1].savedStoryItemIds).toEqual(itemIds);
  const unsaving = views.updateItems(itemIds, { saved: false });
  expect(grouped.snapshot.items[1].savedStoryItemIds).toEqual([]);
  await unsaving;
});

test('marking all reaches the unloaded pages of a connecting or a saved view, and spares what was not shown', async () => {
  const setting = await startWithFeed(posts(...'abcde'));
  const { server } = setting;
  const unread = () => server.items({ read: false }).then(titles);
  await openViews(setting, { pageSize: 2 }).view().refresh();
  await setting.publish({ title: 'arrival' });
  const views = openViews(setting, { pageSize: 2 });
  const all = views.view();
  await expect.poll(() => titles(all.getSnapshot().items)).toEqual(['a', 'b']);
  const marked = await all.markAllRead();
  await expect.poll(unread).toEqual(['arrival']);

  await views.updateItems(marked, { read: false, saved: true });
  const saved = views.view({ saved: true });
  await saved.refresh();
  expect(await saved.markAllRead()).toHaveLength(5);
  expect(await unread()).toEqual(['arrival']);

  await views.updateItems(marked, { read: false });
  await all.refresh();
  await all.markAllRead({ except: [all.getSnapshot().items[1].id] });
  await expect.poll(unread).toEqual(['a']);
});

test('a saved view follows another device after the feed is removed', async () => {
  const setting = await startWithFeed(posts('a'));
  const { feeds, collector } = setting.server;
  const itemIds = (await setting.server.items()).map(({ id }) => id);
  await feeds.updateItems({ itemIds, saved: true });
  await collector.removeFeedLink({ feedLinkId: setting.id });
  const views = openViews(setting);
  const [saved, all] = [views.show({ saved: true }), views.show()];
  await expect.poll(saved.titles).toEqual(['a']);
  function hurried() {
    setting.clock.advance(1000);
    return saved.snapshot.items.map(({ read }) => read);
  }
  for (const [state, expected] of [
    [{ read: true }, [true]],
    [{ saved: false }, []],
    [{ saved: true }, [true]],
  ]) {
    await feeds.updateItems({ itemIds, ...state });
    await expect.poll(hurried).toEqual(expected);
  }
  expect(all.titles()).toEqual([]);
});

test('a view of notes follows another device, also after the feed is removed, and marks only its own items', async () => {
  const setting = await startWithFeed(posts('a', 'b', 'c'));
  const { feeds, collector } = setting.server;
  const [a, b] = (await setting.server.items()).map(({ id }) => id);
  await feeds.updateItems({ itemIds: [a], note: 'first' });
  const noted = openViews(setting).show({ noted: true });
  function hurried() {
    setting.clock.advance(1000);
    return noted.snapshot.items.map(({ note }) => note);
  }
  await expect.poll(hurried).toEqual(['first']);
  await feeds.updateItems({ itemIds: [b], note: 'second' });
  await expect.poll(hurried).toEqual(['first', 'second']);
  await noted.store.markAllRead();
  expect(titles(await setting.server.items({ read: false }))).toEqual(['c']);

  await collector.removeFeedLink({ feedLinkId: setting.id });
  await feeds.updateItems({ itemIds: [a], note: 'third' });
  await expect.poll(hurried).toEqual(['third', 'second']);
  await feeds.updateItems({ itemIds: [b], note: '' });
  await expect.poll(hurried).toEqual(['third']);
});

test('offline, a view that was never opened shows what the others hold of it', async () => {
  const setting = await startWithFeed(posts('heron', 'reeds'));
  const views = openViews(setting, { linksOfChannel: (name) => (name === 'Birds' ? [setting.id] : []) });
  await views.view().refresh();
  await views.updateItems([views.view().getSnapshot().items[0].id], { read: true });
  setting.network.isDown = true;
  for (const [selection, expected] of [
    [{ feedLinkIds: [setting.id], oldestFirst: true }, ['reeds', 'heron']],
    [{ read: false }, ['reeds']],
    [{ channel: 'Birds' }, ['heron', 'reeds']],
    [{ channel: 'Fish' }, []],
    [{ query: 'heron' }, []],
  ]) {
    await views.view(selection).refresh();
    expect(titles(views.view(selection).getSnapshot().items)).toEqual(expected);
  }
});
