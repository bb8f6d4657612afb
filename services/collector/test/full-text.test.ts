import { DAY, MINUTE } from '@freshet/base/clock';
import { articleCache, evictExpired } from '@freshet/db';
import { ArticleSource, FeedItem_ArticleSource as Source } from '@freshet/proto';
import { PROSE, page, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { sql } from 'drizzle-orm';
import { expect, onTestFinished, test } from 'vitest';
import { startScene as startAccounts } from './accounts-scene.ts';

const FULL_TEXT = { overrides: { fullText: true } };
const story = (word) => page({ body: `<p>Among the reeds a ${word} was seen, for the first time in many years.</p>` });
const notice = (words) => ({ headers: { 'content-type': 'text/html' }, body: `<article><p>${words}</p></article>` });

async function startScene() {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const tasksDone = () =>
    expect.poll(() => freshet.db.execute(sql`select from tasks where last_error is null`)).toHaveLength(0);

  /** Subscribes, and waits for the articles. `publish` does the same for the feed's next entries. */
  async function subscribe(entries, request = FULL_TEXT) {
    const { id } = await freshet.add(site.serve('/feed', rss(entries)), request);
    await tasksDone();
    async function publish(next) {
      freshet.clock.advance(MINUTE);
      site.serve('/feed', rss(next));
      await freshet.collect(id);
      await tasksDone();
    }
    return { id, publish };
  }

  const items = (request = {}) => freshet.items({ includeText: true, ...request });
  const found = async (query) => (await items({ query })).map((item) => item.title);
  const entry = (title, route) => ({
    title,
    guid: title,
    link: site.serve(`/${title}`, route),
    description: 'A teaser.',
  });
  return { freshet, site, tasksDone, subscribe, items, found, entry };
}

test('a word that is only on the page finds the item in search, in a keyword channel and in its stream', async () => {
  const { freshet, subscribe, items, found, entry } = await startScene();
  await freshet.collector.updateChannel({ channel: 'birds', query: 'bittern', allLinks: true });
  const hangUp = new AbortController();
  onTestFinished(() => hangUp.abort());
  const stream = freshet.feeds.watchFeeds({ channel: 'birds', includeMarkdown: true }, hangUp)[Symbol.asyncIterator]();
  await stream.next();

  await subscribe([entry('one', story('bittern')), entry('two', story('otter'))]);
  expect(await found('bittern')).toEqual(['one']);
  expect(await found('teaser title:two')).toEqual(['two']);
  const [item, ...others] = await items({ channel: 'birds' });
  expect(others).toEqual([]);
  expect(item).toMatchObject({ title: 'one', description: 'A teaser.', contentSource: Source.PAGE, revision: 2 });
  expect(item.wordCount).toBe(item.contentText.split(/\s+/).length);

  let streamed = [];
  while (streamed.length === 0) {
    const { value } = await stream.next();
    streamed = [...value.items, ...value.updatedItems];
  }
  expect(streamed).toMatchObject([{ id: item.id, contentMarkdown: expect.stringContaining('bittern') }]);
});

test('turning full text on fetches the stored items, under robots.txt, and each arrives as updated', async () => {
  const { freshet, site, subscribe, tasksDone, items, entry } = await startScene();
  site.serve('/robots.txt', { body: 'User-agent: *\nDisallow: /closed' });
  const { id } = await subscribe([entry('open', story('bittern')), entry('closed', story('otter'))], {});
  expect(site.hits('/open')).toEqual([]);
  const { watchCursor: cursor } = await freshet.feeds.fetchFeeds({});

  await freshet.collector.updateFeedLink({ feedLinkId: id, ...FULL_TEXT });
  await tasksDone();
  const sources = Object.fromEntries((await items()).map((item) => [item.title, item.contentSource]));
  expect(sources).toEqual({ open: Source.PAGE, closed: Source.FEED });
  expect(site.hits('/closed')).toEqual([]);
  for await (const message of freshet.feeds.watchFeeds({ cursor })) {
    if (message.updatedItems.length === 0) continue;
    expect(message).toMatchObject({ items: [], updatedItems: [{ title: 'open' }] });
    break;
  }
});

test('an article outlasts an edit of its entry and a failing page, until a newer one replaces it', async () => {
  const { freshet, site, subscribe, items, found, entry } = await startScene();
  const first = entry('one', story('bittern'));
  const { publish } = await subscribe([first]);

  site.serve('/one', { status: 500 });
  await publish([{ ...first, title: 'corrected', description: 'Another teaser.' }]);
  const [item] = await items();
  expect(item).toMatchObject({
    contentSource: Source.PAGE,
    contentText: expect.stringContaining('bittern'),
    revision: 3,
  });
  expect(await found('bittern title:corrected another')).toEqual(['corrected']);
  await freshet.db.execute(sql`delete from article_cache`);
  expect(await freshet.feeds.fetchArticleContent({ itemId: item.id })).toMatchObject({
    source: ArticleSource.FEED,
    contentText: 'Another teaser.',
  });

  site.serve('/one', story('otter'));
  freshet.clock.advance(MINUTE);
  await expect.poll(() => found('otter')).toEqual(['corrected']);
  expect(await found('bittern')).toEqual([]);
  expect(await items()).toMatchObject([{ revision: 4 }]);
});

test("an article is found by its entry's edited fields at once", async () => {
  const { freshet, site, subscribe, found, entry } = await startScene();
  const by = (author, category) => `<author>${author}</author><category>${category}</category>`;
  const first = { ...entry('one', story('bittern')), xml: by('Ann', 'Birds') };
  const { id } = await subscribe([first]);

  // No task is queued for an item of this link any more.
  await freshet.db.execute(sql`update feed_links set full_text = null`);
  site.serve('/feed', rss([{ ...first, title: 'corrected', xml: by('Bo Lind', 'Marshes') }]));
  await freshet.collect(id);
  const query = `"a bittern" title:corrected author:"bo lind" category:marshes site:${new URL(first.link).hostname}`;
  expect(await found(query)).toEqual(['corrected']);
  expect(await found('author:ann OR category:birds OR title:one')).toEqual([]);
});

test('a new `updated` fetches the page again, and the same article is no new revision', async () => {
  const { site, subscribe, items, entry } = await startScene();
  const first = entry('one', story('bittern'));
  const { publish } = await subscribe([first]);
  await publish([{ ...first, xml: `<atom:updated>${new Date().toISOString()}</atom:updated>` }]);
  expect(site.hits('/one')).toHaveLength(2);
  expect(await items()).toMatchObject([{ contentSource: Source.PAGE, revision: 2 }]);
});

test("with full text off again, the feed's content is back, and the article is deleted", async () => {
  const { freshet, subscribe, items, found, entry } = await startScene();
  const { id } = await subscribe([entry('one', story('bittern'))]);
  await freshet.collector.updateFeedLink({ feedLinkId: id, overrides: { fullText: false } });
  expect(await items()).toMatchObject([{ contentSource: Source.FEED, contentText: 'A teaser.', revision: 1 }]);
  expect(await found('bittern')).toEqual([]);
  expect(await freshet.db.execute(sql`select from item_articles`)).toHaveLength(0);
});

test('a saved item keeps its article after unsubscribing', async () => {
  const { freshet, subscribe, items, entry } = await startScene();
  const { id } = await subscribe([entry('one', story('bittern'))]);
  await freshet.feeds.updateItems({ itemIds: [(await items())[0].id], saved: true });
  await freshet.collector.removeFeedLink({ feedLinkId: id });
  expect(await items({ saved: true, query: 'bittern' })).toMatchObject([{ contentSource: Source.PAGE }]);
});

test('an article exists only for those who ask for it, and switching reaches their streams', async () => {
  const { freshet, site, ann, bob } = await startAccounts();
  const url = site.serve(
    '/feed',
    rss([{ title: 'One', link: site.serve('/one', story('bittern')), description: 'A teaser.' }]),
  );
  const { id } = (await bob.add(url)).feedLink;
  await bob.collector.updateChannel({ channel: 'birds', query: 'bittern', allLinks: true });
  const before = await bob.feeds.fetchFeeds({ includeText: true });
  const rowVersion = async () => [...(await freshet.db.execute(sql`select ctid::text from items`))];
  const written = await rowVersion();
  /** The next message that tells of an item. */
  async function heard(cursor) {
    for await (const message of bob.feeds.watchFeeds({ cursor, includeText: true })) {
      if (message.items.length + message.updatedItems.length > 0) return message;
    }
  }

  await ann.add(url, FULL_TEXT);
  await expect.poll(() => ann.titles({ query: 'bittern' })).toEqual(['One']);
  expect(await rowVersion()).toEqual(written);
  expect((await bob.feeds.fetchFeeds({ includeText: true })).items).toEqual(before.items);
  expect(await bob.titles({ query: 'bittern' })).toEqual([]);
  const unreadBirds = async () => (await bob.collector.listChannels({})).channels[0].unreadCount;
  expect(await unreadBirds()).toBe(0);
  await bob.add(site.serve('/other', rss([{ title: 'Next' }])));
  let message = await heard(before.watchCursor);
  expect(message).toMatchObject({ items: [{ title: 'Next' }], updatedItems: [] });

  for (const [fullText, contentSource, revision, unread] of [
    [true, Source.PAGE, 2, 1],
    [false, Source.FEED, 1, 0],
  ]) {
    await bob.update(id, { overrides: { fullText } });
    message = await heard(message.cursor);
    expect(message.updatedItems).toMatchObject([{ title: 'One', contentSource, revision }]);
    expect(await unreadBirds()).toBe(unread);
  }
});

test('deleting an account deletes the articles that were fetched for it alone', async () => {
  const { freshet, site, ann, bob } = await startAccounts();
  const entries = ['bittern', 'otter'].map((title) => ({ title, link: site.serve(`/${title}`, story(title)) }));
  const url = site.serve('/feed', rss(entries));
  await bob.add(url);
  await ann.add(url, FULL_TEXT);
  await expect.poll(() => ann.titles({ query: 'reeds' })).toHaveLength(2);
  await bob.feeds.fetchArticleContent({ url: entries[1].link });

  await freshet.accounts.deleteAccount({ account: 'ann' });
  expect(await freshet.db.execute(sql`select from item_articles`)).toHaveLength(0);
  const cached = await freshet.db.execute(sql`select article ->> 'url' as url from article_cache`);
  expect([...cached]).toEqual([{ url: entries[1].link }]);
});

test('a saved item keeps its fetched article when the cache expires and the page has gone', async () => {
  const { freshet, site, subscribe, items, entry } = await startScene();
  await subscribe([entry('saved', story('bittern')), entry('other', story('otter'))], {});
  for (const item of await items()) await freshet.feeds.fetchArticleContent({ itemId: item.id });
  const [{ id }] = await items({ query: 'title:saved' });
  await freshet.feeds.updateItems({ itemIds: [id], saved: true });

  site.serve('/saved', { status: 404 });
  freshet.clock.advance(60 * DAY);
  await evictExpired(freshet.db, articleCache, freshet.clock.now());
  expect(await freshet.db.execute(sql`select from article_cache`)).toHaveLength(1);
  expect(await freshet.feeds.fetchArticleContent({ itemId: id })).toMatchObject({
    source: ArticleSource.PAGE,
    contentText: expect.stringContaining('bittern'),
  });
});

test("a paywall does not replace the feed's own article", async () => {
  const { subscribe, items, entry } = await startScene();
  const paywall = notice('This post is for paid subscribers, who can sign in here to read all the rest of it.');
  await subscribe([{ ...entry('one', paywall), content: `<p>${PROSE}</p>`.repeat(3) }]);
  expect(await items()).toMatchObject([{ contentSource: Source.FEED, revision: 1 }]);
});

test.each([
  ['text', (site, n) => site.serve(`/post/${n}`, story('cookie'))],
  ['address', (site) => site.serve('/show', story('cookie'))],
  ['address but for its fragment', (site, n) => `${site.serve('/changes', story('cookie'))}#v${n}`],
])('a page whose %s many entries share is no article, and the first to get it give it back', async (_, linkOf) => {
  const { site, subscribe, items, found } = await startScene();
  const entries = [1, 2, 3].map((n) => ({
    title: `${n}`,
    guid: `${n}`,
    link: linkOf(site, n),
    description: `Teaser ${n}`,
  }));
  const { publish } = await subscribe(entries.slice(0, 2));
  expect(await found('cookie')).toHaveLength(2);

  await publish(entries);
  expect(await found('cookie')).toEqual([]);
  const contents = (await items()).map((item) => [item.contentText, item.contentSource]);
  expect(contents.sort()).toEqual(entries.map(({ description }) => [description, Source.FEED]));
});

test.each([
  ['filter', { filter: '-bittern' }, ''],
  ['channel that excludes', {}, '-bittern'],
  ["channel that wants a word of the feed's", {}, 'subscribers'],
])(
  "one account's full text takes nothing from another's %s, until that one asks for it too",
  async (_, overrides, query) => {
    const { freshet, site, ann, bob } = await startAccounts();
    const entry = {
      guid: 'one',
      link: site.serve('/one', story('bittern')),
      description: 'A teaser.',
      content: 'For subscribers.',
    };
    const publish = (title) => site.serve('/feed', rss([{ ...entry, title }]));
    const { id } = (await bob.add(publish('First'), { overrides })).feedLink;
    const channel = 'birds';
    await bob.collector.updateChannel({ channel, query, allLinks: true });
    const seenByBob = async () => [
      await bob.titles({ channel }),
      (await bob.collector.listChannels({})).channels[0].unreadCount,
    ];

    await ann.add(publish('First'), FULL_TEXT);
    await expect.poll(() => ann.titles({ query: 'bittern' })).toEqual(['First']);
    expect(await seenByBob()).toEqual([['First'], 1]);

    freshet.clock.advance(MINUTE);
    publish('Corrected');
    await ann.collector.collectFeeds({ feedLinkIds: [id] });
    expect(await seenByBob()).toEqual([['Corrected'], 1]);

    const { watchCursor: cursor } = await bob.feeds.fetchFeeds({});
    await bob.update(id, FULL_TEXT);
    expect(await seenByBob()).toEqual([[], 0]);
    for await (const { removedFeedLinkIds } of bob.feeds.watchFeeds({ channel, cursor })) {
      if (removedFeedLinkIds.length === 0) continue;
      expect(removedFeedLinkIds).toEqual([id]);
      break;
    }
  },
);
