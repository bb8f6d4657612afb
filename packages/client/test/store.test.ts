import 'fake-indexeddb/auto';
import { DAY, HOUR, MINUTE, SECOND, systemClock } from '@freshet/base/clock';
import { IDBFactory } from 'fake-indexeddb';
import { beforeEach, expect, test, vi } from 'vitest';
import { Code, createFreshet, createItemStore, Freshness } from '../src/index.ts';
import { Storage } from '../src/store/storage.ts';
import { listenTo, startWithFeed, titles } from './setting.ts';

beforeEach(() => void vi.stubGlobal('indexedDB', new IDBFactory()));

const hoursAgo = (hours) => Date.now() - hours * HOUR;
const cachedTitles = async () => titles(await new Storage('freshet', systemClock).readList(['', ''])).sort();

const open = ({ client, clock }, options = {}) => listenTo(createItemStore(client, { clock, ...options }));

test('a store lists the timeline, then follows new and edited items without listing again', async () => {
  const setting = await startWithFeed([{ title: 'First', date: hoursAgo(2) }]);
  const view = open(setting);
  expect(view.snapshot.status).toBe('loading');
  await expect.poll(view.titles).toEqual(['First']);

  await setting.publish({ title: 'Second', link: `${setting.publisher.origin}/2` });
  await expect.poll(view.titles).toEqual(['Second', 'First']);
  await setting.publish({ guid: 'Second', title: 'Second, corrected', link: `${setting.publisher.origin}/2` });
  await expect.poll(view.titles).toEqual(['Second, corrected', 'First']);

  expect(view.snapshot.status).toBe('live');
  expect(setting.network.count('FetchFeeds')).toBe(1);
  expect(await cachedTitles()).toEqual(['First', 'Second, corrected']);
});

test('the snapshot is the same object until something changes', async () => {
  const setting = await startWithFeed([{ title: 'First' }]);
  const view = open(setting);
  await expect.poll(() => view.snapshot.status).toBe('live');
  const before = view.store.getSnapshot();
  setting.clock.advance(MINUTE);
  expect(view.store.getSnapshot()).toBe(before);
});

test('a save is keyed by feed link and item, keeps the first fetchedAt, and has notified when it resolves', async () => {
  const setting = await startWithFeed([{ title: 'First' }]);
  const [item] = await setting.server.items();
  setting.network.isDown = true;
  const view = open(setting);
  const later = { ...item.fetchedAt, seconds: item.fetchedAt.seconds + 60n };

  await view.store.save([item]);
  await view.store.save([
    { ...item, title: 'Edited', fetchedAt: later },
    { ...item, title: 'Elsewhere', feedLinkId: 'other' },
  ]);

  expect(view.titles().sort()).toEqual(['Edited', 'Elsewhere']);
  expect(view.snapshot.items.map(({ fetchedAt }) => fetchedAt)).toEqual([item.fetchedAt, item.fetchedAt]);
  expect(await cachedTitles()).toEqual(['Edited', 'Elsewhere']);
});

test('a store shows its cache while offline, and catches up when the server is back', async () => {
  const setting = await startWithFeed([{ title: 'First', date: hoursAgo(1) }]);
  await createItemStore(setting.client).refresh();
  setting.network.isDown = true;
  await setting.publish({ title: 'Second' });

  const view = open(setting);
  await expect.poll(() => view.snapshot.status).toBe('offline');
  expect(view.titles()).toEqual(['First']);
  expect(view.snapshot.error.code).toBe(Code.Unavailable);

  setting.network.isDown = false;
  await expect.poll(view.titles).toEqual(['Second', 'First']);
  expect(view.snapshot).toMatchObject({ status: 'live', error: undefined });
});

test('a broken stream shows as offline until it resumes', async () => {
  const setting = await startWithFeed();
  const view = open(setting);
  await setting.publish({ title: 'First' });
  await expect.poll(view.titles).toEqual(['First']);
  await expect.poll(() => setting.network.count('WatchFeeds')).toBe(1);
  await setting.publish({ title: 'Second' });
  await expect.poll(view.titles).toHaveLength(2);

  setting.network.isDown = true;
  setting.network.cut();
  await expect.poll(() => view.snapshot.status).toBe('offline');
  setting.network.isDown = false;
  await expect.poll(() => view.snapshot.status).toBe('live');
});

