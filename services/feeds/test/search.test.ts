import { durationFromMs } from '@bufbuild/protobuf/wkt';
import { SECOND } from '@freshet/base/clock';
import { migrationSteps } from '@freshet/core/items';
import { items } from '@freshet/db';
import { scaled } from '@freshet/testkit';
import { sql } from 'drizzle-orm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WALK_LENGTH } from '../src/timeline/search.ts';
import { failureOf, range, startScene, titles } from './scenes.ts';

test('search finds whole words in any script, with phrases, exclusion and OR', async () => {
  const { freshet, subscribe } = await startScene();
  await subscribe([
    { title: 'river', description: 'The low Meadow floods', content: '<p>Herons <b>stand</b></p><p>still</p>' },
    { title: 'hill', description: 'A meadow, low and dry' },
    { title: 'accents', description: 'Café crème in der Straße, ŁÓDŹ, Привет' },
    { title: 'width', description: 'ＡＢＣ１２３ ｶﾞｲﾄﾞ' },
    { title: 'cpp', description: 'Modern C++ and C#' },
    { title: 'plain', description: 'Plain C, not node.js: don’t e-mail' },
    { title: 'ja', description: '東京の天気予報とiPhone発売' },
    { title: 'zh', description: '北京今天的天气很好' },
    { title: 'ko', description: '서울의 날씨는 맑음' },
  ]);
  for (const [query, expected] of Object.entries({
    RIVER: ['river'],
    herons: ['river'],
    'stand still': ['river'],
    mead: [],
    p: [],
    'meadow low': ['hill', 'river'],
    '"low meadow"': ['river'],
    '“meadow low”': ['hill'],
    '"low meadow': ['river'],
    '"river the"': [],
    'meadow -floods': ['hill'],
    'meadow -"low meadow"': ['hill'],
    'floods OR dry': ['hill', 'river'],
    'herons floods OR dry': ['river'],
    'floods or dry': [],
    'cafe CREME strasse lodz привет': ['accents'],
    ｍéａｄｏｗ: ['hill', 'river'],
    'abc123 ガイド': ['width'],
    カイト: [],
    'c++': ['cpp'],
    'C#': ['cpp'],
    c: ['plain'],
    "Node.js don't e-mail": ['plain'],
    '(herons) & !floods:*': ['river'],
    '?!': [],
    天気: ['ja'],
    東京の天気予報: ['ja'],
    '予報　東京': ['ja'],
    iphone発売: ['ja'],
    京都: [],
    天気東京: [],
    京: ['ja', 'zh'],
    好: ['zh'],
    '天 -東京': ['zh'],
    天气: ['zh'],
    날씨: ['ko'],
  })) {
    expect.soft(titles(await freshet.items({ query })).sort(), query).toEqual(expected);
  }
});

const about = (author: string, ...categories: string[]) =>
  `<author>${author}</author>${categories.map((name) => `<category>${name}</category>`).join('')}`;

const FIELDED = [
  {
    title: 'spring flood',
    link: 'http://www.example.test/a',
    description: 'river rising',
    xml: about('Ann Lee', 'Local News', 'Weather'),
  },
  {
    title: 'autumn storm',
    link: 'http://blog.example.test:8080/b',
    description: 'spring flooding and Lee',
    xml: about('Bob Ångström', 'Sport'),
  },
  {
    title: 'flood of spring',
    link: 'http://notexample.test/c',
    description: 'a spring flood, not a storm; f(x) re start',
  },
  {
    title: '東京の天気',
    link: 'http://bücher.test/d',
    description: 'foo:bar title 大阪',
    xml: about('山田太郎', '天気予報'),
  },
  { title: 'many', link: 'http://long.test/e', content: `${'the cat '.repeat(600)} the zebra` },
  {
    title: 'long',
    link: 'http://long.test/f',
    content: `${range(17_000)
      .map((i) => `w${i}`)
      .join(' ')} late`,
  },
];
const [SPRING, AUTUMN, OTHER, TOKYO, MANY, LONG] = FIELDED.map((entry) => entry.title);

const FOUND_BY_FIELD = {
  'title:spring': [SPRING, OTHER],
  'Title:"spring flood"': [SPRING],
  'spring -title:spring': [AUTUMN],
  'spring -title:"spring flood"': [AUTUMN, OTHER],
  'title:(storm OR of)': [AUTUMN, OTHER],
  'title:flood*': [SPRING, OTHER],
  'title:天気': [TOKYO],
  'title:大阪': [],
  'title:late': [],
  'late -title:late': [LONG],
  'author:lee': [SPRING],
  'author:"ann lee"': [SPRING],
  'author:"lee ann"': [],
  'author:angs*': [AUTUMN],
  'author:山田': [TOKYO],
  'author:weather': [],
  'category:weather': [SPRING],
  'category:"local news"': [SPRING],
  'category:"news weather"': [],
  'category:予報': [TOKYO],
  'spring -category:sport': [SPRING, OTHER],
  lee: [AUTUMN],
  'ann OR an* OR weather OR 山田 OR example': [AUTUMN],
  '"flood river"': [],
  '"rising spring"': [],
  'site:example.test': [SPRING, AUTUMN],
  'site:WWW.example.test': [SPRING],
  'site:"blog.example.test"': [AUTUMN],
  'site:https://blog.example.test/x': [AUTUMN],
  'site:Bücher.test': [TOKYO],
  'site:ample.test': [],
  'site:example': [],
  'spring -site:example.test': [OTHER],
  '"the zebra"': [MANY],
  '"cat the zebra"': [MANY],
  '"zebra the"': [],
  '"the the"': [],
};

