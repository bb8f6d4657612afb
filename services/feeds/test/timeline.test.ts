import { durationFromMs } from '@bufbuild/protobuf/wkt';
import { DAY, HOUR, MINUTE } from '@freshet/base/clock';
import { Freshness } from '@freshet/proto';
import { picture } from '@freshet/testkit';
import { expect, test, vi } from 'vitest';
import { failureOf, range, startScene, titles } from './scenes.ts';

const aged = (title: string, age: number, more = {}) => ({ title, guid: title, date: Date.now() - age, ...more });

test('paging through equal timestamps while new items arrive skips and repeats nothing', async () => {
  const { freshet, subscribe } = await startScene();
  const date = Date.now() - HOUR;
  const tied = (name: string, count: number) => range(count).map((i) => ({ title: name + i, guid: name + i, date }));
  const a = await subscribe(tied('a', 25), { channels: ['all'] });
  await subscribe(tied('b', 25), { channels: ['all'] });
  expect((await freshet.feeds.fetchFeeds({})).items).toHaveLength(20);

  for (const [round, filter] of [{}, { channel: 'all' }].entries()) {
    const before = titles(await freshet.items());
    const seen = [];
    let pageToken = '';
    do {
      const page = await freshet.feeds.fetchFeeds({ ...filter, pageSize: 7, pageToken });
      seen.push(...page.items);
      pageToken = page.nextPageToken;
      await a.publish([...tied(`tied ${round} ${seen.length} `, 2), `newer ${round} ${seen.length}`]);
    } while (pageToken);
    expect(new Set(titles(seen)).size).toBe(seen.length);
    expect(titles(seen).filter((title) => before.includes(title))).toEqual(before);
  }
});

test('filters apply together, and a full last page has no token', async () => {
  const { freshet, subscribe } = await startScene();
  const a = await subscribe([aged('a1', 1 * HOUR), aged('a2', 4 * HOUR)], { channels: ['news'] });
  const b = await subscribe([aged('b1', 2 * HOUR)], { channels: ['news', 'tech'] });
  const c = await subscribe([aged('c1', 3 * HOUR)]);
  const list = async (request) => titles((await freshet.feeds.fetchFeeds(request)).items);

  expect(await list({})).toEqual(['a1', 'b1', 'c1', 'a2']);
  expect(await list({ feedLinkIds: [c.id, a.id, a.id] })).toEqual(['a1', 'c1', 'a2']);
  expect(await list({ channel: 'news' })).toEqual(['a1', 'b1', 'a2']);
  expect(await list({ channel: 'news', feedLinkIds: [b.id, c.id] })).toEqual(['b1']);
  expect(await list({ channel: 'nobody' })).toEqual([]);
  expect(await list({ itemIds: [a.itemId('a2'), '999', b.itemId('b1')] })).toEqual(['b1', 'a2']);
  expect(await list({ itemIds: [a.itemId('a2'), b.itemId('b1')], channel: 'tech' })).toEqual(['b1']);
  expect(await list({ channel: 'news', query: 'a2 OR c1' })).toEqual(['a2']);
  expect(await list({ maxAge: durationFromMs(150 * MINUTE) })).toEqual(['a1', 'b1']);
  expect((await freshet.feeds.fetchFeeds({ pageSize: 4 })).nextPageToken).toBe('');
});

test('an item passes through every freshness stage and is then hidden, even when dated in the future', async () => {
  const { freshet, subscribe } = await startScene();
  await subscribe([aged('future', -30 * DAY)]);
  const { FRESH, RECENT, AGING, OLD, STALE, EXPIRED } = Freshness;
  let age = 0;
  const atAge = (ms: number) => {
    freshet.clock.advance(ms - age);
    age = ms;
    return freshet.feeds.fetchFeeds({});
  };
  for (const [stage, from, until] of [
    [FRESH, 0, 1],
    [RECENT, 1, 6],
    [AGING, 6, 12],
    [OLD, 12, 18],
    [STALE, 18, 24],
  ]) {
    for (const ms of [from * HOUR, until * HOUR - 2 * MINUTE]) {
      expect(await atAge(ms)).toMatchObject({ items: [{ freshness: stage }], olderItemsHidden: false });
    }
  }
  expect(await atAge(DAY)).toMatchObject({ items: [], olderItemsHidden: true });
  expect(await freshet.feeds.fetchFeeds({ maxAge: {} })).toMatchObject({
    items: [{ freshness: EXPIRED }],
    olderItemsHidden: false,
  });
});

