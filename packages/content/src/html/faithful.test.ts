import { describe, expect, test } from 'vitest';
import { htmlToParagraphs, htmlToText, sanitize } from './index.ts';
import { convertSanitized } from './markdown/index.ts';

const BASE = 'https://blog.example/posts/1';
const clean = (html) => sanitize(html, BASE).html;
const picturesOf = (html) =>
  Array.from(clean(html).matchAll(/<img src="https:\/\/blog.example([^"]*)"/g), ([, path]) => path);

/** The text must be the same from the publisher's markup, from stored content and in a summary. */
function expectText(html, text) {
  expect(sanitize(html, BASE).text).toBe(text);
  expect(htmlToParagraphs(clean(html))).toBe(text);
  expect(convertSanitized(clean(html), { text: true, markdown: true }).contentText).toBe(text);
  expect(htmlToText(html)).toBe(text.replace(/\s+/g, ' ').trim());
}

describe('text', () => {
  test.each([
    ['10<sup>6</sup> users paid 40<sup><a href="#fn1">1</a></sup> dollars', '10^6 users paid 40[1] dollars'],
    ['40<a href="#n"><sup>2</sup></a> and 50<sup><a href="#c">[3]</a></sup>', '40[2] and 50[3]'],
    ['40<a class="footnote-anchor" href="#footnote-4">4</a> of <a href="#part">5</a>', '40[4] of 5'],
    ['2<sup>n+1</sup>, 10<sup>−3</sup>, 2<sup>2<sup>k</sup></sup>', '2^(n+1), 10^−3, 2^(2^k)'],
    ['CO<sub>2 </sub>and x<sub>i</sub>', 'CO₂ and x_i'],
    ['the 1<sup>st</sup> Acme<sup>®</sup>', 'the 1st Acme®'],
    ['10<span style="vertical-align: super">6</span>', '10^6'],
    ['now <del>10</del><ins>5</ins>, <q>or so</q>', 'now ~~10~~5, “or so”'],
    ['<h2 id="s">Setup<a class="headerlink" href="#s">¶</a></h2>', 'Setup'],
    ['<center>one</center><center>two</center>', 'one\n\ntwo'],
    ['<p>Go on.</p><aside>Unplug it first.</aside>', 'Go on.\n\nUnplug it first.'],
    ['<ul><li><input type="checkbox" checked> Dig<li><input type=checkbox>Sow</ul>', '☑ Dig\n☐ Sow'],
    ['A note<input type="checkbox" class="margin-toggle">', 'A note'],
    ['<svg viewBox="0 0 400 300"><title>Rain by month</title><text>1</text></svg>', '[Rain by month]'],
    ['Share<svg width="16"><title>Icon</title></svg>', 'Share'],
  ])('%s reads as %j', expectText);

  test.each([
    'for $k<n$ it holds, for $n>2$ it fails',
    'when $a<b$ we win. Rest of abstract.',
    'if a<b and c>d, or i<n then stop',
    'while x<max do',
    'a List<String>, a vector<int> and a Promise<Object>',
    'write to <ann@example.org>, see <https://example.org/a> or #include <stdio.h>',
    'the <select> element and the <title> too',
  ])('the brackets in %j are prose', (prose) => {
    expectText(prose, prose);
    expectText(`<p><b>So</b> ${prose}</p>`, `So ${prose}`);
  });

  test.each([
    '<P ALIGN = center>word',
    '<o:p></o:p><my-widget>word',
    '<blink>word</blink>',
    '<p hidden data-v-1>word',
    '<table><td nowrap>word',
    'word <a href="https://blog.example/cut-sho',
  ])('the odd tags in %s are still tags', (html) => {
    expect(htmlToText(html)).toBe('word');
  });
});

describe('tables', () => {
  const head = '<tr><th>Plan<th>Disk<th>Price';
  test.each([
    ['<tr><td>Free<td><td>0', 'Free | | 0'],
    ['<tr><td><p>Free<td><b>5<td>0<tr><td>Pro', 'Free | 5 | 0\nPro'],
    ['<tr><td><td>5<td>0', '| 5 | 0'],
    ['<tr><td colspan="2">Free<td>0', 'Free | | 0'],
    ['<tr><td rowspan="2">Pro<td>5<td>1<tr><td>9<td>2', 'Pro | 5 | 1\n| 9 | 2'],
    ['<tr><td><p>Free</p><p>trial</p><td>5<br>GB<td>0', 'Free trial | 5 GB | 0'],
  ])('each cell of %s stays in its column', (rows, text) => {
    expectText(`<table><caption>Plans</caption>${head}${rows}</table>`, `Plans\n\nPlan | Disk | Price\n${text}`);
  });

  test('a table that only lays out a page reads as its paragraphs', () => {
    expectText('<table><tr><td><img src="/a.png"><td><p>One</p><p>Two</p></table>', 'One\n\nTwo');
  });
});

