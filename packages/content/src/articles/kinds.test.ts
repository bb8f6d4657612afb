import { describe, expect, test } from 'vitest';
import { extract, paragraphs, prose, sentence, sentences } from '../../test/sample-pages.ts';

import { FITTED } from './gen/fitted.ts';
import { SIGN_NAMES } from './signs.ts';

const HEADLINE = '<h1>Spring tides</h1>';
const box = (markup, name = '') => `<div class="${name}">${markup}</div>`;
const repeat = (count, markupOf) => Array.from({ length: count }, (_, index) => markupOf(index + 1));
const jsonLd = (fields) => `<script type="application/ld+json">${JSON.stringify(fields)}</script>`;
const typed = (type) => jsonLd({ '@type': type });
const linesOf = (body, head) => extract(body, head).contentText.split('\n\n');

test('the model was fitted to the signs that it is given', () => {
  expect(FITTED.signNames).toEqual(SIGN_NAMES);
});

describe('a thread', () => {
  const FORUM = '<meta property="og:site_name" content="Harbour Forum">';
  const post = (n) =>
    box(
      box(`<img src="/avatar.png"><p><a href="/u/${n}">keeper${n}</a></p><p>Joined: 2019</p><p>Posts: 12</p>`, 'who') +
        box(`${n} May 2024`, 'when') +
        box(`<p>${sentence(n)}</p><img src="/gauge-${n}.png">`, 'words') +
        box(sentence(90), 'signature') +
        box('<a href="/quote">Quote</a>'),
      `comment row${n % 2}`,
    );
  const POSTS = repeat(3, post).join('');
  const THREAD = repeat(3, (n) => [`keeper${n}`, `${n} May 2024`, sentence(n)]).flat();

  test.each([
    ['JSON-LD', HEADLINE + POSTS, typed('DiscussionForumPosting')],
    ['microdata', `<div itemtype="https://schema.org/QAPage">${HEADLINE}${POSTS}</div>`, ''],
    ["its site's name", HEADLINE + POSTS, FORUM],
    ['its address', HEADLINE + POSTS, '<link rel="canonical" href="https://paper.example/threads/7">'],
    [
      'the link that it discusses',
      `<p><a href="https://almanac.example/tides">Spring tides are higher than ever</a></p>${POSTS}`,
      '<meta property="og:title" content="Spring tides are higher than ever | Quay News">',
    ],
  ])('known by %s gives each post under its writer and date', (_, body, head) => {
    expect(linesOf(body, head)).toEqual(THREAD);
  });

  test('keeps the pictures in posts, and no avatars', () => {
    const { contentHtml } = extract(HEADLINE + POSTS, FORUM);
    expect(contentHtml.match(/gauge-|avatar/g)).toEqual(['gauge-', 'gauge-', 'gauge-']);
  });

  test('keeps a question that is marked up unlike its answers', () => {
    const page = HEADLINE + box(paragraphs(50, 1), 'question') + POSTS;
    expect(linesOf(page, typed('QAPage'))).toEqual([sentence(50), ...THREAD]);
  });

  test('keeps the quotation of an earlier post in the HTML, but not in the text', () => {
    const quoting = (words) => post(4).replace('"words">', `"words"><blockquote>${words}</blockquote>`);
    const { contentHtml, contentText } = extract(HEADLINE + POSTS + quoting(sentence(1)), FORUM);
    expect([contentHtml, contentText].map((content) => content.split(sentence(1)).length - 1)).toEqual([2, 1]);
    expect(linesOf(HEADLINE + POSTS + quoting(sentence(70)), FORUM)).toContain(sentence(70));
  });

  test("leaves out a sidebar's notice that is marked up like a post", () => {
    expect(linesOf(box(paragraphs(50, 2), 'words') + HEADLINE + POSTS, typed('QAPage'))).toEqual(THREAD);
  });

  test('leaves out signatures whose class is one word', () => {
    const signed = POSTS.replaceAll('"signature"', '"words postsignature"');
    expect(linesOf(HEADLINE + signed, FORUM)).toEqual(THREAD);
  });

  test('leaves out a subject that most posts repeat, but not a reply that several give', () => {
    const replies = repeat(2, (n) => post(n + 3).replace(sentence(n + 3), '+1'));
    const page = (POSTS + repeat(3, (n) => post(n + 6)).join('')).replaceAll('"words">', '"words"><p>Re: Tides</p>');
    const lines = linesOf(HEADLINE + page + replies.join(''), FORUM);
    expect(lines.slice(0, THREAD.length)).toEqual(THREAD);
    expect(lines.filter((line) => line === '+1')).toHaveLength(2);
  });

  test('keeps a post that has no reply', () => {
    expect(linesOf(HEADLINE + post(1), typed('DiscussionForumPosting'))).toEqual(THREAD.slice(0, 3));
  });

  test('that is drawn by scripts is read from noscript, or else from JSON-LD', () => {
    const answers = [{ text: sentence(2) }, { text: sentence(3) }];
    const head = jsonLd({
      '@type': 'QAPage',
      mainEntity: { '@type': 'Question', text: sentence(1), suggestedAnswer: answers },
    });
    expect(linesOf(`<p>Loading…</p><noscript>${HEADLINE}${POSTS}</noscript>`, head)).toEqual(THREAD);
    expect(extract('<p>Loading…</p>', head).contentText).toBe(prose(3));
  });

  test.each([
    ['no type', ''],
    ["a forum's name", FORUM],
    ["an article's type beside a thread's", typed('NewsArticle') + typed('DiscussionForumPosting')],
  ])('is not an article with comments, on a page with %s', (_, head) => {
    const page = box(HEADLINE + paragraphs(50, 3), 'story') + repeat(8, post).join('');
    expect(linesOf(page, head)).toEqual(sentences(50, 3));
  });
});