test('each link shows items for its own display age, and says when that hides a match', async () => {
  const { freshet, subscribe } = await startScene();
  const shownFor = (ms: number) => ({ overrides: { displayMaxAge: durationFromMs(ms) } });
  const brief = await subscribe([aged('brief new', HOUR), aged('brief old', 3 * HOUR)], shownFor(2 * HOUR));
  expect((await freshet.feeds.fetchFeeds({})).olderItemsHidden).toBe(true);
  const plain = await subscribe([aged('plain new', 4 * HOUR), aged('plain old', 30 * HOUR)]);
  const long = await subscribe([aged('long new', 31 * HOUR), aged('long old', 40 * HOUR)], shownFor(36 * HOUR));
  const archive = await subscribe([aged('archive new', 5 * HOUR), aged('archive old', 400 * DAY)], {
    overrides: { archive: true },
  });
  const list = async (request) => titles(await freshet.items({ maxAge: undefined, pageSize: 2, ...request }));
  const hides = async (request) => (await freshet.feeds.fetchFeeds(request)).olderItemsHidden;

  const shown = ['brief new', 'plain new', 'archive new', 'long new', 'archive old'];
  expect(await list({})).toEqual(shown);
  expect(await list({ query: 'new OR old' })).toEqual(shown);
  expect(await list({ feedLinkIds: [brief.id, plain.id, long.id, archive.id] })).toEqual(shown);
  expect(await list({ maxAge: durationFromMs(3.5 * HOUR) })).toEqual(['brief new', 'brief old']);
  expect(await list({ maxAge: {} })).toHaveLength(8);

  for (const { id } of [brief, plain, long]) expect(await hides({ feedLinkIds: [id] })).toBe(true);
  expect(await hides({ feedLinkIds: [archive.id] })).toBe(false);
  expect(await hides({ feedLinkIds: [archive.id], maxAge: durationFromMs(DAY) })).toBe(true);
  for (const query of ['brief old', 'plain old', 'long old']) expect(await hides({ query })).toBe(true);
  for (const query of ['new', 'archive', 'absent']) expect(await hides({ query })).toBe(false);
});

test('with the display age off, only a link with its own hides anything', async () => {
  const { freshet, subscribe } = await startScene({ FRESHET_DISPLAY_MAX_AGE: 'off' });
  await subscribe([aged('kept', 40 * HOUR)]);
  expect(await freshet.feeds.fetchFeeds({})).toMatchObject({ items: [{ title: 'kept' }], olderItemsHidden: false });
  await subscribe([aged('hidden', 2 * HOUR)], { overrides: { displayMaxAge: durationFromMs(HOUR) } });
  expect(await freshet.feeds.fetchFeeds({})).toMatchObject({ items: [{ title: 'kept' }], olderItemsHidden: true });
});

test('content comes only when asked for, with its images behind the proxy', async () => {
  const { freshet, site, subscribe } = await startScene();
  const image = site.serve('/a.jpg?w=1&sig=a%2Fb', await picture());
  await subscribe([{ title: 'a', content: `<p onclick="x()">Text</p><img src="${image.replace('&', '&amp;')}">` }]);

  expect((await freshet.items())[0].contentHtml).toBe('');
  const [{ contentHtml }] = await freshet.items({ includeContent: true });
  expect(contentHtml).toContain('<p>Text</p>');
  expect(contentHtml).not.toContain(site.origin);
  const response = await fetch(contentHtml.match(/src="([^"]+)"/)[1]);
  expect(response.headers.get('content-type')).toBe('image/webp');
});

test('a page ends early once it holds 8 MB of content, and the next goes on from there', async () => {
  const { freshet, subscribe } = await startScene();
  const content = `<p>${'x'.repeat(450_000)}</p>`;
  for (const feed of range(3)) await subscribe(range(8).map((i) => ({ title: `${feed} ${i}`, content })));

  const { items, nextPageToken } = await freshet.feeds.fetchFeeds({ includeContent: true, pageSize: 200 });
  expect(items).toHaveLength(Math.ceil((8 * 2 ** 20) / content.length));
  expect(nextPageToken).not.toBe('');
  expect(titles(await freshet.items({ includeContent: true }))).toEqual(titles(await freshet.items()));
});

test('an article that several selected feeds carry appears once, across pages too', async () => {
  const { freshet, subscribe } = await startScene();
  const link = 'http://127.0.0.1/story';
  const episode = 'http://127.0.0.1/podcast';
  const first = await subscribe([aged('story first', 20 * HOUR, { link }), aged('no url 1', 2 * HOUR)]);
  const second = await subscribe([
    aged('story second', HOUR, { link: `${link.replace('http', 'https')}?utm_source=feed` }),
    aged('no url 2', 3 * HOUR),
    aged('episode 2', 4 * HOUR, { link: episode }),
    aged('episode 1', 5 * HOUR, { link: episode }),
  ]);
  const list = async (request) =>
    titles(await freshet.items({ distinctUrls: true, maxAge: undefined, pageSize: 1, ...request }));

  const once = ['no url 1', 'no url 2', 'episode 2', 'episode 1', 'story first'];
  expect(await list({})).toEqual(once);
  expect(await list({ feedLinkIds: [first.id, second.id] })).toEqual(once);
  expect(await list({ query: 'story' })).toEqual(['story first']);

  // A copy that the selection leaves out hides nothing.
  expect(await list({ feedLinkIds: [second.id] })).toContain('story second');
  expect(await list({ query: 'second' })).toEqual(['story second']);
  freshet.clock.advance(5 * HOUR);
  expect(await list({})).toContain('story second');
});

