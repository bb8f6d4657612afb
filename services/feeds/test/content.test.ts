import { MINUTE } from '@freshet/base/clock';
import { ArticleSource } from '@freshet/proto';
import { clientsOf, PROSE, page } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { range, startScene, TOKENS } from './scenes.ts';

const TECHNICAL = `<p>In all, 10<sup>6</sup> users ran this on their own machines, and most of them said that it worked.</p>
<table><tr><td class="gutter"><pre>1\n2</pre></td><td><pre class="language-py">if a:\n  b()</pre></td></tr></table>
<table><tr><th>Plan</th><th>Disk</th><th>Price</th></tr><tr><td>Free</td><td></td><td>0</td></tr></table>
<aside>Unplug the pump before you open the tank, or you will get very wet.</aside>
<ul><li><input type="checkbox" checked> Dig the trench</li></ul>
<p>Start the pump with <code><a href="/pump">prime()</a></code>, and then count down to the flood.</p>
<ol reversed><li>Two buckets are left</li><li>One bucket is left</li></ol>
<picture><source srcset="/tank.png 640w"><img alt="Tank"></picture>
<p>Then add <math><mfrac><mn>1</mn><mn>3</mn></mfrac></math> cup of salt, and leave it all to stand overnight.</p>`;

function expectFaithful({ contentText, contentMarkdown }, origin) {
  for (const words of ['10^6 users', '\n\nif a:\n  b()\n\n', 'Free | | 0', 'Unplug the pump', '☑ Dig', '1/3 cup']) {
    expect(contentText).toContain(words);
  }
  const picture = `![Tank](${origin}/tank.png)`;
  for (const words of ['```py\nif a:\n  b()\n```', '| Free | | 0 |', '- [x] Dig', picture, '$\\frac{1}{3}$']) {
    expect(contentMarkdown).toContain(words);
  }
  expect.soft(contentMarkdown).toContain(`[\`prime()\`](${origin}/pump)`);
  expect.soft(contentMarkdown).toContain('- 2\\. Two buckets are left\n- 1\\. One bucket is left');
}

test('each form of content is given only when asked for, in a page and in a stream', async () => {
  const { freshet, site, subscribe } = await startScene();
  await subscribe([{ title: 'one', link: `${site.origin}/one`, content: TECHNICAL }]);
  const formsIn = (item) => ['contentHtml', 'contentText', 'contentMarkdown'].filter((form) => item[form]);
  expect((await freshet.items()).map(formsIn)).toEqual([[]]);
  expect((await freshet.items({ includeContent: true })).map(formsIn)).toEqual([['contentHtml']]);
  expect((await freshet.items({ includeText: true })).map(formsIn)).toEqual([['contentText']]);
  expect((await freshet.items({ includeMarkdown: true })).map(formsIn)).toEqual([['contentMarkdown']]);

  for await (const { items } of freshet.feeds.watchFeeds({
    fromStart: true,
    includeText: true,
    includeMarkdown: true,
  })) {
    if (items.length === 0) continue;
    expectFaithful(items[0], site.origin);
    break;
  }
});

test('items that are converted in several batches each get their own content', async () => {
  const { freshet, subscribe } = await startScene();
  await subscribe(range(5).map((n) => ({ title: `t${n}`, content: `<p>t${n}</p>${`<p>${PROSE}</p>`.repeat(150)}` })));
  const items = await freshet.items({ includeMarkdown: true });
  expect(items.map((item) => item.contentMarkdown.slice(0, 2))).toEqual(items.map((item) => item.title));
  expect(items).toHaveLength(5);
});

test("a technical page's article keeps its meaning, and has Markdown when asked", async () => {
  const { freshet, site } = await startScene();
  const url = site.serve('/story', page({ body: `${TECHNICAL}<p>${PROSE}</p>` }));
  expectFaithful(await freshet.feeds.fetchArticleContent({ url, includeMarkdown: true }), site.origin);
  expect((await freshet.feeds.fetchArticleContent({ url })).contentMarkdown).toBe('');
});