describe('a product', () => {
  const PAGE = `<main>
    ${box(`${HEADLINE}<p>£12.00</p><fieldset><p>Choose a size</p></fieldset>`)}
    ${box(paragraphs(1, 2), 'description')}
    <section><h2>Details</h2><ul><li>Waxed cotton</li><li>300 g</li></ul></section>
    ${box(paragraphs(50, 9), 'customer-reviews')}
    <section><h2>Also bought</h2>${repeat(4, (n) => `<p><a href="/${n}">Another coat for the quay, ${n}</a></p>`).join('')}</section>
  </main>${box(paragraphs(70, 2))}`;

  test.each([typed('Product'), '<meta property="og:type" content="product">'])(
    'gives its price, description and details, without reviews or other products: %s',
    (head) => {
      expect(linesOf(PAGE, head)).toEqual(['£12.00', ...sentences(1, 2), 'Details', 'Waxed cotton\n300 g']);
    },
  );

  test('a review of it is an article', () => {
    expect(extract(HEADLINE + box(paragraphs(1, 6), 'review'), typed('Product') + typed('Review')).contentText).toBe(
      prose(6),
    );
  });
});

describe('a service', () => {
  const section = (n) => `<section class="band-${'abcdefghijkl'[n]}"><h2>Step ${n}</h2>${box(sentence(n))}</section>`;
  const steps = (count) => repeat(count, (n) => [`Step ${n}`, sentence(n)]).flat();

  test('gives all its sections, though it declares no type', () => {
    const page = box(HEADLINE + section(1), 'hero') + repeat(10, (n) => box(section(n + 1))).join('');
    expect(linesOf(`<main>${page}${box('<h2>Ask us</h2><p>Open daily</p>')}</main>`)).toEqual([
      ...steps(11),
      'Ask us',
      'Open daily',
    ]);
  });

  test('gives once what it has for each size of screen', () => {
    const sections = section(1) + section(2);
    expect(linesOf(HEADLINE + box(sections, 'phone') + box(sections, 'desk'), typed('Service'))).toEqual(steps(2));
  });

  test.each(['role="region" hidden', 'role="tabpanel" hidden', 'class="faq-answer" style="display: none"'])(
    'gives a question, and the answer that is folded in <div %s>',
    (attributes) => {
      const fold = `<button aria-expanded="false">Is it safe?</button><div ${attributes}>${sentence(9)}</div>`;
      const page = HEADLINE + repeat(4, section).join('') + box(fold);
      expect(linesOf(page, typed('Service'))).toEqual([...steps(4), 'Is it safe?', sentence(9)]);
    },
  );

  test('gives a section whose class passes for chrome, and no pictures of the real chrome', () => {
    const page = `<nav><img src="/logo.png"></nav><main>${HEADLINE}${repeat(4, section).join('')}${box(section(5), 'promo')}
      ${box('<img src="/follow.png">', 'social')}${section(6)}</main>`;
    expect(linesOf(page, typed('Service'))).toEqual(steps(6));
    expect(extract(page, typed('Service')).contentHtml).not.toContain('<img');
  });

  test('is not the small print in its footer, however long', () => {
    const page = `<main>${HEADLINE}${repeat(4, section).join('')}</main><footer>${box(paragraphs(50, 30))}</footer>`;
    expect(linesOf(page)).toEqual(steps(4));
  });

  test('gives what React sent last, to be moved into place', () => {
    const late = repeat(4, (n) => `<div hidden id="S:${n}">${section(n)}</div>`).join('');
    expect(linesOf(`<main>${HEADLINE}</main>${late}`, typed('Service'))).toEqual(steps(4));
  });

  test('is read past a frame that is left open in noscript', () => {
    const page = `<noscript><iframe src="/count"/></noscript>${HEADLINE}${repeat(4, section).join('')}`;
    expect(linesOf(page, typed('Service'))).toEqual(steps(4));
  });

  test.each(['block-28c65ad00c', 'hide-on-ad'])('keeps a section of the class %s, which is no ad', (name) => {
    const page = HEADLINE + section(1) + section(2) + box(section(3), name);
    expect(linesOf(page, typed('Service'))).toEqual(steps(3));
  });
});

