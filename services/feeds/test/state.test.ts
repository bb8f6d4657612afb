import { DAY, HOUR } from '@freshet/base/clock';
import { clientsOf, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { failureOf, range, startScene, titles } from './scenes.ts';

const hoursOld = (title, hours) => ({ title, guid: title, date: Date.now() - hours * HOUR });

async function watch({ feeds }, request = {}) {
  const hangUp = new AbortController();
  onTestFinished(() => hangUp.abort());
  const messages = feeds.watchFeeds(request, { signal: hangUp.signal })[Symbol.asyncIterator]();
  const next = async () => (await messages.next()).value;
  return { next, first: await next() };
}

test('items are marked all or nothing, and listed by state in either order', async () => {
  const { freshet, subscribe } = await startScene();
  const feed = await subscribe([hoursOld('a', 1), hoursOld('b', 2), hoursOld('c', 3), hoursOld('hidden', 30)]);
  const list = async (request) => titles((await freshet.feeds.fetchFeeds(request)).items);
  const update = (names, change) => freshet.feeds.updateItems({ itemIds: names.map(feed.itemId), ...change });

  expect(await failureOf(freshet.feeds.updateItems({ itemIds: [feed.itemId('a'), '999'], read: true }))).toMatch(
    /^NotFound.*999/,
  );
  await update(['b'], { read: true });
  await update(['c', 'hidden'], { saved: true });

  expect(await list({ read: false })).toEqual(['a', 'c']);
  expect(await list({ read: true })).toEqual(['b']);
  expect(await list({ saved: true })).toEqual(['c', 'hidden']);
  expect(await list({ saved: false, read: false })).toEqual(['a']);
  expect(await list({ itemIds: [feed.itemId('hidden')] })).toEqual(['hidden']);
  expect(await list({ itemIds: [feed.itemId('hidden')], maxAge: { seconds: 3600n } })).toEqual([]);
  expect(titles(await freshet.items({ oldestFirst: true, pageSize: 1 }))).toEqual(['hidden', 'c', 'b', 'a']);
  expect(titles(await freshet.items({ oldestFirst: true, pageSize: 1, saved: true }))).toEqual(['hidden', 'c']);
  expect(await list({ oldestFirst: true, query: 'a OR c OR hidden' })).toEqual(['c', 'a']);
  expect((await freshet.link(feed.id)).unreadCount).toBe(2);
});

test('marking links read spares what came after the page, and writes and streams no row for each item', async () => {
  const { freshet, subscribe } = await startScene();
  const feed = await subscribe(range(40).map((n) => `item ${n}`));
  const { watchCursor } = await freshet.feeds.fetchFeeds({});
  await feed.publish([hoursOld('late, though dated earlier', 5)]);
  const stream = await watch(freshet);

  await freshet.feeds.markRead({ watchCursor });

  const message = await stream.next();
  expect([message.markedReadFeedLinkIds, titles(message.updatedItems)]).toEqual([
    [feed.id],
    ['late, though dated earlier'],
  ]);
  expect(titles(await freshet.items({ read: false }))).toEqual(['late, though dated earlier']);
  expect(await freshet.db.execute('select from item_states')).toHaveLength(0);
  expect(await failureOf(freshet.feeds.markRead({ watchCursor: 'junk' }))).toMatch(/^InvalidArgument: watch_cursor/);
});

test('a saved item outlives the retention for its saver alone', async () => {
  const { freshet, site, subscribe } = await startScene();
  const feed = await subscribe(['saved', 'not saved']);
  const bob = clientsOf(freshet.url, undefined, 'bob');
  await bob.collector.addFeedLink({ url: site.origin + feed.path });
  await freshet.feeds.updateItems({ itemIds: [feed.itemId('saved')], saved: true });
  const [hers, his] = [await watch(freshet), await watch(bob)];

  freshet.clock.advance(8 * DAY);
  const nextRemovals = async (stream) => (await stream.next()).removedItemIds.sort();
  await expect.poll(() => nextRemovals(hers)).toEqual([feed.itemId('not saved')]);
  await expect.poll(() => nextRemovals(his)).toEqual(feed.items.map((item) => item.id).sort());
  expect(titles(await freshet.items())).toEqual(['saved']);
  expect(await failureOf(bob.feeds.updateItems({ itemIds: [feed.itemId('saved')], saved: true }))).toMatch(/^NotFound/);
});

test("a new subscription's stored items arrive once as new, and a channel's as updates, across reconnections", async () => {
  const { freshet, site, subscribe } = await startScene({ FRESHET_ITEM_MAX_COUNT: 'off' });
  const bob = clientsOf(freshet.url, undefined, 'bob');
  const { watchCursor } = await bob.feeds.fetchFeeds({});
  const stored = range(230).map((n) => `item ${n}`);
  const feed = await subscribe(stored);
  await bob.collector.addFeedLink({ url: site.origin + feed.path });
  await bob.collector.updateChannel({ channel: 'all', allLinks: true });
  await feed.publish(['last']);

  async function replay(request) {
    const seen = { items: [], updatedItems: [] };
    for (let cursor = watchCursor; !seen.items.includes('last'); ) {
      const { first } = await watch(bob, { ...request, cursor });
      for (const list of ['items', 'updatedItems']) seen[list].push(...titles(first[list]));
      cursor = first.cursor;
    }
    return seen;
  }
  const everything = await replay({});
  expect([everything.items.toSorted(), everything.updatedItems]).toEqual([[...stored, 'last'].sort(), []]);
  expect(new Set((await replay({ channel: 'all' })).updatedItems)).toEqual(new Set(stored));
});

test('a cursor from before removals that have expired is out_of_range', async () => {
  const { freshet, subscribe } = await startScene();
  const feed = await subscribe(['a'], { overrides: { archive: true } });
  const { watchCursor: before } = await freshet.feeds.fetchFeeds({});
  await freshet.collector.removeFeedLink({ feedLinkId: feed.id });
  const { watchCursor: after } = await freshet.feeds.fetchFeeds({});
  freshet.clock.advance(6 * DAY);
  expect((await watch(freshet, { cursor: before })).first.removedFeedLinkIds).toEqual([feed.id]);

  freshet.clock.advance(2 * DAY);
  const resumeAnHourLater = () => {
    freshet.clock.advance(HOUR);
    return failureOf(watch(freshet, { cursor: before }));
  };
  await expect.poll(resumeAnHourLater, { interval: 250 }).toMatch(/^OutOfRange.*7 days/);
  expect(await failureOf(watch(freshet, { cursor: after }))).toBe('no failure');
});

test('a filter or a channel query that cannot work is refused, and changes nothing', async () => {
  const { freshet, subscribe } = await startScene();
  const feed = await subscribe(['a'], { channels: ['plain'] });
  for (const [query, reason] of [
    ['?!', /holds no word/],
    ['a\0b', /control characters/],
    ['x'.repeat(501), /limit is 500/],
  ]) {
    expect(
      await failureOf(freshet.collector.updateFeedLink({ feedLinkId: feed.id, overrides: { filter: query } })),
    ).toMatch(reason);
    expect(await failureOf(freshet.collector.updateChannel({ channel: 'c', query }))).toMatch(reason);
  }
  await freshet.collector.updateChannel({ channel: 'words', query: 'a', allLinks: true });
  expect(await failureOf(freshet.collector.renameChannel({ channel: 'words', newName: 'plain' }))).toMatch(
    /^FailedPrecondition/,
  );
  await freshet.collector.renameChannel({ channel: 'words', newName: 'renamed' });
  expect((await freshet.collector.listChannels({})).channels).toMatchObject([
    { name: 'plain', itemCount: 1 },
    { name: 'renamed', query: 'a', allLinks: true, itemCount: 1, unreadCount: 1, feedLinkCount: 1 },
  ]);
});

test('grouped pages list each story once, by its earliest selected item, while items arrive and age', async () => {
  const { freshet, subscribe } = await startScene({ FRESHET_STORIES: 'off' });
  const feed = await subscribe([
    ...[hoursOld('a3', 1), hoursOld('b1', 2), hoursOld('a2', 3), hoursOld('c2', 3.5)],
    ...[hoursOld('alone', 4), hoursOld('a1', 5), hoursOld('c1', 23.5), hoursOld('a0', 30)],
  ]);
  const assignStories = () =>
    freshet.db.execute(
      `insert into item_stories select id, time, ascii(title) from items where title <> 'alone' on conflict do nothing`,
    );
  await assignStories();
  const cards = (items) => items.map((item) => `${item.title} of ${item.storySize}`);

  const first = await freshet.feeds.fetchFeeds({ groupByStory: true, pageSize: 1 });
  await feed.publish([hoursOld('b0', 10)]);
  await assignStories();
  freshet.clock.advance(HOUR);
  const rest = await freshet.feeds.fetchFeeds({ groupByStory: true, pageToken: first.nextPageToken });

  expect(cards([...first.items, ...rest.items])).toEqual(['b1 of 1', 'alone of 1', 'a1 of 3', 'c1 of 2']);
  expect(cards((await freshet.feeds.fetchFeeds({ groupByStory: true, query: 'a2 OR a3' })).items)).toEqual(['a2 of 2']);
  expect(titles((await freshet.feeds.fetchFeeds({ storyId: rest.items[1].storyId })).items)).toEqual([
    'a3',
    'a2',
    'a1',
  ]);
});

test("an old item that was kept for its saver is among those that the link's next subscriber gets", async () => {
  const { freshet, site, subscribe } = await startScene({ FRESHET_LOG_LEVEL: 'debug' });
  const feed = await subscribe([hoursOld('saved', 1), hoursOld('not saved', 2)]);
  await freshet.feeds.updateItems({ itemIds: [feed.itemId('saved')], saved: true });
  freshet.clock.advance(8 * DAY);
  await expect.poll(freshet.items).toHaveLength(1);
  await freshet.collector.removeFeedLink({ feedLinkId: feed.id });
  const passes = () => freshet.logs.filter((line) => line.msg === 'pruning ended').length;
  const passesBefore = passes();
  // Two, since the first may have begun before the link was left.
  await expect.poll(() => freshet.clock.advance(2 * HOUR) ?? passes()).toBeGreaterThan(passesBefore + 1);

  const bob = clientsOf(freshet.url, undefined, 'bob');
  await bob.collector.addFeedLink({ url: site.origin + feed.path, overrides: { archive: true } });

  expect(titles((await bob.feeds.fetchFeeds({})).items)).toEqual(['saved', 'not saved']);
});

test("a grouped page's story ids are those that it was grouped by, so a mirror sees later ones as changes", async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  await freshet.add(site.serve('/feed', rss([hoursOld('first', 2), hoursOld('second', 1)])));
  const client = freshet.db.$client;
  const run = client.unsafe;
  // The two become one story after the page is chosen, and before its items are read.
  const spy = vi.spyOn(client, 'unsafe').mockImplementation((text, ...rest) => {
    if (!text.includes('"thumbhash"')) return run(text, ...rest);
    spy.mockRestore();
    const grouping = run('insert into item_stories select id, time, 7 from items');
    return { values: () => grouping.then(() => run(text, ...rest).values()) };
  });

  const ungrouped = { storyId: '', storySize: 1 };
  expect(await freshet.items({ groupByStory: true, includeContent: true })).toMatchObject([ungrouped, ungrouped]);
  expect(await freshet.items({ groupByStory: true })).toMatchObject([{ storyId: '7', storySize: 2 }]);
});
