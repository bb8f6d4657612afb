import { expect, test } from 'vitest';
import { readPageFeed } from './page-feed.ts';

const URL = 'https://site.example/blog/';
const PROSE = 'The river rose overnight, as it does each spring when the snow lets go of the hills, and herons came. ';
const MENU = ['Home', 'Products', 'Pricing', 'Careers', 'Help']
  .map((name) => `<li><a href="/${name}">${name}</a>`)
  .join('');

const each = (write, count = 3) => Array.from({ length: count }, (_, index) => write(index + 1)).join('');
const pageOf = (body, head = '') =>
  `<html lang="en"><head><title>Notes</title>${head}</head><body><nav><ul>${MENU}</ul></nav>${body}
  <aside>${each((n) => `<h3><a href="/blog/an-old-favourite-${n}">An old favourite of our readers, ${n}</a></h3>`, 5)}</aside></body></html>`;
const jsonLd = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`;
const entriesOf = (html, rule?) => readPageFeed(html, URL, rule).entries.map(({ read }) => read());
const day = (n) => Date.UTC(2026, 2, n);

const CARDS = each(
  (n) => `<article class="card post-${n}"><a href="/blog/${n}"><img src="/${n}.jpg"></a><a href="/tag/rivers">Rivers</a>
    <h2><a href="/blog/${n}">Post ${n}</a></h2><time datetime="2026-03-0${n}">lately</time><p>${PROSE}</p>
    <a href="/people/ann">Ann</a> <a href="/blog/${n}#more">Read more</a></article>`,
);
const stated = (n) => ({
  '@type': 'BlogPosting',
  url: `/blog/${n}`,
  headline: `Post ${n}`,
  datePublished: `2026-03-0${n}`,
});

test.each([
  ['cards', CARDS],
  ['a plain list', `<ul>${each((n) => `<li>March ${n}, 2026 – <a href="${n}">Post ${n}</a>`)}</ul>`],
  ['a table', `<table>${each((n) => `<tr><td>2026/03/0${n}<td><a href="${n}">Post ${n}</a>`)}</table>`],
  ['cards that are links', each((n) => `<a href="${n}"><span>${n} Mar 2026</span><h3>Post ${n}</h3></a>`)],
  ['"Read more" links', each((n) => `<div><h3>Post ${n}</h3><i>${n}.3.2026</i><a href="${n}">Read more »</a></div>`)],
  [
    'whole posts',
    each(
      (n) =>
        `<div><h2><a href="${n}">Post ${n}</a></h2>2026-03-0${n}${`<p>${PROSE}<a href="/x${n}">so</a>`.repeat(9)}</div>`,
    ),
  ],
  [
    'an h-feed',
    each(
      (n) => `<div class="h-entry"><span class="h-card"><a class="p-name u-url" href="/ann">Ann</a></span>
        <b class="p-name">Post ${n}</b><a class="u-url" href="${n}"><time class="dt-published" datetime="2026-03-0${n}">#</time></a></div>`,
    ),
  ],
  ['JSON-LD', jsonLd({ '@graph': [{ '@type': 'Blog', blogPost: [1, 2, 3].map(stated) }] })],
  ['an ItemList', jsonLd({ '@type': 'ItemList', itemListElement: [1, 2, 3].map((n) => ({ item: stated(n) })) })],
])('the posts of %s are found, and the rule that is given back finds them again', (_, body) => {
  const posts = [1, 2, 3].map((n) => ({ url: `${URL}${n}`, title: `Post ${n}`, publishedAt: day(n) }));
  expect(entriesOf(pageOf(body))).toMatchObject(posts);
  expect(entriesOf(pageOf(body), readPageFeed(pageOf(body), URL).pageRule)).toMatchObject(posts);
});

test('a card gives its summary and picture, and a lead story with markup of its own comes first', () => {
  const lead = '<section><h1><a href="/blog/lead">The story that leads the page today</a></h1></section>';
  const [first, second] = entriesOf(pageOf(`${lead}<div>${CARDS}</div>`));
  expect(first).toMatchObject({ url: `${URL}lead`, publishedAt: undefined });
  expect(second.details()).toMatchObject({ description: PROSE.trim(), imageUrl: 'https://site.example/1.jpg' });
});

test('a summary that only follows its title does not make the page an article', () => {
  const entries = entriesOf(pageOf(each((n) => `<h2><a href="${n}">Post ${n}</a></h2><p>${n}. ${PROSE}</p>`, 9)));
  expect(entries).toHaveLength(9);
  expect(entries[1].details().description).toBe(`2. ${PROSE.trim()}`);
});

test.each([
  [
    'an article with further reading',
    `<h1>Floods</h1>${`<p>${PROSE}</p>`.repeat(12)}<div>${CARDS}</div>`,
    /one article/,
  ],
  ['a login form', '<form><input name="user"><a href="/forgot">Forgotten your password?</a></form>', /no list/],
  ['a menu', `<ul>${MENU}</ul>`, /no list/],
  [
    'breadcrumbs',
    jsonLd({ '@type': 'BreadcrumbList', itemListElement: [1, 2].map((n) => ({ name: 'Up', item: `/${n}` })) }),
    /no list/,
  ],
])('%s is no feed', (_, body, message) => {
  expect(() => readPageFeed(pageOf(body), URL)).toThrow(message);
});

test('a rule chooses the posts and their parts, and one that selects nothing fails', () => {
  const html = pageOf(
    each((n) => `<dl><dt>v${n}<dd><a href="/ann">Ann</a><a class="own" href="#v${n}">¶</a><u>${n} March 2026</u></dl>`),
  );
  const rule = { item: 'body > dl:not(:last-of-type)', link: '.own', title: 'dt', date: 'u' };
  expect(entriesOf(html, rule)).toMatchObject(
    [1, 2].map((n) => ({ url: `${URL}#v${n}`, title: `v${n}`, publishedAt: day(n) })),
  );
  expect(() => readPageFeed(html, URL, { ...rule, item: '.gone' })).toThrow(/selects no post/);
});