describe('code', () => {
  test.each([
    '<pre class="lang-py">if a:\n\n  b(1)</pre>',
    '<pre class="brush: py">if a:<br><br>  b(1)</pre>',
    '<pre data-lang="py"><div>if a:</div><div></div><div>  b(1)</div></pre>',
    '<pre><code class="hljs language-py"><span class="line">if a:</span><span class="line"></span><span class="line">  b(<span class="hljs-number">1</span>)</span></code></pre>',
    '<pre><code data-lang="py"><span class="ln">1</span>if a:\n<span class="ln">2</span>\n<span class="linenos">3</span>  b(1)</code></pre>',
    '<pre><code data-lang="py"><span style="user-select:none">1</span>if a:\n\n  b(1)</code></pre>',
    '<div class="highlight-py"><table><tr><td><pre>1\n2\n3</pre><td><pre>if a:\n\n  b(1)\n</pre></table></div>',
    '<div class="language-py highlighter-rouge"><pre><code><table><tbody><tr><td class="rouge-gutter"><pre>1\n2\n3</pre><td><pre>if a:\n\n  b(1)</pre></table></code></pre></div>',
    '<div class="highlight highlight-source-py"><table><tr><td class="blob-num">1<td class="blob-code">if a:<tr><td class="blob-num">2<td class="blob-code">\n<tr><td class="blob-num">3<td class="blob-code">  b(1)</table></div>',
  ])('%s keeps its lines and language, and no line numbers', (html) => {
    expect(clean(html)).toMatch(/<pre><code class="language-py">if a:\n\n {2}b\(1\)\n?<\/code><\/pre>/);
    expectText(html, 'if a:\n\n  b(1)');
  });

  test('a table of numbers and commands is not taken for code', () => {
    expectText('<table><tr><td>1<td><code>ls</code><tr><td>2<td><code>cd</code></table>', '1 | ls\n2 | cd');
  });

  test('a first line of code keeps its indentation', () => {
    expectText('<pre>\n  a\nb</pre>', '  a\nb');
  });
});

describe('formulas', () => {
  const sum = '<mi>q</mi><mo>+</mo><mn>7</mn>';
  test.each([
    ['<mn>2</mn><mfrac><mn>1</mn><mn>3</mn></mfrac>', '2 1/3'],
    [`<mfrac><mrow>${sum}</mrow><mrow><mn>2</mn><mi>a</mi></mrow></mfrac>`, '(q+7)/(2a)'],
    [`<msup><mi>x</mi><mn>2</mn></msup><mi>y</mi><mo>=</mo><msqrt>${sum}</msqrt>`, 'x^2 y = √(q+7)'],
    ['<mi>f</mi><mfenced><mi>a</mi><mi>b</mi></mfenced>', 'f(a,b)'],
  ])('%s reads as %j', (mathml, text) => expectText(`<math>${mathml}</math>`, text));

  const math = `<math><semantics><mrow>${sum}</mrow><annotation encoding="application/x-tex">q + 7</annotation></semantics></math>`;
  test.each([
    `<span class="katex"><span class="katex-mathml">${math}</span><span class="katex-html">q+7</span></span>`,
    `<span class="mwe-math-element"><span style="display:none">${math}</span><img src="/f.svg" alt="q+7"></span>`,
    `<span class="MathJax_Preview">q+7</span><span class="MathJax"><nobr>q+7</nobr>${math}</span><script type="math/tex">q+7</script>`,
    math.replace(/<(\/?)/g, '<$1mml:'),
  ])('%s is one formula, with its source', (html) => {
    expect(clean(html)).toBe(`<math alttext="q + 7"><mrow>${sum}</mrow></math>`);
  });

  test.each([
    '<script type="math/tex">a<b</script>',
    '<img src="https://s0.wp.example/latex.php?latex=a" alt="a&lt;b">',
  ])('the TeX of %s is in the text', (html) => expectText(`So ${html} holds`, 'So a<b holds'));
});

