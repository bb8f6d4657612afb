import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { firstImage, rewriteImages, sanitize } from './index.ts';

const BASE = 'https://blog.example/posts/1';
const clean = (html) => sanitize(html, BASE).html;
const link = (href, label) => `<a href="${href}" rel="noopener noreferrer">${label}</a>`;

describe('safety', () => {
  const HOSTILE = [
    '<script>alert(1)</script>',
    '<img src=/a.png onerror=alert(1)>',
    '<a href=" JaVa&#x0A;Script:alert(1)">a</a>',
    '<a href="data:text/html,<script>alert(1)</script>">a</a>',
    '<img src="javascript:alert(1)" srcset="javascript:alert(1) 2x">',
    '<svg><animate onbegin=alert(1) /><script>alert(1)</script></svg>',
    '<math><mtext><table><mglyph><style><img src=x onerror=alert(1)></style>',
    '<noscript><p title="</noscript><img src=x onerror=alert(1)>">',
    '<iframe src="javascript:alert(1)" srcdoc="<script>alert(1)</script>"></iframe>',
    '<object data="javascript:alert(1)"></object><embed src="javascript:alert(1)">',
    '<form action="javascript:alert(1)"><input autofocus onfocus=alert(1)></form>',
    '<meta http-equiv=refresh content="0;url=javascript:alert(1)"><base href="javascript:alert(1)//">',
    '<p style="background:url(javascript:alert(1))" class="alert" id="alert">a</p>',
    '<textarea><script>alert(1)</script></textarea><template><img src=x onerror=alert(1)></template>',
    '<details open ontoggle=alert(1)><video src="javascript:alert(1)" onplay=alert(1)>',
  ];

  test.each(HOSTILE)('script does not survive in %s', (html) => {
    expect(clean(html)).not.toMatch(/alert|script/i);
  });

  test('any mix of fragments gives only balanced, known tags with known attributes', () => {
    const fragments = [
      ...HOSTILE,
      ...'p a b li td svg math video iframe noscript select title xmp'
        .split(' ')
        .flatMap((name) => [`<${name}>`, `</${name}>`, `<${name}/>`]),
      ...[
        '<iframe src=/e title="<b>">',
        '<video src=/v>',
        '<source src=/s>',
        '<img src=/emoji/a.png alt="<i>">',
        '<img>',
      ],
      ...['<!--', '-->', '<![CDATA[', '<', '>', '"', '&', '\0', '&#1;', '\ud800', 'word'],
    ];
    const tag =
      /<(\/?)(p|a|b|li|td|img|span|table|details|div|math|mtext|mrow)(?: (?:(?:href|src)="https:[^"<>]*"|(?:rel|alt|title)="[^"<>]*"))*( \/)?>/g;
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...fragments), { maxLength: 25, size: 'max' }), (parts) => {
        const html = clean(parts.join(''));
        expect(html.replace(tag, '')).not.toMatch(/[<>\p{Cc}\p{Cs}]/u);
        const open = [];
        for (const [, closes, name, isVoid] of html.matchAll(tag)) {
          if (closes) expect(open.pop()).toBe(name);
          else if (!isVoid) open.push(name);
        }
        expect(open).toEqual([]);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  test('control characters and lone surrogates are gone from both forms', () => {
    expect(sanitize('<p>a\0b&#27;c\x9bd\ud800</p>', BASE)).toEqual({ html: '<p>abcd\ufffd</p>', text: 'abcd\ufffd' });
  });

  test('markup nested past the limit is reduced to its text', () => {
    expect(clean(`${'<b>'.repeat(200)}deep`)).toContain('<b>deep</b>');
    expect(sanitize(`${'<b>'.repeat(201)}a &lt; b`, BASE)).toEqual({ html: '<p>a &lt; b</p>', text: 'a < b' });
  });

  test('short links against a long base cannot multiply the output without bound', () => {
    const { html } = sanitize('<a href=x>a</a>'.repeat(3000), `https://blog.example/${'p'.repeat(4000)}/`);
    expect(html).toBe(`<p>${'a'.repeat(3000)}</p>`);
  });
});

describe('markup', () => {
  test.each([
    '<figure><img src="https://blog.example/a.png" alt="A" width="40" height="30" /><figcaption>A</figcaption></figure>',
    '<pre><code>a &lt; b\n\tc</code></pre>',
    '<table><tr><th colspan="2">A</th></tr></table>',
    '<h2>A</h2><ol start="3"><li>B</li></ol>',
    '<ruby>潮<rt>しお</rt></ruby>',
  ])('%s is kept as it is', (html) => {
    expect(clean(html)).toBe(html);
  });

  test('links become absolute, and other schemes become text', () => {
    expect(clean('<a href="../b?x=1&y=2" target="_top" rel="opener">b</a>')).toBe(
      link('https://blog.example/b?x=1&amp;y=2', 'b'),
    );
    expect(clean('<a href="mailto:a@blog.example">m</a>')).toBe(link('mailto:a@blog.example', 'm'));
    expect(clean('<a href="ftp://blog.example/">f</a>')).toBe('<span>f</span>');
  });

  test.each([
    '<iframe src="/m" title="Clip">No frames</iframe>',
    '<iframe src="/m" title="Clip"/>',
    '<video src="/m" title="Clip" poster="/p.jpg">No video</video>',
    '<audio><source src="/m" title="Clip"><source src="/other">No audio</audio>',
    '<embed src="/m" title="Clip">',
  ])('%s becomes one link, and adds nothing to the text', (embed) => {
    expect(sanitize(`${embed}<p>After</p>`, BASE)).toEqual({
      html: `${link('https://blog.example/m', 'Clip')}<p>After</p>`,
      text: 'After',
    });
  });

  test('the text separates blocks, joins inline runs and keeps the layout of code', () => {
    const html =
      '<h1>A</h1><p>b<b>c</b>\n d<br>&amp;lt;</p><table><tr><td>1<td>2</table><pre>x\n  y</pre><ruby>大<rt>おお</rt></ruby>潮';
    expect(sanitize(html, BASE).text).toBe('A\n\nbc d\n&lt;\n\n1 | 2\n\nx\n  y\n\n大潮');
  });
});

describe('images', () => {
  test.each([
    '<img src="data:image/gif;base64,AA" data-src="/a,b.jpg">',
    '<img src="/loading.png" data-lazy-src="/a,b.jpg">',
    '<img src="/s.jpg" srcset="/s.jpg 300w,/a,b.jpg 1280w, /huge.jpg 4000w">',
    '<img srcset="/s.jpg, /a,b.jpg 2x">',
    '<picture><source srcset="/a.avif"><img src="/a,b.jpg"></picture>',
    '<img data-src="/a,b.jpg"><noscript><img src="/again.jpg"></noscript>',
    '<img src="/blank.gif"><noscript><img src="/a,b.jpg"></noscript>',
  ])('%s resolves to one image', (html) => {
    expect(clean(html)).toBe('<img src="https://blog.example/a,b.jpg" />');
  });

  test.each([
    '<img src="/a.png" width="1" height="1">',
    '<img src="/a.png" style="display:none">',
    '<img src="/pixel.gif?u=1">',
    '<iframe src="/count" width="0"></iframe>',
    '<img src="/o?id=1" width="1" height="1" sizes="auto">',
  ])('the tracker %s is dropped', (html) => {
    expect(clean(`${html}<p>a</p>`)).toBe('<p>a</p>');
  });

  test('an emoji image becomes its character', () => {
    expect(sanitize('<img src="/emoji/72/1f30a.png" alt="🌊">', BASE)).toEqual({ html: '<span>🌊</span>', text: '🌊' });
  });

  test('a rewrite gets the plain URL, has its result escaped, and touches nothing but images', () => {
    const html = clean('<img alt=\'<img src="x"\' src="/a?b=1&c=2">&lt;img src="y"');
    expect(rewriteImages(html, (src) => `/proxy?"${src}`)).toBe(
      '<img src="/proxy?&quot;https://blog.example/a?b=1&amp;c=2" alt="&lt;img src=&quot;x&quot;" />&lt;img src="y"',
    );
  });

  test('the first image is the first real one', () => {
    expect(firstImage(clean('<img src="/smilies/wink.gif"><img src="/a?b&c">'))).toBe('https://blog.example/a?b&c');
    expect(firstImage('<p>None</p>')).toBe('');
  });
});
