import { Code } from '@connectrpc/connect';
import { DAY, HOUR, MINUTE } from '@freshet/base/clock';
import { CollectStatus } from '@freshet/proto';
import { opml, rss, startPublisher, startReceiver } from '@freshet/testkit';
import { expect, test } from 'vitest';
import { startScene } from './accounts-scene.ts';

const seconds = (count) => ({ seconds: BigInt(count) });

test('many accounts that follow the same feeds cause one request for each, and one copy of each item', async () => {
  const { site, as, count } = await startScene();
  const urls = [1, 2, 3].map((n) => site.serve(`/${n}`, rss([{ title: `Post ${n}` }])));
  const people = Array.from({ length: 12 }, (_, n) => as(`person ${n}`));
  await Promise.all(
    people.map(({ collector }, n) => collector.importOpml({ opml: opml(n % 2 ? urls : urls.toReversed()) })),
  );

  await people[0].collector.collectFeeds({});

  expect(site.requests).toHaveLength(3);
  expect([await count('feed_links'), await count('items'), await count('subscriptions')]).toEqual([3, 3, 36]);
  expect((await people[11].titles()).sort()).toEqual(['Post 1', 'Post 2', 'Post 3']);
});

test('joining a fresh link makes no request unless its limits need one, and each account sees by its own', async () => {
  const { freshet, site, ann, bob, as } = await startScene();
  const url = site.serve(
    '/feed',
    rss([{ title: 'New' }, { title: 'Old', date: Date.now() - 9 * DAY }], { title: 'Theirs' }),
  );
  const hers = await ann.add(url, { overrides: { title: 'Hers' }, channels: ['a'] });
  const his = await bob.add(url);
  expect(site.requests).toHaveLength(1);
  expect(his).toMatchObject({ created: true, feedLink: { id: hers.feedLink.id, title: 'Theirs', channels: [] } });
  expect(his.items).toMatchObject([{ id: hers.items[0].id, feedTitle: 'Theirs' }]);

  expect((await as('cy').add(url, { overrides: { archive: true } })).items).toHaveLength(2);
  expect(site.requests).toHaveLength(2);
  expect([await ann.titles({}), await as('cy').titles({})]).toEqual([['New'], ['New', 'Old']]);

  await ann.update(hers.feedLink.id, { overrides: { itemCutoff: seconds(60), retention: seconds(60) } });
  await as('cy').collector.removeFeedLink({ feedLinkId: hers.feedLink.id });
  freshet.clock.advance(2 * HOUR);
  await expect.poll(() => bob.titles()).toEqual(['New']);
  expect(await as('dee').add(url)).toMatchObject({ created: true });
  expect(site.requests).toHaveLength(3);
});

test('a shared link is polled at the shortest interval asked for, and rests only when all pause it', async () => {
  const { freshet, site, ann, bob } = await startScene();
  const url = site.serve('/feed', rss([]));
  const { id } = (await ann.add(url, { overrides: { pollInterval: seconds(86_400) } })).feedLink;
  await bob.add(url, { overrides: { pollInterval: seconds(600) } });
  expect((await ann.update(id, { overrides: { paused: true } })).availability.nextCheckAt).toBeUndefined();
  freshet.clock.advance(12 * MINUTE);
  await expect.poll(() => site.requests.length).toBe(2);

  await bob.update(id, { overrides: { paused: true } });
  expect(await freshet.db.execute('select next_check_at from feed_link_availability')).toEqual([
    { next_check_at: null },
  ]);
});

test('a link with credentials or headers is never joined, and keeps them for its own origin', async () => {
  const { site, ann, bob, as } = await startScene();
  const url = site.serve('/feed', ({ headers }, response) =>
    response.end(rss([{ title: `For ${headers.authorization ?? headers['x-key'] ?? 'anyone'}` }]).body),
  );
  const added = [
    await ann.add(url.replace('//', '//ann:1@')),
    await bob.add(url, { requestHeaders: { 'X-Key': 'bob' } }),
    await as('cy').add(url),
  ];
  expect(new Set(added.map(({ feedLink }) => feedLink.id)).size).toBe(3);
  expect(added.map(({ feedLink }) => feedLink.isPrivate)).toEqual([true, true, false]);
  expect(await bob.add(url)).toMatchObject({ created: false, feedLink: { id: added[1].feedLink.id } });
  await bob.collector.collectFeeds({});
  expect([await ann.titles(), await bob.titles(), await as('cy').titles()]).toEqual([
    [`For Basic ${btoa('ann:1')}`],
    ['For bob'],
    ['For anyone'],
  ]);

  const other = await startPublisher('127.0.0.2');
  await bob.update(added[1].feedLink.id, { url: other.serve('/feed', rss([])) });
  await bob.collector.collectFeeds({});
  expect(other.requests.map(({ headers }) => headers['x-key'])).toEqual([undefined, undefined]);
  for (const [requestHeaders, message] of [
    [{ Host: 'x' }, /may not set "host"/],
    [{ 'Cookie: s3cret': '' }, /a name with characters/],
    [{ cookie: 's3cret\r\nx: y' }, /"cookie" that is not printable/],
  ]) {
    await expect(bob.add(url, { requestHeaders })).rejects.toThrow(message);
  }
});

