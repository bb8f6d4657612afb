import { articleHtml, headline, sentence, words } from './prose.ts';
import { Random, times } from './random.ts';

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
