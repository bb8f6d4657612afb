import { DAY, HOUR } from '@freshet/base/clock';
import { opml, rss } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { failureOf, range, startScene, titles } from './scenes.ts';

const aged = (title, age) => ({ title, guid: title, date: Date.now() - age });
const days = (count) => ({ seconds: BigInt(count * 86_400) });
const WEEKLY = [aged('this week', 3 * DAY), aged('last week', 10 * DAY), aged('last year', 400 * DAY)];

test('labels and notes are listed and counted, and keep an item as saving does', async () => {
  const { freshet, subscribe } = await startScene();
  const feed = await subscribe(['a', 'b', 'c', 'd'].map((title, n) => aged(title, (n + 1) * HOUR)));
  const update = (names, change) => freshet.feeds.updateItems({ itemIds: names.map(feed.itemId), ...change });
  const list = async (request) => titles((await freshet.feeds.fetchFeeds(request)).items);
  const labels = async (request = {}) =>
    (await freshet.feeds.listLabels(request)).labels.map((it) => `${it.name} ${it.unreadCount}/${it.itemCount}`);

  await update(['a', 'b'], { addLabels: [' work ', '釣り', 'a,"b"'] });
  await update(['b'], { removeLabels: ['釣り', 'a,"b"'], read: true });
  await update(['c'], { note: 'two\nlines' });
  expect(await freshet.items({})).toMatchObject([
    { labels: ['a,"b"', 'work', '釣り'], note: '', saved: false },
    { labels: ['work'], read: true },
    { labels: [], note: 'two\nlines' },
    { labels: [], note: '' },
  ]);
  expect(await labels()).toEqual(['a,"b" 1/1', 'work 1/2', '釣り 1/1']);
  const { nextPageToken } = await freshet.feeds.listLabels({ pageSize: 2 });
  expect(await labels({ pageToken: nextPageToken })).toEqual(['釣り 1/1']);
  expect(await list({ label: 'work', query: 'b' })).toEqual(['b']);
  expect(await list({ label: 'work', saved: true })).toEqual([]);
  expect(await list({ noted: true })).toEqual(['c']);
  expect(await failureOf(update(['a'], { addLabels: [' '] }))).toMatch(/add_labels must not be an empty name/);
  expect(await failureOf(update(['a'], { addLabels: range(99).map(String) }))).toMatch(/102 labels; the limit is 100/);
  expect(await failureOf(update(['a'], { note: 'a\0' }))).toMatch(/note must hold no control/);

  await freshet.clock.advance(9 * DAY);
  await expect.poll(() => list({ maxAge: {} })).toEqual(['a', 'b', 'c']);
  await freshet.collector.removeFeedLink({ feedLinkId: feed.id });
  expect(titles(await freshet.items({ label: 'work', pageSize: 1 }))).toEqual(['a', 'b']);
  await freshet.feeds.markRead({ label: 'work' });
  expect(await labels()).toEqual(['a,"b" 0/1', 'work 0/2', '釣り 0/1']);
  expect(await freshet.items({ itemIds: [feed.itemId('c')] })).toMatchObject([{ note: 'two\nlines', read: false }]);
  await update(['a'], { note: 'too' });
  expect(titles(await freshet.items({ noted: true, pageSize: 1 }))).toEqual(['a', 'c']);
  const best = await freshet.feeds.fetchFeeds({ noted: true, query: 'b OR c', byRelevance: true, includeTotal: true });
  expect(best).toMatchObject({ items: [{ title: 'c' }], total: 1 });
  await update(['a'], { note: '' });
  expect(await list({ noted: true, groupByStory: true })).toEqual(['c']);
});

test("an account's defaults hold for present and future subscriptions, under their own overrides", async () => {
  const { freshet, subscribe } = await startScene();
  const setDefaults = (defaultOverrides) => freshet.accounts.updateAccount({ defaultOverrides });
  const shown = async ({ id }) => titles((await freshet.feeds.fetchFeeds({ feedLinkIds: [id] })).items);
  const present = await subscribe(WEEKLY);
  const monthly = await subscribe(WEEKLY, { overrides: { retention: days(30) } });
  const news = await subscribe(WEEKLY, { overrides: { archive: false } });

  await setDefaults({ archive: true });
  await freshet.collector.collectFeeds({});
  const future = await subscribe(WEEKLY);
  expect(await Promise.all([present, future, monthly, news].map(shown))).toEqual([
    titles(WEEKLY),
    titles(WEEKLY),
    ['this week', 'last week'],
    [],
  ]);
  expect((await freshet.accounts.getCaller({})).defaultOverrides).toMatchObject({ archive: true });
  expect((await freshet.link(future.id)).overrides.archive).toBeUndefined();
  await freshet.collector.updateFeedLink({ feedLinkId: future.id, overrides: { archive: true } });

  await setDefaults({ retention: days(5), displayMaxAge: days(5), filter: '-year' });
  expect(await Promise.all([present, future].map(shown))).toEqual([['this week'], ['this week', 'last week']]);
  expect((await setDefaults({})).defaultOverrides).toBeUndefined();
  expect(await Promise.all([present, future].map(shown))).toEqual([[], titles(WEEKLY)]);
  expect(await failureOf(setDefaults({ title: 'x' }))).toMatch(/title cannot be a default/);
  expect(await failureOf(setDefaults({ retention: days(1) }))).toMatch(/longer than retention/);
});

test('an import says what the news limits leave out, and importing again as an archive brings it', async () => {
  const { freshet, site } = await startScene();
  const [first, second] = ['/first', '/second'].map((path) => site.serve(path, rss(WEEKLY)));

  const { notice } = await freshet.collector.importOpml({ opml: opml([first]) });
  expect(notice).toMatch(/older than 48h are left out.*deleted after 7d.*set archive/);
  await freshet.collector.collectFeeds({});
  expect(await freshet.items({})).toEqual([]);

  const again = await freshet.collector.importOpml({ opml: opml([first, second]), overrides: { archive: true } });
  expect(again).toMatchObject({ addedCount: 1, existingCount: 1, notice: '' });
  await freshet.collector.collectFeeds({});
  expect(await freshet.items({})).toHaveLength(6);
});

test('a feed past the size limit names the setting, and an archive may have a podcast of 20 MB', async () => {
  const { freshet, site } = await startScene();
  const episodes = range(40).map((n) => ({
    ...aged(`episode ${n}`, n * DAY),
    content: `<!--${'x'.repeat(530_000)}-->`,
  }));
  const url = site.serve('/podcast', rss(episodes));
  expect(await failureOf(freshet.add(url))).toMatch(
    /limit of 5 ?MB; FRESHET_FEED_MAX_SIZE sets it, and an archive may/,
  );

  const { id, items } = await freshet.add(url, { overrides: { archive: true } });
  expect(items).toHaveLength(40);
  site.serve('/podcast', rss([aged('new', 0), ...episodes]));
  expect(await freshet.collect(id)).toMatchObject({ itemsNew: 1 });
});