test("a page with much less than the feed gave is not the article, and the feed's content stands in", async () => {
  const { freshet, site, subscribe } = await startScene();
  const body =
    '<article><p>This post is for paid subscribers, who can sign in here to read the rest of it.</p></article>';
  const link = site.serve('/story', { headers: { 'content-type': 'text/html' }, body });
  const feed = await subscribe([{ title: 'one', link, content: `<h2>All</h2><p>${PROSE}</p>` }]);
  for (const request of [{ itemId: feed.itemId('one') }, { url: link }]) {
    expect(await freshet.feeds.fetchArticleContent({ ...request, includeMarkdown: true })).toMatchObject({
      source: ArticleSource.FEED,
      pageError: expect.stringContaining('much less text'),
      contentMarkdown: `## All\n\n${PROSE}`,
    });
  }
});

test('a page that many entries share, or the home page, is not their article', async () => {
  const { freshet, site, subscribe } = await startScene();
  const errorsOf = async (links) => {
    const feed = await subscribe(links.map((link, n) => ({ title: `${n}`, guid: `${n}`, link, description: 'Notes' })));
    const errors = [];
    for (const n of [...links.keys(), 0]) {
      errors.push((await freshet.feeds.fetchArticleContent({ itemId: feed.itemId(`${n}`) })).pageError);
    }
    return errors;
  };
  const saying = (words, count) => range(count).map(() => expect.stringContaining(words));
  const show = site.serve('/show', page());
  expect(await errorsOf([show, show, show])).toEqual(saying('same page', 4));
  expect((await freshet.feeds.fetchArticleContent({ url: show })).source).toBe(ArticleSource.PAGE);
  expect(await errorsOf(range(3).map((n) => site.serve(`/post/${n}`, page())))).toEqual([
    '',
    '',
    ...saying('same text', 2),
  ]);
  const gone = site.serve('/gone', { status: 302, headers: { location: site.serve('/', page()) } });
  expect(await errorsOf([gone])).toEqual(saying('home page', 2));
});

test.each([
  ['its text', { description: 'Corrected' }],
  ['only its `updated`', { xml: `<atom:updated>${new Date().toISOString()}</atom:updated>` }],
])("an entry's cached article is stale once %s changes", async (_, edit) => {
  const { freshet, site, subscribe } = await startScene();
  const entry = { title: 'one', link: site.serve('/story', page({ title: 'Old' })), description: 'Teaser' };
  const feed = await subscribe([entry]);
  const title = async () => (await freshet.feeds.fetchArticleContent({ itemId: feed.itemId('one') })).title;
  expect(await title()).toBe('Old');

  site.serve('/story', page({ title: 'New' }));
  freshet.clock.advance(MINUTE);
  await feed.publish([{ ...entry, ...edit }]);
  expect([await title(), await title()]).toEqual(['New', 'New']);
  expect(site.hits('/story')).toHaveLength(2);
});

test('a key refetches a page at most every five minutes, even by force and even when the page fails', async () => {
  const { freshet, site, subscribe } = await startScene(TOKENS);
  const url = site.serve('/story', { status: 500 });
  await subscribe([{ title: 'one', link: url, description: 'Teaser' }]);
  const { feeds } = clientsOf(freshet.url, (await freshet.accounts.createApiKey({ label: 'app' })).key);
  const sourceOf = async (forceRefresh) => (await feeds.fetchArticleContent({ url, forceRefresh })).source;
  const sources = async () => [await sourceOf(true), await sourceOf(false), await sourceOf(true)];

  expect(await sources()).toEqual(range(3).map(() => ArticleSource.FEED));
  expect(site.hits('/story')).toHaveLength(1);
  site.serve('/story', page());
  freshet.clock.advance(6 * MINUTE);
  expect(await sources()).toEqual(range(3).map(() => ArticleSource.PAGE));
  expect(site.hits('/story')).toHaveLength(2);
});
