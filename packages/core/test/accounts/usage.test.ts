import { durationFromMs } from '@bufbuild/protobuf/wkt';
import { Code } from '@connectrpc/connect';
import { KB } from '@freshet/base/bytes';
import { DAY, HOUR, SECOND } from '@freshet/base/clock';
import { detailOf } from '@freshet/base/errors';
import { CollectStatus, ErrorReason } from '@freshet/proto';
import { clientsOf, opml, page, rss, startPublisher, startReceiver } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { ADMIN, READ, startScene } from '../access/scene.ts';

async function start(env = {}) {
  const scene = await startScene({ FRESHET_ACCOUNT_MIN_POLL_INTERVAL: '1ms', ...env });
  const site = await startPublisher();
  const startedAt = scene.freshet.clock.now();
  return {
    ...scene,
    site,
    /** Serves a feed whose entries have 4 KB of text each, and are `spacing` apart. */
    feed: (path, count, spacing = SECOND) =>
      site.serve(
        path,
        rss(
          Array.from({ length: count }, (_, n) => ({
            title: `${path} ${n}`,
            guid: `${path} ${n}`,
            date: startedAt - HOUR - n * spacing,
            description: 'A summary.',
            content: 'word '.repeat((4 * KB) / 5),
          })),
        ),
      ),
    async member(name) {
      const clients = scene.as((await scene.keyOf(name)).key);
      const limit = (limits) => scene.as(ADMIN, name).accounts.updateAccount({ limits });
      return { ...clients, limit, usage: async () => (await clients.accounts.getUsage({})).usage };
    },
  };
}

const reasonOf = (call) =>
  call.then(
    () => 'no failure',
    (error) => ErrorReason[detailOf(error).reason],
  );

test('an account costs its links, polls, items and bytes, and a shared link is divided', async () => {
  const { freshet, feed, member } = await start();
  const [ann, bob] = [await member('ann'), await member('bob')];
  expect(await ann.usage()).toMatchObject({ links: 0, pollsPerDay: 0, items: 0n, bytes: 0n });

  const request = { url: feed('/shared', 10), overrides: { pollInterval: durationFromMs(HOUR) } };
  const { feedLink } = await ann.collector.addFeedLink(request);
  const alone = await ann.usage();
  expect(alone).toMatchObject({ links: 1, items: 10n });
  expect(Math.round(Number(alone.bytes) / 10 / KB)).toBe(5);
  expect(alone.pollsPerDay).toBeGreaterThan(21);
  expect(alone.pollsPerDay).toBeLessThanOrEqual(24);

  await bob.collector.addFeedLink(request);
  const half = await ann.usage();
  expect(half).toMatchObject({ links: 1, items: 5n, bytes: alone.bytes / 2n });
  expect(Math.abs(half.pollsPerDay - 11.5)).toBeLessThan(0.7);
  const { accounts } = await freshet.accounts.listAccounts({});
  expect(accounts.map(({ usage }) => usage)).toEqual([expect.objectContaining({ bytes: 0n }), half, half]);

  feed('/shared', 14);
  freshet.clock.advance(SECOND);
  await ann.collector.collectFeeds({});
  await bob.collector.updateFeedLink({ feedLinkId: feedLink.id, overrides: { paused: true } });
  expect(await bob.usage()).toMatchObject({ items: 7n, pollsPerDay: 0 });
  expect((await ann.usage()).pollsPerDay).toBeGreaterThan(21);
});

test("a neighbour's archive is the neighbour's cost", async () => {
  const { feed, member } = await start();
  const [ann, bob] = [await member('ann'), await member('bob')];
  const url = feed('/old', 200, DAY);
  await ann.collector.addFeedLink({ url, overrides: { archive: true } });
  expect(Math.round(Number((await ann.usage()).bytes) / 200 / KB)).toBe(5);
  await bob.collector.addFeedLink({ url });
  expect([(await ann.usage()).items, (await bob.usage()).items]).toEqual([193n, 7n]);
});

