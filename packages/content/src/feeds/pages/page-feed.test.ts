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
  ['a definition list', `<dl>${each((n) => `<dt>2026年3月${n}日<dd><a href="${n}">Post ${n}</a>`)}</dl>`],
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

const SLUG = 'what-the-river-did-next';
const TITLE = 'What the river did next, part';
const urlsOf = (body, head?) => entriesOf(pageOf(body, head)).map(({ url }) => url);
const postUrls = (count) => Array.from({ length: count }, (_, index) => `${URL}${SLUG}-${index + 1}`);
const linkTo = (n, text = `${TITLE} ${n}`) => `<a href="${SLUG}-${n}">${text}</a>`;
const dated = (n) => `<article><h2>${linkTo(n)}</h2><time>2026-03-0${n}</time></article>`;

test.each([
  ['lines with no element of their own', each((n) => `2026-03-0${n} ${linkTo(n)}<br>`)],
  [
    'cards with a button in any language, and a link to their section',
    each((n) => `<div><a href="/thema-${n}">Thema ${n}</a><h3>${TITLE} ${n}</h3>${linkTo(n, 'Mehr erfahren')}</div>`),
  ],
  [
    'rows with a button',
    `<table>${each((n) => `<tr><td>${n} May 2026<td>${TITLE} ${n}<td>${linkTo(n, 'View')}`)}</table>`,
  ],
  [
    'cards with no heading, which link to their subtitle, writer and comments',
    each(
      (n) => `<div><div>${linkTo(n)}</div><div>${linkTo(n, 'A subtitle')}</div><div><a href="/@ann">Ann</a></div>
        <div><a href="${SLUG}-${n}/comments">7</a></div><time>2026-03-0${n}</time></div>`,
    ),
  ],
  [
    'links that are whole cards, beside links to sections',
    each((n) => `<a href="part${n}">Part ${n}</a>`, 2) +
      each((n) => linkTo(n, `<p>${TITLE} ${n}</p><p>${PROSE}${PROSE}</p><i>${n} May 2026</i>`)),
  ],
  ['links with a title and a longer subtitle', each((n) => linkTo(n, `<h2>${TITLE} ${n}</h2><h3>${PROSE}</h3>`))],
  [
    'whole posts that have a link for a heading',
    each((n) =>
      dated(n).replace(
        '</article>',
        `${`<p>${PROSE}</p>`.repeat(9)}<h3><a href="https://shop.example/${SLUG}-${n}">${TITLE} ${n}</a></h3></article>`,
      ),
    ),
  ],
  ['posts whose tags pass for chrome', each((n) => `<div class="post tag-cookies tag-menu">${dated(n)}</div>`)],
  ['a list that is called navigation', `<main><nav>${each(dated)}</nav></main>`],
  ['a list under a lead story in the header', `<header><h2>${linkTo(1)}</h2></header>${dated(2)}${dated(3)}`],
  ['a list under an introduction', `<h1>Notes</h1>${`<p>${PROSE}</p>`.repeat(7)}${each(dated)}`],
  [
    'a list under a menu of products that has no label',
    `${each((n) => `<a href="/tools/a-tool-for-teams-${n}"><h4>A tool for teams, ${n}</h4><p>${PROSE}</p></a>`, 9)}
      <main>${each(dated)}</main>`,
  ],
  [
    'a list beside a slide that is only a picture',
    `<div>${linkTo(1, `<img src="/1.jpg" alt="${TITLE} 1">`)}</div>${dated(2)}${dated(3)}`,
  ],
  [
    'a list that is named after the sidebar beside it',
    `<footer>${PROSE.repeat(9)}</footer><div class="sidebar-right"><h1>Notes</h1>${each(dated)}</div>`,
  ],
  [
    'a list that links to a post twice, once with tracking',
    each(dated) + each((n) => `<h3><a href="${SLUG}-${n}?ref=top&utm_source=home">${TITLE} ${n}</a></h3>`, 2),
  ],
])('the posts of %s are found, and nothing else', (_, body) => {
  expect(entriesOf(pageOf(body))).toMatchObject(
    postUrls(3).map((url, index) => ({ url, title: `${TITLE} ${index + 1}` })),
  );
});

const headlines = (addressOf) => `<ul>${each((n) => `<li><h3><a href="${addressOf(n)}">${TITLE} ${n}</a></h3>`)}</ul>`;

