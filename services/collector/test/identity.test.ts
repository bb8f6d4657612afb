import { HOUR } from '@freshet/base/clock';
import { rss, scaled, startFreshet, startPublisher } from '@freshet/testkit';
import { sql } from 'drizzle-orm';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const link = (path) => `http://127.0.0.1/${path}`;
const [earlier, later] = [Date.now() - 2 * HOUR, Date.now() - HOUR];
const a = { title: 'A', link: link('a'), guid: 'guid-a', date: earlier, description: 'About a' };
const b = { title: 'B', link: link('b'), guid: 'guid-b', date: later, description: 'About b' };
const without = (entry, ...fields) => ({ ...entry, ...Object.fromEntries(fields.map((field) => [field, undefined])) });
const session = (entry, suffix) => ({ ...entry, link: entry.link + suffix, guid: entry.link + suffix });
const moved = (entry, host = '127.0.0.1') => ({
  ...entry,
  link: `http://${host}/new/${entry.title}`,
  guid: `new-${entry.title}`,
});
const noisy = (n) => ({
  ...a,
  content: `<p>Text</p><script>v=${n}</script><!-- ${n} --><img src="/seen?${n}" width="1" height="1">`,
});
const episode = (n) => ({
  title: `Episode ${n}`,
  link: link('show'),
  date: earlier + n * 1000,
  description: 'Our weekly show',
});

/** What the publisher does: its documents in turn, then how many items the last adds and updates, and the total. */
const CASES = {
  'edits a title': [[[a], [{ ...a, title: 'A, corrected' }]], 0, 1, 1],
  'edits title and date, keeping URL and guid': [[[a], [{ ...a, title: 'A2', date: later }]], 0, 1, 1],
  'changes the guid': [[[a], [{ ...a, guid: 'new' }]], 0, 0, 1],
  'changes the guid and the title': [[[a], [{ ...a, guid: 'new', title: 'A2' }]], 0, 1, 1],
  'changes the URL': [[[a], [{ ...a, link: link('moved') }]], 0, 1, 1],
  'changes the URL and the date': [[[a], [{ ...a, link: link('moved'), date: later }]], 0, 1, 1],
  'moves, with new links and guids': [
    [
      [b, a],
      [moved(b), moved(a)],
    ],
    0,
    2,
    2,
  ],
  'moves, and gives no text': [
    [
      [b, a],
      [moved(b), moved(a)],
    ].map((all) => all.map((it) => without(it, 'description'))),
    0,
    2,
    2,
  ],
  'moves, with one entry in the window': [
    [
      [a, { ...b, date: 0 }],
      [moved(a), moved({ ...b, date: 0 })],
    ],
    0,
    1,
    1,
  ],
  'moves its only entry to another host': [[[a], [moved(a, '127.0.0.2')]], 0, 1, 1],
  'starts giving guids': [[[without(a, 'guid')], [a]], 0, 1, 1],
  'moves to https and adds tracking, with no guid': [
    [[without(a, 'guid')], [{ ...without(b, 'guid'), link: 'https://127.0.0.1/a?utm_source=rss&fbclid=1' }]],
    0,
    1,
    1,
  ],
  'uses URLs that differ in a real parameter': [
    [[{ link: link('?p=1'), title: 'T' }], [{ link: link('?p=2'), title: 'T' }]],
    1,
    0,
    2,
  ],
  'uses URLs that differ only by fragment': [
    [[{ link: link('log#1'), title: 'Fixes' }], [{ link: link('log#2'), title: 'Fixes' }]],
    1,
    0,
    2,
  ],
  'gives several entries one guid': [[[a], [{ ...b, guid: a.guid }, a]], 1, 0, 2],
  'gives several entries one URL, with different guids': [[[a], [{ ...a, guid: 'other' }, a]], 1, 0, 2],
  'gives all episodes one URL, and drops the oldest': [
    [
      [episode(2), episode(1)],
      [episode(3), episode(2)],
    ],
    1,
    0,
    3,
  ],
  'edits the title of one of those episodes': [
    [
      [episode(2), episode(1)],
      [{ ...episode(2), title: 'Two' }, episode(1)],
    ],
    0,
    1,
    2,
  ],
  'lists just one of those episodes, a new one': [[[episode(2), episode(1)], [episode(3)]], 1, 0, 3],
  'repeats a URL only in an entry outside the window': [
    [[episode(1)], [episode(2), { ...episode(0), date: 0 }]],
    1,
    0,
    2,
  ],
  'reuses one URL with everything else new': [[[a], [{ ...b, link: a.link }]], 1, 0, 2],
  'reuses one URL with everything else new, undated': [
    [[without(a, 'date')], [{ ...without(b, 'date'), link: a.link }]],
    1,
    0,
    2,
  ],
  'reuses one guid with everything else new': [[[a], [{ ...b, guid: a.guid }]], 1, 0, 2],
  'numbers its guids by position': [
    [
      [{ ...a, guid: '1' }],
      [
        { ...b, guid: '1', date: earlier },
        { ...a, guid: '2' },
      ],
    ],
    1,
    0,
    2,
  ],
  'lists an entry twice': [[[a, a, { ...a, description: 'Again' }]], 1, 0, 1],
  'gives no URL': [[[without(a, 'link')], [{ ...without(b, 'link'), guid: a.guid }]], 0, 1, 1],
  'gives only text': [[[{ description: 'One' }], [{ description: 'Two' }, { description: 'One' }]], 1, 0, 2],
  'gives only a title and text, and stamps them anew on each build': [
    [[without(a, 'link', 'guid')], [{ ...without(a, 'link', 'guid'), date: later }]],
    0,
    1,
    1,
  ],
  'gives only a recurring title, with a new date and text': [
    [[without(a, 'link', 'guid')], [{ ...without(b, 'link', 'guid'), title: a.title }]],
    1,
    0,
    2,
  ],
  'drops an entry, then lists it again': [[[a], [b], [b, a]], 0, 0, 2],
  'puts a new ?s= in each link': [
    [
      [session(a, '?s=f3a9c1'), session(b, '?s=f3a9c1')],
      [session(a, '?s=07be52'), session(b, '?s=07be52')],
    ],
    0,
    0,
    2,
  ],
  'puts a new ;jsessionid= in each link': [[[session(a, ';jsessionid=A1')], [session(a, ';jsessionid=B2')]], 0, 0, 1],
  'puts a new ?s= in each link, and edits the title': [
    [[session(a, '?s=f3a9c1')], [{ ...session(a, '?s=07be52'), title: 'A2' }]],
    0,
    1,
    1,
  ],
  'puts a new ?s= in each link, and edits the text': [
    [[session(a, '?s=f3a9c1')], [{ ...session(a, '?s=07be52'), description: 'More' }]],
    0,
    1,
    1,
  ],
  'puts a new token of its own in each link': [[[session(a, '?t=1')], [session(a, '?t=2')]], 0, 1, 1],
  'numbers its stories in ?sid=, under a recurring title': [
    [[session(a, '?sid=1000001')], [{ ...session(a, '?sid=1000002'), date: later }]],
    1,
    0,
    2,
  ],
  'gives a twin of an entry that it still lists another query': [
    [[session(a, '?id=1')], [session(a, '?id=2'), session(a, '?id=1')]],
    1,
    0,
    2,
  ],
  'gives a twin of an entry another path': [[[session(a, '/1')], [session(a, '/2')]], 1, 0, 2],
  'makes up a guid each time, and gives no link': [
    [[without(a, 'link')], [{ ...without(a, 'link'), guid: 'x' }]],
    0,
    0,
    1,
  ],
  'makes up a guid each time, and gives no link or date': [
    [[without(a, 'link', 'date')], [{ ...without(a, 'link', 'date'), guid: 'x' }]],
    0,
    0,
    1,
  ],
  'changes a script, a comment and a pixel each time': [[[noisy(1)], [noisy(2)]], 0, 0, 1],
  'reorders its entries': [
    [
      [a, b],
      [b, a],
    ],
    0,
    0,
    2,
  ],
};

