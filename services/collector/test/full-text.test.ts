import { MINUTE } from '@freshet/base/clock';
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

test('a new `updated` fetches the page again, and the same article is no new revision', async () => {
  const { site, subscribe, items, entry } = await startScene();
  const first = entry('one', story('bittern'));
  const { publish } = await subscribe([first]);
  await publish([{ ...first, xml: `<atom:updated>${new Date().toISOString()}</atom:updated>` }]);
  expect(site.hits('/one')).toHaveLength(2);
  expect(await items()).toMatchObject([{ contentSource: Source.PAGE, revision: 2 }]);
});

test("with full text off again, an article stays until the feed's content changes", async () => {
  const { freshet, subscribe, items, entry } = await startScene();
  const first = entry('one', story('bittern'));
  const { id, publish } = await subscribe([first]);
  await freshet.collector.updateFeedLink({ feedLinkId: id, overrides: { fullText: false } });
  await publish([{ ...first, title: 'renamed' }]);
  expect(await items()).toMatchObject([{ contentSource: Source.PAGE, revision: 3 }]);
  await publish([{ ...first, title: 'renamed', description: 'Withdrawn.' }]);
  expect(await items()).toMatchObject([{ contentSource: Source.FEED, contentText: 'Withdrawn.', revision: 4 }]);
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
