import { FEED_FORMATS } from './feeds.ts';
import { HEIGHT, WIDTH } from './pictures/shapes.ts';
import type { Post, Publication } from './site.ts';
import { markup } from './site.ts';

const STYLE = `
  :root { color-scheme: light dark }
  body { max-width: 42rem; margin: 2rem auto; padding: 0 1rem; font: 1.15rem/1.65 Georgia, serif }
  header, aside, footer { font: 0.95rem/1.6 system-ui, sans-serif }
  aside, footer { margin-top: 2rem; border-top: 1px solid #8884 }
  h1 { line-height: 1.15 }
  img { width: 100%; height: auto; border-radius: 6px }
  figure { margin: 0 }`;

const WORDS = {
  en: { more: 'More stories', notice: 'A sample site of the Freshet demo. Its places and events are invented.' },
  ja: { more: 'ほかの記事', notice: 'Freshet のデモ用サイトです。登場する場所や出来事は架空のものです。' },
};

/** With the masthead, related links and footer that an article extractor has to leave out. */
export function articlePage(publication: Publication, post: Post): string {
  const { site, posts } = publication;
  const head = markup`
  <title>${post.title} | ${site.title}</title>
  <meta property="og:type" content="article">
  <meta property="og:site_name" content="${site.title}">
  <meta property="og:title" content="${post.title}">
  <meta property="og:description" content="${post.summary}">
  <meta property="og:image" content="${post.pictureUrl}">
  <meta property="article:published_time" content="${post.publishedAt.toISOString()}">`;
  const body = markup`
  <article>
    <h1>${post.title}</h1>
    <figure><img src="${post.pictureUrl}" width="${String(WIDTH)}" height="${String(HEIGHT)}" alt=""></figure>
    ${post.paragraphs.map((paragraph) => markup`<p>${paragraph}</p>`)}
  </article>
  <aside class="related">
    <h2>${WORDS[site.language].more}</h2>
    ${[linksTo(posts.filter((other) => other !== post).slice(0, 3))]}
  </aside>`;
  return page(publication, head, body);
}

export function homePage(publication: Publication): string {
  const head = markup`<title>${publication.site.title}</title>`;
  return page(publication, head, markup`<main>${[linksTo(publication.posts)]}</main>`);
}

function linksTo(posts: Post[]): string {
  return markup`<ul>${posts.map(({ url, title }) => markup`<li><a href="${url}">${title}</a></li>`)}</ul>`;
}

function page({ site, url, feedUrl }: Publication, head: string, body: string): string {
  return markup`<!doctype html>
<html lang="${site.language}">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">${[head]}
  <link rel="alternate" type="${FEED_FORMATS[site.format].type}" href="${feedUrl}" title="${site.title}">
  <style>${[STYLE]}</style>
</head>
<body>
  <header><nav><a href="${url}">${site.title}</a> · ${site.tagline}</nav></header>${[body]}
  <footer><p>${WORDS[site.language].notice}</p></footer>
</body>
</html>`;
}