describe('a listing', () => {
  const card = (n) => box(`<h3><a href="/${n}">Coat ${n}</a></h3><p>£12.00</p><p><a href="/buy">Buy</a></p>`, 'card');
  const entries = (count) => repeat(count, (n) => [`Coat ${n}`, '£12.00']).flat();

  test.each([typed('CollectionPage'), '', '<meta property="og:type" content="article">'])(
    'gives each entry, without its buttons: %s',
    (head) => {
      const page = `<nav><a href="/">Home</a></nav>${HEADLINE}${box(repeat(9, card).join(''))}`;
      expect(linesOf(page, head)).toEqual(entries(9));
    },
  );

  test('gives its introduction and its entries', () => {
    const page = box(HEADLINE + paragraphs(1, 1)) + box(repeat(9, card).join(''));
    expect(linesOf(page, typed('ItemList'))).toEqual([sentence(1), ...entries(9)]);
  });

  test('keeps apart the words that only styles part, and leaves a word or a price whole', () => {
    const named = (n) =>
      card(n)
        .replace(`Coat ${n}`, `<b>Acme</b><b>Rain</b><b>coat ${n}</b>`)
        .replace('£12.00', '<b>£</b><b>12</b><b>.00</b>');
    expect(linesOf(HEADLINE + box(repeat(9, named).join('')), typed('ItemList')).slice(0, 2)).toEqual([
      'Acme Raincoat 1',
      '£12.00',
    ]);
  });

  test('keeps a subscript or a superscript with its word', () => {
    const named = (n) => card(n).replace(`Coat ${n}`, `<b>CO</b><sub>2</sub> for each <i>km</i><sup>2</sup>, ${n}`);
    const [first] = linesOf(HEADLINE + box(repeat(9, named).join('')), typed('ItemList'));
    expect(first).toBe('CO₂ for each km^2, 1');
  });

  test("gives what is in a card's footer", () => {
    const footed = (n) => `<article>${card(n).replace('<p>£12.00</p>', '<footer>£12.00</footer>')}</article>`;
    expect(linesOf(HEADLINE + box(repeat(9, footed).join('')), typed('ItemList'))).toEqual(entries(9));
  });

  test('is not an article with cards after it', () => {
    expect(extract(box(HEADLINE + paragraphs(1, 6)) + box(repeat(9, card).join(''))).contentText).toBe(prose(6));
  });
});
