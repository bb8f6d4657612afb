import { inspect } from 'node:util';
import { clientsOf, freePort, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { failureOf, startScene, TOKENS, titles } from './scenes.ts';

const { FRESHET_ADMIN_TOKEN: ADMIN, FRESHET_READ_TOKEN: READ } = TOKENS;

test("forwarding passes on the caller's token and nothing else; only refresh uses the service's own", async () => {
  const collector = await startPublisher();
  for (const rpc of ['ListFeedLinks', 'CollectFeeds']) {
    collector.serve(`/freshet.v1.CollectorService/${rpc}`, { headers: { 'content-type': 'application/proto' } });
  }
  const env = { ...TOKENS, FRESHET_COLLECTOR_URL: collector.origin };
  const freshet = await startFreshet(env, { services: ['feeds'] });
  const reader = clientsOf(freshet.url, READ);

  await reader.collector.listFeedLinks({}, { headers: { cookie: 'session=1' } });
  await freshet.collector.listFeedLinks({});
  await reader.feeds.fetchFeeds({ refresh: true });
  await reader.collector.collectFeeds({});
  expect(await failureOf(clientsOf(freshet.url).collector.listFeedLinks({}))).toMatch(/^Unauthenticated/);

  expect(collector.requests.map(({ headers }) => headers.authorization)).toEqual(
    [READ, ADMIN, ADMIN, READ].map((token) => `Bearer ${token}`),
  );
  expect(collector.requests[0].headers.cookie).toBeUndefined();
});

test("the collector's errors arrive unchanged, and the read token sees no link's URL or error", async () => {
  const { freshet, site, subscribe } = await startScene(TOKENS);
  const { id, path } = await subscribe(['a']);
  site.serve(path, { status: 500 });
  await freshet.collect(id);

  expect(await failureOf(freshet.collector.removeFeedLink({ feedLinkId: '999' }))).toMatch(/^NotFound: .*"999"/);
  expect(await freshet.link(id)).toMatchObject({
    url: site.origin + path,
    availability: { lastError: expect.stringContaining('500') },
  });
  const { feedLinks } = await clientsOf(freshet.url, READ).collector.listFeedLinks({});
  expect(feedLinks).toMatchObject([{ id, title: 'Sample feed', url: '', availability: { lastError: '' } }]);
});

test("the read token gets no icon whose address holds the feed's path", async () => {
  const { freshet, site } = await startScene(TOKENS);
  for (const [n, icon] of ['icon.png', '/icon.png'].entries())
    await freshet.add(site.serve(`/secret/${n}`, rss([], { xml: `<image><url>${icon}</url></image>` })));

  const { feedLinks } = await clientsOf(freshet.url, READ).collector.listFeedLinks({});
  expect(feedLinks.map((link) => link.iconProxyUrl)).toEqual(['', expect.stringContaining('/images/')]);
});

test("a key in a feed's path stays in its owner's links, and reaches the read token by no call", async () => {
  const { freshet, site } = await startScene(TOKENS);
  const body = '&lt;a href="next">Next&lt;/a>&lt;img src="a.png">';
  const files = '<enclosure url="1.mp3"/><image>t.png</image>';
  const entry = `<item><title>A</title><link>posts/1</link>${files}<description>${body}</description></item>`;
  await freshet.add(site.serve('/feeds/otter/rss.xml', rss([], { xml: entry })));

  async function seenWith(token) {
    const { feeds } = clientsOf(freshet.url, token);
    const forms = { includeContent: true, includeMarkdown: true };
    const { items } = await feeds.fetchFeeds(forms);
    const hangUp = new AbortController();
    const stream = feeds.watchFeeds({ ...forms, fromStart: true }, { signal: hangUp.signal });
    const answers = [
      items,
      (await stream[Symbol.asyncIterator]().next()).value.items,
      await feeds.fetchArticleContent({ itemId: items[0].id, includeMarkdown: true }),
      await feeds.batchPrefetchImages({ itemIds: [items[0].id] }),
    ];
    hangUp.abort();
    return answers
      .map((answer) => inspect(answer, { depth: null }))
      .map((text) => [/otter/.test(text), /\/images\//.test(text)]);
  }
  expect(await seenWith(ADMIN)).toEqual(Array(4).fill([true, true]));
  expect(await seenWith(READ)).toEqual(Array(4).fill([false, false]));
});

test('while the collector is down, its RPCs are unavailable and reads go on', async () => {
  const { freshet: before, site, subscribe } = await startScene();
  await subscribe(['stored']);
  await before.stop();
  const alone = (collectorUrl: string) =>
    startFreshet({ ...before.env, FRESHET_COLLECTOR_URL: collectorUrl }, { services: ['feeds'] });

  const refused = await alone(`http://127.0.0.1:${await freePort()}`);
  expect(await failureOf(refused.collector.listFeedLinks({}))).toMatch(/^Unavailable: the collector/);
  const { items, refreshError } = await refused.feeds.fetchFeeds({ refresh: true });
  expect(titles(items)).toEqual(['stored']);
  expect(refreshError).toContain('the collector is unavailable');
  await refused.stop();

  const cutOff = await alone(site.origin);
  for (const dying of [
    (request) => request.destroy(),
    (request, response) => {
      response.writeHead(200, { 'content-type': 'application/proto', 'content-length': 100 });
      response.write('x', () => request.socket.destroy());
    },
    { status: 502 },
  ]) {
    site.serve('/freshet.v1.CollectorService/ListFeedLinks', dying);
    expect.soft(await failureOf(cutOff.collector.listFeedLinks({}))).toMatch(/^Unavailable/);
  }
});