test('FetchFeeds works as a GET', async () => {
  const { freshet, subscribe } = await startScene();
  const { id } = await subscribe(['river', 'hill']);
  const query = new URLSearchParams({ encoding: 'json', message: '{"query":"river"}' });
  const response = await fetch(`${freshet.url}/freshet.v1.FeedsService/FetchFeeds?${query}`);
  expect(await response.json()).toMatchObject({ items: [{ title: 'river', feedLinkId: id }] });
});

test('bad input is refused with a sentence that names the field', async () => {
  const { freshet, subscribe } = await startScene();
  await subscribe(['a']);
  const { watchCursor } = await freshet.feeds.fetchFeeds({});
  const token = (text: string) => Buffer.from(text).toString('base64url');
  for (const [request, expected] of [
    [{ pageSize: 201 }, /^InvalidArgument: page_size/],
    [{ pageSize: -1 }, /^InvalidArgument: page_size/],
    [{ pageToken: 'nonsense' }, /^InvalidArgument: page_token/],
    [{ pageToken: watchCursor }, /^InvalidArgument: page_token/],
    [{ pageToken: token('items,-99999999999999,1') }, /^InvalidArgument: page_token/],
    [{ maxAge: { seconds: -1n } }, /^InvalidArgument: max_age/],
    [{ maxAge: { seconds: 315_576_000_000n } }, /^InvalidArgument: max_age/],
    [{ channel: 'a\0b' }, /^InvalidArgument: channel/],
    [{ query: 'a'.repeat(501) }, /^InvalidArgument: query/],
    [{ query: '-river -"low meadow"' }, /^InvalidArgument: query only excludes/],
    [{ itemIds: range(201).map(String) }, /^InvalidArgument: item_ids/],
    [{ feedLinkIds: range(1001).map(String) }, /^InvalidArgument: feed_link_ids/],
    [{ feedLinkIds: ['999'] }, /^NotFound: .*"999"/],
    [{ feedLinkIds: ["1'; --"] }, /^NotFound: /],
    [{ itemIds: ['999', 'x'] }, /^NotFound: .*item_ids/],
  ]) {
    expect.soft(await failureOf(freshet.feeds.fetchFeeds(request))).toMatch(expected);
  }
});

test('with distinct URLs, a copy that ages out between pages does not bring its twin', async () => {
  const { freshet, subscribe } = await startScene();
  const link = 'http://127.0.0.1/article';
  await subscribe([aged('first copy', DAY - MINUTE, { link }), aged('other', 22 * HOUR)]);
  await subscribe([aged('second copy', 20 * HOUR, { link })]);
  const request = { distinctUrls: true, oldestFirst: true };
  const first = await freshet.feeds.fetchFeeds({ ...request, pageSize: 1 });

  freshet.clock.advance(2 * MINUTE);
  const rest = await freshet.feeds.fetchFeeds({ ...request, pageToken: first.nextPageToken });

  expect(titles([...first.items, ...rest.items])).toEqual(['first copy', 'other']);
});

test('marking each page of unread items brings no other copy or report of an article onto a later page', async () => {
  const { freshet, subscribe } = await startScene();
  const copies = (hours: number) =>
    range(6).map((i) => aged(`Article ${i}`, hours * HOUR + i * MINUTE, { link: `https://site.test/${i}` }));
  for (const hours of [2, 1, 3]) await subscribe(copies(hours));
  const all = await freshet.items();
  await freshet.db.execute('insert into item_stories select id, time, url_key from items');

  for (const once of [{ distinctUrls: true }, { groupByStory: true }, { distinctUrls: true, groupByStory: true }]) {
    for (const oldestFirst of [false, true]) {
      await freshet.feeds.updateItems({ itemIds: all.map((item) => item.id), read: false });
      const seen = [];
      let pageToken = '';
      do {
        const page = await freshet.feeds.fetchFeeds({ ...once, oldestFirst, read: false, pageSize: 2, pageToken });
        seen.push(...titles(page.items));
        await freshet.feeds.updateItems({ itemIds: page.items.map((item) => item.id), read: true });
        pageToken = page.nextPageToken;
      } while (pageToken);
      expect(seen.sort(), JSON.stringify({ ...once, oldestFirst })).toEqual(titles(copies(1)));
    }
  }
});

test('a page that was read before costs one statement, and still shows an edit at once', async () => {
  const { freshet, subscribe } = await startScene();
  const feed = await subscribe([aged('a', HOUR, { content: 'First' })]);
  const texts = async () => (await freshet.items({ includeText: true })).map((item) => item.contentText);
  expect(await texts()).toEqual(['First']);
  const spy = vi.spyOn(freshet.db.$client, 'unsafe');
  expect(await texts()).toEqual(['First']);
  const statements = spy.mock.calls.filter(([text]) => text.includes('"content_html"'));
  spy.mockRestore();
  expect(statements).toHaveLength(1);
  await feed.publish([aged('a', HOUR, { content: 'Second' })]);
  expect(await texts()).toEqual(['Second']);
});
