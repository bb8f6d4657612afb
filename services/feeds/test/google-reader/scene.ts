import { clientsOf, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { TOKENS } from '../scenes.ts';

export const [READING_LIST, READ, STARRED] = ['reading-list', 'read', 'starred'].map(
  (state) => `user/-/state/com.google/${state}`,
);
export const label = (name: string) => `user/-/label/${name}`;
export const hexId = (id: string) => BigInt(id).toString(16).padStart(16, '0');
export const longId = (id: string) => `tag:google.com,2005:reader/item/${hexId(id)}`;

/** A value that is a list repeats its key. */
const formOf = (fields) =>
  new URLSearchParams(Object.entries(fields).flatMap(([key, values]) => [values].flat().map((value) => [key, value])));

/** Calls the API at `base` with a token, or with none. */
export function appAt(base: string, token?: string) {
  const headers = token ? { authorization: `GoogleLogin auth=${token}` } : {};
  const send = (path: string, query = {}, body?) =>
    fetch(`${base}/reader/api/0/${path}?${formOf(query)}`, { headers, method: body ? 'POST' : 'GET', body });
  async function answerOf(response: Response) {
    const text = await response.text();
    if (!response.ok) return `${response.status} ${text.trim()}`;
    return response.headers.get('content-type').startsWith('application/json') ? JSON.parse(text) : text;
  }
  const get = async (path: string, query = {}) => answerOf(await send(path, query));
  const post = async (path: string, fields = {}, query = {}) => answerOf(await send(path, query, formOf(fields)));

  /** Every page's ids. */
  async function ids(query): Promise<string[]> {
    const page = await get('stream/items/ids', { n: 1000, ...query });
    if (!page.itemRefs) throw new Error(page);
    const rest = 'continuation' in page ? await ids({ ...query, c: page.continuation }) : [];
    return [...page.itemRefs.map((ref) => ref.id), ...rest];
  }

  /** The items of some ids, asked for in batches, all at once. */
  async function contents(wanted: string[], batchSize = 100, fields = {}) {
    const batches = Array.from({ length: Math.ceil(wanted.length / batchSize) }, (_, n) =>
      post('stream/items/contents', { i: wanted.slice(n * batchSize, (n + 1) * batchSize), ...fields }),
    );
    return (await Promise.all(batches)).flatMap((answer) => answer.items);
  }

  const titles = async (query = {}) => (await contents(await ids(query))).map((item) => item.title);
  return { send, get, post, ids, contents, titles };
}

export async function logIn(base: string, Email: string, Passwd: string) {
  const response = await fetch(`${base}/accounts/ClientLogin`, { method: 'POST', body: formOf({ Email, Passwd }) });
  return appAt(base, /^Auth=(.*)$/m.exec(await response.text())[1]);
}

/** Freshet, a publisher, and the account `ann` with a key. */
export async function startAppScene() {
  const freshet = await startFreshet(TOKENS);
  const site = await startPublisher();
  const ann = clientsOf(freshet.url, TOKENS.FRESHET_ADMIN_TOKEN, 'ann');
  const { key, apiKey } = await ann.accounts.createApiKey({});

  /** Subscribes ann to a new feed. An entry may be just a title. */
  async function subscribe(path: string, entries, request = {}) {
    const entryOf = (title) => ({ title, guid: title, link: `${site.origin}/${title}`, content: `<p>Of ${title}</p>` });
    const serve = (listed) =>
      site.serve(
        path,
        rss(
          listed.map((entry) => (entry.length ? entryOf(entry) : entry)),
          { title: path.slice(1, 5), xml: `<link>${site.origin}/home</link>` },
        ),
      );
    const url = serve(entries);
    const { feedLink } = await ann.collector.addFeedLink({ url, ...request });
    const publish = (listed) => serve(listed) && ann.collector.collectFeeds({ feedLinkIds: [feedLink.id] });
    return { id: feedLink.id, stream: `feed/${feedLink.id}`, url, publish };
  }

  /** One of ann's items as the RPCs show it. */
  const item = async (title: string) =>
    (await ann.feeds.fetchFeeds({ query: `title:"${title}"`, maxAge: {} })).items[0];
  const mark = async (title: string, change) => ann.feeds.updateItems({ itemIds: [(await item(title)).id], ...change });

  return { freshet, site, ann, key, apiKey, subscribe, item, mark, app: appAt(freshet.url, key) };
}