test('a front page gives the stories of sections whose markup and addresses differ from those of its main list', () => {
  const sport = `<article>${headlines((n) => `/sport/${SLUG}-${n}`)}</article>`;
  const undated = (n) => `<article><h2>${linkTo(n)}</h2></article>`;
  expect(urlsOf(each(undated, 4) + sport)).toHaveLength(7);
});

test('addresses with a day in them are alike in any section, however deep', () => {
  const bare = each(
    (n) => `<p><a href="https://sport.site.example/a/b/2026/03/0${n}/c">The match of day number ${n}</a></p>`,
  );
  expect(urlsOf(headlines((n) => `/2026/03/0${n}/${SLUG}`) + bare)).toHaveLength(6);
});

test('posts that React sent last count as being in the main part', () => {
  const late = each((n) => dated(n + 3).replace(SLUG, `/notes/${SLUG}`));
  expect(urlsOf(`<main>${each(dated)}</main><div hidden id="S:1">${late}</div>`)).toHaveLength(6);
});

test.each([
  ['names its own site', `<link rel="canonical" href="${URL}">`, ''],
  ['mostly links to its own site', '', `<nav>${each((n) => `<a href="${URL}${n}">${n}</a>`, 20)}</nav>`],
])('a page on a mirror that %s gives its relative and its absolute links alike', (_, head, menu) => {
  const bare = each((n) => `<p><a href="${URL}${SLUG}-${n + 3}">${TITLE} ${n + 3} of many more</a></p>`);
  const { entries } = readPageFeed(pageOf(menu + each(dated) + bare, head), 'https://mirror.example/blog/');
  expect(entries.map(({ read }) => read().url)).toEqual(
    postUrls(6).map((url, index) => (index < 3 ? url.replace('site', 'mirror') : url)),
  );
});

test('a blog whose posts mostly cite one other site is no mirror of it', () => {
  const issue = (cite) => (n) =>
    `<article><h2><a href="${URL}issue${n}">Tools of the week, number ${n}</a></h2><p>${PROSE}</p>
    ${each((m) => cite(10 * n + m), 5)}</article>`;
  const issues = [1, 2, 3, 4].map((n) => `${URL}issue${n}`);
  const video = (n) => `<p><a href="https://video.example/watch/1000${n}">${TITLE} ${n}, with herons</a></p>`;
  const tool = (n) => `<h3><a href="https://code.example/ann/${SLUG}-${n}">${TITLE} ${n}</a></h3><p>${PROSE}</p>`;
  expect.soft(urlsOf(each(issue(video), 4))).toEqual(issues);
  expect.soft(urlsOf(each(issue(tool), 4))).toEqual(expect.arrayContaining(issues));
});

test('a page that names another site is still none of its own posts', () => {
  const html = pageOf(
    each(dated) + dated(4).replace(/href="[^"]*"/, `href="${URL}"`),
    '<link rel="canonical" href="http://localhost:4000/">',
  );
  expect(entriesOf(html).map(({ url }) => url)).toEqual(postUrls(3));
});

test('a summary may be in no paragraph', () => {
  const [first] = entriesOf(pageOf(each((n) => dated(n).replace('</time>', `</time><span>${PROSE}</span>`))));
  expect(first.details().description).toBe(PROSE.trim());
});

test('a new blog has one post, and an old one may list bare titles', () => {
  expect(urlsOf(dated(1))).toEqual(postUrls(1));
  expect(urlsOf(each((n) => `<p><a href="/e${n}.html">On the river ${n}</a></p>`, 12))).toHaveLength(12);
});

test.each([
  ['its top stories', (n) => `${SLUG}-${n}`],
  ['its sections', (n) => `/section${n}`],
])('a page whose JSON-LD lists only %s gives all the posts that it shows', (_, addressOf) => {
  const itemListElement = [1, 2, 3].map((n) => ({ name: `Entry ${n}`, url: addressOf(n) }));
  expect(urlsOf(each(dated, 4), jsonLd({ '@type': 'ItemList', itemListElement }))).toEqual(postUrls(4));
});

