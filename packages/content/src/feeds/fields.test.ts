import { describe, expect, test } from 'vitest';
import { parseFeed } from './feed.ts';

function parse(body, url = 'https://site.test/feed') {
  const feed = parseFeed(Buffer.from(body), { url });
  return { ...feed, entries: feed.entries.flatMap(({ read }) => read() ?? []) };
}
const rss = (inside) => `<rss version="2.0"><channel>${inside}</channel></rss>`;
const atom = (inside, attributes = '') => `<feed xmlns="http://www.w3.org/2005/Atom" ${attributes}>${inside}</feed>`;
const json = (members) => JSON.stringify({ version: 'https://jsonfeed.org/version/1.1', items: [], ...members });
const first = (body) => parse(body).entries.map((found) => ({ ...found, ...found.details() }))[0];
const item = (inside, channel = '') => first(rss(`${channel}<item><guid>1</guid>${inside}</item>`));
const entry = (inside, feed = '') => first(atom(`${feed}<entry><id>1</id>${inside}</entry>`, 'xml:lang="de"'));
const described = (html) => `<description><![CDATA[${html}]]></description>`;
const AUDIO = '<enclosure url="/1.mp3" type="audio/mpeg"/>';

test.each([
  rss(`<description>On &lt;b>bees&lt;/b></description><language>en-gb</language><image><url>/icon</url></image>
    <atom:link rel="hub" href="https://hub.test/"/><atom:link rel="self" href="/me"/>`),
  atom(
    '<subtitle>On bees</subtitle><logo>/logo</logo><icon>/icon</icon><link rel="self" href="/me"/><link rel="hub" href="//hub.test"/>',
    'xml:lang="en_GB"',
  ),
  json({
    description: 'On bees',
    language: 'en-GB',
    icon: '/icon',
    feed_url: '/me',
    hubs: [
      { type: 'rssCloud', url: '/x' },
      { type: 'WebSub', url: 'https://hub.test/' },
    ],
  }),
])('a feed describes itself (%#)', (body) => {
  expect(parse(body)).toMatchObject({
    description: 'On bees',
    language: 'en-GB',
    iconUrl: 'https://site.test/icon',
    hubUrl: 'https://hub.test/',
    selfUrl: 'https://site.test/me',
  });
});

test('a podcast may name its new address', () => {
  expect(parse(rss('<itunes:new-feed-url>https://new.test/f</itunes:new-feed-url>')).newFeedUrl).toBe(
    'https://new.test/f',
  );
  expect(parse(rss(''))).toMatchObject({ newFeedUrl: '', hubUrl: '', selfUrl: '', iconUrl: '', language: '' });
});

test('authors come from the entry, else its source, else its feed', () => {
  const by = (...names) => names.map((name) => `<author><name>${name}</name></author>`).join('');
  const source = `<source><title>Elsewhere</title>${by('Cy')}</source>`;
  expect(entry(by('Ann', 'Doe, Jo') + source, by('Di'))).toMatchObject({ authors: ['Ann', 'Doe, Jo'] });
  expect(entry(source, by('Di'))).toMatchObject({ title: '', authors: ['Cy'] });
  expect(entry('', by('Di', 'Ed')).authors).toEqual(['Di', 'Ed']);
  expect(item('<author>ann@site.test (Ann Lee)</author>').authors).toEqual(['Ann Lee']);
  expect(item('', '<managingEditor>desk@site.test (The Desk)</managingEditor>').authors).toEqual(['The Desk']);
  expect(first(json({ items: [{ id: 1, authors: [{ name: 'A' }, { name: 'B' }] }] })).authors).toEqual(['A', 'B']);
});

test("the language is the entry's, else the feed's, and is always a tag", () => {
  expect(entry('').language).toBe('de');
  expect(entry('<content xml:lang="zh-hant-tw">x</content>').language).toBe('zh-Hant-TW');
  expect(item('<dc:language>fr</dc:language>', '<language>en</language>').language).toBe('fr');
  expect(item('', '<language>English</language>').language).toBe('');
});

test('the comments are a page, and not a feed of replies', () => {
  const replies =
    '<link rel="replies" type="application/atom+xml" href="/f"/><link rel="replies" type="text/html" href="/c"/>';
  expect(entry(replies).commentsUrl).toBe('https://site.test/c');
  expect(item('<comments>/c</comments>').commentsUrl).toBe('https://site.test/c');
});

test("an Atom link's attributes may have Atom's prefix", () => {
  expect(entry('<link xmlns:a="http://www.w3.org/2005/Atom" a:rel="alternate" a:href="/7"/>').url).toBe(
    'https://site.test/7',
  );
});