describe('footnotes', () => {
  const html = `<p id="top">A<sup id="ref:é"><a href="#fn:1">1</a></sup> <a href="#gone">B</a></p>
    <ol><li id="fn:1">Note <a href="${BASE}#ref:é">↩</a></li></ol>`;
  const valuesOf = (name, markup) =>
    Array.from(markup.matchAll(new RegExp(` ${name}="([^"]*)"`, 'g')), ([, value]) => value);

  test('a mark and its note link to each other, and nothing else keeps an id', () => {
    const [mark, note, ...others] = valuesOf('id', clean(html));
    expect([mark, note, others]).toEqual([expect.stringMatching(/^freshet-/), expect.stringMatching(/^freshet-/), []]);
    expect(valuesOf('href', clean(html))).toEqual([`#${note}`, `${BASE}#gone`, `#${mark}`]);
  });

  test('in text, a note starts with its number', () => expectText(html, 'A[1] B\n\n[1] Note'));

  test('two items on one page share no id', () => {
    const ids = [clean(html), sanitize(html, `${BASE}0`).html].flatMap((markup) => valuesOf('id', markup));
    expect(new Set(ids).size).toBe(ids.length);
  });
});

describe('pictures', () => {
  test.each([
    ['<picture><source srcset="/a.png 640w"><img alt="x"></picture>', ['/a.png']],
    [
      '<picture><source media="(prefers-color-scheme:dark)" srcset="/d.png"><source data-srcset="/a.png"></picture>',
      ['/a.png'],
    ],
    ['<div><img src="/30/a.png?q=20"></div><img><noscript><img src="/1400/a.png"></noscript>', ['/1400/a.png']],
    ['<img src="/blur.png" alt="A"><noscript><img src="/a.png" alt="A"></noscript>', ['/a.png']],
    ['<img src="/a.png"><img src="data:,"><noscript><img src="/b.png"></noscript>', ['/a.png', '/b.png']],
    ['<object data="/chart.svg"></object><embed src="/map.svg">', ['/chart.svg', '/map.svg']],
  ])('%s shows %j', (html, paths) => {
    expect(picturesOf(html)).toEqual(paths);
  });
});

test.each([
  ['  plain\r\n\ttext\0 ', 'plain text'],
  ['<p>one</p><p>t<b>w</b>o<br>three</p>', 'one two three'],
  ['&amp;lt; &eacute;&nbsp;&#x1F30A;', '&lt; é 🌊'],
  ['a<script>"<p>b"</script><style>c</style><!-- d -->e', 'ae'],
  ['1 < 2 & AT&T', '1 < 2 & AT&T'],
])('%j reads as %j', (html, text) => {
  expect(htmlToText(html)).toBe(text);
});

describe('direction', () => {
  test.each([
    ['<p dir="RTL">USB</p>', '<p dir="rtl">USB</p>'],
    ['<p dir="ltr" style="color:red; direction: rtl">USB</p>', '<p dir="rtl">USB</p>'],
    ['<div style="flex-direction: rtl" dir="up">USB</div>', '<div>USB</div>'],
    ['<font dir="rtl">USB</font>', '<span dir="rtl">USB</span>'],
    ['<body dir="rtl"><p>USB</p></body>', '<div dir="rtl"><p>USB</p></div>'],
    ['<a href="/" dir="ltr">USB</a>', '<a href="https://blog.example/" rel="noopener noreferrer" dir="ltr">USB</a>'],
    ['<bdi>USB</bdi> <bdo dir="rtl">3</bdo>', '<bdi>USB</bdi> <bdo dir="rtl">3</bdo>'],
    ['<pre style="direction:ltr">ls</pre>', '<pre dir="ltr">ls</pre>'],
  ])('%s becomes %s', (html, expected) => {
    expect(clean(html)).toBe(expected);
  });
});

describe('a formula beside its drawing', () => {
  const math = '<math><mi>q</mi></math>';
  test.each([
    `<mjx-container><mjx-math aria-hidden="true">q</mjx-math><mjx-assistive-mml>${math}</mjx-assistive-mml></mjx-container>`,
    `<span><span>${math}</span> <span aria-hidden="true"><span>q</span></span></span>`,
    `<nobr aria-hidden="true">q</nobr>${math}`,
    '<span class="MathJax_Preview">q</span><span class="MathJax"><nobr>q</nobr></span><script type="math/tex">q</script>',
    `<span class="MathJax"><nobr>q</nobr>${math}</span>\n<script type="math/tex">q</script>`,
  ])('%s appears once', (html) => expectText(`So ${html} holds`, 'So q holds'));

  test('what is hidden from screen readers, but is no drawing of the formula, stays', () => {
    expectText(
      `<span aria-hidden="true">★</span> So ${math} <i>and ${math}</i><b aria-hidden="true">!</b>`,
      '★ So q and q!',
    );
  });

  test('a formula in a script does not repeat the one in the paragraph before it', () => {
    expectText(`<p>${math}</p><p><script type="math/tex">r</script></p>`, 'q\n\nr');
  });
});

test('the links of two players side by side stay apart', () => {
  const html = clean('<iframe src="/a" title="First"></iframe><video src="/b" title="Second"></video>');
  expect(html).toContain('First</a> <a ');
});
