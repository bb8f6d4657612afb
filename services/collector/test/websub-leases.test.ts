import { readFileSync } from 'node:fs';
import { timestampMs } from '@bufbuild/protobuf/wkt';
import { DAY, HOUR, MINUTE, SECOND } from '@freshet/base/clock';
import { readSettings, usesWebSub } from '@freshet/base/settings';
import { hubLeases } from '@freshet/db';
import { PushStatus } from '@freshet/proto';
import { freePort, rss, startFreshet } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { startHub } from './hub.ts';
import { entry, startScene, startSubscribed, until } from './websub-scene.ts';

const hasStatus = (freshet, id, status) =>
  until(async () => (await freshet.link(id)).availability.pushStatus === status);

test.each([
  [{}, false],
  [{ FRESHET_PUBLIC_URL: 'http://localhost:8080' }, false],
  [{ FRESHET_PUBLIC_URL: 'https://feeds.example' }, true],
  [{ FRESHET_PUBLIC_URL: 'https://feeds.example', FRESHET_WEBSUB: 'off' }, false],
  [{ FRESHET_WEBSUB: 'on' }, true],
])('with %o, that hubs are used is %s', (env, expected) => {
  expect(usesWebSub(readSettings({ FRESHET_ADMIN_TOKEN: 'token', ...env }))).toBe(expected);
});

test('a link is subscribed under its topic, renewed before its lease ends, and unsubscribed when it goes', async () => {
  const { freshet, hub, id, topic, subscription, availability } = await startSubscribed();
  expect(subscription).toMatchObject({
    mode: 'subscribe',
    verify: 'async',
    topic,
    secret: expect.stringMatching(/^[\da-f]{64}$/),
  });
  expect(subscription.callback).toMatch(new RegExp(`^${freshet.url}/websub/\\d+/[\\w-]{43}$`));
  expect(await availability()).toMatchObject({ pushStatus: PushStatus.ACTIVE });

  hub.subscriptions.clear();
  freshet.clock.advance(9 * DAY);
  await until(() => hub.subscriptions.size === 1);
  expect(hub.requests).toEqual([subscription, subscription]);
  freshet.clock.advance(2 * DAY);
  expect(await availability()).toMatchObject({ pushStatus: PushStatus.ACTIVE });

  await freshet.collector.removeFeedLink({ feedLinkId: id });
  expect([404, 410]).toContain(await hub.push(subscription, rss([entry('late')]).body));
  await until(() => hub.subscriptions.size === 0);
  expect(await freshet.db.$count(hubLeases)).toBe(0);
});

test('a Link header wins over the document, and a new hub there takes over the lease', async () => {
  const { freshet, hub, id, site, publish } = await startSubscribed();
  const other = await startHub();
  publish([entry('first')], { link: `<${other.url}>; rel="hub", </named>; rel=self` });
  await freshet.collect(id);
  await until(() => other.subscriptions.size === 1 && hub.subscriptions.size === 0);
  expect(other.requests[0].topic).toBe(`${site.origin}/named`);
});

test.each([
  [
    'moves',
    ({ freshet, site, id }) => {
      site.serve('/feed', { status: 301, headers: { location: site.serve('/new', rss([entry('first')])) } });
      return freshet.collect(id);
    },
  ],
  ['is paused', ({ freshet, id }) => freshet.collector.updateFeedLink({ feedLinkId: id, overrides: { paused: true } })],
  [
    'becomes private',
    ({ freshet, id }) => freshet.collector.updateFeedLink({ feedLinkId: id, requestHeaders: { a: 'b' } }),
  ],
])('the lease ends when the link %s, and no push counts from then on', async (_, change) => {
  const scene = await startSubscribed();
  await change(scene);
  await scene.hub.push(scene.subscription, rss([entry('late')]).body);
  await scene.settle();
  expect(await scene.titles()).toEqual(['first']);
  scene.freshet.clock.advance(10 * SECOND);
  await until(() => scene.hub.subscriptions.size === 0);
  expect(await scene.availability()).toMatchObject({ pushStatus: PushStatus.UNSPECIFIED });
});

test('a private link never uses a hub', async () => {
  const { freshet, hub, site, feedUrl } = await startScene();
  await freshet.add(feedUrl.replace('//', '//user:password@'));
  const publicUrl = site.serve('/public', rss([], { headers: { link: `<${hub.url}>; rel=hub` } }));
  await freshet.add(publicUrl);
  await until(() => hub.subscriptions.size === 1);
  expect(await freshet.db.select().from(hubLeases)).toMatchObject([{ topicUrl: publicUrl }]);
});

test('only the request that is waiting is confirmed, once, and only at its own callback', async () => {
  const { freshet, hub, topic, feedUrl } = await startScene();
  hub.verifies = false;
  const { id } = await freshet.add(feedUrl);
  const request = await until(() => hub.requests[0]);
  const fields = { mode: 'subscribe', topic, challenge: '<b>', lease_seconds: 600 };
  const statusOf = async (change, callback = request.callback) =>
    (await hub.call(callback, { ...fields, ...change })).status;
  for (const change of [{ topic: feedUrl }, { mode: 'unsubscribe' }, { mode: 'other' }, { challenge: '' }]) {
    expect(await statusOf(change)).toBe(404);
  }
  for (const path of ['x', '/']) expect(await statusOf({}, request.callback + path)).toBe(404);
  expect(await statusOf({}, `${freshet.url}/websub/${'9'.repeat(30)}/x`)).toBe(404);
  expect(await hub.push(request, rss([entry('early')]).body)).toBe(404);
  await hasStatus(freshet, id, PushStatus.PENDING);

  const confirmed = await hub.call(request.callback, fields);
  expect([await confirmed.text(), confirmed.headers.get('content-type')]).toEqual(['<b>', 'text/plain; charset=utf-8']);
  expect(await statusOf({})).toBe(404);
  expect(await statusOf({ mode: 'unsubscribe' })).toBe(404);
  await hasStatus(freshet, id, PushStatus.ACTIVE);
});

