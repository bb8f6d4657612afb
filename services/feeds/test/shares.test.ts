import { Code } from '@connectrpc/connect';
import { DAY, HOUR } from '@freshet/base/clock';
import { clientsOf, page, readMetrics, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { TOKENS } from './scenes.ts';

const asJson = (url: string) => url.replace(/atom$/, 'json');
const titlesAt = async (url: string) => (await (await fetch(asJson(url))).json()).items.map((item) => item.title);
const textsAt = async (url: string) =>
  (await Promise.all([url, asJson(url)].map(async (it) => (await fetch(it)).text()))).join();

async function startScene() {
  const [freshet, site] = await Promise.all([
    startFreshet({ ...TOKENS, FRESHET_LOG_LEVEL: 'debug' }),
    startPublisher(),
  ]);
  return { freshet, site, share: async (request = {}) => (await freshet.feeds.createShare(request)).url };
}

test("Freshet reads a share back in both formats, and publishers' text stays text", async () => {
  const { freshet, site, share } = await startScene();
  const markup = '<script>x</script> & "b" ]]> 洪水';
  const date = new Date(freshet.clock.now() - HOUR).toISOString();
  const entry = {
    ...{
      id: '1',
      url: `${site.origin}/a?x=1&y=2`,
      title: markup,
      summary: markup,
      date_published: date,
      language: 'en-GB',
    },
    ...{ content_html: '<p>High <b>water</b> &lt;here&gt;</p>', authors: [{ name: 'Ann & Bo' }], tags: ['R&D'] },
    image: `${site.origin}/a.jpg`,
    attachments: [{ url: `${site.origin}/a.mp3`, mime_type: 'audio/mpeg', size_in_bytes: 12 }],
  };
  const body = JSON.stringify({ title: 'Source', items: [entry] });
  const { id } = await freshet.add(site.serve('/feed', { body }));
  const url = await share({ title: markup, feedLinkIds: [id] });
  const shown = async (linkId) =>
    (await freshet.items({ feedLinkIds: [linkId], includeContent: true })).map((item) =>
      [
        'title',
        'description',
        'url',
        'contentHtml',
        'authors',
        'categories',
        'enclosures',
        'ogImageUrl',
        'language',
      ].map((field) => item[field]),
    );
  const original = await shown(id);
  expect(original[0].slice(0, 2)).toEqual([markup, markup]);

  for (const [address, type] of [
    [url, 'application/atom+xml'],
    [asJson(url), 'application/feed+json'],
  ]) {
    expect((await fetch(address)).headers.get('content-type')).toBe(`${type}; charset=utf-8`);
    const copy = await freshet.add(address);
    expect(copy.feedLink.title).toBe(markup);
    expect(await shown(copy.id)).toEqual(original);
  }
  expect(await (await fetch(url)).text()).not.toContain('<script');
});

test('a share has the newest 50 items of any age under stable ids, and answers 304 until they change', async () => {
  const { freshet, site, share } = await startScene();
  const entries = Array.from({ length: 60 }, (_, n) => ({
    guid: `${n}`,
    title: `Item ${n}`,
    date: Date.now() - (n + 30) * DAY,
  }));
  const link = await freshet.add(site.serve('/feed', rss(entries)), {
    overrides: { archive: true, displayMaxAge: { seconds: 60n } },
  });
  const url = await share();
  expect(await titlesAt(url)).toEqual(entries.slice(0, 50).map((entry) => entry.title));

  const first = await fetch(url);
  const again = () => fetch(url, { headers: { 'if-none-match': first.headers.get('etag') } });
  await freshet.feeds.markRead({});
  freshet.clock.advance(HOUR);
  expect((await again()).status).toBe(304);

  entries[0].title = 'Edited';
  site.serve('/feed', rss(entries));
  await freshet.collect(link.id);
  const [before, after] = [await first.text(), await (await again()).text()];
  expect(after).toContain('Edited');
  expect(after.match(/<id>.*<\/id>/g)).toEqual(before.match(/<id>.*<\/id>/g));
});

test('a share of huge items lists them all, and the later ones with only their descriptions', async () => {
  const { freshet, site, share } = await startScene();
  const home = `<a href="${site.origin}/">Home</a>`;
  site.serve('/feed', rss([1, 2, 3, 4].map((n) => ({ title: `Item ${n}`, description: 'In short' }))));
  const head = '<link rel="alternate" type="application/rss+xml" href="/feed">';
  await freshet.add(site.serve('/', page({ head })));
  await freshet.db.execute(`update items set content_html = '${home}' || repeat('A', 3000000)`);
  const { items } = await (await fetch(asJson(await share()))).json();
  // The page by which the feed was found is not the feed's address.
  expect(items.map((item) => item.content_html.slice(0, home.length))).toEqual([home, home, home, 'In short']);
});

test('a share follows its selection, and is empty once the links that it names are gone', async () => {
  const { freshet, site, share } = await startScene();
  const birds = await freshet.add(site.serve('/birds', rss([{ title: 'Heron' }])), { channels: ['Birds'] });
  const fish = await freshet.add(site.serve('/fish', rss([{ title: 'Pike' }])));
  await freshet.feeds.updateItems({ itemIds: [fish.items[0].id], saved: true, addLabels: ['Dinner'] });
  const requests = [
    { feedLinkIds: [birds.id] },
    { channel: 'Birds' },
    { query: 'pike' },
    { label: 'Dinner' },
    { saved: true },
  ];
  const urls = [];
  for (const request of requests) urls.push(await share(request));
  expect(await Promise.all(urls.map(titlesAt))).toEqual([['Heron'], ['Heron'], ['Pike'], ['Pike'], ['Pike']]);
  expect((await freshet.feeds.listShares({})).shares).toMatchObject(requests);

  await freshet.collector.removeFeedLink({ feedLinkId: birds.id });
  expect(await Promise.all(urls.slice(0, 2).map(titlesAt))).toEqual([[], []]);
});

test("a share shows no feed's address, no note, and private links' items only when asked", async () => {
  const { freshet, site, share } = await startScene();
  const address = `${site.origin}/hidden-key/feed?a=1&b=2`;
  const spelled = address.replace('&', '&amp;');
  const content = `<p>Your <a href="${spelled}">feed</a> is ${spelled}. Or ${spelled.replace('http', 'pcast')}</p>`;
  const entries = [
    { title: 'Open', guid: `${address}#1`, link: `${address}#1`, content },
    { title: 'Relative', link: 'post' },
  ];
  await freshet.add(site.serve('/hidden-key/feed?a=1&b=2', rss(entries)));
  const paid = await freshet.add(site.serve('/paid', rss([{ title: 'Paid' }])).replace('//', '//ann:pw@'));
  await freshet.add(site.serve('/keyed', rss([{ title: 'Keyed' }])), { requestHeaders: { 'X-Key': 'k' } });
  const itemIds = (await freshet.items()).map((item) => item.id);
  await freshet.feeds.updateItems({ itemIds, saved: true, note: 'hidden note', addLabels: ['hidden label'] });

  const urls = [
    await share(),
    await share({ saved: true }),
    await share({ query: 'paid OR keyed OR open OR relative' }),
  ];
  const titles = async (url) => (await titlesAt(url)).sort();
  for (const url of urls) expect(await titles(url)).toEqual(['Open', 'Relative']);
  const whole = await share({ includePrivate: true });
  expect(await titles(whole)).toEqual(['Keyed', 'Open', 'Paid', 'Relative']);
  expect(await textsAt(whole)).not.toMatch(/hidden|\/paid|\/keyed/);

  await freshet.collector.removeFeedLink({ feedLinkId: paid.id });
  expect(await titles(urls[1])).toEqual(['Open', 'Relative']);
});

test("a private link's items stay out of a share when its feed moves away from its credentials", async () => {
  const { freshet, site, share } = await startScene();
  const elsewhere = await startPublisher();
  const { id } = await freshet.add(site.serve('/paid', rss([{ title: 'Paid' }])).replace('//', '//ann:pw@'));
  const url = await share();
  const location = elsewhere.serve('/free', rss([{ title: 'Teaser' }]));
  site.serve('/paid', { status: 301, headers: { location } });
  await freshet.collect(id);
  await freshet.collect(id);
  expect(await freshet.link(id)).toMatchObject({ url: location, availability: { lastError: '' } });
  expect(elsewhere.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
  expect(await titlesAt(url)).toEqual([]);

  await freshet.collector.updateFeedLink({ feedLinkId: id, clearRequestHeaders: true });
  elsewhere.serve('/free', rss([{ title: 'Free' }]));
  await freshet.collect(id);
  expect(await titlesAt(url)).toEqual(['Free']);
});

test('what came from behind a login stays out of a share, though it was imported or the credentials are gone', async () => {
  const { freshet, site, share } = await startScene();
  const requestHeaders = { 'X-Key': 'k' };
  const [early, late, changed] = ['/early', '/late', '/changed'].map((path) => site.serve(path, rss([])));
  const cleared = await freshet.add(site.serve('/cleared', rss([{ title: 'Cleared' }])), { requestHeaders });
  await freshet.collector.updateFeedLink({ feedLinkId: cleared.id, clearRequestHeaders: true });
  await freshet.add(early, { requestHeaders });
  const { id: feedLinkId } = await freshet.add(changed);
  const feeds = { early, late, changed, login: 'https://ann:pw@paid.example/feed', open: 'https://open.example/feed' };
  const items = Object.entries(feeds).map(([title, feedUrl]) => ({
    title,
    canonical: [{ href: `https://news.example/${title}` }],
    origin: { feedUrl },
    categories: ['user/-/state/com.google/starred'],
  }));
  await freshet.feeds.importItems({ json: Buffer.from(JSON.stringify({ items })) });
  const url = await share();
  expect((await titlesAt(url)).sort()).toEqual(['changed', 'late', 'open']);

  await freshet.add(late, { requestHeaders });
  await freshet.collector.updateFeedLink({ feedLinkId, requestHeaders });
  expect(await titlesAt(url)).toEqual(['open']);
  expect(await titlesAt(await share({ includePrivate: true }))).toHaveLength(6);

  await freshet.feeds.updateItems({ itemIds: [cleared.items[0].id], saved: true });
  const { feeds: ann } = clientsOf(freshet.url, TOKENS.FRESHET_ADMIN_TOKEN, 'ann');
  expect(await ann.importItems({ json: (await freshet.feeds.exportItems({})).json })).toMatchObject({ created: 6 });
  expect(await titlesAt((await ann.createShare({})).url)).toEqual(['open']);

  // A later file may be the first to tell where an item came from.
  for (const [account, feedUrl] of [
    [ann, feeds.login],
    [freshet.feeds, early],
  ]) {
    const json = Buffer.from(JSON.stringify({ items: [{ ...items.at(-1), origin: { feedUrl } }] }));
    expect(await account.importItems({ json })).toMatchObject({ matched: 1 });
    expect(await titlesAt((await account.createShare({})).url)).toEqual([]);
  }
});

test("friends who follow each other's shares do not pass an item back and forth for ever", async () => {
  const { freshet, site } = await startScene();
  const [ann, bob] = ['ann', 'bob'].map((name) => clientsOf(freshet.url, TOKENS.FRESHET_ADMIN_TOKEN, name));
  await ann.collector.addFeedLink({ url: site.serve('/feed', rss([{ title: 'Flood' }])) });
  const [hers, his] = await Promise.all([ann, bob].map(({ feeds }) => feeds.createShare({ query: 'flood' })));
  await bob.collector.addFeedLink({ url: hers.url });
  await ann.collector.addFeedLink({ url: his.url });
  for (const { collector } of [bob, ann, bob]) await collector.collectFeeds({});

  const counts = [ann, bob].map(async ({ feeds }) => (await feeds.fetchFeeds({})).items.length);
  expect(await Promise.all(counts)).toEqual([2, 1]);
  expect(await titlesAt(hers.url)).toEqual(['Flood']);
});

test('a share ends with its deletion or its account, and its secret is neither stored nor logged', async () => {
  const { freshet } = await startScene();
  const { feeds } = clientsOf(freshet.url, TOKENS.FRESHET_ADMIN_TOKEN, 'ann');
  const made = [await feeds.createShare({}), await feeds.createShare({})];
  const statuses = () => Promise.all(made.map(async ({ url }) => (await fetch(url)).status));
  expect(await statuses()).toEqual([200, 200]);
  for (const wrong of ['x.atom', '.xml', ''])
    expect((await fetch(made[0].url.replace('.atom', wrong))).status).toBe(404);
  const kept = JSON.stringify([
    await freshet.db.execute('select * from shares'),
    freshet.logs,
    (await readMetrics(freshet.url)).text,
  ]);
  expect(kept).toContain('/shares/*');
  for (const { url } of made) expect(kept).not.toContain(/([\w-]{43})\.atom$/.exec(url)[1]);

  await feeds.deleteShare({ shareId: made[0].share.id });
  expect(await statuses()).toEqual([404, 200]);
  await freshet.accounts.deleteAccount({ account: 'ann' });
  expect(await statuses()).toEqual([404, 404]);
});

test('CreateShare refuses a bad request, and a share past the limit', async () => {
  const { share } = await startScene();
  for (const request of [{ title: 'a'.repeat(201) }, { title: 'a\nb' }, { query: '-only' }, { query: 'a\0b' }])
    await expect(share(request)).rejects.toMatchObject({ code: Code.InvalidArgument });
  await expect(share({ feedLinkIds: ['99'] })).rejects.toMatchObject({ code: Code.NotFound });
  for (let made = 0; made < 100; made++) await share();
  await expect(share()).rejects.toMatchObject({ code: Code.ResourceExhausted });
});

test("a share keeps the links of a site's posts when the feed is the site's front page", async () => {
  const { freshet, site, share } = await startScene();
  const paths = ['/@ann/herons', '/?p=2', '/egrets'];
  const body = paths.map((path) => `<article><h2><a href="${path}">On ${path}</a></h2></article>`).join('');
  await freshet.add(site.serve('/', { headers: { 'content-type': 'text/html' }, body }), { fromPage: true });
  const { items } = await (await fetch(asJson(await share()))).json();
  expect(items.map((item) => item.url)).toEqual(paths.map((path) => site.origin + path));
});
