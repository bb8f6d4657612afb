import { inspect } from 'node:util';
import { timestampDate } from '@bufbuild/protobuf/wkt';
import { DAY, MINUTE, SECOND } from '@freshet/base/clock';
import { ArticleSource, ErrorReason } from '@freshet/proto';
import { clientsOf, freePort, PROSE, page, picture, rss } from '@freshet/testkit';
import { Piscina } from 'piscina';
import { expect, test, vi } from 'vitest';
import { failureOf, held, metric, range, startScene, TOKENS } from './scenes.ts';

const html = (body, type = 'text/html') => ({ headers: { 'content-type': type }, body });
const jsonLd = (json: string) => `<script type="application/ld+json">${json}</script>`;

test('an article comes with its metadata, absolute links and proxied images, and fills the item', async () => {
  const { freshet, site, subscribe } = await startScene();
  const image = site.serve('/cover.jpg', await picture());
  const url = site.serve(
    '/2026/story',
    page({
      image: '/cover.jpg',
      head: jsonLd('{"@type":"NewsArticle","author":{"name":"Ada Reed"},"datePublished":"2026-03-01T08:00:00Z"}'),
      body: `<figure><img data-src="/cover.jpg"></figure><p>${PROSE} <a href="more">More</a></p>`,
    }),
  );
  const link = site.serve('/short', { status: 302, headers: { location: url } });
  const feed = await subscribe([
    { title: 'bare', link },
    { title: 'pictured', link: url, image: `${site.origin}/own.jpg` },
  ]);

  const article = await freshet.feeds.fetchArticleContent({ itemId: feed.itemId('bare') });
  expect(article).toMatchObject({
    url,
    title: 'The river rises',
    author: 'Ada Reed',
    ogImageUrl: image,
    source: ArticleSource.PAGE,
    pageError: '',
  });
  expect(timestampDate(article.publishedAt)).toEqual(new Date('2026-03-01T08:00:00Z'));
  expect(article.contentText).toContain(`${PROSE}\n\n${PROSE}`);
  expect(article.contentHtml).toContain(`href="${site.origin}/2026/more"`);
  expect(article.contentHtml).toMatch(
    new RegExp(`src="[^"]*/images/large/[^"]*/${article.ogImageProxyUrl.split('/').at(-1)}"`),
  );
  expect((await fetch(article.ogImageProxyUrl)).status).toBe(200);

  await freshet.feeds.fetchArticleContent({ url });
  const images = Object.fromEntries((await freshet.items()).map((item) => [item.title, item.ogImageUrl]));
  expect(images).toEqual({ bare: image, pictured: `${site.origin}/own.jpg` });
});

test('an article is cached for a day, and the last good one stands in unless the refresh is forced', async () => {
  const { freshet, site } = await startScene({ FRESHET_PRUNE_INTERVAL: '30d' });
  const url = site.serve('/story', page({ title: 'One' }));
  const title = async (request = {}) => (await freshet.feeds.fetchArticleContent({ url, ...request })).title;

  expect(await title()).toBe('One');
  site.serve('/story', page({ title: 'Two' }));
  expect(await title({ url: `${url}#part` })).toBe('One');
  expect(await title({ forceRefresh: true })).toBe('Two');
  site.serve('/story', page({ title: 'Three' }));
  expect(await title()).toBe('Two');
  freshet.clock.advance(DAY);
  expect(await title()).toBe('Three');
  expect(site.hits('/story')).toHaveLength(3);

  site.serve('/story', { status: 500 });
  expect(await failureOf(title({ forceRefresh: true }))).toMatch(/^Unavailable/);
  expect(await title()).toBe('Three');
  freshet.clock.advance(DAY);
  expect(await title()).toBe('Three');
});

test('simultaneous calls for one URL share one fetch, which outlives the caller who began it', async () => {
  const { freshet, site } = await startScene();
  const slow = held(page());
  const url = site.serve('/story', slow.route);
  const hangUp = new AbortController();
  const first = failureOf(freshet.feeds.fetchArticleContent({ url }, { signal: hangUp.signal }));
  await expect.poll(() => site.hits('/story')).toHaveLength(1);
  const calls = range(20).map((i) => freshet.feeds.fetchArticleContent({ url, forceRefresh: i % 2 === 0 }));
  await expect.poll(() => metric(freshet, 'freshet_rpc_in_flight{pool="calls"}')).toBe(21);
  hangUp.abort();
  expect(await first).toMatch(/^Canceled/);

  slow.release();
  for (const article of await Promise.all(calls)) expect(article.contentText).toContain(PROSE);
  expect(site.hits('/story')).toHaveLength(1);
});

