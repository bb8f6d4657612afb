import { describe, expect, test } from 'vitest';
import { endingIn, extract, paragraphs, prose, sentence, sentences } from '../../test/sample-pages.ts';

const HEADLINE = '<h1>Spring tides</h1>';
const MENU = `<ul>${'<li><a href="/world">World news and weather</a></li>'.repeat(30)}</ul>`;
const box = (markup, name = '') => `<div class="${name}">${markup}</div>`;

describe('which block is the article', () => {
  test('the text after the headline beats a longer one above it', () => {
    const page = box(paragraphs(50, 12), 'notice') + box(HEADLINE + box(paragraphs(1, 6)));
    expect(extract(page).contentText).toBe(prose(6));
  });

  test('the text after the headline beats a longer one further down', () => {
    const page = box(HEADLINE + box(paragraphs(1, 8))) + MENU + box(paragraphs(50, 10), 'letters');
    expect(extract(page).contentText).toBe(prose(8));
  });

  test('the headline is the heading that matches the title, and not the logo', () => {
    const logo = box(`<h1><a href="/">The Paper</a></h1>${paragraphs(50, 8)}`, 'top');
    expect(extract(logo + box(`<h2>Spring Tides!</h2>${box(paragraphs(1, 6))}`)).contentText).toBe(prose(6));
  });

  test.each(['cookie-notice', 'author-box', 'footer'])('a short post beats a longer text labelled %s', (name) => {
    expect(extract(box(paragraphs(1, 2)) + box(paragraphs(50, 3), name)).contentText).toBe(prose(2));
  });

  test('the topics in the classes of a post are not labels', () => {
    const page = box(paragraphs(1, 6), 'hentry topic-comments') + box(paragraphs(50, 1), 'footer');
    expect(extract(page).contentText).toBe(prose(6));
  });

  test('an aside beside the article is left out', () => {
    const page = box(`${HEADLINE}${box(paragraphs(1, 3))}<aside>${paragraphs(50, 2)}</aside>`);
    expect(extract(page).contentText).toBe(prose(3));
  });

  test('a summary beside the headline does not stand in for the body', () => {
    const page = box(HEADLINE + paragraphs(1, 3), 'top') + box(box(paragraphs(4, 4), 'text'));
    expect(extract(page).contentText).toBe(prose(7));
  });

  test('sections shaped like the one that holds the headline are joined to it', () => {
    const section = (markup) => box(box(markup, 'text'), 'row');
    expect(extract(section(HEADLINE + paragraphs(1, 10)) + section(paragraphs(11, 4))).contentText).toBe(prose(14));
  });

  test('a post that is only links has them as its text', () => {
    const links = '<p><a href="/ebb">On the ebb</a></p><p><a href="/flood">On the flood</a></p>';
    expect(extract(box(links)).contentText).toBe('On the ebb\n\nOn the flood');
  });
});

describe('the lead', () => {
  const withHeader = (markup, head = '') =>
    extract(`<div><header>${HEADLINE}${markup}</header>${MENU}${box(paragraphs(2, 12))}</div>`, head);

  test.each([paragraphs(1, 1), `<h2>${sentence(1)}</h2>`, box(sentence(1), 'teaser-text')])(
    'is taken from between the headline and the body: %s',
    (lead) => {
      expect(withHeader(`${lead}<p>By A. Keeper</p>`).contentText).toBe(prose(13));
    },
  );

  test('is taken from above the headline when the description quotes it', () => {
    const description = `<meta name="description" content="${sentence(1).slice(0, 70)}…">`;
    const page = box(sentence(1), 'intro') + MENU + box(HEADLINE + paragraphs(2, 12));
    expect(extract(page, description).contentText).toBe(prose(13));
  });

  test('appears once when the page has it twice', () => {
    expect(withHeader(box(sentence(1), 'phone') + box(sentence(1), 'desk')).contentText).toBe(prose(13));
    expect(withHeader(paragraphs(2, 1)).contentText).toBe(sentences(2, 12).join('\n\n'));
  });

  test('does not bring the icons around it', () => {
    expect(withHeader(`<img src="/icon.png">${paragraphs(1, 1)}`).contentHtml).not.toContain('icon.png');
  });
});

describe('the end', () => {
  test.each([
    ['a small box', box(`<p>${sentence(90)}</p>`, 'about')],
    ['a credit', '<p>Photo: A. Keeper</p>'],
    ['a notice of copyright', `<p>© The Paper. ${sentences(90, 2).join(' ')}</p>`],
    ['a pointer in italics', '<p><em>Never miss a tide again, and <a href="/app">get the app</a> today.</em></p>'],
    ['a label with nothing after it', '<p>Read on:</p>'],
    ['a heading with nothing under it', '<h3>More from us</h3>'],
  ])('%s is trimmed', (_, markup) => {
    expect(endingIn(markup).contentText).toBe(prose(8));
  });

  test.each([
    ['a signature', '<p>Yours, Ida</p>'],
    ['a sentence with a link', '<p>The <a href="/data">readings</a> are public, says Ida.</p>'],
    [
      'a link that the last sentence introduces',
      '<p>The whole of the report can be read here:</p><p><a href="/r">Ida on tides</a></p>',
    ],
    ['a list', '<ul><li>Rope</li><li>A coat for Ida</li></ul>'],
    ['a caption', '<figure><img src="/a.jpg"><figcaption>Ida on the quay</figcaption></figure>'],
    ['a warning', box('<p>Do not wake Ida.</p>', 'admonition warning')],
  ])('%s stays', (_, markup) => {
    expect(endingIn(markup).contentHtml).toContain('Ida');
  });
});

describe('a page that is drawn by scripts', () => {
  const SHELL = '<div id="app"><p>Loading…</p></div>';
  const jsonLd = (fields) =>
    `<script type="application/ld+json">${JSON.stringify({ '@type': 'NewsArticle', articleBody: prose(6), ...fields })}</script>`;

  test('is read from noscript', () => {
    expect(extract(`${SHELL}<noscript>${paragraphs(1, 6)}</noscript>`).contentText).toBe(prose(6));
  });

  test('is read from JSON-LD', () => {
    expect(extract(SHELL, jsonLd({})).contentText).toBe(prose(6));
  });

  test.each([false, 'False'])('is not read from JSON-LD whose isAccessibleForFree is %j', (isAccessibleForFree) => {
    expect(extract(box(paragraphs(1, 1)), jsonLd({ isAccessibleForFree })).contentText).toBe(prose(1));
  });
});
