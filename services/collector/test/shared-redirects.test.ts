import { rss, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { startScene } from './accounts-scene.ts';

const movedTo = (location, headers = {}) => ({ status: 301, headers: { location, ...headers } });
const PLANTED = rss([{ title: 'Planted' }]);

/** A feed that greets whoever shows a cookie or a password. */
const personalFeed = ({ headers }, response) =>
  response.end(rss([{ title: headers.cookie || headers.authorization ? 'Personal' : 'Real' }]).body);

const urlsOf = async ({ collector }) => (await collector.listFeedLinks({})).feedLinks.map((link) => link.url);

test('a link that redirects to a popular feed is not joined by those who add that feed', async () => {
  const { site, ann, bob } = await startScene();
  const popular = site.serve('/popular', rss([{ title: 'Real' }]));
  await ann.add(site.serve('/planter', PLANTED));
  site.serve('/planter', movedTo(popular));
  await ann.collector.collectFeeds({});
  expect(await urlsOf(ann)).toEqual([popular]);

  await bob.add(popular);
  expect(await bob.titles()).toEqual(['Real']);
});

test('an address that once led to a shared link can neither fill it nor move it', async () => {
  const { site, ann, bob } = await startScene();
  const popular = site.serve('/popular', rss([{ title: 'Real' }]));
  await ann.add(popular);
  const alias = site.serve('/alias', movedTo(popular));
  await bob.add(alias);

  site.serve('/alias', PLANTED);
  await bob.add(site.serve('/to-alias', movedTo(alias)));

  expect([await ann.titles(), await urlsOf(ann)]).toEqual([['Real'], [popular]]);
});

test('an address that a shared link has left can neither fill it nor move it back', async () => {
  const { site, ann, bob } = await startScene();
  const old = site.serve('/old', rss([]));
  const { id } = (await ann.add(old)).feedLink;
  const popular = site.serve('/popular', rss([{ title: 'Real' }]));
  site.serve('/old', movedTo(popular));
  await ann.collector.collectFeeds({});

  site.serve('/old', PLANTED);
  expect(await bob.add(site.serve('/to-old', movedTo(old)))).toMatchObject({ feedLink: { id } });

  expect([await ann.titles(), await urlsOf(ann)]).toEqual([['Real'], [popular]]);
});

test('an answer that was under way while its address led to a shared link is not saved there', async () => {
  const { site, ann, bob } = await startScene();
  const popular = site.serve('/popular', rss([{ title: 'Real' }]));
  await ann.add(popular);
  const open = [];
  const alias = site.serve('/alias', (_, response) => open.push(response));
  const slow = bob.add(alias);
  await expect.poll(() => open).toHaveLength(1);
  site.serve('/alias', movedTo(popular));
  await bob.add(alias);

  open[0].end(PLANTED.body);
  await slow;

  expect(await ann.titles()).toEqual(['Real']);
});

test("what a redirect's cookie unlocks does not reach those who add the address that it led to", async () => {
  const { site, ann, bob } = await startScene();
  const feed = site.serve('/feed', personalFeed);
  await ann.add(site.serve('/feed?key=hers', movedTo(feed, { 'set-cookie': 'session=ann' })));

  await bob.add(feed);

  expect([await ann.titles(), await bob.titles()]).toEqual([['Personal'], ['Real']]);
});

test("a redirect's cookie does not decide what a shared link holds", async () => {
  const { site, ann, bob } = await startScene();
  const feed = site.serve('/feed', personalFeed);
  const signIn = site.serve('/sign-in', movedTo(feed, { 'set-cookie': 'session=bob' }));
  const { id } = (await ann.add(feed)).feedLink;

  expect(await bob.add(signIn)).toMatchObject({ feedLink: { id } });
  expect(await ann.titles()).toEqual(['Real']);
  expect(await bob.update(id, { url: signIn })).toMatchObject({ id });
  expect(await ann.titles()).toEqual(['Real']);
});

test('what a password unlocks stays private when redirects leave its origin and come back', async () => {
  const { site, ann, bob } = await startScene();
  const other = await startPublisher('127.0.0.2');
  const detour = other.serve('/detour', { status: 302, headers: { location: site.serve('/feed', personalFeed) } });
  await ann.add(site.serve('/start', movedTo(detour)).replace('//', '//ann:pw@'));

  await bob.add(detour);

  expect([await ann.titles(), await bob.titles()]).toEqual([['Personal'], ['Real']]);
});

test('a subscriber who also follows the new address does not keep a link from moving for the others', async () => {
  const { site, ann, bob } = await startScene();
  const [old, moved] = ['/old', '/new'].map((path) => site.serve(path, rss([])));
  await Promise.all([ann.add(old), bob.add(old), bob.add(moved)]);
  site.serve('/old', movedTo(moved));

  const { results } = await ann.collector.collectFeeds({});

  expect(await urlsOf(ann)).toEqual([moved]);
  expect(results[0].notice).toBe('');
});
