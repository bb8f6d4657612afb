import { MINUTE } from '@freshet/base/clock';
import { feedDocuments, hubLeases, prunedItems } from '@freshet/db';
import { ErrorReason } from '@freshet/proto';
import { readMetrics, rss, startFreshet } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { requestWantedPolls } from '../src/websub/pushes.ts';
import { signatureOf } from './hub.ts';
import { entry, hubLinks, startSubscribed, until } from './websub-scene.ts';

const updated = (minutesAgo) =>
  `<updated xmlns="http://www.w3.org/2005/Atom">${new Date(Date.now() - minutesAgo * MINUTE).toISOString()}</updated>`;
const leaseOf = async (freshet) => (await freshet.db.select().from(hubLeases))[0];

test('a signed push reaches WatchFeeds with no poll, and leaves alone what polls remember', async () => {
  const { freshet, hub, site, subscription, availability, titles } = await startSubscribed();
  const before = { health: await availability(), document: await freshet.db.select().from(feedDocuments) };
  const stream = freshet.feeds.watchFeeds({})[Symbol.asyncIterator]();
  await stream.next();

  await hub.push(subscription, rss([entry('pushed'), { ...entry('old'), date: 0 }], { title: 'Other' }).body);
  expect((await stream.next()).value.items).toMatchObject([{ title: 'pushed', feedTitle: 'Sample feed' }]);
  expect(await titles()).toEqual(['first', 'pushed']);
  expect(site.hits('/feed')).toHaveLength(1);
  expect(await freshet.db.select().from(feedDocuments)).toEqual(before.document);
  expect(await availability()).toEqual({ ...before.health, lastPushAt: expect.anything() });
});

test('a link that only full accounts follow takes no push and does not count as failing', async () => {
  const { freshet, id, push, publish, titles, availability } = await startSubscribed();
  await freshet.db.execute('update accounts set max_bytes = 1, is_full = true');
  publish([entry('first'), entry('pushed')]);
  await push([entry('pushed')]);
  await expect.poll(availability).toMatchObject({ reason: ErrorReason.ACCOUNT_LIMIT });
  expect(await titles()).toEqual(['first']);
  expect((await readMetrics(freshet.collectorUrl)).text).toContain('freshet_feed_links_failing 0');

  await freshet.db.execute('update accounts set max_bytes = null, is_full = false');
  expect(await freshet.collect(id)).toMatchObject({ itemsNew: 1 });
});

test('each of the four signature algorithms is accepted, and a poll then adds nothing twice', async () => {
  const { freshet, id, hub, subscription, settle, publish, titles } = await startSubscribed();
  const algorithms = ['sha1', 'sha256', 'sha384', 'sha512'];
  for (const name of algorithms) {
    const { body } = rss([entry(name)]);
    await hub.push(subscription, body, signatureOf(subscription.secret, body, name));
  }
  await settle();
  expect(await titles()).toEqual(['first', ...algorithms]);
  publish(['first', ...algorithms].map((name) => entry(name)));
  expect(await freshet.collect(id)).toMatchObject({ itemsNew: 0, itemsUpdated: 0 });
});

test('forged, oversized and unsolicited pushes change nothing', async () => {
  const { freshet, hub, subscription, titles } = await startSubscribed({ FRESHET_FEED_MAX_SIZE: '10KB' });
  const before = await leaseOf(freshet);
  const { body } = rss([entry('forged')]);
  const { secret, callback } = subscription;
  const wrong = [
    signatureOf('guess', body),
    signatureOf(secret, 'other'),
    signatureOf(secret, body, 'md5'),
    'sha1=',
    '',
  ];
  for (const signature of wrong) expect(await hub.push(subscription, body, signature)).toBe(202);
  expect(await hub.push(subscription, body + ' '.repeat(11_000))).toBe(413);
  expect(await hub.push({ secret, callback: callback.replace(/[^/]+$/, 'a'.repeat(43)) }, body)).toBe(404);
  expect(await leaseOf(freshet)).toEqual(before);
  expect(await titles()).toEqual(['first']);
});

test('a replayed push does not undo a later edit', async () => {
  const { push, titles } = await startSubscribed();
  for (const title of ['one', 'two', 'three', 'one', 'two']) await push([entry('news', title)]);
  expect(await titles()).toEqual(['first', 'three']);
});

test('a push that comes late undoes neither a later dated edit nor one that a poll found', async () => {
  const { freshet, id, push, publish, titles } = await startSubscribed();
  publish([entry('first', 'first, edited')]);
  await freshet.collect(id);
  await push([entry('dated', 'newer', updated(2))]);
  await push([entry('dated', 'older', updated(9)), entry('first')]);
  expect(await titles()).toEqual(['first, edited', 'newer']);
});

