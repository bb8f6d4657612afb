import { gzipSync } from 'node:zlib';
import { scaled } from '@freshet/testkit';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CharsetError } from '../charset.ts';
import { NotAFeedError } from './entry.ts';
import { parseFeed } from './feed.ts';
import { withoutUrlsUnder } from './feed-path.ts';

function parse(body, url = 'https://site.test/feeds/main') {
  const feed = parseFeed(Buffer.from(body), { url });
  return { ...feed, entries: feed.entries.flatMap(({ read }) => read() ?? []) };
}
const rss = (inside) => `<rss version="2.0"><channel><title>News</title>${inside}</channel></rss>`;
const atom = (inside) => `<feed xmlns="http://www.w3.org/2005/Atom">${inside}</feed>`;
const json = (...items) => JSON.stringify({ version: 'https://jsonfeed.org/version/1.1', title: 'News', items });
const titles = (body) => parse(body).entries.map(({ title }) => title);
const first = (body) => {
  const [entry] = parse(body).entries;
  return { ...entry, ...entry.details() };
};
const item = (inside) => first(rss(`<item><guid>1</guid>${inside}</item>`));
const entry = (inside) => first(atom(`<entry><id>1</id>${inside}</entry>`));

describe('formats', () => {
  const page = 'https://site.test/a';
  test.each([
    [
      'RSS 2.0',
      rss(`<item><title>A</title><link>/a</link><pubDate>1 Apr 2026</pubDate><description>Hi</description></item>`),
    ],
    [
      'RSS 1.0 with its own prefixes',
      `<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://purl.org/rss/1.0/"
        xmlns:d="http://purl.org/dc/elements/1.1/"><s:channel><s:title>News</s:title></s:channel>
        <s:item r:about="${page}"><s:title>A</s:title><d:date>2026-04-01</d:date><s:description>Hi</s:description></s:item></r:RDF>`,
    ],
    [
      'prefixed Atom 1.0',
      `<a:feed xmlns:a="http://www.w3.org/2005/Atom"><a:title>News</a:title><a:entry><a:title>A</a:title><a:link href="/a"/>
        <a:updated>2026-05-01</a:updated><a:published>2026-04-01</a:published><a:content>Hi</a:content></a:entry></a:feed>`,
    ],
    [
      'Atom 0.3',
      `<feed xmlns="http://purl.org/atom/ns#"><title>News</title><entry><title mode="base64">QQ==</title><link href="/a"/>
        <issued>2026-04-01</issued><content type="text/html" mode="escaped">&lt;b>Hi&lt;/b></content></entry></feed>`,
    ],
    ['JSON Feed', json({ id: 1, title: 'A', url: '/a', date_modified: '2026-04-01', content_text: 'Hi' })],
  ])('%s gives the one entry model', (_, body) => {
    expect(parse(body)).toMatchObject({ title: 'News', cutShort: false });
    expect(first(body)).toMatchObject({ title: 'A', url: page, publishedAt: Date.UTC(2026, 3), description: 'Hi' });
  });

  test("a channel's site and polling hints are read, even after its entries", () => {
    const hints = '<ttl>90</ttl><skipHours><hour>24</hour><hour>3</hour><hour>x</hour></skipHours>';
    const feed = parse(rss(`<item/><atom:link rel="self" href="/me"/><link>/</link>${hints}`));
    expect(feed).toMatchObject({ siteUrl: 'https://site.test/', ttlMinutes: 90, skipHours: [0, 3], entries: [] });
  });

  test('a date that cannot be read gives way to the next, or is unset', () => {
    expect(item('<pubDate>soon</pubDate><dc:date>2026-04-01</dc:date>').publishedAt).toBe(Date.UTC(2026, 3));
    expect(item('<pubDate>soon</pubDate>').publishedAt).toBeUndefined();
  });

  test('JSON members of the wrong type count as absent', () => {
    const found = first(
      json(null, { id: 'a', title: {}, tags: [1, null], attachments: [{ url: '/f', size_in_bytes: -1 }] }),
    );
    expect(found).toMatchObject({ title: '', categories: ['1'], enclosures: [{ sizeBytes: 0 }] });
  });
});

