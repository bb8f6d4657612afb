import { Code } from '@connectrpc/connect';
import { HOUR } from '@freshet/base/clock';
import { opml, rss, scaled, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';

const days = (count) => ({ seconds: BigInt(count * 86_400) });
const file = (outlines) => Buffer.from(`<opml version="1.0"><body>${outlines}</body></opml>`);

async function allLinks(freshet) {
  const links = [];
  let pageToken = '';
  do {
    const page = await freshet.collector.listFeedLinks({ pageSize: 200, pageToken });
    links.push(...page.feedLinks);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return links;
}

test('an update changes only what it names, and a bad one changes nothing', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const url = site.serve('/feed', rss([{ title: 'Post' }], { title: 'Theirs' }));
  const { id } = await freshet.add(url, { channels: ['a', 'b'], overrides: { title: 'Mine', itemMaxCount: 5 } });
  const update = async (request) => (await freshet.collector.updateFeedLink({ feedLinkId: id, ...request })).feedLink;
  await freshet.collect(id);
  expect(await freshet.items()).toMatchObject([{ feedTitle: 'Mine' }]);

  const changed = await update({
    addChannels: ['c'],
    removeChannels: ['a'],
    overrides: { retention: days(30) },
    clearOverrides: ['title'],
  });
  expect(changed).toMatchObject({
    title: 'Theirs',
    channels: ['b', 'c'],
    overrides: { itemMaxCount: 5, retention: days(30) },
  });

  const refusals = [
    [{ overrides: { itemCutoff: days(31) } }, /item_cutoff \(31d\) is longer than retention \(30d\)/],
    [{ overrides: { archive: true } }, /item_cutoff \(no limit\) is longer than retention \(30d\)/],
    [{ overrides: { pollInterval: {} } }, /poll_interval must be from 1 second/],
    [{ overrides: { displayMaxAge: days(-1) } }, /display_max_age must be from 0s/],
    [{ overrides: { itemMaxCount: -1 } }, /item_max_count must not be negative/],
    [{ clearOverrides: ['colour'] }, /"colour", which is not an override/],
    [{ addChannels: Array.from({ length: 99 }, (_, n) => `${n}`) }, /more than 100 channels/],
    [{ feedLinkId: '999' }, /not_found.*"999"/],
  ];
  for (const [request, message] of refusals)
    await expect(update({ addChannels: ['d'], ...request })).rejects.toThrow(message);
  expect(await freshet.link(id)).toEqual(changed);
});

test('removing a link removes its items and no others', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const gone = await freshet.add(site.serve('/gone', rss([{ title: 'Gone' }])));
  await freshet.add(site.serve('/kept', rss([{ title: 'Kept' }])));
  await freshet.collector.removeFeedLink({ feedLinkId: gone.id });
  expect(await freshet.items()).toMatchObject([{ title: 'Kept' }]);
  await expect(freshet.collector.removeFeedLink({ feedLinkId: gone.id })).rejects.toMatchObject({
    code: Code.NotFound,
  });
});

test('channels are listed with counts, renamed, merged and removed', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const { collector } = freshet;
  const feed = rss([{ title: 'Shown' }, { title: 'Hidden', date: Date.now() - 30 * HOUR }]);
  await freshet.add(site.serve('/1', feed), { channels: ['news', '天気'] });
  await freshet.add(site.serve('/2', feed), { channels: ['news', 'tech'], overrides: { archive: true } });

  const first = await collector.listChannels({ pageSize: 2 });
  expect(first.channels).toMatchObject([
    { name: 'news', feedLinkCount: 2, itemCount: 3 },
    { name: 'tech', feedLinkCount: 1, itemCount: 2 },
  ]);
  expect(await collector.listChannels({ pageToken: first.nextPageToken })).toMatchObject({
    channels: [{ name: '天気' }],
    nextPageToken: '',
  });

  expect((await collector.renameChannel({ channel: 'tech', newName: 'news' })).feedLinkCount).toBe(1);
  await collector.renameChannel({ channel: '天気', newName: 'weather' });
  expect((await collector.removeChannel({ channel: 'news' })).feedLinkCount).toBe(2);
  expect((await allLinks(freshet)).map((link) => link.channels)).toEqual([['weather'], []]);
  await expect(collector.removeChannel({ channel: 'news' })).rejects.toMatchObject({ code: Code.NotFound });
  await expect(collector.renameChannel({ channel: 'tech', newName: 'x' })).rejects.toMatchObject({
    code: Code.NotFound,
  });
});

test('a bad page token or page size is refused by name', async () => {
  const { collector } = await startFreshet();
  for (const list of [collector.listFeedLinks, collector.listChannels]) {
    await expect(list({ pageToken: 'junk' })).rejects.toThrow(/invalid_argument.*page_token/);
    await expect(list({ pageSize: 201 })).rejects.toThrow(/invalid_argument.*page_size/);
  }
});

test('an import fetches nothing, makes folders channels, and says what it rejected and why', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const known = site.serve('/known', rss([]));
  await freshet.add(known);
  const fresh = site.serve('/fresh', rss([]));
  const secret = fresh.replace('//', '//ann:s3cret@');

  const imported = await freshet.collector.importOpml({
    opml: file(`
      <outline text="News"><outline xmlUrl="${known}"/><outline text="${secret}" xmlUrl="${secret}"/></outline>
      <outline text="Tech"><outline xmlUrl="${fresh.replace('http', 'feed')}"/></outline>
      <outline xmlUrl="${fresh.replace('http://', '')}"/>
      <outline text="Old" xmlUrl="gopher://ann:s3cret@127.0.0.1/"/>`),
  });

  expect(imported).toMatchObject({
    addedCount: 1,
    existingCount: 1,
    rejected: [{ url: 'gopher://127.0.0.1/', title: 'Old', reason: expect.stringContaining('http or https') }],
  });
  expect(await allLinks(freshet)).toMatchObject([
    { url: known, channels: ['News'] },
    { url: fresh, title: '127.0.0.1', channels: ['News', 'Tech'] },
  ]);
  expect(site.requests).toHaveLength(1);
  await expect(freshet.collector.importOpml({ opml: Buffer.from('<html></html>') })).rejects.toThrow(
    /invalid_argument.*opml/,
  );
});

test('thousands of feeds import at once, and a round trip loses nothing', async () => {
  const [source, copy, site] = await Promise.all([startFreshet(), startFreshet(), startPublisher()]);
  await source.add(
    site.serve('/feed?a=1&b=2', rss([], { title: 'Tom & "Jerry" <3', xml: `<link>${site.origin}/</link>` })),
    {
      channels: ['a/b', '日本語 & <more>'],
      overrides: { archive: true, paused: true, pollInterval: days(1) },
    },
  );
  await source.add(site.serve('/named', rss([])), { overrides: { title: 'Mine' } });
  const count = scaled(10_000);
  const urls = Array.from({ length: count }, (_, n) => `${site.origin}/${n}`);
  expect(await source.collector.importOpml({ opml: opml(urls) })).toMatchObject({ addedCount: count });

  const exported = await source.collector.exportOpml({});
  expect(await copy.collector.importOpml({ opml: exported.opml })).toMatchObject({
    addedCount: count + 2,
    rejected: [],
  });
  expect(await source.collector.importOpml({ opml: exported.opml })).toMatchObject({
    addedCount: 0,
    existingCount: count + 2,
  });

  const summary = async (freshet) =>
    (await allLinks(freshet))
      .map(({ id: _id, availability: _availability, ...link }) => link)
      .sort((a, b) => (a.url < b.url ? -1 : 1));
  expect(await summary(copy)).toEqual(await summary(source));
});