test('a hub that fails, refuses or denies shows as failed, and is asked again later', async () => {
  const { freshet, hub, topic, feedUrl } = await startScene();
  hub.status = 400;
  const { id } = await freshet.add(feedUrl);
  await hasStatus(freshet, id, PushStatus.FAILED);
  hub.status = 202;
  freshet.clock.advance(5 * MINUTE);
  await hasStatus(freshet, id, PushStatus.ACTIVE);

  expect((await hub.call(hub.requests[0].callback, { mode: 'denied', topic })).status).toBe(200);
  await hasStatus(freshet, id, PushStatus.FAILED);
  await until(async () => (await freshet.db.select().from(hubLeases)).every((lease) => !lease.wantsPoll));
  await freshet.collect(id);
  freshet.clock.advance(DAY);
  await hasStatus(freshet, id, PushStatus.ACTIVE);
});

test('a hub that redirects the request is followed, and one at a refused address is not asked', async () => {
  const { freshet, hub, site } = await startScene({ FRESHET_ALLOW_NETWORKS: '127.0.0.1' });
  const naming = (path, hubUrl) => site.serve(path, rss([], { headers: { link: `<${hubUrl}>; rel=hub` } }));
  const refused = await startHub({ host: '127.0.0.2' });
  const redirecting = (status, to) => new URL(`/${status}?to=${to}`, hub.url).href;
  for (const status of [301, 307]) {
    const moved = await freshet.add(naming(`/${status}`, redirecting(status, '/hub')));
    await hasStatus(freshet, moved.id, PushStatus.ACTIVE);
  }
  const plain = await startHub({ protocol: 'http' });
  const downgraded = await freshet.add(naming('/a', redirecting(307, plain.url)));
  const blocked = await freshet.add(naming('/b', refused.url));
  await hasStatus(freshet, downgraded.id, PushStatus.FAILED);
  await hasStatus(freshet, blocked.id, PushStatus.FAILED);
  expect([...refused.requests, ...plain.requests]).toEqual([]);
});

test('a hub that is named by http gets the secret by https, if it takes that', async () => {
  const { freshet, hub, site } = await startScene();
  await freshet.add(
    site.serve('/feed', rss([], { headers: { link: `<${hub.url.replace('https', 'http')}>; rel=hub` } })),
  );
  expect(await until(() => hub.requests[0])).toHaveProperty('secret');
});

test('a hub that takes only http gets no secret, and its pushes only bring on polls', async () => {
  const { hub, subscription, publish, titles } = await startSubscribed({}, { protocol: 'http' });
  expect(subscription).not.toHaveProperty('secret');

  publish([entry('polled'), entry('first')]);
  expect(await hub.push(subscription, rss([entry('pushed')]).body)).toBe(202);
  await expect.poll(titles).toEqual(['first', 'polled']);
});

test('upgrading replaces a lease whose secret went to an http hub', async () => {
  const { freshet, hub, subscription } = await startSubscribed({}, { protocol: 'http' });
  const migration = readFileSync(new URL('../../../migrations/0014_leases.sql', import.meta.url), 'utf8');
  for (const statement of migration.split('--> statement-breakpoint')) {
    if (!statement.includes('ALTER')) await freshet.db.execute(statement);
  }
  freshet.clock.advance(10 * SECOND);
  await until(() => hub.subscriptions.size === 1 && !hub.subscriptions.has(subscription.callback));
});

test('a new public URL gives the hub a new callback', async () => {
  const { freshet, hub } = await startSubscribed();
  await freshet.stop();
  const { url } = await startFreshet({ ...freshet.env, FRESHET_PORT: String(await freePort()) });
  const request = await until(() => hub.requests.find(({ callback }) => callback.startsWith(url)));
  // The hub may have called back before the new port was open.
  await hub.verify(request);
  await until(() => hub.subscriptions.has(request.callback));
});

test('polls slow down once a lease has brought a push, unless they find what the hub did not push', async () => {
  const { freshet, id, publish, push, availability } = await startSubscribed({ FRESHET_POLL_INTERVAL: '30m' });
  async function waitAfterPoll() {
    await freshet.collect(id);
    const { nextCheckAt, lastCheckedAt } = await availability();
    return timestampMs(nextCheckAt) - timestampMs(lastCheckedAt);
  }
  expect(await waitAfterPoll()).toBeLessThan(HOUR);
  await push([entry('first')]);
  expect(await waitAfterPoll()).toBeGreaterThanOrEqual(6 * HOUR);
  publish([entry('missed'), entry('first')]);
  expect(await waitAfterPoll()).toBeLessThan(HOUR);
});
