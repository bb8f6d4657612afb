import { durationFromMs } from '@bufbuild/protobuf/wkt';
import { SECOND } from '@freshet/clock';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WALK_LENGTHS } from '../src/timeline/search-plan.ts';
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

test('an edit changes what finds the item', async () => {
  const { freshet, subscribe } = await startScene();
  const feed = await subscribe([{ guid: 'a', title: 'before' }]);
  await feed.publish([{ guid: 'a', title: 'after' }]);
  expect(await freshet.items({ query: 'before' })).toEqual([]);
  expect(await freshet.items({ query: 'after' })).toHaveLength(1);
});

test('matches on both sides of the short walk are each found once, in order', async () => {
  const { freshet, subscribe } = await startScene({ FRESHET_ITEM_MAX_COUNT: 'off' });
  const { page, anyMatch } = WALK_LENGTHS;
  const matches = [0, 1, 2, 3, page - 1, page, page + 150];
  const now = Date.now();
  const entries = range(page + 200).map((i) => ({
    title: `n${i}`,
    guid: `n${i}`,
    date: now - i * SECOND,
    description: matches.includes(i) ? 'heron' : 'reeds',
  }));
  for (let i = 0; i < entries.length; i += 400) await subscribe(entries.slice(i, i + 400));

  for (const pageSize of [1, 3, 5, 20]) {
    expect(titles(await freshet.items({ query: 'heron', pageSize }))).toEqual(matches.map((i) => `n${i}`));
  }
  const maxAge = durationFromMs(100 * SECOND);
  const hides = async (query: string) => (await freshet.feeds.fetchFeeds({ query, maxAge })).olderItemsHidden;
  expect(await hides(`n${anyMatch}`)).toBe(true);
  expect(await hides(`n${anyMatch + 200}`)).toBe(true);
  expect(await hides('absent')).toBe(false);
});

test('no query is an internal error', async () => {
  const { freshet, subscribe } = await startScene();
  await subscribe(['a river 天気']);
  const check = async (query: string) => {
    expect(await failureOf(freshet.feeds.fetchFeeds({ query }))).toMatch(
      /^(no failure|InvalidArgument: query (only excludes|has))/,
    );
  };
  const syntax = fc.constantFrom(...'"\'\\-&|!():*<>+# \0\u0301\u3099ーａ天', 'OR', ' OR ', 'river', '<->', '𐌰');
  const queries = fc.oneof(fc.string({ unit: syntax, maxLength: 30 }), fc.string({ unit: 'binary', maxLength: 30 }));
  await fc.assert(fc.asyncProperty(queries, check), { seed: 1, numRuns: 300 });

  // The longest queries, some of which grow many times longer when folded.
  for (const unit of ['a ', 'a.', '天', '㌖', 'ﷺ', 'a OR ', 'a -b ']) await check(unit.repeat(500 / unit.length));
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