test("a neighbour's full text is the neighbour's cost, also after it has left", async () => {
  const { freshet, site, member } = await start();
  const [ann, bob] = [await member('ann'), await member('bob')];
  const url = site.serve('/feed', rss([{ title: 'The river rises', link: site.serve('/story', page()) }]));
  const { feedLink, items } = await ann.collector.addFeedLink({ url });
  const whole = Number((await ann.usage()).bytes);
  await bob.collector.addFeedLink({ url, overrides: { fullText: true } });
  await expect.poll(async () => (await bob.feeds.fetchFeeds({})).items[0].revision).toBe(2);
  const article = (await bob.feeds.fetchFeeds({ includeContent: true })).items[0].contentHtml.length;
  const bytes = async () => [Number((await ann.usage()).bytes), Number((await bob.usage()).bytes)];
  freshet.clock.advance(SECOND);
  expect(await bytes()).toEqual([Math.round(whole / 2), Math.round(whole / 2) + article]);

  await bob.feeds.updateItems({ itemIds: [items[0].id], saved: true });
  await bob.collector.removeFeedLink({ feedLinkId: feedLink.id });
  expect(await bytes()).toEqual([whole, whole + article]);
});

test("what a neighbour has saved past everyone's retention is the neighbour's cost", async () => {
  const { feed, member } = await start();
  const [ann, bob] = [await member('ann'), await member('bob')];
  const url = feed('/old', 34, DAY / 2);
  const { feedLink, items } = await bob.collector.addFeedLink({ url, overrides: { archive: true } });
  await bob.feeds.updateItems({ itemIds: items.slice(14).map((item) => item.id), saved: true });
  await ann.collector.addFeedLink({ url });
  const counts = async () => [Number((await ann.usage()).items), Number((await bob.usage()).items)];

  await bob.collector.updateFeedLink({ feedLinkId: feedLink.id, overrides: { archive: false } });
  expect(await counts()).toEqual([7, 27]);
  await bob.collector.removeFeedLink({ feedLinkId: feedLink.id });
  expect(await counts()).toEqual([14, 20]);
});

test('notes count, and so does what is saved from a link that was left', async () => {
  const { feed, member } = await start();
  const ann = await member('ann');
  const { feedLink, items } = await ann.collector.addFeedLink({ url: feed('/left', 6) });
  const before = await ann.usage();
  await ann.feeds.updateItems({ itemIds: [items[0].id, items[1].id], note: 'é'.repeat(500) });
  expect((await ann.usage()).bytes).toBe(before.bytes + 2000n);
  await ann.collector.removeFeedLink({ feedLinkId: feedLink.id });
  expect(await ann.usage()).toMatchObject({ links: 0, items: 2n, bytes: before.bytes / 3n + 2000n });
});

test('only the admin sets limits, which replace those before and fall back on the settings', async () => {
  const { as, keyOf, member, accountNames } = await start({ FRESHET_ACCOUNT_MAX_BYTES: '1MB' });
  const ann = await member('ann');
  const usual = { maxLinks: 1000, maxBytes: 1048576n, callsPerSecond: 1000 };
  const own = { limits: { maxLinks: 0 }, defaultOverrides: { archive: true } };
  expect(await reasonOf(ann.accounts.updateAccount(own))).toBe('ROLE');
  expect((await ann.accounts.getCaller({})).defaultOverrides).toBeUndefined();
  for (const token of [READ, (await keyOf('ann', { readOnly: true })).key]) {
    expect(await reasonOf(as(token).accounts.getUsage({}))).toBe('ROLE');
  }

  expect((await ann.limit({ maxLinks: 3, maxBytes: 0n })).limits).toMatchObject({
    ...usual,
    maxLinks: 3,
    maxBytes: 0n,
  });
  await ann.accounts.updateAccount({ defaultOverrides: { archive: true } });
  expect((await ann.accounts.getUsage({})).ownLimits).toMatchObject({ maxLinks: 3, maxBytes: 0n });
  for (const bad of [{ maxLinks: -1 }, { maxBytes: 2n ** 62n }, { callsPerSecond: Number.NaN }]) {
    expect(await reasonOf(ann.limit(bad))).toBe('INVALID_REQUEST');
  }
  await ann.limit({});
  const reset = await ann.accounts.getUsage({});
  expect([reset.limits, reset.ownLimits]).toMatchObject([usual, undefined]);

  expect((await as(ADMIN).accounts.getUsage({})).limits.maxBytes).toBe(0n);
  expect(await as(ADMIN, 'typo').accounts.getUsage({})).toMatchObject({ usage: { links: 0 }, limits: usual });
  expect(await accountNames()).not.toContain('typo');
});

