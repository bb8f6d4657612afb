import { durationFromMs, timestampFromMs } from '@bufbuild/protobuf/wkt';
import { DAY, HOUR, MINUTE } from '@freshet/base/clock';
import { clientsOf, page } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { MANY_MATCHES } from '../src/timeline/load-ranked-page.ts';
import { metric, range, startScene } from './scenes.ts';

const WORDS = [
  'tide',
  'moon',
  'flood',
  'floods',
  'flooded',
  'heron',
  'otter',
  '天気',
  '天気予報',
  'c++',
  'reed',
  'weir',
];
const wordsOf = (seed: number, count: number) =>
  range(count)
    .map((place) => WORDS[Math.floor(WORDS.length * Math.abs(Math.sin(seed * 31 + place * place)) ** 3) % WORDS.length])
    .join(' ');

/** A scene whose word index has been started, and holds one feed of many items. */
async function startIndexedScene(env = {}) {
  const scene = await startScene({ FRESHET_ITEM_MAX_COUNT: 'off', ...env });
  const { freshet } = scene;
  const start = freshet.clock.now();
  const entry = (n: number, more = {}) => ({
    guid: `${n}`,
    title: `${wordsOf(n, 2)} n${n}`,
    description: `river ${wordsOf(n + 0.5, 2 + (n % 9))}`,
    date: start - (n % 90) * 30 * MINUTE - MINUTE,
    xml: `<author>${n % 3 ? 'Ann' : 'Bo'}</author><language>${n % 2 ? 'en-GB' : 'de'}</language>`,
    ...more,
  });
  const first = await scene.subscribe(range(MANY_MATCHES).map((n) => entry(n)));
  const indexedPages = () => metric(freshet, 'freshet_ranked_pages_total{by="index"}');

  async function isRankedByIndex(request, feeds = freshet.feeds) {
    const before = await indexedPages();
    await feeds.fetchFeeds({ maxAge: {}, ...request, byRelevance: true });
    return (await indexedPages()) > before;
  }
  const indexed = () => expect.poll(() => isRankedByIndex({ query: 'river' })).toBe(true);

  /** The index lists and counts what a plain search does, in the order that the database gives. */
  async function expectAgreement(request, feeds = freshet.feeds) {
    const name = JSON.stringify(request, (_, value) => (typeof value === 'bigint' ? `${value}` : value));
    async function listFrom(pageToken: string, more) {
      const ids = [];
      do {
        const listed = await feeds.fetchFeeds({ ...request, pageToken, pageSize: 200, ...more });
        ids.push(...listed.items.map((item) => item.id));
        pageToken = listed.nextPageToken;
      } while (pageToken);
      return ids;
    }
    const before = await indexedPages();
    const top = await feeds.fetchFeeds({ ...request, byRelevance: true, includeTotal: true, pageSize: 2 });
    const rest = await listFrom(top.nextPageToken, { byRelevance: true, pageSize: 60 });
    expect((await indexedPages()) - before, name).toBe(1 + Math.ceil(rest.length / 60));

    // A token holds its item's score.
    const next = { ...request, byRelevance: true, pageToken: top.nextPageToken, pageSize: 1 };
    const tokenAfter = async (more) => (await feeds.fetchFeeds({ ...next, ...more })).nextPageToken;
    const plain = await feeds.fetchFeeds({ ...request, includeTotal: true });
    expect([top.total, top.olderItemsHidden], name).toEqual([plain.total, plain.olderItemsHidden]);
    expect([...top.items.map((item) => item.id), ...rest].sort(), name).toEqual((await listFrom('', {})).sort());
    // No two items share a URL, but the index cannot know that.
    expect(rest, name).toEqual(await listFrom(top.nextPageToken, { byRelevance: true, distinctUrls: true }));
    expect(await tokenAfter({}), name).toBe(await tokenAfter({ distinctUrls: true }));
  }
  return { ...scene, start, entry, first, indexed, isRankedByIndex, expectAgreement };
}

test('the word index ranks and counts as the database does', async () => {
  const { freshet, subscribe, start, entry, indexed, isRankedByIndex, expectAgreement } = await startIndexedScene();
  const others = (from: number) => range(30).map((n) => entry(from + n));
  const filtered = await subscribe(others(300), {
    overrides: { filter: '"river tide" OR NOT title:tide', archive: true },
  });
  await subscribe(others(400), { channels: ['near'], overrides: { displayMaxAge: durationFromMs(28 * HOUR) } });
  await freshet.collector.updateChannel({ channel: 'birds', query: '(heron OR otter) -weir', allLinks: true });
  await indexed();

  const words = ['tide weir', 'moon OR reed OR c++', '~floods -otter', 'fl* title:tide', '天 lang:en'];
  const phrases = [
    '"river tide" OR "tide tide" tide',
    'river ~"tide flood" OR title:"tide tide"',
    '天気予報 OR 天気 tide',
  ];
  for (const query of [...words, ...phrases]) await expectAgreement({ query, maxAge: {} });
  for (const request of [
    { query: 'author:bo OR heron' },
    { query: 'lang:de', maxAge: durationFromMs(10 * HOUR) },
    { query: 'tide', since: timestampFromMs(start - 30 * HOUR), until: timestampFromMs(start - 20 * HOUR) },
    { query: 'river', channel: 'near' },
    { query: 'river', channel: 'birds' },
    { query: 'river', feedLinkIds: [filtered.id] },
  ])
    await expectAgreement(request);
  expect(await isRankedByIndex({ query: 'tide', saved: false })).toBe(false);
  expect(await isRankedByIndex({ query: 'unheard', noted: true })).toBe(false);
});