describe('podcasts', () => {
  test.each([
    ['90', 90_000],
    ['61:05', 3_665_000],
    ['1:02:03.5', 3_723_500],
    ['1h 5min', 3_900_000],
    ['soon', undefined],
    ['99999999999', undefined],
  ])('the duration %j is %j ms', (written, durationMs) => {
    const { enclosures } = item(`${AUDIO}<enclosure url="/1.pdf"/><itunes:duration>${written}</itunes:duration>`);
    expect(enclosures.map((enclosure) => enclosure.durationMs)).toEqual([durationMs, undefined]);
  });

  test('Media RSS and JSON Feed state a duration for each file', () => {
    const timed = [{ url: 'https://site.test/1.mp3', durationMs: 7000 }];
    expect(item(`${AUDIO}<media:content url="/1.mp3" duration="7"/>`).enclosures).toMatchObject(timed);
    expect(
      first(json({ items: [{ attachments: [{ url: '/1.mp3', duration_in_seconds: 7 }] }] })).enclosures,
    ).toMatchObject(timed);
  });

  test('an episode has its numbers, transcript and chapters', () => {
    const { episode } = item(`<itunes:season>2</itunes:season><itunes:episode>99999999999</itunes:episode>
      <p:transcript xmlns:p="https://podcastindex.org/namespace/1.0" url="/t"/><podcast:chapters url="javascript:x"/>`);
    expect(episode).toEqual({ season: 2, number: 0, transcriptUrl: 'https://site.test/t', chaptersUrl: '' });
    expect(item(AUDIO).episode).toBeNull();
  });

  test("the show's cover is the picture of an episode that has none, and of nothing else", () => {
    const cover = '<image><url>/logo</url></image><itunes:image href="/cover"/>';
    expect(item(AUDIO, cover).imageUrl).toBe('https://site.test/cover');
    expect(item(AUDIO, '<image><url>/logo</url></image>').imageUrl).toBe('https://site.test/logo');
    expect(item(`${AUDIO}<itunes:image href="/own"/>`, cover).imageUrl).toBe('https://site.test/own');
    expect(item('', cover).imageUrl).toBe('');
  });
});

describe('text of no stated type', () => {
  test.each([
    ['for $k&lt;n$ it holds, for $n&gt;2$ it fails', 'for $k<n$ it holds, for $n>2$ it fails'],
    ['when $a&lt;b$ we win. Rest of abstract.', 'when $a<b$ we win. Rest of abstract.'],
    ['if a&lt;b and c&gt;d, use Vec&lt;T&gt;', 'if a<b and c>d, use Vec<T>'],
    ['<![CDATA[x<y &amp; z]]>', 'x<y & z'],
    ['one&lt;br&gt;two &lt;img src=/a.png&gt;', 'one two'],
  ])('the description %j reads %j', (written, description) => {
    expect(item(`<description>${written}</description>`).description).toBe(description);
  });

  test('a media:description is plain, unless it says that it is HTML', () => {
    const text = 'Use &lt;b&gt;bold&lt;/b&gt;';
    expect(item(`<media:description>${text}</media:description>`).description).toBe('Use <b>bold</b>');
    expect(item(`<media:description type="html">${text}</media:description>`).description).toBe('Use bold');
  });

  test.each([
    ['Bees.\n\n00:00 Hello\n04:10 Swarms', 3],
    ['<b>Bees.</b>\n00:00 Hello\n04:10 Swarms', 3],
    ['Wrapped to suit\n    the XML.', 1],
    ['<p>Laid out\n\nby markup.</p>', 1],
  ])('%j is shown as %i lines', (text, count) => {
    expect(item(described(text)).contentHtml.split(/<br ?\/?>|<\/p><p>/)).toHaveLength(count);
  });
});

describe('aggregators', () => {
  const [target, thread] = ['https://target.test/?a=1&b=2', 'https://forum.test/1'];
  const a = (href, label) => `<a href="${href.replace('&', '&amp;')}">${label}</a>`;
  const reddit = (own, href) =>
    `<table><tr><td>${own} submitted by ${a('/u/ann', ' /u/ann ')}<br/><span>${a(href, '[link]')}</span> <span>${a(thread, '[comments]')}</span></td></tr></table>`;
  const hnrss = `<p>Article URL: ${a(target, target)}</p><p>Comments URL: ${a(thread, thread)}</p><p>Points: 3</p><p># Comments: 0</p>`;
  test.each([
    ['Hacker News', `<link>${target}</link>${described(a(thread, 'Comments'))}`, '', target],
    ['Ask HN', `<link>${thread}</link>${described(a(thread, 'Comments'))}`, '', ''],
    ['hnrss', `<link>${target}</link><comments>${thread}</comments>${described(hnrss)}`, '', target],
    ['a Reddit link', `<link>${thread}</link>${described(reddit('', target))}`, '', target],
    ['a Reddit text post', `<link>${thread}</link>${described(reddit('<p>My bees</p>', thread))}`, 'My bees', ''],
  ])('%s gives its target and its own words', (_, inside, description, externalUrl) => {
    expect(item(inside)).toMatchObject({ description, externalUrl, commentsUrl: thread });
  });

  test('an ordinary entry that ends in a link to its comments points nowhere else', () => {
    expect(item(`<link>${target}</link>${described(`Bees. ${a(thread, 'Comments')}`)}`)).toMatchObject({
      description: 'Bees. Comments',
      externalUrl: '',
    });
  });
});

test('of an entry and its deletion, the later holds', () => {
  const listed = (id, updated) => `<entry><id>${id}</id><updated>${updated}</updated></entry>`;
  const deleted = (id) => `<t:deleted-entry ref="${id}" when="2026-04-02T00:00:00Z"/>`;
  const inside = listed('gone', '2026-04-01') + listed('back', '2026-04-03') + deleted('gone') + deleted('back');
  const feed = parse(atom(inside, 'xmlns:t="http://purl.org/atompub/tombstones/1.0"'));
  expect(feed).toMatchObject({ entries: [{ guid: 'back' }], deletions: [{ guid: 'gone' }] });
});

test('JSON keeps raw line ends, and an entry that ends with the document', () => {
  const text = '{"title": "T", "items": [{"id": 1, "content_text": "a\u0001\r\n\r\nb"}';
  expect(first(text).contentHtml).toBe('<p>a</p><p>b</p>');
  expect(parse(text).cutShort).toBe(true);
});

test.each([
  ['malformed JSON', '{"title": "T", "items": [{"title": "The "best" bees"}]}'],
  ['deeply nested', `{"items": ${'['.repeat(100_000)}`],
])('JSON that could only be misread is refused: %s', (cause, text) => {
  expect(() => parse(text)).toThrow(cause);
});
