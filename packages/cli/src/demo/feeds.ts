import { byteLengthOf } from './running-water.ts';
import type { Post, Publication } from './site.ts';
import { markup } from './site.ts';

export const FEED_FORMATS = {
  rss: { file: 'feed.xml', type: 'application/rss+xml', write: rss },
  atom: { file: 'feed.atom', type: 'application/atom+xml', write: atom },
  json: { file: 'feed.json', type: 'application/feed+json', write: jsonFeed },
};

const LISTED_POSTS = 20;

function episodeTags({ audioUrl, seconds }: Post): string[] {
  if (!seconds) return [];
  return [
    markup`<enclosure url="${audioUrl}" type="audio/mpeg" length="${String(byteLengthOf(seconds))}"/>`,
    markup`<itunes:duration>${String(seconds)}</itunes:duration>`,
  ];
}

function rss({ site, url, iconUrl, posts }: Publication): string {
  const items = posts.slice(0, LISTED_POSTS).map(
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

function atom({ site, url, feedUrl, iconUrl, posts }: Publication): string {
  const entries = posts.slice(0, LISTED_POSTS).map(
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

function jsonFeed({ site, url, feedUrl, iconUrl, posts }: Publication): string {
  return JSON.stringify({
    version: 'https://jsonfeed.org/version/1.1',
    title: site.title,
    description: site.tagline,
    language: site.language,
    home_page_url: url,
    feed_url: feedUrl,
    icon: iconUrl,
    items: posts.slice(0, LISTED_POSTS).map((post) => ({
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