test("each of a publisher's faults has its code and its cause", async () => {
  const { freshet, site } = await startScene({ FRESHET_ALLOW_NETWORKS: '127.0.0.1/32' });
  const failure = (request) => failureOf(freshet.feeds.fetchArticleContent(request));
  const routes = [
    [{ status: 404 }, /^NotFound: .*404/],
    [{ status: 410 }, /^NotFound: .*410/],
    [{ status: 401 }, /^PermissionDenied: .*401/],
    [{ status: 403 }, /^PermissionDenied: .*403/],
    [{ status: 429 }, /^ResourceExhausted: .*429/],
    [{ status: 400 }, /^Unavailable: .*400/],
    [{ status: 503 }, /^Unavailable: .*503/],
    [(request) => request.destroy(), /^Unavailable: .*closed the connection/],
    [({ url }, response) => response.writeHead(302, { location: url }).end(), /^Unavailable: .*redirected more/],
    [html('%PDF-1.7', 'application/pdf'), /^FailedPrecondition: .*application\/pdf/],
    [html('%PDF-1.7'), /^FailedPrecondition: .*a PDF/],
    [html('Plain words', 'text/plain'), /^FailedPrecondition: .*text\/plain/],
    [await picture(), /^FailedPrecondition: .*image\/jpeg/],
    [html((await picture()).body), /^FailedPrecondition: .*not an HTML page/],
    [html('<p>x'.repeat(1_500_000)), /^FailedPrecondition: .*5 MB/],
    [{ headers: { 'content-encoding': 'gzip' }, body: 'not gzip' }, /^Unavailable/],
  ];
  for (const [i, [route, expected]] of routes.entries()) {
    expect.soft(await failure({ url: site.serve(`/${i}`, route) })).toMatch(expected);
  }
  for (const [request, expected] of [
    [{ url: `http://127.0.0.1:${await freePort()}/` }, /^Unavailable: .*could not connect/],
    [{ url: site.origin.replace('127.0.0.1', '127.0.0.2') }, /^PermissionDenied: .*FRESHET_ALLOW_NETWORKS/],
    [{}, /^InvalidArgument: .*exactly one/],
    [{ url: site.origin, itemId: '1' }, /^InvalidArgument: .*exactly one/],
    [{ url: 'not a URL' }, /^InvalidArgument: url/],
    [{ url: 'ftp://127.0.0.1/a' }, /^InvalidArgument: url/],
    [{ url: `${site.origin}/${'a'.repeat(4096)}` }, /^InvalidArgument: url/],
    [{ itemId: '999' }, /^NotFound: .*"999"/],
  ]) {
    expect.soft(await failure(request)).toMatch(expected);
  }
});

test('a refusal is remembered for a while, and a passing fault is not', async () => {
  const { freshet, site } = await startScene();
  const urls = [403, 503].map((status) => site.serve(`/${status}`, { status }));
  const readBoth = () => Promise.all(urls.map((url) => failureOf(freshet.feeds.fetchArticleContent({ url }))));
  await readBoth();
  for (const path of ['/403', '/503']) site.serve(path, page());
  expect(await readBoth()).toEqual([expect.stringMatching(/^PermissionDenied/), 'no failure']);
  freshet.clock.advance(10 * MINUTE);
  expect(await readBoth()).toEqual(['no failure', 'no failure']);
});

test('a page that stalls, or takes too long to extract, fails alone', async () => {
  const { freshet, site } = await startScene();
  const read = (path: string, route) => freshet.feeds.fetchArticleContent({ url: site.serve(path, route) });
  const stalled = failureOf(read('/stalled', (_request, response) => response.writeHead(200).write('<html>')));
  await expect.poll(() => site.hits('/stalled')).toHaveLength(1);
  freshet.clock.advance(10 * SECOND);
  expect(await stalled).toMatch(/^Unavailable: .*timed out after 10s/);

  const threadRuns = vi.spyOn(Piscina.prototype, 'run');
  const huge = failureOf(read('/huge', html('<div><p>Many, many words.</div>'.repeat(150_000))));
  await expect.poll(() => threadRuns.mock.calls.map(([, options]) => options.name)).toContain('extract');
  freshet.clock.advance(10 * SECOND);
  expect(await huge).toMatch(/^FailedPrecondition: .*too complex/);
  expect((await read('/story', page())).contentText).toContain(PROSE);
});