test('max_links holds for one account, and for its members alone', async () => {
  const { as, feed, member } = await start();
  const [ann, bob] = [await member('ann'), await member('bob')];
  await ann.limit({ maxLinks: 1 });
  const urls = [feed('/a', 1), feed('/b', 1)];
  expect(await reasonOf(ann.collector.importOpml({ opml: opml(urls) }))).toBe('ACCOUNT_LIMIT');
  await ann.collector.addFeedLink({ url: urls[0] });
  expect(await reasonOf(ann.collector.addFeedLink({ url: urls[1] }))).toBe('ACCOUNT_LIMIT');
  for (const url of urls) await bob.collector.addFeedLink({ url });
  await as(ADMIN, 'ann').collector.addFeedLink({ url: urls[1] });
  expect((await ann.usage()).links).toBe(2);
});

test('past max_bytes nothing more is stored and nothing is deleted, until there is room again', async () => {
  const { site, feed, member } = await start();
  const ann = await member('ann');
  const { feedLink, items } = await ann.collector.addFeedLink({ url: feed('/large', 10) });
  await ann.limit({ maxBytes: 20_000n });
  const itemIds = [items[0].id];
  const entries = [{ url: `${site.origin}/old`, title: 'Old', starred: true, status: 'read', content: 'Text' }];
  const stores = [
    () => ann.collector.addFeedLink({ url: feed('/small', 1) }),
    () => ann.feeds.saveUrl({ url: site.serve('/page', page()) }),
    () => ann.feeds.importItems({ json: Buffer.from(JSON.stringify({ entries })) }),
    () => ann.feeds.updateItems({ itemIds, note: 'A note' }),
  ];
  for (const store of stores) expect(await reasonOf(store())).toBe('ACCOUNT_LIMIT');
  await ann.feeds.updateItems({ itemIds, read: true, saved: true, note: '' });
  expect((await ann.feeds.fetchFeeds({})).items).toHaveLength(10);

  await ann.collector.removeFeedLink({ feedLinkId: feedLink.id });
  for (const store of stores) await store();
  expect(await ann.usage()).toMatchObject({ links: 1, items: 4n });
});

test('an import that would pass max_bytes is refused whole', async () => {
  const { site, member } = await start();
  const ann = await member('ann');
  await ann.limit({ maxBytes: 20_000n });
  const entry = (n) => ({ url: `${site.origin}/${n}`, title: `${n}`, starred: true, content: 'word '.repeat(1000) });
  const importing = (count) =>
    ann.feeds.importItems({
      json: Buffer.from(JSON.stringify({ entries: Array.from({ length: count }, (_, n) => entry(n)) })),
    });
  expect(await reasonOf(importing(5))).toBe('ACCOUNT_LIMIT');
  expect((await ann.usage()).items).toBe(0n);
  expect((await importing(2)).created).toBe(2);
});

test('a link that only full accounts follow is not collected, and says why', async () => {
  const { freshet, feed, member } = await start({ FRESHET_PRUNE_INTERVAL: '10s' });
  const [ann, bob] = [await member('ann'), await member('bob')];
  await ann.collector.addFeedLink({ url: feed('/own', 5) });
  for (const { collector } of [ann, bob]) await collector.addFeedLink({ url: feed('/shared', 5) });
  await ann.limit({ maxBytes: 1000n });
  // A pruning that is still under way from the start would take the first jump for its own.
  await expect
    .poll(() => {
      freshet.clock.advance(10 * SECOND);
      return freshet.logs.map((line) => line.msg);
    })
    .toContain('an account is past its limit of bytes');
  expect(freshet.logs.find((line) => line.msg.includes('past its limit'))).toMatchObject({ account: 'ann' });

  for (const path of ['/own', '/shared']) feed(path, 6);
  expect((await ann.collector.collectFeeds({})).results).toMatchObject([
    { status: CollectStatus.FAILED, reason: ErrorReason.ACCOUNT_LIMIT },
    { itemsNew: 1 },
  ]);
  expect((await ann.collector.listFeedLinks({})).feedLinks[0].availability).toMatchObject({
    isActive: true,
    reason: ErrorReason.ACCOUNT_LIMIT,
  });

  await ann.limit({});
  freshet.clock.advance(SECOND);
  expect((await ann.collector.collectFeeds({})).results).toMatchObject([{ itemsNew: 1 }, { itemsNew: 0 }]);
});