async function expectFound(freshet, found) {
  for (const [query, expected] of Object.entries<string[]>(found)) {
    expect.soft(titles(await freshet.items({ query })).sort(), query).toEqual(expected.toSorted());
  }
}

test('a field narrows a word or phrase, and a phrase is found however often its words occur', async () => {
  const { freshet, subscribe } = await startScene();
  await subscribe(FIELDED);
  await expectFound(freshet, FOUND_BY_FIELD);
});

test('items that were stored without their fields get them when the database is migrated', async () => {
  const { freshet, subscribe } = await startScene();
  await subscribe(FIELDED);
  // As the first release wrote them: no weights, marks or overflow, and no position for a late word.
  await freshet.db.update(items).set({
    search: sql`(
      select string_agg(lexeme || case when positions[1] = 16383 then '' else ':' || array_to_string(positions, ',') end, ' ')
      from unnest(search) where lexeme !~ '[@%/~]')::tsvector`,
  });
  await expectFound(freshet, { 'title:spring': [], 'author:lee': [], '"the zebra"': [], late: [LONG] });

  await freshet.db.$client.begin(async (tx) => {
    await tx`alter table items add author text generated always as (coalesce(authors[1], '')) stored`;
    await migrationSteps.indexItemFields(tx, () => {});
    await tx`alter table items drop author`;
  });
  await expectFound(freshet, FOUND_BY_FIELD);
});

test('prefixes, groups and operators combine, and whatever is not well formed is text', async () => {
  const { freshet, subscribe } = await startScene();
  await subscribe(FIELDED.slice(0, 4));
  await expectFound(freshet, {
    'flood*': [SPRING, AUTUMN, OTHER],
    'spring -floodi*': [SPRING, OTHER],
    '"floodi*"': [],
    'r*': [],
    '(river rising) OR (autumn storm)': [SPRING, AUTUMN],
    '(river OR autumn)AND(lee)': [AUTUMN],
    '（river rising） OR 大阪': [SPRING, TOKYO],
    '((river OR (autumn lee)) spring)': [SPRING, AUTUMN],
    '(f(x) OR river)': [SPRING, OTHER],
    'spring -(storm lee)': [SPRING, OTHER],
    'spring AND storm': [AUTUMN, OTHER],
    'spring NOT storm': [SPRING],
    'NOT storm AND spring': [SPRING],
    'spring NOT river OR lee': [OTHER],
    'spring (lee OR NOT storm)': [SPRING, AUTUMN],
    'storm AND river OR lee': [AUTUMN],
    'spring OR -storm': [SPRING],
    'river -lee OR storm': [SPRING, OTHER],
    'spring AND': [AUTUMN],
    'storm NOT': [OTHER],
    '(river rising': [SPRING],
    'river) (rising': [SPRING],
    'river ()': [SPRING],
    '(re)start': [OTHER],
    '(start)re': [],
    'foo:bar': [TOKYO],
    'title: bar': [TOKYO],
    'title:?!': [TOKYO],
    [`${'('.repeat(240)}river${')'.repeat(240)}`]: [SPRING],
  });
  for (const query of ['NOT river', '-(a b)', '-title:river', 'river OR NOT storm']) {
    expect.soft(await failureOf(freshet.feeds.fetchFeeds({ query })), query).toMatch(/query only excludes/);
  }
});

test('an edit changes what finds the item', async () => {
  const { freshet, subscribe } = await startScene();
  const feed = await subscribe([{ guid: 'a', title: 'before' }]);
  await feed.publish([{ guid: 'a', title: 'after' }]);
  expect(await freshet.items({ query: 'before' })).toEqual([]);
  expect(await freshet.items({ query: 'after' })).toHaveLength(1);
});

