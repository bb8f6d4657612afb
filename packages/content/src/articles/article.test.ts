import { describe, expect, test } from 'vitest';
import { around, extract, PAGE_URL, paragraphs, prose, sentence, sentences } from '../../test/sample-pages.ts';
import { extractArticle } from './article.ts';

describe('what is left out', () => {
  test.each([
    ['navigation', '<nav>Home, World, Sport</nav>'],
    ['an aside that repeats a sentence', `<aside>${paragraphs(2, 1)}</aside>`],
    [
      'an aside that points to another story',
      `<aside><h4><a href="/neap">Neap tides</a></h4>${paragraphs(90, 1)}</aside>`,
    ],
    ['a teaser', `<div><img src="/n.jpg"><h4><a href="/neap">Neap tides</a></h4>${paragraphs(90, 1)}</div>`],
    ['a box of links', '<div><p>Also:</p><p>On <a href="/neap">the lowest tides of the year</a></p></div>'],
    ['a prompt with a button', '<div><p>Allow this player to load?</p><button>Allow</button></div>'],
    ['a search form', '<div role="search">Search the archive</div>'],
    ['a share box', '<div class="postShareTools">Tell a friend about this.</div>'],
    ['a newsletter prompt', `<div id="newsletter_box">${paragraphs(90, 1)}</div>`],
    ['hidden text', '<p style="display: none">Saved.</p><p class="sr-only">Skip.</p><p hidden>Sent.</p>'],
    ['an advertisement label', '<p>- Advertisement -</p>'],
    ['a repeat of the title', '<h2>Spring tides</h2>'],
  ])('%s is not content', (_, markup) => {
    expect(around(markup).contentText).toBe(prose(8));
  });

  test('comments are left out even when they outweigh the article', () => {
    const { contentText } = extract(`<div>${paragraphs(1, 2)}</div><div id="comments">${paragraphs(50, 30)}</div>`);
    expect(contentText).toBe(prose(2));
  });

  test('a longer story on the same page does not displace the one that the title names', () => {
    const { contentText } = extract(
      `<article><h1>Spring tides</h1>${paragraphs(1, 5)}</article><article><h1>Neap tides</h1>${paragraphs(50, 20)}</article>`,
    );
    expect(contentText).toBe(prose(5));
  });

  test('a short post is not padded with what surrounds it', () => {
    const { contentText } = extract(
      `<div><div>${paragraphs(1, 2)}</div><div><p>Powered by tides</p><p>Log in</p></div></div>`,
    );
    expect(contentText).toBe(prose(2));
  });

  test('a dateline before the body and further reading after it are trimmed', () => {
    const item = '<li><a href="/a">How gauges work</a>, explained</li>';
    const { contentText } = extract(
      `<div><p>3 March 2024, 09:15</p>${paragraphs(1, 6)}<h3>More from us</h3><ul>${item}${item}</ul></div>`,
    );
    expect(contentText).toBe(prose(6));
  });

  test.each([
    ['a caption', '<figure><img src="/a.jpg"><figcaption>The quay</figcaption></figure>'],
    [
      'a caption known by its class',
      '<div class="media"><img src="/a.jpg"><p class="photo-caption">The quay</p></div>',
    ],
    ['small print under a picture', '<p><img src="/a.jpg"></p><p><em>The quay</em></p>'],
    ['the short text in a box with a picture', '<div><img src="/a.jpg"><div>The quay</div></div>'],
    ['a picture credit', '<p>The quay © A. Keeper</p>'],
    ['a line that is only a link', '<p><a href="/quay">The quay</a></p>'],
    ['a pointer to another page', '<p>See: <a href="/quay">The quay and its long history</a></p>'],
  ])('%s is in the HTML but not in the text', (_, markup) => {
    const { contentHtml, contentText } = around(markup);
    expect(contentHtml).toContain('The quay');
    expect(contentText).toBe(prose(8));
  });

  test.each([
    '',
    '<div id="app"></div><script>start()</script><noscript>Turn on scripts</noscript>',
    '<nav>Home</nav>',
  ])('the page %j has no content', (html) => {
    expect(extractArticle(html, PAGE_URL)).toMatchObject({ contentHtml: '', contentText: '' });
  });
});

