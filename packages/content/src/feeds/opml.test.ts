import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NotOpmlError, parseOpml } from './opml.ts';
import { writeOpml } from './write-opml.ts';

const parse = (body) => parseOpml(Buffer.from(`<opml><body>${body}</body></opml>`)).outlines;
const places = (body) => parse(body).map(({ url, channels }) => `${url} in ${channels}`);

test('folders are channels, and a feed is listed once for each place', () => {
  const feed = '<outline xmlUrl=" a "/>';
  const body = `<outline text="X"><outline title="Y">${feed}</outline>${feed}</outline><!-- ${feed} -->${feed}`;
  expect(places(body)).toEqual(['a in X/Y', 'a in X', 'a in ']);
});

test.each(['>', '></outline>', ' / >'])('feeds that end in %j stay in their folder', (end) => {
  const folder = (name) => `<outline text="${name}"><outline xmlUrl="${name}1"${end}</outline>`;
  expect(places(folder('X') + folder('Y'))).toEqual(['X1 in X', 'Y1 in Y']);
});

test.each([
  ['text="The "Best" blog" xmlUrl="u?a=1&copy=2"', 'The "Best" blog'],
  ["TEXT='Ann's & Bo's' XMLURL=u?a=1&amp;copy=2", "Ann's & Bo's"],
  ['text="a > b" description="<a href="x" rel="y">z</a><br/>" xmlurl="u?a=1&copy=2"', 'a > b'],
  ['text="Caf&eacute;"type="rss" url="u?a=1&copy=2"', 'Café'],
])('the ill-formed attributes %s are read', (attributes, title) => {
  expect(parse(`<outline ${attributes} />`)).toMatchObject([{ url: 'u?a=1&copy=2', title }]);
});

test.each([
  ['is empty', ''],
  ['not OPML', '<rss></rss>'],
  ['folders nest', '<outline text="a">'.repeat(40)],
  ["folder's path", `<outline text="${'a'.repeat(1001)}">`],
])('a refusal says: %s', (cause, text) => {
  expect(() => parseOpml(Buffer.from(text))).toThrow(NotOpmlError);
  expect(() => parseOpml(Buffer.from(text))).toThrow(cause);
});

test("an outline with a feed's type but no address is given, unless it is a folder", () => {
  const folder =
    '<outline type="rss" text="X"><outline type="rss" text="Lost" xmlUrl=""/><outline text="Note"/></outline>';
  expect(parse(folder)).toMatchObject([{ url: '', title: 'Lost', channels: ['X'] }]);
});

test.each([
  [false, '<opml><body><outline xmlUrl="a"/></body></opml>'],
  [true, '<opml><body><outline xmlUrl="a"/><outline text="a > b" xmlUrl="https://site.te'],
  [true, '<opml><body><outline xmlUrl="a"/><outline type="rss" xmlUrl="https://site.te'],
])('it is %s that the file was cut short', (cutShort, text) => {
  expect(parseOpml(Buffer.from(text, 'latin1'))).toMatchObject({
    outlines: [{ url: 'a' }],
    cutShort,
  });
});

test('reading stops at the limit, before whatever else is wrong', () => {
  const tooDeep = '<outline text="a">'.repeat(40);
  expect(() => parseOpml(Buffer.from(`<opml>${'<outline xmlUrl="a"/>'.repeat(50_001)}${tooDeep}`))).toThrow('50000');
  expect(() => parseOpml(Buffer.from(`<opml>${'<outline/>'.repeat(200_001)}${tooDeep}`))).toThrow('200000');
});

test('a round trip loses nothing', () => {
  const pieces = [...'a/ \t\n\r"\'<>&=é😀\u00a0\u2028', '&amp;', '<outline ', '<!--', '-->', ' title='];
  const text = (minLength) => fc.string({ unit: fc.constantFrom(...pieces), minLength });
  const outline = fc.record({
    url: text(0).map((rest) => `https://site.test/${rest}x`),
    title: text(0),
    siteUrl: text(0),
    channels: fc.uniqueArray(text(1), { maxLength: 3 }),
    overrides: text(0),
  });
  const property = fc.property(outline, (written) => {
    const read = parseOpml(Buffer.from(writeOpml([written]))).outlines;
    expect(read.flatMap(({ channels }) => channels)).toEqual(written.channels);
    for (const place of read) expect({ ...place, channels: [] }).toEqual({ ...written, channels: [] });
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});
