import { afterEach, expect, test, vi } from 'vitest';
import { readHead } from '../html/head.ts';
import { parsePage } from '../html/parse.ts';
import { readThings } from './json-ld.ts';
import { readMetadata } from './metadata.ts';

function read(html) {
  const head = readHead(html, '');
  return readMetadata(head, readThings(head), parsePage(html));
}
const publishedAt = (text) => read(`<meta name="pubdate" content="${text}">`).publishedAt;
const jsonLd = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;
const META = `<meta property="og:title" content="Tides &amp; <moons>"><meta name="author" content="By Ana Reis">
  <meta property="article:published_time" content="2024-03-01T10:00:00Z">`;

afterEach(() => vi.unstubAllEnvs());

test('JSON-LD wins over meta tags, and its authors may be references', () => {
  const graph = [
    { '@type': 'Person', '@id': '#li', name: '李明' },
    {
      '@type': ['NewsArticle'],
      headline: 'It&#8217;s high',
      author: [{ '@id': '#li' }, 'Bo'],
      datePublished: '2024-03-02',
    },
  ];
  expect(read(META + jsonLd({ '@graph': graph }))).toEqual({
    title: 'It’s high',
    author: '李明, Bo',
    publishedAt: Date.UTC(2024, 2, 2),
  });
});

test.each(['<script type="application/ld+json">{oops</script>', jsonLd([null, { '@type': 'Article', headline: 7 }])])(
  'meta tags stand in for the broken JSON-LD %s',
  (broken) => {
    expect(read(broken + META)).toEqual({
      title: 'Tides & <moons>',
      author: 'Ana Reis',
      publishedAt: Date.UTC(2024, 2, 1, 10),
    });
  },
);

test('a profile URL is no author, and an icon has no say in the title', () => {
  const html = '<meta property="article:author" content="https://social.example/ana"><svg><title>Icon</title></svg>';
  expect(read(html)).toEqual({ title: '', author: '', publishedAt: undefined });
});

test.each([
  ['<title>Tides | The Paper</title><meta property="og:site_name" content="The Paper">', 'Tides'],
  ['<title>春の大潮が来た｜港新聞</title><h1>春の大潮が来た</h1>', '春の大潮が来た'],
  ['<title>Tides - a history</title>', 'Tides - a history'],
  ['<h1>Only a\n heading</h1>', 'Only a heading'],
  [`<title>${'x'.repeat(900)}</title>`, 'x'.repeat(500)],
])('the title loses a site name only on evidence, and is capped (%#)', (html, title) => {
  expect(read(html).title).toBe(title);
});

test.each([
  ['2024-03-01T10:30:00', '2024-03-01T10:30:00.000Z'],
  ['2024-03-01 10:30:00.25 +0900', '2024-03-01T01:30:00.250Z'],
  ['2024/3/1 9:05', '2024-03-01T09:05:00.000Z'],
  ['2024年3月1日 10:30', '2024-03-01T10:30:00.000Z'],
  ['20240301', '2024-03-01T00:00:00.000Z'],
  ['March 1, 2024 10:30 PM', '2024-03-01T22:30:00.000Z'],
  ['Fri, 01 Mar 2024 10:30:00 EST', '2024-03-01T15:30:00.000Z'],
])('%s is %s on a server in any zone', (text, expected) => {
  vi.stubEnv('TZ', 'Asia/Tokyo');
  expect(publishedAt(text)).toBe(Date.parse(expected));
});

test.each(['', 'yesterday', 'issue 2024', '2024', '2024-13-45', '0001-01-01T00:00:00Z', '1970-01-01'])(
  '%j is no date',
  (text) => {
    expect(publishedAt(text)).toBeUndefined();
  },
);