describe('what is kept', () => {
  test.each([
    '<h2>Method</h2>',
    '<pre><code>if (a &lt; b)\n    rise();</code></pre>',
    '<blockquote><p>It rose.</p></blockquote>',
    '<table><tr><th>Day</th><th>Level</th></tr><tr><td>Monday</td><td></td></tr></table>',
    '<ul><li>Rope</li><li>Chalk</li></ul>',
  ])('%s is kept, even in a wrapper with an unpromising name', (markup) => {
    const wrapped = markup.startsWith('<ul') ? markup : `<div class="widget">${markup}</div>`;
    expect(around(wrapped).contentHtml).toContain(markup);
  });

  test('comments in code, and headings named like chrome, are content', () => {
    const { contentText } = around(
      '<h2 id="related-work"><a href="#related-work">Related work</a></h2><pre><span class="comment">// ebb</span></pre>',
    );
    expect(contentText).toContain('Related work\n\n// ebb');
  });

  test.each(['layout sidebar-right', 'post comments-open tag-advertising', 'hidden md:block'])(
    'an article inside class "%s" is found',
    (name) => {
      expect(extract(`<div class="${name}">${paragraphs(1, 6)}</div>`).contentText).toBe(prose(6));
    },
  );

  test('a body split into several like containers is joined', () => {
    const part = (from, count) =>
      `<div class="row"><div class="col"><div class="part">${paragraphs(from, count)}</div></div></div>`;
    expect(extract(`<article>${part(1, 1)}${part(2, 20)}${part(22, 1)}</article>`).contentText).toBe(prose(22));
  });

  test('texts on either side of something removed do not run together', () => {
    const { contentText } = around('<div>Ebb<div class="ad">Buy</div>flow<span><br></span>slack</div>');
    expect(contentText).toContain('Ebb\n\nflow\nslack');
  });

  test('a page laid out with a table and line breaks is read', () => {
    const { contentText } = extract(
      `<table><tr><td><a href="/">Home</a></td><td><font>${sentences(1, 6).join('<br><br>')}</font></td></tr></table>`,
    );
    expect(contentText.split(/\n+/)).toEqual(sentences(1, 6));
  });

  test('lazy images and links are made absolute against <base>', () => {
    const { contentHtml, ogImageUrl } = extract(
      `<div>${paragraphs(1, 3)}<p>The <a href="map">map</a> shows it.<img src="data:," data-src="a.jpg"></p></div>`,
      '<base href="/assets/"><meta property="og:image" content="card.png">',
    );
    expect(contentHtml).toContain('<a href="https://paper.example/assets/map"');
    expect(contentHtml).toContain('<img src="https://paper.example/assets/a.jpg"');
    expect(ogImageUrl).toBe('https://paper.example/assets/card.png');
  });

  test('what precedes absurdly deep nesting is still read', () => {
    expect(extract(`<div>${paragraphs(1, 6)}</div>${'<div>'.repeat(20_000)}`).contentText).toBe(prose(6));
  });
});

describe('Japanese and Chinese', () => {
  test.each([
    [
      [
        '今朝、港の潮位が過去最高を記録した。',
        '漁師たちは、夜明け前に船を移した。',
        '市は、堤防の点検を始めている。',
        '被害の報告は、まだない。',
        '次の満潮は、今夜九時ごろの見込みだ。',
        '気象台は、海岸に近づかないよう求めた。',
      ],
      'このサイトに掲載された記事や写真の無断転載を禁じます',
    ],
    [
      [
        '今天早上，港口的潮位创下新高。',
        '渔民们在天亮之前，把船移走了。',
        '市政府表示，已经开始检查堤坝。',
        '目前，还没有损失报告。',
      ],
      '本网站所刊登的文章和图片未经许可不得转载',
    ],
  ])('short paragraphs beat a longer notice: %j', (lines, notice) => {
    const { contentText } = extract(
      `<div><div><ul><li><a href="/">首页</a></li></ul></div><div><div><p>${lines.join('</p><p>')}</p><p>広告</p></div><br></div></div><div><div>${notice}</div></div>`,
    );
    expect(contentText).toBe(lines.join('\n\n'));
  });

  test('ruby stays in the HTML and does not split words in the text', () => {
    const { contentHtml, contentText } = around(
      '<p><ruby>満<rt>まん</rt></ruby><ruby>潮<rt>ちょう</rt></ruby>です。</p>',
    );
    expect(contentHtml).toContain('<ruby>満<rt>まん</rt></ruby>');
    expect(contentText).toContain('満潮です。');
  });
});

test.each([
  '<script>alert(1)</script>',
  '<p onclick="alert(1)">Tap <img src="/a.jpg" onerror="alert(1)"></p>',
  '<p>A <a href="jav&#x09;ascript:alert(1)">link</a> in a sentence.</p>',
  '<svg onload="alert(1)"><script>alert(1)</script></svg>',
  '<iframe srcdoc="<script>alert(1)</script>" src="javascript:alert(1)"></iframe>',
  '<form action="javascript:alert(1)"><button formaction="javascript:alert(1)">Go</button></form>',
  '<p a"onclick="alert(1)" style="background:url(javascript:alert(1))">Odd attributes.</p>',
  '<noscript><p title="</noscript><img src=x onerror=alert(1)>"></noscript>',
])('script does not survive in %s', (markup) => {
  const { contentHtml } = around(markup);
  expect(contentHtml).toContain(sentence(8));
  expect(contentHtml).not.toMatch(/alert|script/);
});

test('a link to a named anchor in the article leads to it', () => {
  const { contentHtml } = around(
    '<p>See <a href="#end">the end</a> for more.</p><p><a name="end"></a>That is all.</p>',
  );
  expect(contentHtml).toMatch(/<a href="#(freshet-[\w-]+)">the end.*<span id="\1">/);
});

test("a sentence that is all one link is in the text, unlike another story's headline", () => {
  const headline = 'The ten lowest tides of the year, and the beaches where you can walk out furthest on them';
  const { contentText } = around(`<p><a href="/a">${sentence(90)}</a></p><p><a href="/b">${headline}</a></p>`);
  expect(contentText).toContain(sentence(90));
  expect(contentText).not.toContain(headline);
});

test.each([
  [`<html dir="rtl"><body><div>${paragraphs(1, 8)}</div>`, 'rtl'],
  [`<body dir="ltr"><main style="direction: rtl"><div>${paragraphs(1, 8)}</div></main>`, 'rtl'],
  [`<html dir="rtl"><body><div dir="ltr">${paragraphs(1, 8)}</div>`, 'ltr'],
])('an article keeps the direction that the page around it gave (%#)', (page, direction) => {
  expect(extractArticle(page, PAGE_URL).contentHtml).toMatch(new RegExp(`^<div dir="${direction}"><p>`));
});