test("a sole subscriber's new address keeps ids and state, and one of several moves to a link of its own", async () => {
  const { site, ann, bob, as } = await startScene();
  const post = { title: 'Post', link: `${site.origin}/post` };
  const [url, newUrl] = [site.serve('/old', rss([post])), site.serve('/new', rss([post, { title: 'Later' }]))];
  const { feedLink, items } = await ann.add(url, { channels: ['a'], overrides: { title: 'Hers' } });
  await bob.add(url);
  await expect(ann.update(feedLink.id, { url: site.serve('/page', { body: 'no' }) })).rejects.toThrow(
    /failed_precondition/,
  );

  const moved = await ann.update(feedLink.id, { url: newUrl });
  expect(moved).toMatchObject({ url: newUrl, title: 'Hers', channels: ['a'], isPrivate: true });
  expect(moved.id).not.toBe(feedLink.id);
  expect([(await ann.titles()).sort(), await bob.titles()]).toEqual([['Later', 'Post'], ['Post']]);

  await bob.feeds.updateItems({ itemIds: [items[0].id], read: true });
  expect(await bob.update(feedLink.id, { url: newUrl })).toMatchObject({
    id: feedLink.id,
    isPrivate: true,
    unreadCount: 1,
  });
  expect((await bob.feeds.fetchFeeds({ read: true })).items).toMatchObject([{ id: items[0].id }]);
  expect([moved.id, feedLink.id]).not.toContain((await as('cy').add(newUrl)).feedLink.id);

  const second = await bob.add(url);
  await expect(bob.update(second.feedLink.id, { url: newUrl })).rejects.toMatchObject({ code: Code.AlreadyExists });
});

test('webhooks and shares that name a link follow their account to its new one', async () => {
  const { site, ann, bob } = await startScene();
  const receiver = await startReceiver();
  const url = site.serve('/old', rss([{ title: 'Old' }]));
  const { id } = (await ann.add(url)).feedLink;
  await bob.add(url);
  await ann.webhooks.createWebhook({ url: receiver.url, feedLinkIds: [id] });
  const share = await ann.feeds.createShare({ feedLinkIds: [id] });
  await bob.feeds.createShare({ feedLinkIds: [id] });

  await ann.update(id, { url: site.serve('/new', rss([{ title: 'Moved' }])) });
  expect(await (await fetch(share.url)).text()).toContain('Moved');
  await expect.poll(receiver.titles).toEqual(['Moved']);
  expect(receiver.deliveries[0].data.removedFeedLinkIds).toEqual([id]);
  expect((await bob.feeds.listShares({})).shares[0].feedLinkIds).toEqual([id]);
});

test('what an account has read stays read when it moves to a link of its own', async () => {
  const { site, ann, bob } = await startScene();
  const episode = (title) => ({ title, guid: title, link: `${site.origin}/show` });
  const entries = [{ title: 'Post', link: `${site.origin}/post` }, episode('One'), episode('Two')];
  const url = site.serve('/feed', rss(entries));
  const { feedLink, items } = await ann.add(url);
  await bob.add(url);
  const idOf = (title) => items.find((item) => item.title === title).id;
  await ann.feeds.markRead({ feedLinkIds: [feedLink.id] });
  await ann.feeds.updateItems({ itemIds: [idOf('Two')], read: false });
  await bob.feeds.updateItems({ itemIds: [idOf('Two')], read: true });

  site.serve('/feed', rss([...entries, episode('Three')]));
  await ann.update(feedLink.id, { requestHeaders: { 'X-Key': 'k' } });
  await ann.collector.collectFeeds({});
  const titlesOf = async (read) => (await ann.feeds.fetchFeeds({ read })).items.map((item) => item.title).sort();
  expect(await titlesOf(true)).toEqual(['One', 'Post']);
  expect(await titlesOf(false)).toEqual(['Three', 'Two']);
});

