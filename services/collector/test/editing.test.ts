import { DAY, HOUR } from '@freshet/base/clock';
import { CollectStatus } from '@freshet/proto';
import { rss, startFreshet, startPublisher } from '@freshet/testkit';
import { sql } from 'drizzle-orm';
import { expect, onTestFinished, test } from 'vitest';

const post = {
  title: 'Café',
  link: 'http://127.0.0.1/a',
  guid: 'a',
  date: Date.now() - HOUR,
  content: '<p>One two</p>',
};
const updated = (day) => `<atom:updated>2026-04-0${day}T00:00:00Z</atom:updated>`;
const inLatin1 = (route) => ({ ...route, body: Buffer.from(route.body, 'latin1') });

test('the revision grows with the title or content, and the edit time also with `updated`', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const { id } = await freshet.add(site.serve('/feed', rss([post])));
  let [entry, editedBefore] = [post, null];
  for (const [edit, revision, isEdited] of [
    [{ image: 'http://127.0.0.1/a.png' }, 1, false],
    [{ xml: updated(1) }, 1, true],
    [{ title: 'Tea' }, 2, true],
    [{ content: '<p>Three</p>' }, 3, true],
  ]) {
    entry = { ...entry, ...edit };
    site.serve('/feed', rss([entry]));
    freshet.clock.advance(HOUR);
    expect(await freshet.collect(id)).toMatchObject({ itemsNew: 0, itemsUpdated: 1 });
    const [row] = await freshet.db.execute(sql`select revision, edited_at::text from items`);
    expect([row.revision, row.edited_at !== editedBefore]).toEqual([revision, isEdited]);
    editedBefore = row.edited_at;
  }
});

test('a new parser fills in stored items, even outside the window, and revises none', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const neverStored = { title: 'Old', date: Date.now() - 3 * DAY };
  const { id } = await freshet.add(site.serve('/feed', rss([{ ...post, xml: updated(1) }, neverStored])));
  freshet.clock.advance(3 * DAY);
  await freshet.collect(id);
  await freshet.db.execute(sql`update items set fingerprint = 1, guid = '', word_count = 0, content_html = 'One two'`);
  await freshet.db.execute(sql`update feed_documents set read_with = '1'`);

  expect(await freshet.collect(id)).toMatchObject({ itemsNew: 0, itemsUpdated: 1 });
  const rows = await freshet.db.execute(sql`select guid, word_count, revision, edited_at from items`);
  expect([...rows]).toEqual([{ guid: 'a', word_count: 2, revision: 1, edited_at: null }]);
});

test('a document that its label does not fit saves nothing, never disables, and loses nothing once cured', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const plain = { title: 'Plain', guid: 'plain', date: post.date };
  const { id } = await freshet.add(site.serve('/feed', rss([post, plain], { title: 'Crème' })));
  const titles = async () => (await freshet.items()).map((item) => item.title).sort();

  const entries = [{ title: 'Né', guid: 'new', date: post.date + HOUR * 2 }, post, { ...plain, title: 'Plainer' }];
  site.serve('/feed', inLatin1(rss(entries, { title: 'Brûlée' })));
  for (let poll = 0; poll < 6; poll++) {
    freshet.clock.advance(DAY / 2);
    const error = expect.stringMatching(/not UTF-8; set the link's charset/);
    expect(await freshet.collect(id)).toMatchObject({ status: CollectStatus.FAILED, error });
  }
  expect(await freshet.link(id)).toMatchObject({ title: 'Crème', availability: { isActive: true } });

  await freshet.collector.updateFeedLink({ feedLinkId: id, overrides: { charset: 'latin1', displayMaxAge: {} } });
  expect(await freshet.collect(id)).toMatchObject({ itemsNew: 1, itemsUpdated: 1 });
  expect(await titles()).toEqual(['Café', 'Né', 'Plainer']);
});

test('the notice of what is left out lasts through equal bodies, 304s and failures', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const old = rss([{ ...post, date: Date.now() - 3 * DAY }], { headers: { etag: '"1"' } });
  const { id } = await freshet.add(site.serve('/feed', old));
  const notice = async () => (await freshet.link(id)).availability.notice;
  for (const route of [old, { status: 500 }, { status: 304 }]) {
    site.serve('/feed', route);
    const result = await freshet.collect(id);
    expect(await notice()).toMatch(/left out 1 older than 48h.*archive/);
    expect((await freshet.link(id)).availability).toMatchObject({ itemsOutsideWindow: 1, cutShort: false });
    if (result.status !== CollectStatus.FAILED) expect(result.notice).toBe(await notice());
  }
  site.serve('/feed', rss([post]));
  await freshet.collect(id);
  expect(await notice()).toBe('');
});

test("an episode's fields reach the caller, and a made-up guid does not change them", async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const xml = `${updated(1)}<dc:creator>Ann</dc:creator><dc:creator>Bo</dc:creator><comments>/talk</comments>
    <enclosure url="/1.mp3" type="audio/mpeg" length="9"/><itunes:duration>1:30</itunes:duration><itunes:episode>4</itunes:episode>`;
  const show = (guid) =>
    rss([{ ...post, guid, xml }], { xml: '<language>en-us</language><itunes:image href="/cover.png"/>' });
  const { id } = await freshet.add(site.serve('/feed', show('first')));
  site.serve('/feed', show('second'));
  await freshet.collect(id);

  expect(await freshet.items()).toMatchObject([
    {
      guid: 'first',
      language: 'en-US',
      authors: ['Ann', 'Bo'],
      commentsUrl: `${site.origin}/talk`,
      updatedAt: { seconds: BigInt(Date.UTC(2026, 3, 1) / 1000) },
      wordCount: 2,
      revision: 1,
      episode: { season: 0, number: 4 },
      enclosures: [{ sizeBytes: 9n, duration: { seconds: 90n } }],
      ogImageUrl: `${site.origin}/cover.png`,
    },
  ]);
});

test('a deleted entry leaves the list and the stream, and does not come back', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const atom = (inside) => ({
    body: `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0">${inside}</feed>`,
  });
  const entry = (id, title = id) => `<entry><id>${id}</id><title>${title}</title></entry>`;
  const { id, items } = await freshet.add(site.serve('/feed', atom(entry('kept') + entry('wrong'))));
  await freshet.add(site.serve('/other', atom(entry('wrong', 'elsewhere'))));
  const { watchCursor } = await freshet.feeds.fetchFeeds({});

  for (const inside of ['<at:deleted-entry ref="wrong" when="2026-04-01T00:00:00Z"/>', entry('wrong', 'edited')]) {
    site.serve('/feed', atom(entry('kept') + inside));
    expect(await freshet.collect(id)).toMatchObject({ itemsNew: 0, itemsUpdated: 0 });
    expect((await freshet.items()).map((item) => item.title).sort()).toEqual(['elsewhere', 'kept']);
  }
  const leaving = new AbortController();
  onTestFinished(() => leaving.abort());
  for await (const { removedItemIds } of freshet.feeds.watchFeeds({ cursor: watchCursor }, leaving)) {
    if (removedItemIds.length === 0) continue;
    expect(removedItemIds).toEqual([items.find((item) => item.title === 'wrong').id]);
    return;
  }
  expect.unreachable();
});
