import { connect } from 'node:http2';
import { MB } from '@freshet/base/bytes';
import { DAY, HOUR, SECOND } from '@freshet/base/clock';
import { ChangeReader, cursorFromStart, formatsOf } from '@freshet/core/items';
import { picture } from '@freshet/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { failureOf, metric, range, startScene, titles } from './scenes.ts';

/** Opens a stream. It is read only on request, so it is also a slow client. */
function open({ feeds }, request = {}) {
  const hangUp = new AbortController();
  onTestFinished(() => hangUp.abort());
  const messages = feeds.watchFeeds(request, { signal: hangUp.signal })[Symbol.asyncIterator]();
  const next = async () => (await messages.next()).value;
  return {
    next,
    /** Reads on to the new item with this title. */
    async until(title: string) {
      const read = { items: [], updatedItems: [], cursor: '' };
      while (!read.items.includes(title)) {
        const message = await next();
        read.items.push(...titles(message.items));
        read.updatedItems.push(...titles(message.updatedItems));
        read.cursor = message.cursor;
      }
      return read;
    },
  };
}

/** Opens a stream, and waits for its first message. */
async function watch(freshet, request = {}) {
  const stream = open(freshet, request);
  return { ...stream, first: await stream.next() };
}

const OPEN_STREAMS = 'freshet_rpc_in_flight{pool="streams"}';

test('a watch begins from now, from the start, after a page or after its last cursor', async () => {
  const { freshet, subscribe } = await startScene();
  const feed = await subscribe([{ title: 'expired', guid: 'expired', date: Date.now() - 40 * HOUR }]);
  await feed.publish([{ title: 'edited', guid: 'expired', date: Date.now() - 40 * HOUR }]);
  const { watchCursor } = await freshet.feeds.fetchFeeds({});
  await feed.publish(['after the page']);
  const live = await watch(freshet);
  expect(live.first.items).toEqual([]);

  await feed.publish(['live']);
  const { items, cursor } = await live.until('live');
  expect(items).toEqual(['live']);
  await feed.publish(['last']);

  const readAll = (request) => open(freshet, request).until('last');
  expect((await readAll({ cursor })).items).toEqual(['last']);
  expect((await readAll({ cursor: watchCursor })).items).toEqual(['after the page', 'live', 'last']);
  expect(await readAll({ fromStart: true })).toMatchObject({
    items: ['edited', 'after the page', 'live', 'last'],
    updatedItems: [],
  });
});

test('a replay that reconnects after every message gets each item once', async () => {
  const { freshet, subscribe } = await startScene({ FRESHET_ITEM_MAX_COUNT: 'off' });
  const stored = range(250).map((i) => `item ${i}`);
  const feed = await subscribe(stored);
  let { first: message } = await watch(freshet, { fromStart: true });
  const seen = titles(message.items);
  await feed.publish(['meanwhile']);
  while (!seen.includes('meanwhile')) {
    ({ first: message } = await watch(freshet, { cursor: message.cursor }));
    expect(message.items.length).toBeLessThanOrEqual(100);
    seen.push(...titles(message.items));
  }
  expect(seen.sort()).toEqual([...stored, 'meanwhile'].sort());
});

test('a replay passes over a long emptied stretch of the log at once', async () => {
  const { freshet, subscribe } = await startScene();
  const feed = await subscribe(['first']);
  await freshet.db.execute('update change_log_head set position = 1000000000000');
  await feed.publish(['last']);
  expect((await open(freshet, { fromStart: true }).until('last')).items).toEqual(['first', 'last']);
});

test('an edit and a thumbnail come as updates', async () => {
  const { freshet, site, subscribe } = await startScene();
  const entry = { guid: 'a', image: site.serve('/a.jpg', await picture()), content: '<p>Text</p>' };
  const feed = await subscribe([{ ...entry, title: 'draft' }]);
  const stream = await watch(freshet, { includeContent: true });

  await feed.publish([{ ...entry, title: 'final' }]);
  const edit = await stream.next();
  expect(edit).toMatchObject({
    items: [],
    updatedItems: [{ id: feed.itemId('draft'), title: 'final', contentHtml: '<p>Text</p>' }],
  });
  await fetch(edit.updatedItems[0].ogImageProxyUrl);
  expect(await stream.next()).toMatchObject({ items: [], updatedItems: [{ thumbnail: { width: 600, height: 400 } }] });
});

test('each watcher gets only what its filter selects, links that join its channel included', async () => {
  const { freshet, subscribe } = await startScene();
  const a = await subscribe(['a0'], { channels: ['news'] });
  const b = await subscribe(['b0']);
  const [byId, byChannel, byQuery] = await Promise.all(
    [{ feedLinkIds: [b.id] }, { channel: 'news' }, { query: 'river OR end' }].map((filter) => watch(freshet, filter)),
  );
  await a.publish(['a river']);
  await b.publish(['b hill']);
  await subscribe(['c hill'], { channels: ['news'] });
  await a.publish(['a end']);
  await b.publish(['b end']);

  expect((await byId.until('b end')).items).toEqual(['b hill', 'b end']);
  expect((await byChannel.until('a end')).items).toEqual(['a river', 'c hill', 'a end']);
  expect((await byQuery.until('b end')).items).toEqual(['a river', 'a end', 'b end']);
});