test('pages in legacy charsets, mislabelled ones and ones with unstorable characters are read', async () => {
  const { freshet, site } = await startScene();
  const read = (path: string, route) => freshet.feeds.fetchArticleContent({ url: site.serve(path, route) });
  const encoded = (head: string, hex: string) =>
    Buffer.concat([Buffer.from(`<html><head>${head}</head><body><p>`), Buffer.from(hex.repeat(40), 'hex')]);
  for (const [path, route, text] of [
    ['/sjis', html(encoded('', '938c8b9e82cc93568b438142'), 'text/html; charset=Shift_JIS'), '東京の天気。'],
    ['/euc', html(encoded('<meta charset="EUC-JP">', 'c5ecb5fea4cec5b7b5a4a1a3')), '東京の天気。'],
    ['/gbk', html(encoded('<meta charset="gbk">', 'b1b1bea9b5c4ccecc6f8a1a3')), '北京的天气。'],
    ['/latin', html(encoded('', '636166e92c20'), 'text/html; charset=iso-8859-1'), 'café, café'],
    ['/utf16', html(Buffer.from(`\ufeff${page().body}`, 'utf16le')), PROSE],
    ['/vague', html(page().body, 'application/octet-stream'), PROSE],
    ['/nul', page({ title: 'a\0b', body: `<p>${PROSE}\0 &#0; &#xd800;</p>` }), PROSE],
    ['/json', page({ head: jsonLd('{"@type":"Article","headline":"a\\u0000\\ud800","author":"\\udc00"}') }), PROSE],
  ]) {
    expect.soft((await read(path, route)).contentText, path).toContain(text);
  }
});

test("a page that its label does not fit is refused, and the feed's content stands in", async () => {
  const { freshet, site, subscribe } = await startScene();
  const link = site.serve('/wrong', html(page({ body: `<p>Café. ${PROSE}</p>` }).body, 'text/html; charset=latin1'));
  const feed = await subscribe([{ title: 'wrong', link, content: '<p>From the feed.</p>' }]);
  expect(await freshet.feeds.fetchArticleContent({ itemId: feed.itemId('wrong') })).toMatchObject({
    contentText: 'From the feed.',
    pageError: expect.stringMatching(/labelled "latin1", but its bytes are UTF-8/),
    pageErrorDetail: { reason: ErrorReason.CHARSET },
  });
});

test("when the page cannot be had, the feed's content is returned and marked as such", async () => {
  const { freshet, site, subscribe } = await startScene();
  const content = `<p>From the feed.</p><img src="${site.origin}/a.jpg">`;
  const refusing = site.serve('/refusing', { status: 403 });
  const feed = await subscribe([
    { title: 'refused', link: refusing, content },
    { title: 'empty', link: site.serve('/empty', html('<html><body><div id="app"></div>')), content },
    { title: 'no url', content },
    { title: 'nothing carried', link: `${site.origin}/gone` },
    { title: 'nothing at all' },
  ]);
  const read = (title: string) => freshet.feeds.fetchArticleContent({ itemId: feed.itemId(title) });

  for (const [title, cause] of Object.entries({ refused: '403', empty: 'no article text', 'no url': 'no URL' })) {
    expect(await read(title)).toMatchObject({
      title,
      contentText: 'From the feed.',
      contentHtml: expect.stringContaining(`src="${freshet.url}/images/`),
      source: ArticleSource.FEED,
      pageError: expect.stringContaining(cause),
    });
  }
  expect(await failureOf(read('nothing carried'))).toMatch(/^NotFound/);
  expect(await failureOf(read('nothing at all'))).toMatch(/^FailedPrecondition/);
  expect(await freshet.feeds.fetchArticleContent({ url: refusing })).toEqual(await read('refused'));
});

test('a page that has text but no article is a failure with a reason', async () => {
  const { freshet, site } = await startScene();
  const url = site.serve('/menu', html('<nav>Home, World, Sport</nav><footer>All rights reserved</footer>'));
  expect(await failureOf(freshet.feeds.fetchArticleContent({ url }))).toMatch(/^FailedPrecondition.*no article text/);
});

