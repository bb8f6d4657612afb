import { DAY, HOUR } from '@freshet/base/clock';
import { expect, test } from 'vitest';
import { StoryBatch } from './batch.ts';

// The headlines are invented, and model-labelled.

const START = Date.UTC(2026, 2, 2);

/** The story of each entry. Unless it says otherwise, each comes from a feed of its own, an hour after the last. */
function storiesOf(entries, common = {}) {
  const items = entries.map((entry, n) => ({
    id: n,
    feedLinkId: n,
    accountId: null,
    time: new Date(START + n * HOUR),
    description: '',
    ...common,
    ...(typeof entry === 'string' ? { title: entry } : entry),
  }));
  const batch = new StoryBatch(items);
  batch.findCandidates([]);
  const given = batch.assign([]);
  return items.map((item) => given.find(({ itemId }) => itemId === item.id).storyId);
}

const FERRY = ['Norvik ferry runs aground in thick fog', 'Passengers rescued as ferry runs aground off Norvik'];

test.each([
  FERRY,
  ['Norvik ferry runs aground - Coast Courier', 'Norvik ferry runs aground | Harbour Times'],
  ['Norvik ferry runs aground - Courier', 'Norvik ferry runs aground - Herald'],
  ['Storm Petra kills 12 in Valmora', 'Storm Petra kills 15 in Valmora'],
  ['Regulator approves Medora migraine headband', 'Regulator clears Medora migraine headband'],
  ['Quillon 2.1.0 released', 'Quillon v2.1 is out, with a faster planner'],
  ['Bundestag beschließt Reform der Pflegeversicherung', 'Pflegeversicherung: Reform im Bundestag beschlossen'],
  ['Центробанк повысил ключевую ставку до 18%', 'Ключевая ставка повышена: решение Центробанка'],
  ['日銀、政策金利を0.5%に引き上げ', '日銀が追加利上げを決定 政策金利は0.5%に'],
  ['能登半島で震度6強の地震 津波注意報', '石川県能登半島で強い地震、最大震度6強を観測'],
  ['トヨタ、全固体電池の量産を来年開始', '全固体電池、トヨタが量産へ'],
  ['神舟二十号载人飞船发射成功', '我国成功发射神舟二十号 三名航天员进入太空'],
  ['央行宣布下调存款准备金率0.5个百分点', '中国人民银行：存款准备金率下调0.5个百分点'],
  ['한국은행, 기준금리 0.25%p 인하', '한국은행이 기준금리를 전격 인하했다'],
])('"%s" and "%s" are one story', (...titles) => {
  expect(storiesOf(titles)).toEqual([0, 0]);
});

test.each([
  ['', ''],
  ['Hello world', 'Hello world'],
  ['Weekly update', 'Weekly update'],
  ['v2.1.0 released', 'v2.1.0 released'],
  ['Quillon v2.1.0 released', 'Tarnish v2.1.0 released'],
  ['Quillon 2.1.0 released with security fixes', 'Announcing Tarnish 2.1.0, with security fixes'],
  ['Quillon Server 2.1 released', 'Quillon Server 2.2 released'],
  ['Episode 12: Listener questions', 'Episode 13: Listener questions'],
  ['Monday forecast: sunny spells and light winds', 'Light winds and sunny spells on Tuesday'],
  ['Crossword hints and answers for March 3', 'Crossword answers and hints, March 4'],
  ['Show HN: a faster diff tool', 'Show HN: my sourdough tracker'],
  ['Strong earthquake hits Chile', 'Strong earthquake hits Japan'],
  ['Acme reports record quarterly earnings', 'Globex reports record quarterly earnings'],
  ['Apple recalls MacBook chargers over fire risk', 'Ikea recalls lamps over fire risk'],
  ['Bank of England holds interest rates', 'Bank of Japan raises interest rates'],
  ['Norvik opens its new library', 'Norvik ferry runs aground'],
  ['Le maire de la ville ouvre une école', 'Le prix de la baguette augmente dans une semaine'],
  ['東京都心で桜が満開になりました', '東京株式市場で株価が急落しました'],
  ['トヨタ、過去最高の営業利益を発表', 'ソニー、過去最高の営業利益を発表'],
  ['北京今日天气预报：晴转多云', '上海今日天气预报：晴转多云'],
  ['中国队夺得乒乓球世界冠军', '中国经济一季度增长超预期'],
])('"%s" and "%s" from two feeds only look alike', (...titles) => {
  expect(storiesOf(titles)).toEqual([0, 1]);
});