test("one account's charset does not change how another's copy is read", async () => {
  const { site, ann, bob } = await startScene();
  const url = site.serve('/feed', {
    headers: { 'content-type': 'text/xml; charset=latin1' },
    body: Buffer.from('<rss><channel><item><title>Café</title></item></channel></rss>', 'latin1'),
  });
  const { id } = (await ann.add(url)).feedLink;
  await bob.add(url);
  await expect(bob.update(id, { overrides: { charset: 'klingon' } })).rejects.toThrow(/not a known encoding/);
  expect(await bob.update(id, { overrides: { charset: 'windows-1251' } })).toMatchObject({
    overrides: { charset: 'windows-1251' },
  });
  await bob.collector.collectFeeds({});
  expect([await ann.titles(), await bob.titles()]).toEqual([['Café'], ['Cafй']]);
});

test('a link goes with its last subscription or account, apart from saved items', async () => {
  const { site, ann, bob, count, freshet } = await startScene();
  const url = site.serve('/feed', rss([{ title: 'Saved' }, { title: 'Not saved' }]));
  const { feedLink, items } = await ann.add(url);
  await bob.add(url);
  await bob.add(site.serve('/his', rss([{ title: 'His' }])).replace('//', '//bob:pw@'));
  await ann.feeds.updateItems({ itemIds: [items.find((item) => item.title === 'Saved').id], saved: true });
  await ann.collector.removeFeedLink({ feedLinkId: feedLink.id });
  expect(await count('items')).toBe(3);

  await freshet.accounts.deleteAccount({ account: 'bob' });
  expect([await ann.titles(), await ann.titles({ saved: true }), await count('items')]).toEqual([[], ['Saved'], 1]);
  await freshet.accounts.deleteAccount({ account: 'ann' });
  expect(await count('feed_links')).toBe(0);
});

test('a key is held to its number of links, and cannot make a publisher answer more often than its interval', async () => {
  const { freshet, site, withKey } = await startScene({ FRESHET_ACCOUNT_MAX_LINKS: '2' });
  const eve = await withKey('eve');
  const url = site.serve('/feed', rss([{ title: 'Post' }]));
  await expect(eve.add(url, { overrides: { pollInterval: seconds(299) } })).rejects.toThrow(
    /invalid_argument.*at least 5m/,
  );

  await eve.collector.discoverFeeds({ url });
  await eve.collector.previewFeed({ url });
  await eve.collector.removeFeedLink({ feedLinkId: (await eve.add(url)).feedLink.id });
  const { id } = (await eve.add(url, { overrides: { pollInterval: seconds(300) } })).feedLink;
  await eve.add(url, { overrides: { archive: true } });
  await eve.collector.restoreFeedLinks({ feedLinkIds: [id] });
  await eve.update(id, { overrides: { paused: true } });
  const resumed = await eve.update(id, { overrides: { paused: false } });
  await eve.feeds.fetchFeeds({ refresh: true });
  const { results } = await eve.collector.collectFeeds({ feedLinkIds: [id] });
  expect(results).toMatchObject([{ status: CollectStatus.NOT_MODIFIED, notice: expect.stringContaining('5m') }]);
  expect(resumed.availability.nextCheckAt.seconds - resumed.availability.lastCheckedAt.seconds).toBe(300n);
  expect(site.requests).toHaveLength(1);
  freshet.clock.advance(5 * MINUTE);
  await expect.poll(() => site.requests.length).toBe(2);

  const more = [1, 2].map((n) => `${site.origin}/${n}`);
  await expect(eve.collector.importOpml({ opml: opml(more) })).rejects.toThrow(
    /resource_exhausted.*3 feed links.*limit is 2/,
  );
  expect((await eve.collector.listFeedLinks({})).feedLinks).toHaveLength(1);
});

test('a preview gives what adding would, and stores nothing', async () => {
  const { site, ann, count } = await startScene();
  const entries = [{ title: 'Post' }, { title: 'Advert' }, { title: 'Old', date: Date.now() - 9 * DAY }];
  const url = site.serve('/feed', rss(entries, { title: 'River' }));
  const preview = await ann.collector.previewFeed({ url, overrides: { filter: '-advert' } });
  expect(preview).toMatchObject({
    url,
    title: 'River',
    items: [{ id: '', title: 'Post' }],
    result: { itemsOutsideWindow: 1 },
  });
  for (const table of ['feed_links', 'subscriptions', 'items', 'item_changes', 'tasks'])
    expect(await count(table)).toBe(0);
});