test('an article that says so is refused however little prose it has, but an index that says so is not', () => {
  const html = pageOf(`<h1>Floods</h1><p>${PROSE}</p>${each(dated, 9)}`, jsonLd({ '@type': 'NewsArticle' }));
  expect(() => readPageFeed(html, `${URL}the-floods-in-ten-pictures`)).toThrow(/one article/);
  expect(entriesOf(html)).toHaveLength(9);
});

test('a short post that takes comments is refused, but an index that does is not', () => {
  const html = pageOf(`<h1>Floods</h1><p>${PROSE}</p>${each(dated, 9)}<form id="commentform"></form>`);
  expect(() => readPageFeed(html, `${URL}the-floods-in-ten-pictures`)).toThrow(/one article/);
  expect(entriesOf(html)).toHaveLength(9);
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
  ['an article with no paragraphs', `<h1>Floods</h1><div>${`${PROSE}<br>`.repeat(12)}</div>${CARDS}`, /one article/],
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

test("a post's address does not say where on the page it stood", () => {
  const placed = (n) => dated(n).replace(`-${n}"`, `-${n}?source=home---${n}&lang=en&ref=top#start"`);
  expect(urlsOf(each(placed))).toEqual(postUrls(3).map((url) => `${url}?lang=en#start`));
});

test('a kicker does not run into its headline, and a word in two styles stays whole', () => {
  const title = '<span>Rivers</span><span>The</span> <b>h</b><i>erons</i> of Mc<b>Coy</b>';
  const entries = entriesOf(pageOf(each((n) => dated(n).replace(TITLE, title))));
  expect(entries[0].title).toBe('Rivers The herons of McCoy 1');
});

test("a lead story goes by its headline, not by its picture's description", () => {
  const picture = (n) =>
    `<div><a href="/blog/the-story-of-day-${n}"><img alt="A heron stands by a wall, ${n}"></a></div>`;
  const headline = (n) => `<h2><a href="/blog/the-story-of-day-${n}">Post ${n}</a></h2>`;
  const story = (n, text) => `<article>${picture(n)}${text}<time>${n} March 2026</time><p>${PROSE}</p></article>`;
  const html = pageOf(story(9, `<div>${headline(9)}</div>`) + each((n) => story(n, headline(n))));
  expect(entriesOf(html).map(({ title }) => title)).toEqual(['Post 9', 'Post 1', 'Post 2', 'Post 3']);
});

test("a front page's links to the sections that hold its posts are no posts", () => {
  const card = (href, title) => `<div><h2><a href="${href}">${title}</a></h2><time>1 March 2026</time></div>`;
  const section = (n) => card(`/river${n}`, `River ${n}`) + card(`/river${n}/the-story-of-the-day`, `${TITLE} ${n}`);
  expect(urlsOf(each(section) + card('/colophon', 'How this site is made')).map((url) => url.slice(20))).toEqual([
    ...[1, 2, 3].map((n) => `/river${n}/the-story-of-the-day`),
    '/colophon',
  ]);
});

test.each([
  ['after a summary that names another day', (n) => `<p>We met on 9 June 2025.</p><i class="date">${n} March 2026</i>`],
  ['after the day of an edit', (n) => `<time class="updated">9 June 2026</time><time>${n} March 2026</time>`],
  ['after a playing time', (n) => `<time datetime="PT5M">5 min</time><time datetime="2026-03-0${n}">lately</time>`],
  ['in parts', (n) => `<div class="post-date"><b>March</b> ${n}<sup>th</sup>, <b>2026</b></div>`],
  ['in microdata', (n) => `<meta itemprop="datePublished" content="2026-03-0${n}">`],
  ['in a custom element', (n) => `<relative-time datetime="2026-03-0${n}">last week</relative-time>`],
  ['with hyphens', (n) => `<i>Posted 0${n}-Mar-2026</i>`],
])("a post's date is found %s", (_, dateOf) => {
  const html = pageOf(each((n) => `<article><h2><a href="${n}">Post ${n}</a></h2>${dateOf(n)}</article>`));
  expect(entriesOf(html).map(({ publishedAt }) => publishedAt)).toEqual([1, 2, 3].map(day));
});

test("an icon's name is no part of a title", () => {
  const html = pageOf(each((n) => dated(n).replace(TITLE, '<i class="material-icons">arrow_forward</i>Herons')));
  expect(entriesOf(html)[0].title).toBe('Herons 1');
});