test.each([
  ['The Garden Hour 112: pruning roses', 'The Garden Hour 113: feeding roses'],
  ['Building a tiny compiler', 'Building a tiny compiler, part 2'],
  ['Harbour forecast: strong winds and heavy rain', 'Harbour forecast: heavy rain, then strong gusts and winds easing'],
  ['Quillon Server 4.2.1', 'Quillon Server 4.2.2'],
  ['Release notes: faster search indexing', 'Release notes: search indexing fixes for large projects'],
  ['Rust Corner: async traits explained', 'Rust Corner: a tour of the borrow checker'],
  ['Tide tables and sunrise for north beach', 'Tide tables and sunrise for south beach'],
  ['深夜の読書ラジオ 第12回 夏目漱石を読む', '深夜の読書ラジオ 第13回 夏目漱石の手紙'],
  ['3月3日の天気 関東地方は晴れのち曇り', '3月4日の天気 関東地方は晴れのち曇り'],
  ['科技早知道第一百期：人工智能芯片', '科技早知道第九十九期：人工智能创业'],
])('"%s" and "%s" in one feed are a series', (...titles) => {
  expect(storiesOf(titles, { feedLinkId: 1 })).toEqual([0, 1]);
});

test("a feed's follow-up joins its story, but what it says again the next day does not", () => {
  expect(storiesOf(FERRY, { feedLinkId: 1 })).toEqual([0, 0]);
  const title = 'Morning traffic and transit report';
  expect(storiesOf([title, { title, time: new Date(START + DAY) }], { feedLinkId: 1 })).toEqual([0, 1]);
});

test('a story takes items up to two days apart, wherever the periods of the index fall', () => {
  for (let start = START; start < START + 4 * DAY; start += 6 * HOUR) {
    const apart = (gap) => storiesOf([0, gap].map((after) => ({ title: FERRY[0], time: new Date(start + after) })));
    expect([apart(47 * HOUR), apart(49 * HOUR)]).toEqual([
      [0, 0],
      [0, 1],
    ]);
  }
});

test('a description supplies what a title leaves out, but equal descriptions merge nothing', () => {
  const title = 'Night of fear in Norvik';
  const description = 'A ferry ran aground in thick fog.';
  expect(storiesOf([FERRY[0], title])).toEqual([0, 1]);
  expect(storiesOf([FERRY[0], { title, description }])).toEqual([0, 0]);
  expect(
    storiesOf([FERRY[0], title, '', ''], { description: 'Subscribe to the Coast Courier for unlimited access.' }),
  ).toEqual([0, 1, 2, 3]);
});

const described = (...texts) => [0, 2].map((n) => ({ title: texts[n], description: texts[n + 1] }));