test('matches on both sides of the short walk and of its window are each found once, in order', async () => {
  const { freshet, subscribe } = await startScene({ FRESHET_ITEM_MAX_COUNT: 'off' });
  const beyondWindow = WALK_LENGTH + 250;
  const matches = [0, 1, 2, 3, WALK_LENGTH - 1, WALK_LENGTH, WALK_LENGTH + 150, beyondWindow];
  const now = Date.now();
  const entries = range(WALK_LENGTH + 300).map((i) => ({
    title: `n${i}`,
    guid: `n${i}`,
    date: now - i * SECOND * (i < beyondWindow ? 1 : 100),
    description: matches.includes(i) ? 'heron' : 'reeds',
  }));
  for (let i = 0; i < entries.length; i += 400) await subscribe(entries.slice(i, i + 400));

  const newestFirst = matches.map((i) => `n${i}`);
  const maxAge = durationFromMs(100 * SECOND);
  // Links that are named are walked one by one.
  const named = (await freshet.collector.listFeedLinks({})).feedLinks.map((link) => link.id);
  for (const feedLinkIds of [[], named]) {
    const found = async (request) => titles(await freshet.items({ query: 'heron', feedLinkIds, ...request }));
    for (const pageSize of [1, 3, 5, 7, 20]) expect(await found({ pageSize })).toEqual(newestFirst);
    expect(await found({ pageSize: 2, oldestFirst: true })).toEqual(newestFirst.toReversed());

    const hides = async (query) => (await freshet.feeds.fetchFeeds({ query, feedLinkIds, maxAge })).olderItemsHidden;
    expect(await hides(`n${WALK_LENGTH}`)).toBe(true);
    expect(await hides(`n${WALK_LENGTH + 200}`)).toBe(true);
    expect(await hides('absent')).toBe(false);
  }
});

test('no query is an internal error', async () => {
  const { freshet, subscribe } = await startScene();
  await subscribe(['a river 天気']);
  const check = async (query: string) => {
    expect(await failureOf(freshet.feeds.fetchFeeds({ query }))).toMatch(
      /^(no failure|InvalidArgument: query (only excludes|has))/,
    );
  };
  const syntax = fc.constantFrom(
    ...'"\'\\-&|!():*<>+# \0\u0301\u3099ーａ天',
    'OR',
    ' OR ',
    'river',
    '<->',
    '𐌰',
    ' AND ',
    ' NOT ',
    ' title:',
    ' site:',
    ' author:',
    ' (',
    ') ',
  );
  const queries = fc.oneof(fc.string({ unit: syntax, maxLength: 30 }), fc.string({ unit: 'binary', maxLength: 30 }));
  await fc.assert(fc.asyncProperty(queries, check), { seed: 1, numRuns: scaled(300) });

  // The longest queries, some of which grow many times longer when folded.
  for (const unit of ['a ', 'a.', '天', '㌖', 'ﷺ', 'a OR ', 'a -b ', '-(a ', 'NOT ', 'ab* '])
    await check(unit.repeat(500 / unit.length));
});

test('huge and odd text is stored, and found', async () => {
  const { freshet, subscribe } = await startScene();
  const ideograph = (i: number) => String.fromCodePoint(0x4e00 + (i % 20_000));
  const longWord = `${'a'.repeat(63)}𐌰𐌱`;
  const words = range(60_000).map((i) => `w${i}`);
  const { result } = await subscribe([
    { title: 'words', content: words.join(' ') },
    { title: 'ideographs', content: range(150_000).reduce((text, i) => text + ideograph(i * (1 + (i % 997))), '') },
    { title: 'repeats', content: 'again '.repeat(50_000) },
    { title: 'long word', description: longWord },
  ]);
  expect(result.itemsNew).toBe(4);
  for (const [query, title] of [
    ['"w100 w101"', 'words'],
    ['w30000', 'words'],
    [ideograph(2) + ideograph(6), 'ideographs'],
    ['"again again"', 'repeats'],
    [longWord, 'long word'],
  ]) {
    expect.soft(titles(await freshet.items({ query }))).toEqual([title]);
  }
});

test('a filter leaves out what it was meant to, or is refused with the form to write', async () => {
  const { freshet, subscribe } = await startScene();
  const { id } = await subscribe([{ title: 'Sponsored boots' }, { title: 'An ad' }, { title: 'Otters' }]);
  const setFilter = (filter) => freshet.collector.updateFeedLink({ feedLinkId: id, overrides: { filter } });
  const shown = async () => (await freshet.items()).map((item) => item.title);
  for (const filter of [
    '-title:sponsored OR -title:ad',
    '-sponsored or -ad',
    'NOT sponsored OR NOT ad',
    '- sponsored - ad',
    '–sponsored —ad',
    '– sponsored OR – ad',
    '-title: sponsored -title: ad',
  ]) {
    await setFilter(filter);
    expect.soft(await shown(), filter).toEqual(['Otters']);
  }
  expect(await failureOf(setFilter('otters - sponsored'))).toMatch(/write -sponsored to leave it out/);
  expect(await failureOf(setFilter('!sponsored'))).toMatch(/write -sponsored to leave it out/);
  expect(await failureOf(setFilter('-sponsored OR ad'))).toMatch(/write -sponsored -ad to leave both out/);

  await setFilter('');
  expect(await freshet.items({ query: 'Sponsored – boots' })).toHaveLength(1);
});
