import { escapeHtml } from '@freshet/content/html';
import { byteLengthOf } from './running-water.ts';
import { HEIGHT, WIDTH } from './shapes.ts';
import type { Post, Publication } from './site.ts';

export const FEED_FORMATS = {
  rss: { file: 'feed.xml', type: 'application/rss+xml', write: rss },
  atom: { file: 'feed.atom', type: 'application/atom+xml', write: atom },
  json: { file: 'feed.json', type: 'application/feed+json', write: jsonFeed },
};

/** A template for HTML or XML. A list is taken as markup that this template has already made, and the rest is escaped. */
function markup(parts: TemplateStringsArray, ...values: (string | number | string[])[]): string {
  const texts = values.map((value) => (Array.isArray(value) ? value.join('') : escapeHtml(String(value))));
  return String.raw({ raw: parts }, ...texts);
}

function episodeTags({ audioUrl, seconds }: Post): string[] {
  if (!seconds) return [];
  return [
    markup`<enclosure url="${audioUrl}" type="audio/mpeg" length="${byteLengthOf(seconds)}"/>`,
    markup`<itunes:duration>${seconds}</itunes:duration>`,
  ];
}

function rss({ url, iconUrl, posts, ...site }: Publication): string {
  const items = posts.map(
    (post) => markup`
    <item>
      <title>${post.title}</title>
      <link>${post.url}</link>
      <guid>${post.url}</guid>
      <pubDate>${post.publishedAt.toUTCString()}</pubDate>
      <description>${post.summary}</description>
      ${site.hasPicturesInFeed ? [markup`<media:content url="${post.pictureUrl}" medium="image"/>`] : []}
      ${episodeTags(post)}
    </item>`,
  );
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd">
  <channel>
    <title>${site.title}</title>
    <link>${url}</link>
    <description>${site.tagline}</description>
    <image><url>${iconUrl}</url><title>${site.title}</title><link>${url}</link></image>
    <language>${site.language}</language>${items}
  </channel>
</rss>`;
}

function atom({ url, feedUrl, iconUrl, posts, ...site }: Publication): string {
  const entries = posts.map(
    (post) => markup`
  <entry>
    <title>${post.title}</title>
    <link href="${post.url}"/>
    <id>${post.url}</id>
    <updated>${post.publishedAt.toISOString()}</updated>
    <summary>${post.summary}</summary>
    ${site.hasPicturesInFeed ? [markup`<link rel="enclosure" type="image/jpeg" href="${post.pictureUrl}"/>`] : []}
  </entry>`,
  );
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="${site.language}">
  <title>${site.title}</title>
  <subtitle>${site.tagline}</subtitle>
  <link href="${url}"/>
  <link rel="self" href="${feedUrl}"/>
  <id>${url}</id>
  <icon>${iconUrl}</icon>
  <updated>${posts[0]?.publishedAt.toISOString() ?? ''}</updated>${entries}
</feed>`;
}

function jsonFeed({ url, feedUrl, iconUrl, posts, ...site }: Publication): string {
  return JSON.stringify({
    version: 'https://jsonfeed.org/version/1.1',
    title: site.title,
    description: site.tagline,
    language: site.language,
    home_page_url: url,
    feed_url: feedUrl,
    icon: iconUrl,
    items: posts.map((post) => ({
      id: post.url,
      url: post.url,
      title: post.title,
      summary: post.summary,
      content_html: post.paragraphs.map((paragraph) => markup`<p>${paragraph}</p>`).join(''),
      date_published: post.publishedAt.toISOString(),
      image: site.hasPicturesInFeed ? post.pictureUrl : undefined,
    })),
  });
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
    ${post.paragraphs.map((paragraph) => markup`<p>${paragraph}</p>`)}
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
  <link rel="alternate" type="${FEED_FORMATS[site.format].type}" href="${feedUrl}" title="${site.title}">
  <style>${[STYLE]}</style>
</head>
<body>
  <header><nav><a href="${url}">${site.title}</a> · ${site.tagline}</nav></header>${[body]}
  <footer><p>${WORDS[site.language].notice}</p></footer>
</body>
</html>`;
}
