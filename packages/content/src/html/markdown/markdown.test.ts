import fc from 'fast-check';
import { toMarkdown } from 'mdast-util-to-markdown';
import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { expect, test } from 'vitest';
import { sanitize } from '../index.ts';
import { parseHtml } from '../parse.ts';
import { convertSanitized } from './index.ts';
import { toMdast } from './to-mdast.ts';
import { STYLE, writeMarkdown } from './write.ts';

const toGitHubMarkdown = (html) => convertSanitized(html, { text: false, markdown: true }).contentMarkdown;
const markdownOf = (html) => toGitHubMarkdown(sanitize(html, 'https://blog.example/posts/1').html);

test.each([
  ['<h2>A</h2><p><b>b</b> <a href="/c">c</a> <del>d</del></p>', '## A\n\n**b** [c](https://blog.example/c) ~~d~~'],
  [
    '<figure><img src="/a.png" alt="A"><figcaption>Cap</figcaption></figure>',
    '![A](https://blog.example/a.png)\n\nCap',
  ],
  ['<pre class="language-js">\tif (a &lt; b)\n\n  ```</pre>', '````js\n\tif (a < b)\n\n  ```\n````'],
  ['<ol start="3"><li>a<ul><li>b<li>c</ul><li>d</ol>', '3. a\n   - b\n   - c\n4. d'],
  ['<ul><li><input type="checkbox" checked> <b>a</b><li><input type="checkbox"> b</ul>', '- [x] **a**\n- [ ] b'],
  [
    '<table><caption>Cap</caption><tr><th>A<th>B<th>C<tr><td>a|b<td><td><p>c<p>d<br>e<tr><td colspan="2">f<td>g</table>',
    'Cap\n\n| A | B | C |\n| - | - | - |\n| a\\|b | | c<br>d<br>e |\n| f | | g |',
  ],
  ['<table><tr><td><h2>Layout</h2><p>Words</p></table>', '## Layout\n\nWords'],
  ['10<sup>6</sup> of H<sub>2</sub>O', '10<sup>6</sup> of H<sub>2</sub>O'],
  ['<p>1. *a* &lt;b&gt; costs $5 or $6</p>', '1\\. \\*a\\* \\<b> costs \\$5 or \\$6'],
  ['Add <math><mfrac><mn>1</mn><mn>3</mn></mfrac></math> cup', 'Add $\\frac{1}{3}$ cup'],
  ['<p>So <math display="block" alttext="x_1^2"><mi>x</mi></math> holds</p>', 'So\n\n$$\nx_1^2\n$$\n\nholds'],
  ['<p>for $k_i<n$ and \\(a*b\\)</p><p>\\[ \\sum_i x \\]</p>', 'for $k_i < n$ and $a*b$\n\n$$\n\\sum_i x\n$$'],
  ['<p><b>Note: </b>a<br>b<br> <br>c<br></p><p>&nbsp;</p>', '**Note:** a\\\nb\n\nc'],
  ['a<div></div>b <code>c<br>d</code>', 'a\n\nb `c d`'],
  ['<b>a </b> <b>b</b><b>c</b> <br> d', '**a** **bc**\\\nd'],
  ['<ul><li>a</li><ul><li>b</li></ul><li>c</li></ul>', '- a\n  - b\n- c'],
  ['<dl><dt>Ebb<dd>Out<dt>Flood<dd>In</dl>', '- Ebb\n\n  Out\n\n- Flood\n\n  In'],
  [
    '<p>- a<br>+ b<br>2) c<br>= d</p><p>Look!<a href="/e">e</a></p>',
    '\\- a\\\n\\+ b\\\n2\\) c\\\n\\= d\n\nLook\\![e](https://blog.example/e)',
  ],
  ['<b>Add</b> <math><mfrac><mn>1</mn></mfrac></math>', '**Add** $1/()$'],
  ['See https://a.example/b_c.', 'See <https://a.example/b_c>.'],
  ['<p>Run <code>$a_b$</code></p>', 'Run `$a_b$`'],
  [
    '<p>40<sup id="r"><a href="#n">1</a></sup> each</p><div><hr><ol><li id="n"><p>Net. <a href="#r">↩</a></ol></div>',
    '40[^1] each\n\n[^1]: Net.',
  ],
  [
    '<p><a id="r" href="#fn1">1</a> a</p><div><a id="fn1" href="#r">1</a><div><p>Note</p></div></div>',
    '[^1] a\n\n[^1]: Note',
  ],
])('%s becomes %j', (html, markdown) => {
  expect(markdownOf(html)).toBe(markdown);
});

test('no text becomes a tag or a script link, even in a renderer that allows both and knows no formulas', () => {
  const attack = '&lt;img src=x onerror=a&gt; [a](javascript:a) &lt;javascript:a&gt;';
  const fragments = [
    attack,
    `<math alttext="${attack}"><mi>x</mi></math>`,
    `<math display="block" alttext="\n\n${attack}"><mi>x</mi></math>`,
    `<code>${attack}</code>`,
    `<pre>${attack}</pre>`,
    `<img src="/a.png" alt="${attack}" title="${attack}">`,
    ...'p b sup li blockquote code h2 a table tr th'.split(' ').flatMap((name) => [`<${name}>`, `</${name}>`]),
    ...[
      '<a href="/a">',
      '<br>',
      'https://a.example/',
      '$',
      '$$',
      '\\(',
      '\\)',
      '\\',
      '`',
      '```',
      '~~~',
      '|',
      '\n',
      ' ',
      '[a]',
      ':',
      '!',
      '&lt;',
    ],
  ];
  const options = {
    allowDangerousHtml: true,
    allowDangerousProtocol: true,
    extensions: [gfm()],
    htmlExtensions: [gfmHtml()],
  };
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...fragments), { maxLength: 10, size: 'max' }), (parts) => {
      expect(micromark(markdownOf(parts.join('')), options)).not.toMatch(/<img src=x|(?:href|src)="javascript/);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('markup past the limits gives its words, escaped', () => {
  expect(toGitHubMarkdown(`${'<b>'.repeat(201)}*a* &lt;b&gt; [c](d)`)).toBe('\\*a\\* \\<b\\> \\[c\\](d)');
});

test('the short cuts for plain prose write just what the library does', () => {
  const tags = 'p b i s code li h2 sup blockquote td'.split(' ').flatMap((name) => [`<${name}>`, `</${name}>`]);
  const links = [
    '<a href="https://a.example/b_c?d&amp;e=*">',
    '<a href="https://a.example/(b)">',
    '</a>',
    '<br>',
    '<table><tr><th>',
    '<li>☐ ',
  ];
  const pictures = ['<img src="https://a.example/b.png" alt="(c) 1.">', '<img src="https://a.example/b.png">'];
  const words = [
    'a',
    'é b',
    '12',
    ' ',
    'www',
    'https',
    '<b>a</b>',
    '<i>b.</i>',
    '<code>]:</code>',
    '&lt;',
    '&amp;',
    '\xa0',
  ];
  const part = fc.oneof(
    { arbitrary: fc.constantFrom(...words), weight: 3 },
    fc.constantFrom(...tags, ...links, ...pictures),
    fc.constantFrom(...'!"#$%\'()*+,-./:;=>?@[\\]^_`{|}~“'),
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 8, size: 'max' }), (parts) => {
      const tree = toMdast(parseHtml(parts.join('')));
      const expected = toMarkdown(tree, STYLE).trimEnd();
      expect(writeMarkdown(tree)).toBe(expected);
    }),
    { seed: 1, numRuns: 1500 },
  );
});