test("a preview of a shared link goes by the caller's own limits, and uses up no id", async () => {
  const { freshet, site, ann, bob } = await startScene();
  const url = site.serve('/feed', rss([{ title: 'Old', date: Date.now() - 3 * DAY }, { title: 'Post' }]));
  await ann.add(url, { overrides: { archive: true } });
  const lastIds = () =>
    freshet.db.execute(`select sequencename, last_value from pg_sequences where sequencename ~ '^(items|subs)'`);
  const before = await lastIds();
  expect(await bob.collector.previewFeed({ url })).toMatchObject({
    items: [{ title: 'Post' }],
    result: { status: CollectStatus.COLLECTED, itemsNew: 1, itemsOutsideWindow: 1 },
  });
  expect((await ann.collector.previewFeed({ url })).items).toMatchObject([{ title: 'Post' }, { title: 'Old' }]);
  expect(await lastIds()).toEqual(before);
});

test('channels that only exclude are counted as they are listed', async () => {
  const { site, ann } = await startScene();
  const titles = ['heron', 'heron otter', 'otter heron', "o'clock weirs", 'advert', '天気予報'];
  const { items } = await ann.add(site.serve('/a', rss(titles.map((title) => ({ title })))), {
    channels: ['own'],
    overrides: { filter: '-advert' },
  });
  await ann.add(site.serve('/b', rss([{ title: 'weir', description: 'heron' }])));
  await ann.feeds.updateItems({ itemIds: items.slice(0, 2).map((item) => item.id), read: true });
  await ann.collector.updateChannel({ channel: 'own', query: '-otter' });
  for (const query of [
    '-heron',
    '-title:heron',
    '-"heron otter"',
    '-weir*',
    "-o'clock -天気",
    'otter OR NOT heron',
    'otter',
  ]) {
    await ann.collector.updateChannel({ channel: query, query, allLinks: true });
  }
  const { channels } = await ann.collector.listChannels({});
  expect(channels).toHaveLength(8);
  for (const { name: channel, itemCount, unreadCount, feedLinkCount } of channels) {
    const listed = [await ann.titles({ channel }), await ann.titles({ channel, read: false })];
    expect([itemCount, unreadCount, feedLinkCount], channel).toEqual([
      ...listed.map((it) => it.length),
      channel === 'own' ? 1 : 2,
    ]);
  }
});

test("an import's names and addresses stay with its account, and never show a secret or send one in the clear", async () => {
  const { site, ann, bob } = await startScene();
  const [named, secret] = [site.serve('/named', rss([], { title: 'Theirs' })), `${site.origin}/feed?key=s3cret`];
  const outlines = `<outline text="Her name" htmlUrl="http://127.0.0.1/hers" xmlUrl="${named}"/>
    <outline text="${secret}" xmlUrl="${secret}"/><outline text="Feed at ${secret.slice(7)}2" xmlUrl="${secret}2"/>`;
  await ann.collector.importOpml({ opml: Buffer.from(`<opml><body>${outlines}</body></opml>`) });
  await bob.collector.importOpml({ opml: opml([named]) });
  await ann.collector.collectFeeds({});

  const titlesOf = async ({ collector }) => (await collector.listFeedLinks({})).feedLinks.map((link) => link.title);
  expect(await titlesOf(ann)).toEqual(['Her name', '127.0.0.1', '127.0.0.1']);
  expect((await bob.collector.listFeedLinks({})).feedLinks).toMatchObject([{ title: 'Theirs', siteUrl: '' }]);

  const bare = site.serve('/private', rss([])).replace('http://', 'ann:pw@');
  await expect(ann.add(bare)).rejects.toMatchObject({ code: Code.Unavailable });
  await ann.collector.importOpml({ opml: opml([`feed://${bare}`]) });
  expect((await ann.collector.listFeedLinks({})).feedLinks.at(-1).url).toMatch(/^https:/);
  expect(site.hits('/private')).toEqual([]);
});

test('filters and keyword channels survive an export and an import, and nested folders stay nested', async () => {
  const { site, ann, bob } = await startScene();
  await ann.add(site.serve('/feed', rss([])), {
    overrides: { filter: '-title:"sponsored post"' },
    channels: ['a/b', 'a'],
  });
  await ann.collector.updateChannel({ channel: 'a/b', query: 'heron' });
  await ann.collector.updateChannel({ channel: 'alerts/<floods>', query: 'flood* OR "high water"', allLinks: true });
  const exported = await ann.collector.exportOpml({});
  expect(Buffer.from(exported.opml).toString()).toMatch(/<outline text="a"[^>]*>.*<outline text="b"/s);

  await bob.collector.importOpml({ opml: exported.opml });
  expect((await bob.collector.listChannels({})).channels).toEqual((await ann.collector.listChannels({})).channels);
  expect((await bob.collector.listFeedLinks({})).feedLinks).toEqual((await ann.collector.listFeedLinks({})).feedLinks);
});
