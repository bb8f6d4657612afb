import { FORMATS } from '@freshet/content/feeds/sample-feeds.ts';
import { escapeHtml } from '@freshet/content/html';
import { byteLengthOf } from './running-water.ts';
import { HEIGHT, WIDTH } from './shapes.ts';
import type { Post, Publication } from './site.ts';

const LISTED_POSTS = 20;

/** A template for HTML. A list is taken as markup that this template has already made, and the rest is escaped. */
function markup(parts: TemplateStringsArray, ...values: (string | number | string[])[]): string {
  const texts = values.map((value) => (Array.isArray(value) ? value.join('') : escapeHtml(String(value))));
  return String.raw({ raw: parts }, ...texts);
}

const paragraphsOf = (post: Post) => post.paragraphs.map((paragraph) => markup`<p>${paragraph}</p>`);

/** Only the JSON feed has whole articles. Those of the others must be extracted from their pages. */
export function feedDocument(site: Publication): string {
  const entries = site.posts.slice(0, LISTED_POSTS).map((post) => ({
    ...post,
    html: site.format === 'json' ? paragraphsOf(post).join('') : undefined,
    imageUrl: site.hasPicturesInFeed ? post.pictureUrl : undefined,
    audio: post.seconds ? { url: post.audioUrl, bytes: byteLengthOf(post.seconds), seconds: post.seconds } : undefined,
  }));
  return FORMATS[site.format].render({ ...site, description: site.tagline, entries });
}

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
export function articlePage(site: Publication, post: Post): string {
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
    <figure><img src="${post.pictureUrl}" width="${WIDTH}" height="${HEIGHT}" alt=""></figure>
    ${paragraphsOf(post)}
  </article>
  <aside class="related">
    <h2>${WORDS[site.language].more}</h2>
    ${[linksTo(site.posts.filter((other) => other !== post).slice(0, 3))]}
  </aside>`;
  return page(site, head, body);
}

export function homePage(site: Publication): string {
  const head = markup`<title>${site.title}</title>`;
  return page(site, head, markup`<main>${[linksTo(site.posts)]}</main>`);
}

function linksTo(posts: Post[]): string {
  return markup`<ul>${posts.map(({ url, title }) => markup`<li><a href="${url}">${title}</a></li>`)}</ul>`;
}

function page({ url, feedUrl, ...site }: Publication, head: string, body: string): string {
  return markup`<!doctype html>
<html lang="${site.language}">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">${[head]}
  <link rel="alternate" type="${FORMATS[site.format].mediaType.replace(/;.*/, '')}" href="${feedUrl}" title="${site.title}">
  <style>${[STYLE]}</style>
</head>
<body>
  <header><nav><a href="${url}">${site.title}</a> · ${site.tagline}</nav></header>${[body]}
  <footer><p>${WORDS[site.language].notice}</p></footer>
</body>
</html>`;
}