test("a heartbeat moves the cursor past other links' items", async () => {
  const { freshet, subscribe } = await startScene();
  const quiet = await subscribe(['quiet']);
  const stream = await watch(freshet, { feedLinkIds: [quiet.id] });
  await subscribe(['elsewhere']);

  const cursorOfHeartbeat = async () => {
    const beating = setInterval(() => freshet.clock.advance(15 * SECOND), 50);
    const { items, cursor } = await stream.next().finally(() => clearInterval(beating));
    expect(items).toEqual([]);
    return cursor;
  };
  await expect.poll(cursorOfHeartbeat).toBe((await freshet.feeds.fetchFeeds({})).watchCursor);
});

test('resuming is out_of_range exactly when a selected item was pruned unseen', async () => {
  const { freshet, subscribe } = await startScene();
  const kept = await subscribe(['kept'], { overrides: { archive: true } });
  const { watchCursor: behind } = await freshet.feeds.fetchFeeds({});
  await subscribe(['pruned']);
  const { watchCursor: caughtUp } = await freshet.feeds.fetchFeeds({});
  const live = await watch(freshet);

  freshet.clock.advance(8 * DAY);
  await expect.poll(async () => titles(await freshet.items())).toEqual(['kept']);
  await kept.publish(['later']);

  expect(await failureOf(watch(freshet, { cursor: behind }))).toMatch(/^OutOfRange: .*pruned/);
  const readAll = async (request) => (await open(freshet, request).until('later')).items;
  expect(await readAll({ cursor: behind, feedLinkIds: [kept.id] })).toEqual(['later']);
  expect(await readAll({ cursor: caughtUp })).toEqual(['later']);
  expect(await readAll({ fromStart: true })).toEqual(['kept', 'later']);
  expect((await live.until('later')).items).toEqual(['later']);
});

test('idle watchers add no database work, and alike ones share their reads', async () => {
  const { freshet, subscribe } = await startScene();
  const quiet = await subscribe(['quiet']);
  const busy = await subscribe(['busy']);
  await Promise.all(range(100).map((i) => watch(freshet, { feedLinkIds: [quiet.id], query: `word${i}` })));
  const alike = await Promise.all(range(100).map(() => watch(freshet, { feedLinkIds: [busy.id] })));

  const queries = vi.spyOn(freshet.db.$client, 'unsafe');
  const startedAt = freshet.clock.now();
  await busy.publish(['news']);
  await Promise.all(alike.map((stream) => stream.until('news')));
  const count = (pattern: RegExp) => queries.mock.calls.filter(([text]) => pattern.test(text)).length;
  expect([count(/with touched as/), count(/from "item_changes" join/)]).toEqual([1, 1]);
  expect(count(/^select .* from "change_log_head"/)).toBeLessThanOrEqual((freshet.clock.now() - startedAt) / 100 + 2);
});

/** Stores items titled 1, 2, … directly, since indexing so much would take long. */
const storeLargeItems = ({ db }, feed, count: number, size: number) =>
  db.execute(`
    with added as (
      insert into items (feed_link_id, url_key, guid_key, title_key, text_key, fingerprint, fetched_at, time,
        url, title, description, word_count, categories, enclosures, og_image_url, content_html, search)
      select ${feed.id}, 0, n, 0, 0, 0, now(), now(), '', n, '', 1, '{}', '[]', '', repeat('x', ${size}), ''
      from generate_series(1, ${count}) n returning id
    ), head as (update change_log_head set position = position + ${count})
    insert into item_changes select id, id, true from added`);

/** Starts replays that are never read. On HTTP/2 each stalls after 64 KB, whatever the sockets buffer. */
function openStalled({ url }, count: number) {
  const message = '{"fromStart":true,"includeContent":true}';
  const session = connect(url, { maxSessionMemory: 100 });
  onTestFinished(() => session.destroy());
  const headers = {
    ':method': 'POST',
    ':path': '/freshet.v1.FeedsService/WatchFeeds',
    'content-type': 'application/connect+json',
  };
  for (const _ of range(count)) {
    const stream = session.request(headers).on('error', () => {});
    stream.end(Buffer.concat([Buffer.of(0, 0, 0, 0, message.length), Buffer.from(message)]));
  }
  return session;
}

const HELD = 'freshet_budget_held_bytes';
const CUT_OFF = 'freshet_budget_cut_off_total';