describe('broken documents', () => {
  const [a, b] = ['A', 'B'].map((title) => `<item><title>${title}</title></item>`);
  const twoInJson = json({ title: 'A' }, { title: 'B' });
  test.each([
    ['junk around the root', `\n<br /><b>Warning</b>: oops <?xml version="1.0"?>${rss(a + b)}<p>cached`],
    ['tags in mixed case', rss(`<ITEM><Title>A</TITLE></Item>${b}`)],
    ['control characters', rss(`<item><title>\0A\x0b&#1;</title></item>${b}`)],
    ['an unclosed element', rss(`<item><enclosure url=x.mp3><title>A<link>/a</link></item>${b}`)],
    ['unclosed items', rss('<item><title>A</title><item><title>B</title>')],
    ['an item inside an item', rss(`<item>${b}<title>A</title></item>`)],
    ['stray end tags', rss(`${a}</item></p>${b}`)],
    ['a lost quote', rss(`<item><enclosure url="/a.mp3/><title>A</title><guid x="y">1</guid></item>${b}`)],
    ['unescaped HTML', rss(`<item><description><p>x<br><title>no</title></description><title>A</title></item>${b}`)],
    ['items in comments and CDATA', rss(`<!-- ${a} --><description><![CDATA[${b}]]></description>${a}${b}`)],
    ['items outside the channel', `<rss><channel></channel>${a}${b}</rss>`],
    ['a declared entity', `<!DOCTYPE rss [<!ENTITY x "&y;"><!ENTITY y 'A'>]>${rss(a.replace('A', '&x;') + b)}`],
    ['junk around JSON', `<b>Notice</b>: oops\n${twoInJson}<!-- cached -->`],
    ['trailing commas and raw line ends in JSON', twoInJson.replace('"B"}', '"B\n",},')],
  ])('a feed with %s is read', (_, body) => {
    expect(titles(body)).toEqual(['A', 'B']);
    expect(parse(body).cutShort).toBe(false);
  });

  test.each([
    [rss(`${a}<item><title>B</title><description><![CDATA[<p>cut here]]></description></item>`)],
    [rss(`${a}<item><title>B</title><link href="cut here"/></item>`)],
    [json({ title: 'A', tags: [] }, { title: 'B', author: {}, summary: 'cut here' })],
  ])('a document cut short keeps its whole entries', (body) => {
    const cut = body.slice(0, body.indexOf(' here'));
    expect(parse(cut)).toMatchObject({ cutShort: true, entries: [{ title: 'A' }] });
  });

  test('an external entity is never resolved', () => {
    const doctype = '<!DOCTYPE rss [<!ENTITY x SYSTEM "notes.txt">]>';
    expect(titles(doctype + rss('<item><title>&x;</title></item>'))).toEqual(['&x;']);
  });

  const tenfold = Array.from({ length: 7 }, (_, n) => `<!ENTITY e${n + 1} "${`&e${n};`.repeat(10)}">`).join('');
  test.each([
    ['is empty', ' \n'],
    ['an HTML page', '<!DOCTYPE html><html><head><script>"<rss>"</script>'],
    ['an OPML list', '<opml><body/></opml>'],
    ['not RSS, Atom or JSON Feed', 'Service unavailable'],
    ['packed with gzip', gzipSync('<urlset></urlset>')],
    ['RDF with no channel', '<rdf:RDF></rdf:RDF>'],
    ['not a JSON Feed', '{"error": "gone"}'],
    ['malformed JSON', '{"items": oops}'],
    ['cut short before its first whole entry', '<rss><channel><item><title>A</title>'],
    ['entities expand', `<!DOCTYPE rss [<!ENTITY e0 "ha">${tenfold}]>${rss('&e7;')}`],
    ['entities nest', `<!DOCTYPE rss [<!ENTITY x "&x;">]>${rss('&x;')}`],
    ['elements nest', rss('<x>'.repeat(100) + '</x>'.repeat(100))],
    ['never closed', rss(`${'<x>'.repeat(50)}${' '.repeat(500_000)}`)],
  ])('a refusal says: %s', (cause, body) => {
    expect(() => parse(body)).toThrow(NotAFeedError);
    expect(() => parse(body)).toThrow(cause);
  });
});

