import { createServer } from 'node:http';
import { listenOnLoopback } from '@freshet/testkit';

export type Blog = Awaited<ReturnType<typeof startBlog>>;

const PROSE = 'The river rose in the night, and by morning it had carried the footbridge to the next village. ';

/** A loopback site. `feed` publishes a JSON Feed, which can carry any character, and `posts` may be added to later. */
export async function startBlog() {
  const feeds = new Map();
  const server = createServer(({ url, headers }, response) => {
    if (url.startsWith('/posts/')) {
      const page = `<title>A flood</title><article><h1>A flood</h1>${`<p>${PROSE.repeat(3)}</p>`.repeat(3)}</article>`;
      return response.writeHead(200, { 'Content-Type': 'text/html' }).end(page);
    }
    const feed = feeds.get(url);
    if (!feed || feed.isGone) return response.writeHead(404).end();
    feed.lastHeaders = headers;
    const items = feed.posts.map(({ title, hoursAgo = 0 }, index) => ({
      id: String(index),
      url: `${origin}/posts${url}/${index}`,
      title,
      content_html: '<p>Some words.</p>',
      date_published: new Date(feed.createdAt - hoursAgo * 3_600_000).toISOString(),
    }));
    response.writeHead(200, { 'Content-Type': 'application/feed+json' });
    response.end(JSON.stringify({ version: 'https://jsonfeed.org/version/1.1', title: feed.title, items }));
  });
  const origin = await listenOnLoopback(server);

  return {
    origin,
    feed(title: string, posts = [{ title: 'A post' }]) {
      const path = `/feed-${feeds.size}.json`;
      feeds.set(path, { title, posts, url: origin + path, createdAt: Date.now(), isGone: false });
      return feeds.get(path);
    },
    close: () => server.close().closeAllConnections(),
  };
}