test('300 clients that stop reading get smaller batches, and all keep their streams', async () => {
  const { freshet, subscribe } = await startScene();
  const feed = await subscribe(['first']);
  await storeLargeItems(freshet, feed, 200, 20_000);
  const session = openStalled(freshet, 300);
  await expect.poll(() => metric(freshet, HELD)).toBeGreaterThan(300 * 40_000);

  expect((await open(freshet, { fromStart: true, includeContent: true }).until('200')).items).toHaveLength(201);
  expect(await metric(freshet, HELD)).toBeLessThanOrEqual(24 * MB);
  expect(await metric(freshet, CUT_OFF)).toBe(0);
  session.destroy();
  await expect.poll(() => metric(freshet, HELD)).toBeLessThan(MB);
});

test('when stalled clients fill the budget, live updates pass, and a replay gets room by cutting some off', async () => {
  const { freshet, subscribe } = await startScene();
  const feed = await subscribe(['first']);
  await storeLargeItems(freshet, feed, 3, 400_000);
  const live = await watch(freshet);
  openStalled(freshet, 80);
  await expect.poll(() => metric(freshet, HELD)).toBeGreaterThan(23 * MB);
  await feed.publish(['live']);
  await live.until('live');
  expect(await metric(freshet, HELD)).toBeLessThan(24.1 * MB);

  const replay = open(freshet, { fromStart: true, includeContent: true }).until('live');
  freshet.clock.advance(3 * SECOND);
  expect((await replay).items).toEqual(['first', '1', '2', '3', 'live']);
  expect(await metric(freshet, HELD)).toBeLessThan(24.1 * MB);
  expect(await metric(freshet, CUT_OFF)).toBeGreaterThanOrEqual(18);
  await expect.poll(() => metric(freshet, OPEN_STREAMS)).toBeLessThanOrEqual(64);
});

test("one account's many replays take few connections, and another's read goes ahead of them", async () => {
  const { freshet, subscribe } = await startScene();
  await subscribe(['first']);
  const reader = new ChangeReader({ ...freshet, settings: { databasePoolSize: 3 }, signer: { proxyUrl: () => '' } });
  const ended = [];
  const read = (accountId: number, maxSize: number) =>
    reader
      .read({
        selection: { accountId, linkIds: [] },
        formats: formatsOf({}),
        cursor: cursorFromStart(1),
        head: 1,
        maxSize,
      })
      .then(() => ended.push(accountId));
  await Promise.all([...range(5).map((n) => read(1, 1000 + n)), read(2, 1000)]);
  expect(ended).toEqual([1, 1, 2, 1, 1, 1]);
});

test('a client that stops reading holds back its own stream only, and misses nothing', async () => {
  const { freshet, subscribe } = await startScene();
  const feed = await subscribe(['first']);
  const slow = await watch(freshet, { includeContent: true });
  // 60 MB, which is more than sockets buffer.
  await storeLargeItems(freshet, feed, 150, 400_000);

  const queries = vi.spyOn(freshet.db.$client, 'unsafe');
  const quick = await watch(freshet);
  await feed.publish(['last']);
  await quick.until('last');
  const contentReads = () => queries.mock.calls.filter(([text]) => text.includes('"item_thumbnails"')).length;
  const readAhead = contentReads();

  expect((await slow.until('last')).items).toEqual([...range(150).map((i) => String(i + 1)), 'last']);
  expect(contentReads()).toBeGreaterThanOrEqual(75);
  expect(readAhead).toBeLessThanOrEqual(40);
});

test('a watch ends when its client hangs up, and as unavailable when the service stops', async () => {
  const { freshet } = await startScene();
  const hangUp = new AbortController();
  await freshet.feeds.watchFeeds({}, { signal: hangUp.signal })[Symbol.asyncIterator]().next();
  const staying = await watch(freshet);
  expect(await metric(freshet, OPEN_STREAMS)).toBe(2);
  hangUp.abort();
  await expect.poll(() => metric(freshet, OPEN_STREAMS)).toBe(1);

  const ending = failureOf(staying.next());
  await freshet.stop();
  expect(await ending).toMatch(/^Unavailable/);
});

test('a bad cursor or filter is refused', async () => {
  const { freshet } = await startScene();
  const { watchCursor } = await freshet.feeds.fetchFeeds({});
  for (const [request, expected] of [
    [{ cursor: 'nonsense' }, /^InvalidArgument: cursor/],
    [{ cursor: watchCursor, fromStart: true }, /^InvalidArgument: .*not both/],
    [{ cursor: Buffer.from('watch,5,5,5').toString('base64url') }, /^OutOfRange: cursor is ahead/],
    [{ feedLinkIds: ['999'] }, /^NotFound/],
    [{ query: '-river' }, /^InvalidArgument: query/],
  ]) {
    expect.soft(await failureOf(watch(freshet, request))).toMatch(expected);
  }
});