describe('text', () => {
  test.each([
    ['Vec&lt;T&gt; and a &lt; b', 'Vec<T> and a < b'],
    ['Vec<T> & a < b', 'Vec<T> & a < b'],
    ['The &lt;div&gt; tag and &amp;lt;', 'The <div> tag and &lt;'],
    ['Caf&eacute;\n &#146;', 'Café ’'],
    ['<![CDATA[Q&amp;A]]>', 'Q&A'],
    ['It&amp;#8217;s', 'It’s'],
    ['&lt;em&gt;New&lt;/em&gt; today', 'New today'],
  ])('the RSS title %j is %j', (written, title) => {
    expect(item(`<title>${written}</title>`).title).toBe(title);
  });

  test.each([
    ['<title>&lt;b&gt;x&lt;/b&gt;</title>', '<b>x</b>'],
    ['<title type="html">&lt;b&gt;x&lt;/b&gt; &amp;lt; y</title>', 'x < y'],
    ['<title type="xhtml"><h:div><h:b>x</h:b> &lt;y&gt;</h:div></title>', 'x <y>'],
  ])('the Atom construct %s is %j', (written, title) => {
    expect(entry(written).title).toBe(title);
  });

  test('plain content is escaped, and XHTML loses its wrapper', () => {
    expect(entry('<content type="text">a &lt;b&gt;\r\rc</content>').contentHtml).toBe('<p>a &lt;b&gt;</p><p>c</p>');
    expect(entry('<content type="xhtml"><div><p>a &lt;b&gt;</p></div></content>').contentHtml).toBe(
      '<p>a &lt;b&gt;</p>',
    );
  });

  test('content is sanitised, and it and the description stand in for each other', () => {
    const html = '<![CDATA[<p onclick="x()">Hi</p><script>x()</script>]]>';
    const expected = { contentHtml: '<p>Hi</p>', contentText: 'Hi', description: 'Hi' };
    expect(item(`<description>${html}</description><content:encoded> </content:encoded>`)).toMatchObject(expected);
    expect(item(`<content:encoded>${html}</content:encoded>`)).toMatchObject(expected);
  });

  test('long text is cut between words, and long guids stay distinct', () => {
    expect(item(`<description>${'word '.repeat(999)}</description>`).description).toMatch(/^(word ){398}word…$/);
    const [a, b] = parse(json({ id: `${'x'.repeat(5000)}a` }, { id: `${'x'.repeat(5000)}b` })).entries;
    expect(a.guid).not.toBe(b.guid);
    expect(a.guid.length).toBeLessThan(1000);
  });

  test("names keep their commas and spaces, and the feed's author stands in", () => {
    const found = item('<author>Doe, Jane</author><dc:subject>Open source</dc:subject>');
    expect(found).toMatchObject({ authors: ['Doe, Jane'], categories: ['Open source'] });
    expect(first(atom('<author><name>Ann</name></author><entry><id>1</id></entry>')).authors).toEqual(['Ann']);
  });
});

