import { MINUTE } from '@freshet/base/clock';
import { freePort, opml, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';
import * as exported from '../src/index.ts';
import { Code, createFreshet, itemFromJson, itemToJson } from '../src/index.ts';
import { startWithFeed, titles } from './setting.ts';

async function collect(iterable) {
  const all = [];
  for await (const value of iterable) all.push(value);
  return all;
}

test('items pages through a timeline, and fetches no page that the loop does not reach', async () => {
  const entries = [1, 2, 3, 4, 5].map((n) => ({ title: `Story ${n}`, date: Date.now() - n * MINUTE }));
  const { client, network } = await startWithFeed(entries);

  for await (const _ of client.items({ pageSize: 2 })) break;
  expect(network.count('FetchFeeds')).toBe(1);

  expect(titles(await collect(client.items({ pageSize: 2 })))).toEqual(titles(entries));
  expect(network.count('FetchFeeds')).toBe(1 + 3);
});

test('feedLinks pages through every link', async () => {
  const [server, publisher] = await Promise.all([startFreshet(), startPublisher()]);
  const urls = Array.from({ length: 205 }, (_, n) => `${publisher.origin}/${n}`);
  const client = createFreshet({ baseUrl: `${server.url}/` });
  await client.collector.importOpml({ opml: opml(urls) });

  const links = await collect(client.feedLinks());
  expect(links.map((link) => link.url).sort()).toEqual(urls.sort());
});

test('the token goes with calls and with streams', async () => {
  const token = 'an-admin-token-for-this-test';
  const { url: baseUrl } = await startFreshet({ FRESHET_ADMIN_TOKEN: token });
  await expect(createFreshet({ baseUrl }).items().next()).rejects.toMatchObject({ code: Code.Unauthenticated });

  const client = createFreshet({ baseUrl, token });
  expect(await collect(client.items())).toEqual([]);
  const stream = client.watch();
  expect((await stream.next()).value.cursor).not.toBe('');
  await stream.return();
});

test('the admin acts as an account of any name', async () => {
  const { url: baseUrl } = await startFreshet();
  const account = '山田 100%41';
  expect(await createFreshet({ baseUrl, account }).accounts.getCaller({})).toMatchObject({ account });
});

test('a token function is asked for each call, and once for a new token when calls are refused together', async () => {
  const good = 'an-admin-token-for-this-test';
  const { url: baseUrl } = await startFreshet({ FRESHET_ADMIN_TOKEN: good });
  let current = 'stale';
  let renewals = 0;
  const refusals = [];
  const client = createFreshet({
    baseUrl,
    async token({ refused }) {
      if (!refused) return current;
      renewals++;
      await expect.poll(() => refusals).toHaveLength(3);
      current = good;
      return current;
    },
    async fetch(url, init) {
      const response = await fetch(url, init);
      if (response.status === 401) refusals.push(url);
      return response;
    },
  });
  await Promise.all([1, 2, 3].map(() => client.feeds.fetchFeeds({})));
  expect(renewals).toBe(1);
});

test('a token function that has nothing better is refused, in calls and streams', async () => {
  const { url: baseUrl } = await startFreshet({ FRESHET_ADMIN_TOKEN: 'an-admin-token-for-this-test' });
  const client = createFreshet({ baseUrl, token: () => 'wrong' });
  await expect(client.feeds.fetchFeeds({})).rejects.toMatchObject({ code: Code.Unauthenticated });
  await expect(client.watch().next()).rejects.toMatchObject({ code: Code.Unauthenticated });
});

test('a call ends at its deadline while the token function hangs', async () => {
  const baseUrl = `http://127.0.0.1:${await freePort()}`;
  const client = createFreshet({ baseUrl, timeoutMs: 20, token: () => new Promise(() => {}) });
  await expect(client.feeds.fetchFeeds({})).rejects.toMatchObject({ code: Code.DeadlineExceeded });
});

test('an item goes through JSON and back', async () => {
  const { server } = await startWithFeed([{ title: 'First', date: Date.now() }]);
  const [item] = await server.items();
  const json = JSON.parse(JSON.stringify(itemToJson(item)));
  expect(json).toMatchObject({ title: 'First', time: expect.stringMatching(/^\d{4}-.*Z$/) });
  expect(itemFromJson({ ...json, fromANewerServer: 1 })).toEqual(item);
});

test('a server that is not there is unavailable, and the error says where and why', async () => {
  const baseUrl = `http://127.0.0.1:${await freePort()}`;
  await expect(createFreshet({ baseUrl }).feeds.fetchFeeds({})).rejects.toMatchObject({
    code: Code.Unavailable,
    rawMessage: expect.stringMatching(new RegExp(`${baseUrl}.*ECONNREFUSED`)),
  });
});

test('a call that gets no answer ends at its deadline', async () => {
  const mute = await startPublisher();
  mute.serve('/freshet.v1.FeedsService/FetchFeeds', () => {});
  const call = createFreshet({ baseUrl: mute.origin, timeoutMs: 20 }).feeds.fetchFeeds({});
  await expect(call).rejects.toMatchObject({ code: Code.DeadlineExceeded });
});

test.each([
  [{ baseUrl: 'localhost:8080' }, /baseUrl must be an http or https URL/],
  [{ baseUrl: '' }, /baseUrl must be an http or https URL/],
  [{ baseUrl: 'http://me:secret@localhost' }, /give a token/],
  [{ baseUrl: 'http://localhost', token: 'pasted\n' }, /token must be printable/],
  [{ baseUrl: 'http://localhost', account: '' }, /account must be a name/],
])('%j is refused at once', (options, message) => {
  expect(() => createFreshet(options)).toThrow(message);
});

test('beside the messages of the contract, the package exports exactly what it promises', () => {
  expect(
    Object.keys(exported)
      .filter((name) => !/Schema$|^file_/.test(name))
      .sort(),
  ).toEqual([
    'AccountsService',
    'ArticleSource',
    'Code',
    'CollectStatus',
    'CollectorService',
    'ConnectError',
    'ErrorReason',
    'FeedItem_ArticleSource',
    'FeedsService',
    'Freshness',
    'ImageStatus',
    'PushStatus',
    'Role',
    'WebhooksService',
    'canHeal',
    'createFreshet',
    'createItemStore',
    'createItemViews',
    'errorDetailOf',
    'freshnessOf',
    'isExpired',
    'itemFromJson',
    'itemToJson',
    'pagesOf',
    'timeOf',
    'timestampDate',
  ]);
});
