import { randomUUID } from 'node:crypto';
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { MINUTE } from '@freshet/base/clock';
import { QUIET } from '@freshet/testkit/clients';
import { fetchJson, type Get } from '../rig/load.ts';
import { startProgram } from '../rig/program.ts';
import { entriesIn, opmlOf, type PublishedFeed } from '../rig/publisher.ts';
import { createDatabase, type Rig } from '../rig/rig.ts';
import { secondsOf, waitUntil } from '../rig/timing.ts';
import { checkNoFailure } from './side.ts';

interface Page {
  items?: {
    id: string;
    url: string;
    title: string;
    ogImageProxyUrl?: string;
    contentHtml?: string;
    read?: boolean;
    storySize?: number;
  }[];
  nextPageToken?: string;
}

interface Collected {
  failed?: number;
  queued?: number;
  results?: { error?: string }[];
}

type Settings = Record<string, string>;

/** What it takes to run here at all. */
const REQUIRED: Settings = {
  FRESHET_PORT: '0',
  FRESHET_COLLECTOR_PORT: '0',
  FRESHET_ALLOW_NETWORKS: '127.0.0.0/8',
  FRESHET_LOG_LEVEL: 'warn',
};

/** The caller's settings for Node and for glibc's allocator, so that their effect can be measured. */
const RUNTIME = Object.fromEntries(
  Object.entries(process.env).flatMap(([name, value = '']) =>
    /^(MALLOC_|NODE_OPTIONS$)/.test(name) ? [[name, value]] : [],
  ),
);

/** Miniflux has no lanes, enrichment or stories, and the harness decides when to poll. */
export const PLAIN: Settings = QUIET;

/** A new link is polled at once, unasked. */
export const SCHEDULED: Settings = { ...PLAIN, FRESHET_POLL_INTERVAL: '30m' };

/** With a token, so that there can be keys. */
export const GUARDED: Settings = { ...PLAIN, FRESHET_ADMIN_TOKEN: randomUUID() };

/** The defaults, but for what would pace the polls of feeds that share a few hosts. */
export const ENRICHED: Settings = { FRESHET_POLL_INTERVAL: 'off', FRESHET_HOST_RATE_COLLECT: 'off' };

type Headers = Record<string, string>;

const bearing = (token: string | undefined): Headers => (token ? { authorization: `Bearer ${token}` } : {});

/** It reads by GET from the feeds service, and posts its calls to `postUrl`. An RPC is named as `Service/Method`. */
function clientOf(feedsUrl: string, headers: Headers = {}, postUrl = feedsUrl) {
  /** A call as a flood sends it. */
  const request = (rpc: string, message: object, patience = MINUTE) => ({
    url: `${postUrl}/freshet.v1.${rpc}`,
    headers: { ...headers, 'content-type': 'application/json' },
    body: JSON.stringify(message),
    patience,
  });
  function call<T>(rpc: string, message: object): Promise<T> {
    const { url, ...init } = request(rpc, message);
    return fetchJson(url, { method: 'POST', ...init });
  }
  const readRequest = (rpc: string, message: object): Get => ({
    url: `${feedsUrl}/freshet.v1.${rpc}?connect=v1&encoding=json&message=${encodeURIComponent(JSON.stringify(message))}`,
    headers,
  });
  const pageRequest = (message: object) => readRequest('FeedsService/FetchFeeds', message);
  const fetchPage = (message: object) => fetchJson<Page>(pageRequest(message).url, { headers });
  const fetchItems = async (message: object) => (await fetchPage(message)).items ?? [];
  const search = async (query: string) => (await fetchItems({ query, maxAge: '0s' })).map((item) => item.url);

  async function fetchAllItems(pageToken = ''): Promise<NonNullable<Page['items']>> {
    const { items = [], nextPageToken } = await fetchPage({ pageSize: 200, pageToken });
    return nextPageToken ? [...items, ...(await fetchAllItems(nextPageToken))] : items;
  }

  async function subscribe(feeds: PublishedFeed[]): Promise<void> {
    await call('CollectorService/ImportOpml', { opml: Buffer.from(opmlOf(feeds)).toString('base64') });
  }

  /** Subscribes to a feed as an archive, and gives the request for a page of its items. */
  async function addArchive(url: string) {
    const message = { url, overrides: { archive: true } };
    const { feedLink } = await call<{ feedLink: { id: string } }>('CollectorService/AddFeedLink', message);
    return { feedLinkIds: [feedLink.id], pageSize: 200 };
  }

  const collectFeeds = (message: object) => call<Collected>('CollectorService/CollectFeeds', message);
  const createKey = async () => (await call<{ key: string }>('AccountsService/CreateApiKey', {})).key;

  /** Subscribes to more feeds and collects only those, in items a second. It needs no access to the database. */
  async function collectNew(feeds: PublishedFeed[]): Promise<number> {
    async function isDone() {
      const { failed, queued, results } = await collectFeeds({ unlessCheckedWithin: '86400s' });
      if (failed) checkNoFailure('Freshet', results?.filter((result) => result.error) ?? []);
      return !queued;
    }
    await subscribe(feeds);
    return entriesIn(feeds) / (await secondsOf(() => waitUntil('Freshet to collect', isDone)));
  }

  const newestPage = pageRequest({ includeContent: true });
  return {
    feedsUrl,
    request,
    call,
    readRequest,
    pageRequest,
    newestPage,
    fetchItems,
    fetchAllItems,
    search,
    subscribe,
    addArchive,
    createKey,
    collectFeeds,
    collectNew,
  };
}