describe('URLs', () => {
  test.each([
    ['<link>/a?x=1&copy=2&amp;y=3</link>', 'https://site.test/a?x=1&copy=2&y=3'],
    ['<link>javascript:alert(1)</link>', ''],
    ['<link/><atom:link href="/b"/>', 'https://site.test/b'],
    ['<guid>https://site.test/c</guid>', 'https://site.test/c'],
    ['<guid isPermaLink="false">https://site.test/c</guid>', ''],
    ['<link rel="edit" href="/e"/><link type="application/pdf" href="/p"/><link href="/h"/>', 'https://site.test/h'],
  ])('%s links to %j', (written, url) => {
    expect(item(written).url).toBe(url);
  });

  test("content resolves against xml:base, then the entry's link", () => {
    const inside = '<link href="posts/1"/><content type="html">&lt;a href="next">n&lt;/a></content>';
    expect(entry(inside).contentHtml).toContain('"https://site.test/feeds/posts/next"');
    const based = first(`<feed xml:base="//cdn.test/a/"><entry xml:base="b/">${inside}</entry></feed>`);
    expect(based.url).toBe('https://cdn.test/a/b/posts/1');
    expect(based.contentHtml).toContain('"https://cdn.test/a/b/next"');
  });

  test('the image is the best that the entry names, whatever their order', () => {
    const bestFirst = [
      '<image><url>/0</url></image>',
      '<itunes:image href="/1"/>',
      '<media:group><m:thumbnail xmlns:m="http://search.yahoo.com/mrss" url="/2"/></media:group>',
      '<media:content medium="image" url="/3"/>',
      '<enclosure type="image/png" url="/4"/>',
      '<hatena:imageurl>/5</hatena:imageurl>',
    ];
    for (const rank of bestFirst.keys()) {
      expect(item(bestFirst.slice(rank).reverse().join('')).imageUrl).toBe(`https://site.test/${rank}`);
    }
  });

  test.each([
    ['<enclosure type="audio/mpeg" url="/a%2Cb.jpg?s=x%2F"/>', 'https://site.test/a%2Cb.jpg?s=x%2F'],
    [
      '<media:thumbnail url=""/><media:content type="video/mp4" url="/v"/><enclosure type="image/png" url="/v.mp4"/>',
      '',
    ],
    ['<media:content medium="image" url="https://s.w.org/images/core/emoji/15/72x72/1f600.png"/>', ''],
    ['<description>&lt;img src="/a.jpg"></description>', ''],
  ])('%s gives the image %j', (written, url) => {
    expect(item(written).imageUrl).toBe(url);
  });
});

describe("a key in the feed's URL", () => {
  const html = '&lt;a href="next">n&lt;/a>&lt;img src="a.png">';
  const inside = `<link>#v2</link><comments>?c</comments><enclosure url="1.mp3"/><media:thumbnail url="t.png"/><description>${html}</description>`;
  const bodies = [
    rss(`<link>./</link><image><url>icon.png</url></image><item>${inside}</item>`),
    `<feed xml:base="posts/"><icon>icon.png</icon><entry>${inside}</entry></feed>`,
    json({ url: '#v2', image: 't.png', content_html: '<a href="next">n</a>', attachments: [{ url: '1.mp3' }] }),
  ];

  test.each([
    ['/feed?key=', 'otter', ''],
    ['/feeds/', 'x7Kq9mP2', '/rss.xml'],
    ['/feeds/', '0b9e6c1a-77d2-4f0e-9a55-3c1d2e4f5a6b', '.xml'],
    ['/u/ann/', 'otter', '/'],
    ['/a&b/', 'otter', '/feed'],
  ])("is in no URL that lacks the entry's secret prefix: %s%s%s", (before, key, after) => {
    for (const body of bodies) {
      const url = `https://site.test${before}${key}${after}`;
      const { entries, ...feed } = parse(body, url);
      const item = { ...entries[0], ...entries[0].details() };
      expect(item.url).toBe(new URL(body.includes('xml:base') ? 'posts/#v2' : '#v2', url.replace(/\?.*/, '')).href);
      expect(JSON.stringify(withoutUrlsUnder(item.secretPrefix, item))).not.toContain(key);
      expect(JSON.stringify([feed, item])).not.toContain('~');
    }
  });

  test.each([
    ['/blog/2026/otter.xml', '1', '/blog/2026/1', ''],
    ['/notes/feed', '/notes/1', '/notes/1', ''],
    ['/notes/feed', '../../1', '/1', ''],
    ['/notes/feed', '1', '/notes/1', 'https://site.test/notes'],
  ])('is suspected only where a link inherits an uncommon segment: %s and %s', (path, link, expected, prefix) => {
    const [entry] = parse(rss(`<item><link>${link}</link></item>`), `https://site.test${path}`).entries;
    expect([entry.url, entry.details().secretPrefix]).toEqual([`https://site.test${expected}`, prefix]);
  });
});