test("calls_per_second holds for an account's keys and JWTs together, and says when to come back", async () => {
  const { freshet, as, jwt, keyOf, member } = await start();
  const [ann, bob] = [await member('ann'), await member('bob')];
  const { key } = await keyOf('ann');
  const { url: shareUrl } = await ann.feeds.createShare({});
  await ann.limit({ callsPerSecond: 0.01 });
  await ann.collector.listFeedLinks({});

  for (const { feeds } of [ann, as(await jwt({ sub: 'ann' }))]) {
    const error = await feeds.fetchFeeds({}).catch((error) => error);
    expect(error.code).toBe(Code.ResourceExhausted);
    expect(detailOf(error).reason).toBe(ErrorReason.ACCOUNT_LIMIT);
    expect(detailOf(error).retryAfter.seconds).toBeGreaterThan(0n);
  }
  const headers = { authorization: `GoogleLogin auth=${key}` };
  const asApp = await fetch(`${freshet.url}/reader/api/0/user-info`, { headers });
  expect([asApp.status, asApp.headers.has('retry-after')]).toEqual([429, true]);
  for (const { feeds } of [bob, as(ADMIN, 'ann')]) await feeds.fetchFeeds({});
  expect((await fetch(shareUrl)).status).toBe(200);

  await ann.limit({ callsPerSecond: 0 });
  for (let call = 0; call < 3; call++) await ann.feeds.fetchFeeds({});
});

test("making or ending an account, key, webhook or share is logged, with the answer's request id", async () => {
  const { freshet } = await start();
  const ann = clientsOf(freshet.url, ADMIN, 'ann');
  const ids = [];
  const noteId = { onHeader: (headers) => void ids.push(headers.get('x-request-id')) };
  const { key, apiKey } = await ann.accounts.createApiKey({}, noteId);
  const member = clientsOf(freshet.url, key);
  const { webhook } = await member.webhooks.createWebhook({ url: (await startReceiver()).url }, noteId);
  await member.webhooks.deleteWebhook({ webhookId: webhook.id }, noteId);
  const { share, url } = await member.feeds.createShare({}, noteId);
  await member.feeds.deleteShare({ shareId: share.id }, noteId);
  await ann.accounts.updateAccount({ limits: { maxLinks: 5 } }, noteId);
  await ann.accounts.revokeApiKey({ apiKeyId: apiKey.id }, noteId);
  await freshet.accounts.deleteAccount({ account: 'ann' }, noteId);

  const lines = freshet.logs.filter((line) => line.requestId);
  const byKey = { by: 'member', byApiKeyId: Number(apiKey.id) };
  expect(lines).toMatchObject([
    { msg: 'an account was made', account: 'ann' },
    { msg: 'an API key was made', apiKeyId: Number(apiKey.id), by: 'admin' },
    { msg: 'a webhook was made', webhookId: Number(webhook.id), ...byKey },
    { msg: 'a webhook was deleted', webhookId: Number(webhook.id), ...byKey },
    { msg: 'a share was made', shareId: Number(share.id), ...byKey },
    { msg: 'a share was deleted', shareId: Number(share.id), ...byKey },
    { msg: "an account's limits were set", maxLinks: 5 },
    { msg: 'an API key was revoked', apiKeyId: Number(apiKey.id) },
    { msg: 'an account was deleted', account: 'ann', by: 'admin' },
  ]);
  expect(lines.map((line) => line.requestId)).toEqual([ids[0], ...ids]);
  expect(new Set(lines.map((line) => line.accountId)).size).toBe(1);
  expect(JSON.stringify(lines)).not.toMatch(new RegExp(`${key}|${url}|secret-path`));
});

test('a link that rests is reported as its last poll ended, even once it is restored', async () => {
  const { freshet, site, feed, member } = await start({ FRESHET_ACCOUNT_MIN_POLL_INTERVAL: '5m' });
  const { collector } = await member('ann');
  const feedLinkIds = [(await collector.addFeedLink({ url: feed('/feed', 1) })).feedLink.id];
  expect(await collector.collectFeeds({ feedLinkIds })).toMatchObject({ successful: 1, results: [{ itemsNew: 0 }] });
  site.serve('/feed', { status: 500 });
  freshet.clock.advance(HOUR);
  await collector.collectFeeds({ feedLinkIds });
  await collector.restoreFeedLinks({ feedLinkIds });
  expect(await collector.collectFeeds({ feedLinkIds })).toMatchObject({
    failed: 1,
    results: [{ publisherStatus: 500 }],
  });
  expect(site.hits('/feed')).toHaveLength(2);
});