test('items age with no word from the server, and leave at 24 hours, by fetchedAt when undated', async () => {
  const setting = await startWithFeed([{ title: 'Undated' }, { title: 'Dated', date: hoursAgo(20) }]);
  await createItemStore(setting.client).refresh();
  setting.network.isDown = true;
  const view = open(setting);
  const stages = () => view.snapshot.items.map(({ freshness }) => freshness);
  await expect.poll(stages).toEqual([Freshness.FRESH, Freshness.STALE]);

  setting.clock.advance(5 * HOUR);
  await expect.poll(stages).toEqual([Freshness.RECENT]);
  expect(titles(view.snapshot.olderItems)).toEqual(['Dated']);

  setting.clock.advance(19 * HOUR + SECOND);
  expect(view.store.getSnapshot().items).toEqual([]);
  await expect.poll(() => titles(view.snapshot.olderItems)).toEqual(['Undated', 'Dated']);
});

test('items past seven days are deleted on opening', async () => {
  const setting = await startWithFeed([{ title: 'Undated' }, { title: 'Dated', date: hoursAgo(20) }]);
  const { client, clock } = setting;
  await createItemStore(client).refresh();

  clock.advance(6.5 * DAY);
  createItemStore(client, { clock });
  await expect.poll(cachedTitles).toEqual(['Undated']);
  clock.advance(0.6 * DAY);
  createItemStore(client, { clock });
  await expect.poll(cachedTitles).toEqual([]);
});

test('the ages and the number of items can be set', async () => {
  const setting = await startWithFeed([1, 30, 40].map((hours) => ({ title: `${hours} h`, date: hoursAgo(hours) })));
  const shown = async (options) => {
    const store = createItemStore(setting.client, { name: JSON.stringify(options), ...options });
    await store.refresh();
    return titles(store.getSnapshot().items);
  };
  expect(await shown({})).toEqual(['1 h']);
  expect(await shown({ maxAgeMs: 36 * HOUR })).toEqual(['1 h', '30 h']);
  expect(await shown({ maxAgeMs: Infinity, retentionMs: Infinity })).toEqual(['1 h', '30 h', '40 h']);
  expect(await shown({ maxAgeMs: 2 * DAY, maxItems: 2 })).toEqual(['1 h', '30 h']);
  await expect(shown({ maxAgeMs: 8 * DAY })).rejects.toThrow(/cannot be longer than retentionMs/);
  await expect(shown({ maxItems: 0 })).rejects.toThrow('maxItems must be 1 or more, not 0');
});

test('the refresh after 30 minutes drops the items of a removed feed', async () => {
  const setting = await startWithFeed([{ title: 'First' }]);
  const view = open(setting);
  await expect.poll(view.titles).toEqual(['First']);
  await setting.server.collector.removeFeedLink({ feedLinkId: setting.id });

  setting.clock.advance(30 * MINUTE);
  await expect.poll(view.titles).toEqual([]);
  expect(await cachedTitles()).toEqual([]);
});

test('a store whose cursor was overtaken by pruning lists again', async () => {
  const setting = await startWithFeed();
  const { server, network, publish } = setting;
  const view = open(setting);
  await publish({ title: 'Seen' });
  await expect.poll(view.titles).toEqual(['Seen']);
  await expect.poll(() => network.count('WatchFeeds')).toBe(1);

  network.isDown = true;
  network.cut();
  await publish({ title: 'Missed' });
  server.clock.advance(9 * DAY);
  await expect.poll(() => server.items()).toEqual([]);
  await publish({ title: 'Latest' });
  network.isDown = false;

  await expect.poll(view.titles).toEqual(['Latest']);
});

test('a missing token is reported as refused', async () => {
  const view = open(await startWithFeed([], { FRESHET_ADMIN_TOKEN: 'an-admin-token-for-this-test' }));
  await expect.poll(() => view.snapshot).toMatchObject({ status: 'refused', error: { code: Code.Unauthenticated } });
});

test('the last listener to leave closes the stream, and clear empties the cache', async () => {
  const setting = await startWithFeed([{ title: 'First' }]);
  const view = open(setting);
  await expect.poll(() => setting.network.count('WatchFeeds')).toBe(1);
  view.unsubscribe();
  expect(setting.network.calls.every(({ signal }) => signal.aborted)).toBe(true);

  await view.store.clear();
  expect(view.store.getSnapshot().items).toEqual([]);
  expect(await cachedTitles()).toEqual([]);
});

test('without IndexedDB a store works in memory, and says so', async () => {
  const { server } = await startWithFeed([{ title: 'First' }]);
  vi.stubGlobal('indexedDB', undefined);
  const store = createItemStore(createFreshet({ baseUrl: server.url }));
  await store.refresh();
  expect(titles(store.getSnapshot().items)).toEqual(['First']);
  expect(store.getSnapshot().cacheError.message).toMatch(/IndexedDB failed/);
});