test('each thing that publishers do neither loses nor doubles an item', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  for (const [name, [[first, ...rest], itemsNew, itemsUpdated, total]] of Object.entries(CASES)) {
    const path = `/${encodeURIComponent(name)}`;
    let { id, result, items } = await freshet.add(site.serve(path, rss(first)));
    for (const entries of rest) {
      site.serve(path, rss(entries));
      result = await freshet.collect(id);
    }
    const stored = await freshet.items({ feedLinkIds: [id] });
    expect.soft([result.itemsNew, result.itemsUpdated, stored.length], name).toEqual([itemsNew, itemsUpdated, total]);
    expect
      .soft(
        stored.map((item) => item.id),
        name,
      )
      .toEqual(expect.arrayContaining(items.map((item) => item.id)));
  }
});

test('an edit shows in the item and in search, and an unchanged entry is not rewritten', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const url = site.serve('/feed', rss([b, a]));
  const { id } = await freshet.add(url);
  const versions = async () =>
    (await freshet.db.execute(sql`select xmin::text from items order by id`)).map((row) => row.xmin);
  const before = await versions();

  site.serve('/feed', rss([b, a], { xml: '<lastBuildDate>now</lastBuildDate>' }));
  await freshet.collect(id);
  await freshet.add(url);
  expect(await versions()).toEqual(before);

  site.serve('/feed', rss([{ ...b, title: 'Otters' }, a]));
  await freshet.collect(id);
  expect(await versions()).toEqual([before[0], expect.not.stringMatching(`^${before[1]}$`)]);
  expect(await freshet.items({ query: 'otters' })).toMatchObject([{ title: 'Otters', url: b.link }]);
});

test('one URL in two feeds is two items', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const one = await freshet.add(site.serve('/one', rss([a])));
  const two = await freshet.add(site.serve('/two', rss([a])));
  expect(await freshet.items()).toMatchObject([{ feedLinkId: two.id }, { feedLinkId: one.id }]);
});

test('polling any sequence of documents twice each changes nothing the second time', async () => {
  const [freshet, site] = await Promise.all([startFreshet({ FRESHET_ITEM_MAX_COUNT: '4' }), startPublisher()]);
  // Few values, so that entries collide in every way.
  const oneOf = (...values) => fc.constantFrom(undefined, ...values);
  const entry = fc.record({
    link: oneOf(link(1), link(2), link('1?utm_medium=x')),
    guid: oneOf('g1', 'g2'),
    title: oneOf('t1', 't2'),
    date: oneOf(0, earlier, later),
    description: oneOf('d1', 'd2'),
  });
  let feeds = 0;
  const property = fc.asyncProperty(
    fc.array(fc.array(entry, { maxLength: 6 }), { minLength: 2, maxLength: 4 }),
    async (documents) => {
      const path = `/${feeds++}`;
      const { id } = await freshet.add(site.serve(path, rss([])));
      for (const entries of documents) {
        const url = site.serve(path, rss(entries));
        await freshet.collect(id);
        // Adding it again uses nothing that was remembered of the last document.
        expect((await freshet.add(url)).result).toMatchObject({ itemsNew: 0, itemsUpdated: 0 });
      }
    },
  );
  await fc.assert(property, { seed: 7, numRuns: scaled(30) });
});
