import { Random, times } from './random.ts';

const VOCABULARY_SIZE = 50_000;

/** The commonest words are real, so that a search index that drops stop words gains what it would on real text. */
const STOP_WORDS = `the of and to a in is that for it on with as was be by at this are from or have an they not but we
  you has their will more about which were all when can there been if who so what its than into our`.split(/\s+/);
const ONSETS = 'b c d f g h l m n p r s t v w br ch cl gr pl sh st th tr'.split(' ');
const VOWELS = 'a e i o u a e i o ea ou'.split(' ');
const ENDINGS = ['', '', 'n', 'r', 't', 'l', 's', 'ed', 'ing', 'ly'];

function inventVocabulary(): string[] {
  const random = new Random('vocabulary');
  const invented = new Set(STOP_WORDS);
  while (invented.size < VOCABULARY_SIZE) {
    const syllables = random.between(1, invented.size < 2000 ? 2 : 3);
    invented.add(times(syllables, () => random.pick(ONSETS) + random.pick(VOWELS)).join('') + random.pick(ENDINGS));
  }
  return [...invented];
}

/** Commonest first. */
export const VOCABULARY = inventVocabulary();

/** A rank whose logarithm is uniform follows Zipf's law: its frequency falls as 1 / rank. */
const word = (random: Random) => VOCABULARY[Math.floor(VOCABULARY_SIZE ** random.next()) - 1];

export const words = (random: Random, least: number, most: number): string =>
  times(random.between(least, most), () => word(random)).join(' ');

export function headline(random: Random, least = 5, most = 11): string {
  const text = words(random, least, most);
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export const sentence = (random: Random): string => `${headline(random, 4, 10)}, ${words(random, 4, 12)}.`;

function markedSentence(random: Random, site: string): string {
  const phrase = words(random, 2, 4);
  const inlines = [
    `<a href="${site}/topics/${word(random)}?page=2&amp;sort=new">${phrase}</a>`,
    `<a href="/tags/${word(random)}" class="tag">${phrase}</a>`,
    `<em>${phrase}</em>`,
    `“${phrase}” &mdash;`,
  ];
  return `${headline(random, 3, 8)} ${random.pick(inlines)} ${words(random, 3, 9)}.`;
}

function paragraph(random: Random, site: string): string {
  const sentences = times(random.between(2, 5), () =>
    random.chance(0.3) ? markedSentence(random, site) : sentence(random),
  );
  return `<p>${sentences.join(' ')}</p>`;
}

function interlude(random: Random, site: string): string {
  const image = `<img src="${site}/photos/${random.between(1, 1e9)}.jpg" alt="${words(random, 2, 5)}" width="1200" height="800">`;
  return random.pick([
    `<figure class="wide" style="margin:0">${image}<figcaption>${headline(random)}</figcaption></figure>`,
    `<p>${image}</p>`,
    `<h2>${headline(random, 2, 6)}</h2>`,
    `<ul>${times(3, () => `<li>${headline(random)}</li>`).join('')}</ul>`,
    `<blockquote><p>${sentence(random)}</p></blockquote>`,
  ]);
}

/** An article's body, at about 450 bytes a paragraph. Every URL in it is on `site`. */
export const articleHtml = (random: Random, site: string, paragraphs: number): string =>
  times(paragraphs, () => paragraph(random, site) + (random.chance(0.35) ? interlude(random, site) : '')).join('\n');

/** Where pages are said to be from. Nothing is requested from it. */
export const PAGE_SITE = 'https://news.example';

/** A news page of about 70 KB, most of it menus, teasers, comments and scripts. */
export function generatePage(number: number, site = PAGE_SITE): string {
  const random = new Random(`page ${number}`);
  const repeat = (least: number, most: number, make: (index: number) => string) =>
    times(random.between(least, most), make).join('\n');
  const link = () =>
    `<a class="link" href="/${words(random, 3, 6).replaceAll(' ', '-')}">${headline(random, 1, 5)}</a>`;
  const menu = () => `<ul class="menu">${repeat(10, 25, () => `<li class="menu-item">${link()}</li>`)}</ul>`;
  const teaser = (index: number) =>
    `<div class="card"><div class="card-media"><img src="/photos/${index}.jpg" alt=""></div><h3>${link()}</h3><span>${sentence(random)}</span></div>`;
  const comment = () => `<li class="comment"><b>${headline(random, 2, 2)}</b><p>${sentence(random)}</p>${link()}</li>`;
  const title = headline(random);
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title} | News</title>
<meta property="og:title" content="${title}"><meta property="og:image" content="${site}/photos/${number}.jpg">
<style>${repeat(40, 120, (index) => `.block-${index} { margin: ${index}px auto; color: #333 }`)}</style>
<script>window.state = ${JSON.stringify(times(150, (id) => ({ id, text: sentence(random) })))}</script></head>
<body><header><nav>${repeat(4, 8, menu)}</nav></header><div class="layout"><main><article><h1>${title}</h1>
<div class="byline">By ${headline(random, 2, 2)}</div><div class="share">${repeat(4, 6, link)}</div>
<div class="entry-content">${articleHtml(random, site, random.between(8, 30))}</div></article>
<section id="comments"><ol>${repeat(0, 30, comment)}</ol></section></main>
<aside class="sidebar">${repeat(15, 40, teaser)}</aside></div><footer>${repeat(3, 5, menu)}</footer></body></html>`;
}