test('it follows what is read, except while imported marks wait for their items', async () => {
  const { freshet, subscribe, entry, first, indexed, isRankedByIndex, expectAgreement } = await startIndexedScene();
  const second = await subscribe(range(30).map((n) => entry(300 + n)));
  const mark = (items, read: boolean) => freshet.feeds.updateItems({ itemIds: items.map((item) => item.id), read });
  async function check() {
    for (const read of [true, false]) await expectAgreement({ query: 'river', read, maxAge: {} });
  }
  await indexed();
  await mark(first.items.slice(0, 9), true);
  await check();
  await freshet.feeds.markRead({ feedLinkIds: [second.id] });
  await mark(second.items.slice(0, 5), false);
  await check();
  await second.publish([entry(400)]);
  await check();

  const items = [{ guid: 'urn:to-come', categories: ['user/-/state/com.google/read'] }];
  await freshet.feeds.importItems({ json: Buffer.from(JSON.stringify({ items })) });
  expect(await isRankedByIndex({ query: 'river', read: false })).toBe(false);
});

test('it follows edits, articles, subscriptions and pruning, and shows an account only its own', async () => {
  const { freshet, site, subscribe, entry, first, indexed, expectAgreement } = await startIndexedScene();
  const bob = clientsOf(freshet.url, undefined, 'bob');
  const withPage = (n: number) =>
    entry(n, {
      link: site.serve(`/${n}`, page({ body: `<p>Far more was seen: ${wordsOf(n, 20)}, and a bittern.</p>` })),
    });
  const entries = [...range(4).map((n) => withPage(360 + n)), ...range(8).map((n) => entry(450 + n))];
  const second = await subscribe(entries);
  const update = (overrides) => freshet.collector.updateFeedLink({ feedLinkId: second.id, overrides });
  async function check(ofBob = true) {
    await expect.poll(() => freshet.db.execute('select from tasks')).toHaveLength(0);
    const request = { query: 'bittern OR river', feedLinkIds: [second.id], maxAge: {} };
    await expectAgreement(request);
    if (ofBob) await expectAgreement({ query: 'river OR bittern', maxAge: {} }, bob.feeds);
  }
  await indexed();
  await bob.collector.addFeedLink({ url: second.feedLink.url, overrides: { retention: durationFromMs(9 * DAY) } });
  await second.publish([...entries.slice(0, -1), entry(457, { description: 'nothing' }), entry(458)]);
  await check();

  await update({ fullText: true });
  await check();
  await expectAgreement({ query: 'bittern' });
  expect(await bob.feeds.fetchFeeds({ query: 'bittern', byRelevance: true, includeTotal: true })).toMatchObject({
    total: 0,
  });
  await update({ fullText: false });
  await check();

  // Bob's retention keeps the items for longer, and they go some time after he has left.
  const saved = second.items.slice(0, 3).map((item) => item.id);
  await freshet.collector.updateFeedLink({ feedLinkId: first.id, overrides: { archive: true } });
  await freshet.feeds.updateItems({ itemIds: saved, saved: true });
  freshet.clock.advance(8 * DAY);
  await expect.poll(() => freshet.items({ feedLinkIds: [second.id] })).toHaveLength(3);
  await indexed();
  await check();
  await bob.collector.removeFeedLink({ feedLinkId: second.id });
  await check(false);
  function storedAnHourLater() {
    freshet.clock.advance(HOUR);
    return freshet.db.execute(`select from items where feed_link_id = ${second.id}`);
  }
  await expect.poll(storedAnHourLater, { interval: 250 }).toHaveLength(3);
  await indexed();
  await update({ archive: true, paused: true });
  await check(false);

  // A link that is left loses its items at once, and brings them anew.
  await freshet.feeds.updateItems({ itemIds: [first.items[0].id], saved: true });
  await freshet.collector.removeFeedLink({ feedLinkId: first.id });
  await freshet.add(first.feedLink.url, { overrides: { archive: true } });
  await expectAgreement({ query: 'tide' });
});

test('with too little memory it holds the newest items, and the database ranks what reaches further', async () => {
  const scene = await startIndexedScene({ FRESHET_RANKING_MEMORY: '120KB' });
  const { freshet, subscribe, entry, indexed, isRankedByIndex, expectAgreement } = scene;
  await indexed();
  let since = 0;
  for (const round of range(8)) {
    freshet.clock.advance(2 * MINUTE);
    since = freshet.clock.now() - MINUTE;
    const rareWords = (n: number) => range(30).map((place) => `w${round}x${n}x${place}`);
    const date = freshet.clock.now();
    await subscribe(range(20).map((n) => entry(n, { date, description: `river ${rareWords(n).join(' ')}` })));
    await isRankedByIndex({ query: 'river' });
  }

  await expectAgreement({ query: 'river tide', since: timestampFromMs(since) });
  expect(await isRankedByIndex({ query: 'river' })).toBe(false);
  expect(await freshet.items({ query: 'river', byRelevance: true })).toHaveLength(MANY_MATCHES + 8 * 20);
});
