import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Clock, HOUR } from '@freshet/base/clock';
import { FORMATS } from '@freshet/content/feeds/sample-feeds.ts';
import { articlePage, feedDocument, homePage } from './documents.ts';
import { paint, paintIcon } from './pictures.ts';
import { runningWater } from './running-water.ts';
import type { Entry, Post, Publication, Site } from './site.ts';
import { FIXED_SITES, riverLog, riverLogEntry } from './sites.ts';

interface Resource {
  type: string;
  body: string | Buffer;
}

const HTML = 'text/html; charset=utf-8';
/** A day's worth, so that every item on display still has its page. */
const MOST_LIVE_POSTS = 1440;

/** Serves the sample sites on a free loopback port. */
export async function startPublisher(clock: Clock) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const post = (site: Site, entry: Entry): Post => ({
    ...entry,
    url: `${origin}/${site.slug}/${entry.slug}`,
    pictureUrl: `${origin}/${site.slug}/${entry.slug}.jpg`,
    audioUrl: `${origin}/${site.slug}/${entry.slug}.mp3`,
    publishedAt: new Date(clock.now() - entry.hoursAgo * HOUR),
  });
  const publish = (site: Site): Publication => ({
    ...site,
    url: `${origin}/${site.slug}/`,
    feedUrl: `${origin}/${site.slug}/${FORMATS[site.format].file}`,
    iconUrl: `${origin}/${site.slug}/icon.jpg`,
    posts: site.entries.map((entry) => post(site, entry)),
  });
  const live = publish(riverLog);
  const publications = [...FIXED_SITES.map(publish), live];

  server.on('request', (request, response) => {
    resourceAt(origin + request.url, publications).then(
      (resource) => (resource ? send(response, resource, request.headers.range) : response.writeHead(404).end()),
      () => response.writeHead(500).end(),
    );
  });

  let entries = live.posts.length;
  return {
    feeds: publications.map((site) => ({ url: site.feedUrl, channels: site.channels, isLive: site === live })),
    /** Adds an entry, dated now, to the feed that is live. */
    publishNext() {
      live.posts = [post(riverLog, riverLogEntry(entries++)), ...live.posts].slice(0, MOST_LIVE_POSTS);
    },
    close: () => server.close().closeAllConnections(),
  };
}

/** A browser can seek in audio only if it can ask for the rest of the file, from some byte on. */
function send(response: ServerResponse, { type, body }: Resource, range = ''): void {
  const bytes = Buffer.from(body);
  const start = Number(/^bytes=(\d+)-$/.exec(range)?.[1]);
  response.setHeader('Content-Type', type);
  if (start < bytes.length) {
    response.statusCode = 206;
    response.setHeader('Content-Range', `bytes ${start}-${bytes.length - 1}/${bytes.length}`);
    response.end(bytes.subarray(start));
  } else response.end(bytes);
}

async function resourceAt(url: string, publications: Publication[]): Promise<Resource | undefined> {
  for (const site of publications) {
    if (url === site.feedUrl) return { type: FORMATS[site.format].mediaType, body: feedDocument(site) };
    if (url === site.url) return { type: HTML, body: homePage(site) };
    if (url === site.iconUrl) return { type: 'image/jpeg', body: await paintIcon(site.icon, site.slug) };
    for (const post of site.posts) {
      if (url === post.url) return { type: HTML, body: articlePage(site, post) };
      if (url === post.pictureUrl) return { type: 'image/jpeg', body: await paint(post.picture, post.slug) };
      if (url === post.audioUrl && post.seconds) return { type: 'audio/mpeg', body: runningWater(post.seconds) };
    }
  }
  return undefined;
}