export type Client = ReturnType<typeof clientOf>;

export function serve(rig: Rig, settings: Settings, service?: 'feeds' | 'collector') {
  const profileDir = rig.profileDir && join(rig.profileDir, `${rig.label}-${service ?? 'both'}`);
  const flags = profileDir ? ['--cpu-prof', `--cpu-prof-dir=${profileDir}`] : [];
  return startProgram(rig.scope, {
    command: process.execPath,
    args: [...flags, rig.freshetBin, 'serve', ...(service ? [service] : [])],
    env: { ...REQUIRED, ...RUNTIME, ...settings },
    // With both services in one process, the reader's page tells the feeds port from the collector's.
    readyPath: service ? '/readyz' : '/',
  });
}

/** Freshet as it is deployed: two processes on a PostgreSQL server. */
export async function startFreshet(rig: Rig, settings = PLAIN) {
  const database = await createDatabase(rig);
  const { sql } = database;
  const shared = { ...settings, DATABASE_URL: database.url };
  const collector = await serve(rig, shared, 'collector');
  const feeds = await serve(rig, { ...shared, FRESHET_COLLECTOR_URL: collector.url }, 'feeds');
  const admin = bearing(settings.FRESHET_ADMIN_TOKEN);
  const client = clientOf(feeds.url, admin, collector.url);
  const as = (account: string) => clientOf(feeds.url, { ...admin, 'freshet-account': account }, collector.url);

  async function collect(): Promise<number> {
    const seconds = await secondsOf(async () => {
      // The call gives up waiting after 30 seconds, and the polls go on without it.
      const { queued } = await client.collectFeeds({});
      if (queued) await database.waitForNo('feed_link_availability where requested_at is not null');
    });
    checkNoFailure(
      'Freshet',
      await sql`select last_error as error from feed_link_availability where last_error <> '' limit 1`,
    );
    return seconds;
  }

  async function countEnriched() {
    const [counts] = await sql<[Record<'items' | 'withStory' | 'withThumbnail', number>]>`
      select count(*)::int as items, count(story_id)::int as "withStory", count(thumbhash)::int as "withThumbnail"
      from items left join item_stories on item_stories.item_id = id left join item_thumbnails on item_thumbnails.item_id = id`;
    return { ...counts };
  }

  return {
    ...client,
    countEnriched,
    name: 'Freshet',
    database,
    itemTable: 'items',
    collect,
    cpuSeconds: collector.cpuSeconds,
    programs: { collector, feeds },
    /** A client that acts as the named account, which is made on first use. */
    as,
    /** The same with a key of its own, so that the account's limits apply. All its calls go to the feeds service. */
    member: async (account: string) => clientOf(feeds.url, bearing(await as(account).createKey())),
  };
}

export type Freshet = Awaited<ReturnType<typeof startFreshet>>;

/** Freshet as `freshet serve` runs it with no DATABASE_URL: one process, on the embedded database. */
export async function startEmbeddedFreshet(rig: Rig) {
  const program = await serve(rig, { ...PLAIN, FRESHET_DATA_DIR: await mkdtemp(join(rig.scratchDir, 'embedded-')) });
  return { ...clientOf(program.url), program };
}
