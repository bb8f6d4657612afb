import { readFile } from 'node:fs/promises';
import { durationFromMs, timestampFromMs } from '@bufbuild/protobuf/wkt';
import { DAY, HOUR, MINUTE } from '@freshet/base/clock';
import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { MAX_TOTAL } from '../src/timeline/beyond-page.ts';
import { KEPT_MATCHES } from '../src/timeline/load-page.ts';
import { failureOf, metric, range, startScene, titles } from './scenes.ts';

const ARCHIVE = { overrides: { archive: true } };

async function allPages(freshet, request, betweenPages = async (_items) => {}) {
  const items = [];
  let pageToken = '';
  do {
    const page = await freshet.feeds.fetchFeeds({ ...request, pageToken });
    items.push(...page.items);
    await betweenPages(page.items);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return items;
}

test('since and until select by time at any age, and a total counts what all the pages hold', async () => {
  const { freshet, subscribe } = await startScene();
  const now = Math.floor(freshet.clock.now() / 1000) * 1000;
  const ago = (hours: number, ms = 0) => timestampFromMs(now - hours * HOUR + ms);
  const link = await subscribe([1, 10, 30, 40].map((hours) => ({ title: `tide ${hours}`, date: now - hours * HOUR })));
  await subscribe([{ title: 'other 5', date: now - 5 * HOUR }]);
  const [saved] = await freshet.items({ query: '30', maxAge: {} });
  await freshet.feeds.updateItems({ itemIds: [saved.id], saved: true, read: true });

  for (const [request, expected] of [
    [{}, [1, 5, 10]],
    [{ since: ago(30) }, [1, 5, 10, 30]],
    [{ since: ago(30, 1) }, [1, 5, 10]],
    [{ since: { ...ago(30), nanos: 1 } }, [1, 5, 10]],
    [{ until: ago(10) }, [30, 40]],
    [{ since: ago(10), until: ago(10) }, []],
    [{ since: ago(40), until: ago(5), oldestFirst: true }, [40, 30, 10]],
    [{ since: ago(40), maxAge: durationFromMs(7 * HOUR) }, [1, 5]],
    [{ query: 'tide' }, [1, 10]],
    [{ query: 'tide', since: ago(35), until: ago(2) }, [10, 30]],
    [{ query: 'tide', since: ago(35), until: ago(2), byRelevance: true }, [10, 30]],
    [{ query: 'tide', feedLinkIds: [link.id], until: ago(2) }, [10, 30, 40]],
    [{ read: false, until: ago(2) }, [5, 10, 40]],
    [{ saved: true, until: ago(2), query: 'tide', byRelevance: true }, [30]],
    [{ saved: true, since: ago(2) }, []],
    [{ groupByStory: true, distinctUrls: true, until: ago(20) }, [30, 40]],
  ]) {
    const paged = { ...request, pageSize: 1, includeTotal: true };
    const items = await allPages(freshet, paged);
    const name = JSON.stringify(request, (_, value) => (typeof value === 'bigint' ? `${value}` : value));
    expect
      .soft(
        titles(items).map((title) => Number(title.split(' ')[1])),
        name,
      )
      .toEqual(expected);
    const { nextPageToken: pageToken, total } = await freshet.feeds.fetchFeeds(paged);
    const next = await freshet.feeds.fetchFeeds({ ...paged, pageToken });
    expect.soft([total, next.total, next.totalIsCapped], name).toEqual([expected.length, expected.length, false]);
  }
  expect(await freshet.feeds.fetchFeeds({ query: 'tide', byRelevance: true })).toMatchObject({
    total: 0,
    olderItemsHidden: true,
  });

  const refusalOf = (request) => failureOf(freshet.feeds.fetchFeeds(request));
  expect(await refusalOf({ since: ago(1), until: ago(2) })).toMatch(/^InvalidArgument: until .*before since/);
  expect(await refusalOf({ byRelevance: true })).toMatch(/^InvalidArgument: by_relevance needs a query/);
  expect(await refusalOf({ byRelevance: true, query: 'tide', oldestFirst: true })).toMatch(/oldest_first/);
  const { nextPageToken: pageToken } = await freshet.feeds.fetchFeeds({ pageSize: 1 });
  expect(await refusalOf({ byRelevance: true, query: 'tide', pageToken })).toMatch(/^InvalidArgument: page_token/);
});

test('rare words, the title, repeats and words side by side count for more', async () => {
  const { freshet, subscribe } = await startScene();
  const now = freshet.clock.now();
  // In each pair the better match is the older.
  const entries = [
    ['newer', 'plain common words'],
    ['older', 'plain scarce words'],
    ['something else', 'about herons here'],
    ['herons here', 'about something else'],
    ['once', 'otter and so on'],
    ['twice', 'otter and otter on'],
    ['apart', 'barrier by the flood'],
    ['together', 'by the flood barrier'],
    ['long', `badger ${range(60).join(' ')}`],
    ['short', 'badger news'],
    ['ja apart', '大阪の天気は晴れ、予報どおり'],
    ['ja together', '大阪の天気予報は晴れ、どおり'],
    ...range(8).map((i) => [`filler ${i}`, 'more common words']),
  ];
  await subscribe(entries.map(([title, description], i) => ({ title, description, date: now - i * MINUTE })));
  const best = async (query: string) => titles(await freshet.items({ query, byRelevance: true })).slice(0, 2);

  expect(await best('common OR scarce')).toEqual(['older', 'newer']);
  expect(await best('herons')).toEqual(['herons here', 'something else']);
  for (const query of ['otter', '~otters', 'ott*', 'otter -badger'])
    expect(await best(query)).toEqual(['twice', 'once']);
  expect(await best('flood barrier')).toEqual(['together', 'apart']);
  expect(await best('badger')).toEqual(['short', 'long']);
  expect(await best('天気 予報')).toEqual(['ja together', 'ja apart']);
  expect(await best('?!')).toEqual([]);

  // What other accounts hold changes no order, and no token.
  const token = async (pageSize: number) => {
    const page = await freshet.feeds.fetchFeeds({ query: 'common OR scarce', byRelevance: true, pageSize });
    return Buffer.from(page.nextPageToken, 'base64url').toString().split(',').slice(-4);
  };
  const before = await token(1);
  await freshet.db.execute(sql`
    with link as (insert into feed_links (url, first_url, host, created_at, paused) values ('x', 'x', 'x', now(), true) returning id)
    ${copiesOfFirstItem(50, sql`(select id from link)`, sql`'scarce:1'`)}`);
  await subscribe([]);
  expect(await token(1)).toEqual(before);
});

/** Stores items, each a second older than the last, whose vector may depend on their number `n`. */
const copiesOfFirstItem = (count: number, linkId, vector) => sql`
  insert into items (feed_link_id, url_key, guid_key, title_key, text_key, fingerprint, fetched_at, time, url, title,
    description, word_count, categories, enclosures, og_image_url, content_html, search)
  select ${linkId}, 0, n, n, n, n, first.time, first.time - n * interval '1 second', '', n::text, 'x', 1, '{}', '[]', '', '',
    (${vector})::tsvector
  from generate_series(1, ${count}::int) n, (select min(time) as time from items) first`;

test('ranked pages skip and repeat nothing while items come, go and are marked', async () => {
  const { freshet, subscribe } = await startScene();
  const entry = (i: number) => ({ title: `item ${i}`, description: `${'tide '.repeat(1 + (i % 4))} moon${i % 3}` });
  const link = await subscribe(range(20).map(entry));
  const request = { query: 'tide OR moon1', byRelevance: true, read: false };
  const expected = titles(await freshet.items(request));
  expect(expected).toHaveLength(20);

  let added = 100;
  const paged = await allPages(freshet, { ...request, pageSize: 3 }, async (items) => {
    const unseen = added === 100 ? [link.itemId(expected[4])] : [];
    await freshet.feeds.updateItems({ itemIds: [items[0].id, ...unseen], read: true });
    await subscribe(range(3).map(() => ({ title: `moon1 tide ${added++}` })));
  });
  expect(titles(paged)).toEqual(expected.toSpliced(4, 1));
  // A new search sees all that has changed.
  expect((await freshet.feeds.fetchFeeds({ ...request, includeTotal: true })).total).toBe(20 - 8 + 21);
  await freshet.clock.advance(DAY + MINUTE);
  expect((await freshet.feeds.fetchFeeds({ ...request, includeTotal: true })).total).toBe(0);
});

test('a word is ranked in a sparse archive of many years', async () => {
  const { freshet, subscribe } = await startScene();
  const entries = range(510).map((n) => ({
    title: n < 27 ? 'heron' : 'reeds',
    guid: `${n}`,
    date: Date.now() - n * 7 * DAY,
  }));
  await subscribe(entries, ARCHIVE);
  const page = await freshet.feeds.fetchFeeds({ query: 'heron', byRelevance: true, includeTotal: true, maxAge: {} });
  expect(page.total).toBe(27);
});

test('the newest 10,000 matches are ranked and counted', async () => {
  const { freshet, subscribe } = await startScene();
  const link = await subscribe(['first'], ARCHIVE);
  const vector = sql`case when n >= ${MAX_TOTAL} then 'tide:1A' else 'tide:1' end
    || case when n <= ${MAX_TOTAL} then ' moon:2' else ' sun:2' end`;
  await freshet.db.execute(copiesOfFirstItem(2 * MAX_TOTAL, sql`${link.id}::bigint`, vector));
  await freshet.db.execute(
    "insert into item_changes (position, item_id, is_new) select -id, id, true from items where description = 'x'",
  );
  await freshet.db.execute('analyze');

  await freshet.feeds.fetchFeeds({ query: 'moon', byRelevance: true });
  await expect.poll(() => metric(freshet, 'freshet_word_index_texts'), { interval: 250 }).toBe(2 * MAX_TOTAL + 1);
  // Only the database knows what is unread.
  const [byDatabase, byIndex] = [{ byRelevance: true, read: false }, { byRelevance: true }];
  for (const request of [{}, byDatabase, byIndex]) {
    const totalOf = (query: string) => freshet.feeds.fetchFeeds({ ...request, query, includeTotal: true });
    expect(await totalOf('tide')).toMatchObject({ total: MAX_TOTAL, totalIsCapped: true });
    expect(await totalOf('moon')).toMatchObject({ total: MAX_TOTAL, totalIsCapped: false });
  }
  // These pages go on past the order that the database's first one has kept.
  for (const request of [byDatabase, byIndex]) {
    const listed = [];
    for (let pageToken = ''; listed.length <= KEPT_MATCHES; ) {
      const page = await freshet.feeds.fetchFeeds({ ...request, query: 'tide', pageSize: 200, pageToken });
      listed.push(...titles(page.items).map(Number));
      pageToken = page.nextPageToken;
    }
    expect(listed).toEqual([MAX_TOTAL, ...range(listed.length).slice(1)]);
  }
  expect(await metric(freshet, 'freshet_ranked_pages_total{by="index"}')).toBeGreaterThan(KEPT_MATCHES / 200);
});

test('a snippet shows the best match, and is text but for its marks', async () => {
  const { freshet, subscribe } = await startScene();
  const filler = (count: number) => 'lorem ipsum '.repeat(count);
  await subscribe([
    { title: 'long', content: `<p>A flood. ${filler(40)}The Flood met the BARRIER ${filler(40)}</p>` },
    { title: 'markup', content: '<p>&lt;script&gt;alert("x")&lt;/script&gt; &amp; &lt;mark&gt; amp <b>bold</b></p>' },
    { title: 'accents', content: '<p>Straße… ﬁne Cafe\u0301 in ŁÓDŹ, cities and a citizen</p>' },
    { title: 'ja', content: `<p>${'あいうえお。'.repeat(60)}東京の天気予報、ｶﾞｲﾄﾞとiPhone${'😀'.repeat(200)}</p>` },
    { title: 'zh', content: '<p>北京今天，天气很好</p>' },
    { title: 'Herons <at> dawn', content: '<p>Nothing more.</p>', xml: '<author>Ann</author>' },
  ]);
  const snippet = async (query: string) => {
    const [item] = await freshet.items({ query, includeSnippet: true });
    expect(item.contentText).toBe('');
    return item.snippetHtml;
  };

  const long = await snippet('flood barrier -otter');
  expect(long).toMatch(/^…(lorem|ipsum) .* The <mark>Flood<\/mark> met the <mark>BARRIER<\/mark> .* (lorem|ipsum)…$/);
  expect(long.replace(/<\/?mark>/g, '').length).toBeCloseTo(200, -1.5);
  expect(await snippet('"the barrier"')).toContain('The Flood met <mark>the BARRIER</mark>');
  expect(await snippet('script amp mark')).toBe(
    '&lt;<mark>script</mark>&gt;alert(&quot;x&quot;)&lt;/<mark>script</mark>&gt; &amp; &lt;<mark>mark</mark>&gt; <mark>amp</mark> bold',
  );
  expect((await snippet('strasse fine cafe lod* ~city')).normalize()).toBe(
    '<mark>Straße</mark>… <mark>ﬁne</mark> <mark>Café</mark> in <mark>ŁÓDŹ</mark>, <mark>cities</mark> and a citizen',
  );
  expect(await snippet('天気予報 ガイド iphone')).toMatch(
    /^….{60,}東京の<mark>天気予報<\/mark>、<mark>ｶﾞｲﾄﾞ<\/mark>と<mark>iPhone<\/mark>(😀)+…$/u,
  );
  expect(await snippet('北 天气 好')).toBe('<mark>北</mark>京今天，<mark>天气</mark>很<mark>好</mark>');
  expect(await snippet('herons')).toMatch(/^<mark>Herons<\/mark> .*dawn$/);
  expect(await snippet('author:ann')).toBe('Nothing more.');
  const unsearched = await freshet.items({ includeSnippet: true, includeText: true });
  expect(unsearched.find((item) => item.title === 'zh')).toMatchObject({
    snippetHtml: '北京今天，天气很好',
    contentText: '北京今天，天气很好',
  });
});

test('~stem and lang: mean the same to a list and to a filter', async () => {
  const { freshet, subscribe } = await startScene();
  const inLanguage = (title: string, tag: string) => ({ title, xml: `<language>${tag}</language>` });
  const link = await subscribe([
    inLanguage('Flood hits city', 'en-GB'),
    inLanguage('Cities flooded', 'en'),
    inLanguage('Citizen running', 'enm'),
    inLanguage('Stadt', 'de'),
    { title: 'Runs', description: 'lang en, a runner hoping' },
  ]);
  for (const [query, expected] of Object.entries({
    '~cities': ['Cities flooded', 'Flood hits city'],
    cities: ['Cities flooded'],
    '~floods -~hit': ['Cities flooded'],
    '~"city floods"': ['Cities flooded'],
    '~run': ['Citizen running', 'Runs'],
    '~hope': ['Runs'],
    '~hop OR title:~hope': [],
    'lang:en': ['Cities flooded', 'Flood hits city'],
    'LANG:en_gb': ['Flood hits city'],
    'lang:(de OR enm)': ['Citizen running', 'Stadt'],
    '~flood -lang:en-GB': ['Cities flooded'],
    'lang:': ['Runs'],
  })) {
    expect.soft(titles(await freshet.items({ query })).sort(), query).toEqual(expected);
    await freshet.collector.updateFeedLink({ feedLinkId: link.id, overrides: { filter: query } });
    expect.soft(titles(await freshet.items({})).sort(), `filter ${query}`).toEqual(expected);
    await freshet.collector.updateFeedLink({ feedLinkId: link.id, overrides: { filter: '' } });
  }

  // Items that were stored without their language gain it on upgrade.
  const inEnglish = async () => titles(await freshet.items({ query: 'lang:en -lang:en-gb "cities flooded"' }));
  await freshet.db.execute(`update items set search = ts_delete(search, '{$en,$en-gb,$enm,$de}'::text[])`);
  expect(await inEnglish()).toEqual([]);
  const migration = await readFile(new URL('../../../migrations/0019_search_and_alerts.sql', import.meta.url), 'utf8');
  const statements = migration.split('--> statement-breakpoint').filter((text) => /language|items_search/.test(text));
  await freshet.db.transaction(async (tx) => {
    for (const statement of statements) await tx.execute(statement);
  });
  expect(await inEnglish()).toEqual(['Cities flooded']);
  expect(titles(await freshet.items({ query: 'lang:en-GB' }))).toEqual(['Flood hits city']);
});
