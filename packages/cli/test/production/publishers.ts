import { rss, startPublisher } from '@freshet/testkit';

export const range = (count: number) => Array.from({ length: count }, (_, index) => index);

/** Holds back the responses of the routes that it wraps, while it is shut. */
export function createGate() {
  let waiting: (() => void)[] | undefined = [];
  return {
    get held() {
      return waiting?.length ?? 0;
    },
    wrap: (route) => (request, response) => {
      const answer = () =>
        typeof route === 'function' ? route(request, response) : response.writeHead(200, route.headers).end(route.body);
      if (waiting) waiting.push(answer);
      else answer();
    },
    open() {
      for (const answer of waiting ?? []) answer();
      waiting = undefined;
    },
  };
}

function createFeed(host, path: string) {
  const feed = {
    host,
    entries: [],
    /** A route that answers in the feed's place. */
    instead: undefined,
    url: host.serve(path, (request, response) => (feed.instead ?? feed.answer)(request, response)),
    /** Honours its ETag, so a validator that was saved without its items would lose them for good. */
    answer(request, response) {
      // A collector on a starved machine can reuse a socket just as it is closed for idling, and that fails a poll.
      response.setHeader('connection', 'close');
      const etag = `"${feed.entries.length}"`;
      if (request.headers['if-none-match'] === etag) return response.writeHead(304).end();
      const { headers, body } = rss(feed.entries, { headers: { etag } });
      response.writeHead(200, headers).end(body);
    },
    publish(fields = {}) {
      const link = `${feed.url}/${feed.entries.length}`;
      feed.entries.push({ title: link, link, ...fields });
    },
  };
  return feed;
}

/** Empty feeds on loopback hosts from 127.0.0.`firstHost` up, listed host by host. */
export async function startPublishers(hostCount: number, feedsPerHost: number, firstHost = 2) {
  const hosts = await Promise.all(range(hostCount).map((index) => startPublisher(`127.0.0.${firstHost + index}`)));
  const feeds = hosts.flatMap((host) => range(feedsPerHost).map((index) => createFeed(host, `/feeds/${index}`)));
  return {
    hosts,
    feeds,
    urls: feeds.map(({ url }) => url),
    /** Adds entries to every feed. */
    publish(count = 1, fields = {}) {
      for (const feed of feeds) for (const _ of range(count)) feed.publish(fields);
    },
    /** The URL of every request, sorted. */
    requested: () => hosts.flatMap(({ origin, requests }) => requests.map(({ path }) => origin + path)).sort(),
  };
}

export const publishedTitles = (feeds) => feeds.flatMap(({ entries }) => entries.map(({ title }) => title)).sort();

/**
 * The requests that came sooner than a bucket that was full at `since` allows. Counting from then, rather than
 * over any window, means that a late delivery on a busy machine can never look like haste.
 */
export const aheadOfRate = (requests, { since, rate, burst }) =>
  requests.filter(({ at }, index) => index + 1 > burst + (rate * (at - since)) / 1000);
