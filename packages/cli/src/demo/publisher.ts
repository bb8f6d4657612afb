import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Clock, HOUR } from '@freshet/clock';
import { FEED_FORMATS } from './feeds.ts';
import { articlePage, homePage } from './pages.ts';
import { paint } from './pictures/picture.ts';
import type { Post, Publication, Site, Story } from './site.ts';
import { darkSky } from './sites/dark-sky.ts';
import { riverLog, riverLogEntry } from './sites/river-log.ts';
import { slowSoftware } from './sites/slow-software.ts';
import { watershed } from './sites/watershed.ts';
import { yamakawa } from './sites/yamakawa.ts';

export interface Publisher {
  feeds: { url: string; channels: string[]; isLive: boolean }[];
  /** Adds a story, dated now, to the feed that is live. */
  publishNext(): void;
  close(): void;
}

interface Resource {
  type: string;
  body: string | Buffer;
}

const HTML = 'text/html; charset=utf-8';
/** A day's worth, so that every item on display still has its page. */
const MOST_LIVE_POSTS = 1440;

/** Serves the sample sites on a free loopback port. */
export async function startPublisher(clock: Clock): Promise<Publisher> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const post = (site: Site, story: Story): Post => ({
    ...story,
    url: `${origin}/${site.slug}/${story.slug}`,
    pictureUrl: `${origin}/${site.slug}/${story.slug}.jpg`,
    publishedAt: new Date(clock.now() - story.hoursAgo * HOUR),
  });
  const publish = (site: Site): Publication => ({
    site,
    url: `${origin}/${site.slug}/`,
    feedUrl: `${origin}/${site.slug}/${FEED_FORMATS[site.format].file}`,
    posts: site.stories.map((story) => post(site, story)),
  });
  const live = publish(riverLog);
  const publications = [...[watershed, darkSky, slowSoftware, yamakawa].map(publish), live];

  server.on('request', (request, response) => {
    resourceAt(origin + request.url, publications).then(
      (resource) => {
        if (resource) response.writeHead(200, { 'Content-Type': resource.type }).end(resource.body);
        else response.writeHead(404).end();
      },
      () => response.writeHead(500).end(),
    );
  });

  let entries = live.posts.length;
  return {
    feeds: publications.map(({ site, feedUrl }) => ({
      url: feedUrl,
      channels: site.channels,
      isLive: site === riverLog,
    })),
    publishNext() {
      live.posts = [post(riverLog, riverLogEntry(entries++)), ...live.posts].slice(0, MOST_LIVE_POSTS);
    },
    close: () => server.close().closeAllConnections(),
  };
}

async function resourceAt(url: string, publications: Publication[]): Promise<Resource | undefined> {
  for (const publication of publications) {
    const { type, write } = FEED_FORMATS[publication.site.format];
    if (url === publication.feedUrl) return { type: `${type}; charset=utf-8`, body: write(publication) };
    if (url === publication.url) return { type: HTML, body: homePage(publication) };
    for (const post of publication.posts) {
      if (url === post.url) return { type: HTML, body: articlePage(publication, post) };
      if (url === post.pictureUrl) return { type: 'image/jpeg', body: await paint(post.picture, post.slug) };
    }
  }
  return undefined;
}
