import { describe, expect, test } from 'vitest';
import { around, endingIn, extract, paragraphs, sentence } from '../../test/sample-pages.ts';

const CODE = '<pre><code class="language-py">def rise():\n\n    return 1</code></pre>';
const THIRD = '<math><mfrac><mn>1</mn><mn>3</mn></mfrac></math>';
const copy = '<div class="toolbar"><button>Copy</button></div>';

describe.each([
  ['among the paragraphs', around],
  ['at the end', endingIn],
])('%s', (_, article) => {
  test.each([
    ['code', CODE, CODE],
    ['code with a toolbar', `<div class="code-toolbar">${CODE}${copy}</div>`, CODE],
    [
      'code with a gutter',
      `<div class="highlight"><table><tr><td class="gutter"><pre>1\n2\n3</pre></td><td class="code">${CODE}</td></tr></table></div>`,
      /<div><pre><code class="language-py">def rise\(\):\n\n {4}return 1/,
    ],
    [
      'code whose language is on its wrapper',
      '<div class="language-py highlighter-rouge"><div class="highlight"><pre><code>rise()</code></pre></div></div>',
      'class="language-py"',
    ],
    [
      'a table with an empty cell, and a column named like chrome',
      '<div><table><tr><th>Day</th><th class="author">Keeper</th></tr><tr><td></td><td class="author">Ida</td></tr></table></div>',
      '<tr><td></td><td>Ida</td></tr>',
    ],
    [
      'a table of links with no header',
      '<div><table><tr><td><a href="/a">Ebb</a></td><td>1</td></tr><tr><td><a href="/b">Flood</a></td><td>2</td></tr></table></div>',
      'Flood</a></td><td>2</td>',
    ],
    ['a formula', `<div>${THIRD}</div>`, THIRD],
    [
      'a formula drawn by KaTeX',
      `<div class="math"><span class="katex"><span class="katex-mathml">${THIRD}</span><span class="katex-html" aria-hidden="true">31</span></span></div>`,
      THIRD,
    ],
    [
      'a formula hidden beside its picture',
      `<p>It is <span><span style="display: none">${THIRD}</span><img src="/f.svg" aria-hidden="true"></span> full.</p>`,
      THIRD,
    ],
    ['a formula for MathJax', '<p>It holds for <script type="math/tex">k<n</script> only.</p>', 'k&lt;n'],
    ['a warning in an aside', '<aside><strong>Warning:</strong> the quay floods.</aside>', 'the quay floods.'],
    [
      'a callout with a link',
      '<div><aside class="note"><p>Read the <a href="/t">tables</a> before you go.</p></aside></div>',
      'before you go.',
    ],
    [
      'a picture element',
      '<picture><source srcset="/a.png 640w"><img alt="Quay"></picture>',
      'https://paper.example/a.png',
    ],
    [
      'a lazy picture',
      '<figure><img alt=""><noscript><img src="/a.png"></noscript></figure>',
      'https://paper.example/a.png',
    ],
    [
      'a caption',
      '<figure><img src="/a.png"><figcaption>The quay</figcaption></figure>',
      '<figcaption>The quay</figcaption>',
    ],
    [
      'a gallery whose captions are links',
      '<div><figure><img src="/a.png"><figcaption><a href="/a">The quay</a></figcaption></figure></div>',
      'https://paper.example/a.png',
    ],
    ['a task list', '<ul><li><input type="checkbox" checked disabled> Rope</li></ul>', /checked|☑/],
    [
      'a section named like chrome',
      `<section id="cookies"><h2>Cookies</h2>${paragraphs(90, 1)}</section>`,
      sentence(90),
    ],
    [
      'a name labelled like chrome',
      '<p>The first of these gauges was built by the engineer <span class="author">Ida Reed</span>.</p>',
      'Ida Reed',
    ],
  ])('%s survives', (_, markup, wanted) => {
    expect(article(markup).contentHtml).toMatch(wanted);
  });
});

describe('footnotes', () => {
  const CITING = '<p>It stood at 40<sup id="ref1"><a href="#fn1">1</a></sup> feet.</p>';
  const NOTES = '<ol><li id="fn1"><a href="/ledger">The ledger</a> <a href="#ref1">↩</a></li></ol>';
  const text = CITING + paragraphs(1, 8);

  test.each([
    ['at the end of the body', `<div>${text}${NOTES}</div>`],
    ['in a footer', `<article>${text}<footer>${NOTES}</footer></article>`],
    ['outside the body', `<div><h1>Spring tides</h1>${text}</div><aside>${NOTES}</aside>`],
  ])('%s are kept once, and their marks link to them', (_, page) => {
    const { contentHtml, contentText } = extract(page);
    expect(contentText.match(/The ledger/g)).toHaveLength(1);
    expect(contentText).not.toContain('401');
    const [, target] = contentHtml.match(/<a [^>]*href="#([^"]+)"[^>]*>1</);
    expect(contentHtml).toContain(`<li id="${target}"`);
  });

  test('a count that links to the comments does not bring them', () => {
    const page = `<div><p>Said so far: <a href="#comments">1</a>.</p>${paragraphs(1, 8)}</div><div id="comments">First!</div>`;
    expect(extract(page).contentText).not.toContain('First!');
  });
});