test('the read token may fetch only the pages of stored items, cached or not', async () => {
  const { freshet, site, subscribe } = await startScene(TOKENS);
  site.serve(encodeURI('/記事'), page());
  const link = `${site.origin}/記事`;
  const feed = await subscribe([{ title: 'stored', link }]);
  const other = site.serve('/other', page());
  await freshet.feeds.fetchArticleContent({ url: other });
  const read = (request) =>
    failureOf(clientsOf(freshet.url, TOKENS.FRESHET_READ_TOKEN).feeds.fetchArticleContent(request));

  expect(await read({ itemId: feed.itemId('stored') })).toBe('no failure');
  expect(await read({ url: link })).toBe('no failure');
  for (const url of [other, `${link}?utm_source=x`]) expect(await read({ url })).toMatch(/^PermissionDenied/);
  expect(site.requests).toHaveLength(4);
});

test("the read token is not shown a feed's keyed address where the feed repeats it", async () => {
  const { freshet, site } = await startScene(TOKENS);
  const url = `${site.origin}/paid?key=sesame`;
  const entry = { title: 'Paid', link: `${url}#1`, image: `${url}&cover`, content: `<a href="${url}">Your feed</a>` };
  const channel = { title: `Posts of ${url}`, xml: `<description>Made for you at ${url}</description>` };
  site.serve('/paid?key=sesame', rss([entry], channel));
  const [{ id }] = (await freshet.add(url)).items;
  const plain = site.serve('/news', rss([{ title: 'Open', link: `${site.origin}/news#1` }]));
  await freshet.add(plain);

  const { feeds, collector } = clientsOf(freshet.url, TOKENS.FRESHET_READ_TOKEN);
  const { items } = await feeds.fetchFeeds({ includeContent: true, includeMarkdown: true });
  const answers = [
    items,
    await feeds.fetchArticleContent({ itemId: id }),
    await feeds.batchPrefetchImages({ itemIds: [id] }),
    await collector.listFeedLinks({}),
  ];
  expect(inspect(answers, { depth: null })).not.toContain('sesame');
  expect(items).toMatchObject([{ url: `${plain}#1` }, { url: '', ogImageProxyUrl: '' }]);
  expect((await freshet.items({ itemIds: [id] }))[0].url).toBe(entry.link);
});

test('script survives in no form, from a page or from a feed', async () => {
  const { freshet, site, subscribe } = await startScene();
  const content = [
    '<script>alert(1)</script>',
    '<img src="/a.jpg" onerror="alert(1)" srcset="javascript:alert(1) 2x">',
    `<img src='/b.jpg?"onerror="alert&#40;1)' alt='" onload="x'>`,
    '<a href=" jav&#x09;ascript:alert(1)">a</a> <a href="data:text/html,alert(1)">b</a> <a href="vbscript:x">c</a>',
    '<svg onload="alert(1)"><a xlink:href="javascript:alert(1)">d</a></svg>',
    '<math><mtext><table><mglyph><style><img src=x onerror=alert(1)></style></mglyph></table></mtext></math>',
    '<noscript><p title="</noscript><img src=x onerror=alert(1)>"></p></noscript>',
    '<iframe srcdoc="<script>alert(1)</script>"></iframe><object data="javascript:alert(1)"></object>',
    '<form action="javascript:alert(1)"><button formaction="javascript:alert(1)">e</button></form>',
    '<span style="background:url(javascript:alert(1))" onmouseover="alert(1)">f</span>',
    '<meta http-equiv="refresh" content="0;url=javascript:alert(1)"><base href="javascript:alert(1)//">',
    '<!--><script>alert(1)</script>--><template><script>alert(1)</script></template>',
  ]
    .map((markup) => `<p>${PROSE} ${markup}</p>`)
    .join('');
  const { items } = await subscribe([
    { title: 'page', link: site.serve('/story', page({ body: content })) },
    { title: 'feed', link: `${site.origin}/gone`, content },
  ]);
  for (const { id } of items) {
    const { contentHtml } = await freshet.feeds.fetchArticleContent({ itemId: id });
    expect(contentHtml).toContain(PROSE);
    const tags = contentHtml.match(/<[^>]*>/g);
    const harmless =
      /^<\/?(p|div|span|a|img|table|br|math|mtext)( (alt|rel|target|loading)="[^"]*"| (href|src)="http:[^"]*")*( \/)?>$/;
    expect(tags.filter((tag) => !harmless.test(tag))).toEqual([]);
  }
});