test.each([
  [
    'Apple recalls MacBook chargers over fire risk',
    'Owners can swap the adapters at any store.',
    'Ikea recalls lamps over fire risk',
    'The furniture chain said a faulty cable can overheat.',
  ],
  [
    'Bank of England holds interest rates',
    'Policymakers voted seven to two as inflation eased.',
    'Bank of Japan raises interest rates',
    'The yen rose after the decision in Tokyo.',
  ],
  [
    'How to make sourdough bread at home',
    'Flour, water, salt and a lively starter.',
    'How to make cold brew coffee at home',
    'Steep coarse grounds in water overnight.',
  ],
  [
    'Man arrested after stabbing in Norvik',
    'Two teenagers were taken to hospital on Friday.',
    'Man arrested after warehouse fire in Norvik',
    'Crews fought the blaze until dawn.',
  ],
  [
    'Acme To Cut 500 Jobs As Sales Slump',
    'The toolmaker will close its northern plant.',
    'Sales Slump Forces Globex To Cut Jobs',
    'Shoppers have deserted the fashion retailer.',
  ],
  [
    'Scientists discover new species of frog',
    'It lives in the cloud forests of Peru.',
    'Scientists discover new species of deep-sea squid',
    'A submersible filmed it off Hawaii.',
  ],
])('"%s" and its look-alike stay apart when their descriptions share nothing', (...texts) => {
  expect(storiesOf(described(...texts))).toEqual([0, 1]);
});

test.each([
  [
    'Apple recalls chargers over fire risk',
    'Owners can swap the MacBook adapters at any store.',
    'Apple recalls adapters over fire risk',
    'The company said that they can overheat.',
  ],
  [
    'Council approves harbour budget',
    'Members backed the dredging of the channel.',
    'Council passes harbour budget',
    'Work on dredging the channel starts in May.',
  ],
  [
    'Appeal court strikes down harbour parking charges',
    'Judges ruled two to one against the council.',
    'Harbour parking charges blocked by appeal court',
    'Drivers can claim refunds from the autumn.',
  ],
  [FERRY[0], 'Article URL, comments URL and points.', FERRY[1], 'Coastguard boats took everyone ashore.'],
])('"%s" keeps its story when the descriptions agree, one is boilerplate, or the title is reworded', (...texts) => {
  expect(storiesOf(described(...texts))).toEqual([0, 0]);
});

test('one shared name is enough only once the index shows it to be rare', () => {
  const titles = ['Kingsway sales accelerate', 'Kingsway returns cash to investors'];
  const others = Array.from({ length: 100 }, (_, n) => `A${n} B${n} C${n}`);
  expect(storiesOf(titles)).toEqual([0, 1]);
  expect(storiesOf([...others, ...titles], { time: new Date(START) }).slice(-2)).toEqual([100, 100]);
});

test('a column stays a series when an aggregator repeats it', () => {
  const titles = ['The Garden Hour 112: pruning roses', 'The Garden Hour 113: feeding roses'];
  const entries = [
    { title: titles[0], feedLinkId: 1 },
    { title: `Ada: ${titles[0]}`, feedLinkId: 2 },
    { title: titles[1], feedLinkId: 1 },
  ];
  expect(storiesOf(entries)).toEqual([0, 0, 2]);
});

test("a private link's items are candidates only within its account", () => {
  const ownedBy = (...accounts) => storiesOf(accounts.map((accountId) => ({ title: FERRY[0], accountId })));
  expect(ownedBy(1, 2, 1, null)).toEqual([0, 1, 0, 3]);
  expect(ownedBy(null, 1)).toEqual([0, 0]);
});

test('a private item that joins a shared story does not draw others into it', () => {
  const bridge = { title: 'Captain Ostrander blamed as Norvik ferry runs aground' };
  const later = 'Captain Ostrander blamed by inquiry';
  expect(storiesOf([FERRY[0], bridge, later])).toEqual([0, 0, 0]);
  expect(storiesOf([FERRY[0], { ...bridge, accountId: 1 }, later])).toEqual([0, 0, 2]);
});

test('an item loads at most six stories, however many share its words', () => {
  const batch = new StoryBatch([
    { id: 1, feedLinkId: 1, accountId: null, time: new Date(START), title: FERRY[0], description: '' },
  ]);
  const entries = batch.keys.map((key, n) => ({ key, itemCount: 1000, storyIds: [3 * n, 3 * n + 1, 3 * n + 2] }));
  expect(batch.findCandidates(entries)).toHaveLength(6);
});