test("an entry's source key follows its bytes and all around it that bears on it, in any encoding", () => {
  const keyIn = (body, url = 'https://site.test/') => parseFeed(Buffer.from(body), { url }).entries.at(-1).sourceKey;
  const one = '<item><title>é</title><description><![CDATA[</item>]]></description></item>';
  const key = keyIn(rss(one));
  expect(keyIn(rss(`<lastBuildDate>now</lastBuildDate><item><title>Newer</title></item>${one}`))).toBe(key);
  expect(keyIn(Buffer.from(`\ufeff${rss(one)}`, 'utf16le'))).toBe(key);
  const others = [
    keyIn(rss(one.replace(']]>', ']]>x'))),
    keyIn(rss(one), 'https://other.test/'),
    keyIn(rss(`<language>fr</language>${one}`)),
    ...['<rss', '<channel', '<item'].map((tag) => keyIn(rss(one).replace(tag, `${tag} xml:base="/b/"`))),
  ];
  expect(new Set([key, ...others]).size).toBe(others.length + 1);
});

test('the fingerprint follows what reaches the item, and nothing else', () => {
  const group = (views) => `<media:group><media:thumbnail url="/t"/><media:statistics views="${views}"/></media:group>`;
  const { fingerprint } = item(group(1));
  expect(item(`\n  ${group(2)}<slash:comments>9</slash:comments>`).fingerprint).toBe(fingerprint);
  const edits = ['title', 'link', 'description', 'content:encoded', 'category', 'dc:creator', 'image', 'enclosure'];
  for (const name of edits) expect(item(`${group(1)}<${name}>x</${name}>`).fingerprint).not.toBe(fingerprint);
  expect(item(group(1).replace('/t', '/u')).fingerprint).not.toBe(fingerprint);
});

test('any damage gives storable text or a refusal', () => {
  const samples = [
    rss(
      '<item><title>A</title><author>a@b.test (A)</author><enclosure url="/a" length="1"/><description><![CDATA[<p>x]]></description></item>',
    ),
    atom(
      '<author>a@b</author><entry xml:base="/b"><link href="a"/><content type="xhtml"><div>x</div></content></entry>',
    ),
    json({ id: 1, title: 'A', tags: ['t'], content_html: '<p>x', attachments: [{ url: '/a' }] }),
  ];
  const tokens = fc.constantFrom(
    ...'< > </ " & &#0; &#xd800; \\ud800 \\u0000 \0 <![CDATA[ ]]> <!-- <item> { ] @ :;'.split(' '),
  );
  const junk = fc.oneof(tokens, tokens, fc.uint8Array({ maxLength: 6 })).map((value) => Buffer.from(value));
  const damage = fc.array(fc.tuple(fc.nat(250), fc.nat(3), junk), { maxLength: 5 });
  const splice = (bytes, [at, length, insert]) =>
    Buffer.concat([bytes.subarray(0, at), insert, bytes.subarray(at + length)]);

  const property = fc.property(fc.constantFrom(...samples), damage, (sample, edits) => {
    try {
      const feed = parse(edits.reduce(splice, Buffer.from(sample)));
      return !/\\u(00|d[89a-f])/.test(
        JSON.stringify([feed, feed.entries.map((found) => found.details())]).replaceAll('\\\\', ''),
      );
    } catch (error) {
      if (error instanceof NotAFeedError || error instanceof CharsetError) return true;
      throw error;
    }
  });
  fc.assert(property, { seed: 3, numRuns: scaled(3000) });
});