test("a pushed edit gives way to the publisher's next document, even if that has the entry as it was", async () => {
  const { freshet, id, push, publish, titles } = await startSubscribed();
  await push([entry('first', 'a slip')]);
  expect(await titles()).toEqual(['a slip']);
  publish([entry('second'), entry('first')]);
  await freshet.collect(id);
  expect(await titles()).toEqual(['first', 'second']);
});

test('a push can withdraw an entry, and its silence about a removed item means nothing', async () => {
  const { freshet, hub, subscription, settle, push, titles } = await startSubscribed();
  const tombstone = '<deleted-entry xmlns="http://purl.org/atompub/tombstones/1.0" ref="first"/>';
  await hub.push(subscription, `<feed xmlns="http://www.w3.org/2005/Atom"><title>t</title>${tombstone}</feed>`);
  await settle();
  await push([entry('second')]);
  expect(await freshet.db.select().from(prunedItems)).toMatchObject([{ unlistedSince: null }]);
  await push([entry('first')]);
  expect(await titles()).toEqual(['second']);
});

test("a feed that claims another's topic cannot write to it, or end its lease", async () => {
  const { freshet, id, site, hub, topic, subscription, settle } = await startSubscribed();
  const liar = await freshet.add(site.serve('/liar', rss([], { xml: hubLinks(hub.url, topic) })));
  const theirs = await until(() => [...hub.subscriptions.values()][1]);
  const { body } = rss([entry('first', 'planted')]);
  await hub.push(theirs, body);
  await hub.push({ ...subscription, secret: theirs.secret }, body);
  await settle();
  await freshet.collector.removeFeedLink({ feedLinkId: liar.id });
  await until(() => hub.subscriptions.size === 1);
  expect([...hub.subscriptions.values()]).toEqual([subscription]);
  expect(await freshet.items()).toMatchObject([{ feedLinkId: id, title: 'first' }]);
});

test.each([
  ['unsigned', rss([entry('unsigned')]).body, null],
  ['empty', '', undefined],
  ['not a feed', 'ping', undefined],
])('a push that is %s only brings on a poll', async (_, body, signature) => {
  const { hub, subscription, publish, titles } = await startSubscribed();
  publish([entry('polled'), entry('first')]);
  expect(await hub.push(subscription, body, signature)).toBe(202);
  await until(async () => (await titles()).length > 1);
  expect(await titles()).toEqual(['first', 'polled']);
});

test('a ping during a poll is not lost, and a flood of them waits its turn', async () => {
  const { freshet, site, hub, subscription, publish, titles } = await startSubscribed();
  async function ping() {
    await hub.push(subscription, '', null);
    await until(async () => !(await leaseOf(freshet)).wantsPoll);
  }
  const held = [];
  site.serve('/feed', (_, response) => held.push(response));
  await ping();
  await until(() => held[0]);
  publish([entry('second')]);
  await ping();
  held[0].writeHead(304).end();
  await until(async () => (await titles()).includes('second'));
  publish([entry('third')]);
  await ping();
  await until(async () => (await titles()).includes('third'));

  publish([entry('fourth')]);
  for (let i = 0; i < 20; i++) await hub.push(subscription, '', null);
  expect(await requestWantedPolls(freshet)).toBe(0);
  freshet.clock.advance(MINUTE);
  await until(async () => (await titles()).includes('fourth'));
  expect(site.hits('/feed')).toHaveLength(5);
});

test('pushes wait in order while no collector runs, and past their limit the hub is told to try again', async () => {
  const { freshet, hub, subscription } = await startSubscribed();
  await freshet.stop();
  const feeds = await startFreshet(freshet.env, { services: ['feeds'] });
  const statuses = [];
  for (let i = 1; i <= 5; i++) {
    statuses.push(await hub.push(subscription, rss([entry('news', `version ${i}`)]).body + ' '.repeat(4_500_000)));
  }
  expect(statuses).toEqual([202, 202, 202, 202, 503]);
  await feeds.stop();

  const next = await startFreshet(freshet.env);
  await until(async () => (await next.items()).some((item) => item.title === 'version 4' && item.revision === 4));
});

test('a push with a thin entry erases no content or enclosure, and asks for a poll', async () => {
  const { freshet, id, site, publish, push } = await startSubscribed();
  const enclosure = '<enclosure url="https://site.test/1.mp3" type="audio/mpeg" length="9"/>';
  const whole = { ...entry('first', 'first', enclosure), content: '<p>All of the many words of this post.</p>' };
  publish([whole]);
  await freshet.collect(id);
  const before = await freshet.items({ includeContent: true });
  const polls = site.hits('/feed').length;
  for (const thin of [entry('first'), { ...whole, xml: '' }, { ...whole, content: 'All of…' }]) {
    await push([{ ...thin, xml: thin.xml + updated(0) }]);
    expect(await freshet.items({ includeContent: true })).toEqual(before);
  }
  await expect.poll(() => site.hits('/feed').length).toBeGreaterThan(polls);
});
