import { toJson } from '@bufbuild/protobuf';
import { Code, ConnectError } from '@connectrpc/connect';
import * as contract from '@freshet/proto';
import { clientsOf, opml, page, picture, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { TOKENS } from './scenes.ts';

// Bob calls every RPC with the names of Ann's things. He must be answered as if they did not exist, and she must
// notice nothing. The cases are checked against the contract, so a new RPC fails here until it has one.

const SERVICES = Object.values(contract).filter((it) => it?.kind === 'service');

/** Requests, given the names of an account's things and the addresses that anyone can know. */
const CASES = {
  FetchFeeds: (it) => [
    { maxAge: {} },
    { feedLinkIds: [it.linkId] },
    { itemIds: [it.itemId] },
    { channel: it.channel },
    { channel: it.keywordChannel },
    { query: 'hidden' },
    { saved: true },
    { read: true },
    { label: it.channel },
    { storyId: it.storyId },
    { groupByStory: true, distinctUrls: true },
    { feedLinkIds: [it.linkId], refresh: true },
  ],
  WatchFeeds: (it) => [
    { fromStart: true },
    { fromStart: true, feedLinkIds: [it.linkId] },
    { fromStart: true, channel: it.channel },
    { cursor: it.firstCursor },
  ],
  UpdateItems: (it) => [{ itemIds: [it.itemId], read: false, saved: false, removeLabels: ['hidden'], note: '' }],
  ListLabels: () => [{}],
  CreateShare: (it) => [{ feedLinkIds: [it.linkId] }],
  ListShares: () => [{}],
  DeleteShare: (it) => [{ shareId: it.shareId }],
  ImportItems: (it) => [
    {
      json: Buffer.from(
        JSON.stringify([{ canonical: [{ href: it.pageUrl }], origin: { feedUrl: it.feedUrl }, status: 'read' }]),
      ),
    },
  ],
  ExportItems: () => [{}],
  // Her credentials must not open it.
  SaveUrl: (it) => [{ url: it.feedUrl }],
  MarkRead: (it) => [
    {},
    { feedLinkIds: [it.linkId] },
    { channel: it.channel },
    { query: 'hidden' },
    { label: it.channel },
  ],
  FetchArticleContent: (it) => [{ itemId: it.itemId }, { url: it.pageUrl }],
  BatchPrefetchImages: (it) => [{ itemIds: [it.itemId] }],
  AddFeedLink: (it) => [{ url: it.feedUrl }],
  PreviewFeed: (it) => [{ url: it.feedUrl }],
  DiscoverFeeds: (it) => [{ url: it.feedUrl }],
  CollectFeeds: (it) => [{}, { feedLinkIds: [it.linkId] }, { channel: it.channel }],
  ListFeedLinks: (it) => [{}, { feedLinkIds: [it.linkId] }, { channel: it.channel }, { failing: true }],
  UpdateFeedLink: (it) => [
    { feedLinkId: it.linkId, overrides: { paused: true }, addChannels: ['his'] },
    { feedLinkId: it.linkId, url: it.sharedUrl },
  ],
  RemoveFeedLink: (it) => [{ feedLinkId: it.linkId }],
  RestoreFeedLinks: (it) => [{}, { feedLinkIds: [it.linkId] }],
  ImportOpml: (it) => [{ opml: opml([it.sharedUrl]) }],
  ExportOpml: () => [{}],
  ListChannels: () => [{}],
  RenameChannel: (it) => [it.channel, it.keywordChannel].map((channel) => ({ channel, newName: 'his' })),
  RemoveChannel: (it) => [{ channel: it.channel }, { channel: it.keywordChannel }],
  UpdateChannel: (it) => [{ channel: it.keywordChannel, query: '', allLinks: false }],
  CreateWebhook: (it) =>
    [false, true].map((newItemsOnly) => ({ url: it.receiverUrl, feedLinkIds: [it.linkId], newItemsOnly })),
  ListWebhooks: () => [{}],
  UpdateWebhook: (it) => [{ webhookId: it.webhookId, paused: true, rotateSecret: true }],
  DeleteWebhook: (it) => [{ webhookId: it.webhookId }],
  GetCaller: () => [{}],
  UpdateAccount: () => [{ defaultOverrides: { displayMaxAge: {}, filter: '-known' } }],
  GetUsage: () => [{}],
  ListAccounts: () => [{}],
  DeleteAccount: (it) => [{ account: it.account }],
  CreateApiKey: () => [{ label: 'his' }],
  ListApiKeys: () => [{}],
  RevokeApiKey: (it) => [{ apiKeyId: it.apiKeyId }],
};

const methods = SERVICES.flatMap((service) => service.methods);

/** The answer or the failure as text, without what differs from call to call. */
async function answerTo(clients, method, request) {
  const client = clients[method.parent.name.replace('Service', '').toLowerCase()];
  const hangUp = new AbortController();
  try {
    const call = client[method.localName](request, { signal: hangUp.signal });
    const response = method.methodKind === 'unary' ? await call : (await call[Symbol.asyncIterator]().next()).value;
    return JSON.stringify(toJson(method.output, response), (key, value) => (/cursor$/i.test(key) ? '' : value));
  } catch (error) {
    return `${Code[ConnectError.from(error).code]}: ${ConnectError.from(error).rawMessage}`;
  } finally {
    hangUp.abort();
  }
}

async function clientsWithKey(freshet, account) {
  const { key, apiKey } = await clientsOf(freshet.url, TOKENS.FRESHET_ADMIN_TOKEN, account).accounts.createApiKey({
    label: `key of ${account}`,
  });
  return { ...clientsOf(freshet.url, key), apiKeyId: apiKey.id };
}

test('every RPC of the contract has an isolation case', () => {
  expect(Object.keys(CASES).sort()).toEqual(methods.map((method) => method.name).sort());
});

test("to one account, another's things do not exist", async () => {
  const [freshet, site] = await Promise.all([startFreshet({ ...TOKENS, FRESHET_STORIES: 'off' }), startPublisher()]);
  const [ann, bob] = [await clientsWithKey(freshet, 'hidden-ann'), await clientsWithKey(freshet, 'bob')];
  const { watchCursor: firstCursor } = await bob.feeds.fetchFeeds({});
  const sharedUrl = site.serve('/shared', rss([{ title: 'Known to all' }]));
  await bob.collector.addFeedLink({ url: sharedUrl });
  await ann.collector.addFeedLink({ url: sharedUrl, overrides: { title: 'hidden title' }, channels: ['hidden'] });

  const pageUrl = site.serve('/hidden-page', page({ title: 'hidden page' }));
  const image = site.serve('/hidden.jpg', await picture());
  const { headers, body } = rss([{ title: 'hidden item', link: pageUrl, image, content: '<p>hidden text</p>' }]);
  const guarded = (request, response) =>
    response.writeHead(request.headers.authorization ? 200 : 401, headers).end(body);
  const feedUrl = site.serve('/members', guarded);
  const { feedLink, items } = await ann.collector.addFeedLink({
    url: feedUrl.replace('//', '//a:pw@'),
    channels: ['hidden'],
  });
  await freshet.db.execute(`insert into item_stories select id, time, 77 from items where id = ${items[0].id}`);
  await ann.feeds.updateItems({ itemIds: [items[0].id], read: true, saved: true, addLabels: ['hidden'] });
  await ann.feeds.updateItems({
    itemIds: (await ann.feeds.fetchFeeds({})).items.map((item) => item.id),
    addLabels: ['hidden'],
    note: 'hidden note',
  });
  await ann.accounts.updateAccount({ defaultOverrides: { filter: '-hiddenword' } });
  await ann.feeds.fetchArticleContent({ itemId: items[0].id });
  await ann.collector.updateChannel({ channel: 'hidden words', query: 'hidden', allLinks: true });

  const { webhook } = await ann.webhooks.createWebhook({ url: `${site.origin}/hidden-receiver`, query: 'nothing' });
  const { share } = await ann.feeds.createShare({ title: 'hidden share' });

  const common = { sharedUrl, firstCursor, receiverUrl: `${site.origin}/receiver` };
  const hers = {
    ...common,
    account: 'hidden-ann',
    apiKeyId: ann.apiKeyId,
    webhookId: webhook.id,
    shareId: share.id,
    linkId: feedLink.id,
    itemId: items[0].id,
    storyId: '77',
    channel: 'hidden',
    keywordChannel: 'hidden words',
    feedUrl,
    pageUrl,
  };
  const absent = {
    ...common,
    ...{ account: 'nobody', apiKeyId: '901', linkId: '902', itemId: '903', storyId: '904', webhookId: '905' },
    ...{
      shareId: '906',
      channel: 'none',
      keywordChannel: 'no words',
      feedUrl: site.serve('/other', guarded),
      pageUrl: `${site.origin}/no`,
    },
  };
  /** Repeating the name that was asked for gives nothing away. */
  const withoutEcho = (answer, request) =>
    Object.values(request)
      .flat()
      .filter((value) => typeof value === 'string' && value)
      .reduce((text, value) => text.replaceAll(`"${value}"`, '"…"'), answer);
  const annsView = () =>
    Promise.all(
      [
        'FetchFeeds',
        'ListFeedLinks',
        'ListChannels',
        'ListApiKeys',
        'ExportOpml',
        'ListWebhooks',
        'ListLabels',
        'ListShares',
        'GetCaller',
      ].map((name) =>
        answerTo(
          ann,
          methods.find((method) => method.name === name),
          {},
        ),
      ),
    );
  const before = await annsView();
  expect(before.join()).toMatch(/hidden item.*hidden title.*hidden words.*hidden-ann.*hidden-receiver/s);

  for (const method of methods) {
    const [aboutHers, aboutAbsent] = [hers, absent].map(CASES[method.name]);
    for (const [n, request] of aboutHers.entries()) {
      const name = `${method.name} ${n}`;
      const answer = withoutEcho(await answerTo(bob, method, request), request);
      expect.soft(answer, name).not.toMatch(/hidden|^(Internal|Unimplemented)/);
      expect.soft(answer, name).toBe(withoutEcho(await answerTo(bob, method, aboutAbsent[n]), aboutAbsent[n]));
    }
  }
  expect(Buffer.from((await bob.collector.exportOpml({})).opml).toString()).not.toMatch(/hidden|members/);
  expect(Buffer.from((await bob.feeds.exportItems({})).json).toString()).not.toMatch(/hidden|members/);
  const his = await bob.feeds.createShare({ includePrivate: true });
  expect(await (await fetch(his.url)).text()).not.toMatch(/hidden|members/);
  expect(await annsView()).toEqual(before);
});
