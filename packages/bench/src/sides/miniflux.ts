import { randomUUID } from 'node:crypto';
import { fetchJson, type Get } from '../rig/load.ts';
import { startProgram } from '../rig/program.ts';
import { entriesIn, opmlOf, type PublishedFeed } from '../rig/publisher.ts';
import { createDatabase, type Rig } from '../rig/rig.ts';
import { secondsOf } from '../rig/timing.ts';
import { checkNoFailure, checkStoredItems, type Side } from './side.ts';

export const DEFAULT_WORKERS = 16;

const SETTINGS = {
  LISTEN_ADDR: '127.0.0.1:0',
  RUN_MIGRATIONS: '1',
  CREATE_ADMIN: '1',
  ADMIN_USERNAME: 'bench',
  FETCHER_ALLOW_PRIVATE_NETWORKS: '1',
  DISABLE_SCHEDULER_SERVICE: '1',
  POLLING_PARSING_ERROR_LIMIT: '0',
  // Spares it rewriting image URLs in every answer, which Freshet does do.
  MEDIA_PROXY_MODE: 'none',
  LOG_LEVEL: 'warning',
};

function poolSettings(workers: number) {
  const connections = `${workers + 4}`;
  // The "minimum" is how many idle connections it keeps. At the default of one, it reconnects all the time.
  return { WORKER_POOL_SIZE: `${workers}`, DATABASE_MAX_CONNS: connections, DATABASE_MIN_CONNS: connections };
}

/**
 * Miniflux as a running server, driven through its API, so that no measurement includes its start.
 * Undefined when MINIFLUX_BIN is not set.
 */
export async function startMiniflux(rig: Rig, settings: Record<string, string> = {}) {
  const command = rig.minifluxBin;
  if (!command) return undefined;
  const database = await createDatabase(rig);
  const { sql } = database;
  const password = randomUUID();
  const env = { ...SETTINGS, ...settings, ADMIN_PASSWORD: password, DATABASE_URL: `${database.url}?sslmode=disable` };

  const processScope = await rig.scope.child();
  const launch = async (workers: number) => {
    const scope = await processScope.child();
    const program = await startProgram(scope, {
      command,
      args: [],
      env: { ...env, ...poolSettings(workers) },
      readyPath: '/healthcheck',
    });
    return { workers, scope, program };
  };
  let running = await launch(DEFAULT_WORKERS);
  const api = () => `${running.program.url}/v1`;

  // A key, since Basic authentication would run bcrypt on every request.
  async function signIn(username: string) {
    const { token } = await fetchJson<{ token: string }>(`${api()}/api-keys`, {
      method: 'POST',
      headers: { authorization: `Basic ${btoa(`${username}:${password}`)}` },
      body: JSON.stringify({ description: 'bench' }),
    });
    return { 'x-auth-token': token };
  }
  const headers = await signIn(SETTINGS.ADMIN_USERNAME);
  const pageRequest = (filter = ''): Get => ({
    url: `${api()}/entries?order=published_at&direction=desc&limit=20${filter}`,
    headers,
  });
  const fetchEntries = async ({ url }: Get) =>
    (await fetchJson<{ entries: { url: string }[] }>(url, { headers })).entries.map((entry) => entry.url);

  const refresh = (user: typeof headers) => fetchJson(`${api()}/feeds/refresh`, { method: 'PUT', headers: user });

  async function collect(): Promise<number> {
    // A refresh takes only feeds that are due, and its last statement sets checked_at.
    await sql`update feeds set next_check_at = 'epoch', checked_at = 'epoch'`;
    const seconds = await secondsOf(async () => {
      await refresh(headers);
      await database.waitForNo(`feeds where checked_at = 'epoch'`);
    });
    checkNoFailure(
      'Miniflux',
      await sql`select parsing_error_msg as error from feeds where parsing_error_count > 0 limit 1`,
    );
    return seconds;
  }

  async function subscribe(feeds: PublishedFeed[], user = headers): Promise<void> {
    await fetchJson(`${api()}/import`, { method: 'POST', headers: user, body: opmlOf(feeds) });
  }

  async function addAccount(username: string) {
    await fetchJson(`${api()}/users`, { method: 'POST', headers, body: JSON.stringify({ username, password }) });
    const own = await signIn(username);
    return {
      /** Also has the feeds polled, without waiting for that. */
      async subscribe(feeds: PublishedFeed[]) {
        await subscribe(feeds, own);
        await refresh(own);
      },
      countItems: async () => (await fetchJson<{ total: number }>(pageRequest().url, { headers: own })).total,
    };
  }

  /** Turns its Google Reader API on, which its own API cannot do. */
  async function allowApps() {
    await sql`
      update integrations set googlereader_enabled = true, googlereader_username = username, googlereader_password = password
      from users where users.id = user_id`;
    return { url: running.program.url, name: SETTINGS.ADMIN_USERNAME, password };
  }

  return {
    name: 'Miniflux',
    addAccount,
    allowApps,
    database,
    itemTable: 'entries',
    collect,
    pageRequest,
    fetchEntries,
    search: (word: string) => fetchEntries(pageRequest(`&search=${word}`)),
    cpuSeconds: () => running.program.cpuSeconds(),
    subscribe,
    /** Restarts it, unless it has that many already. */
    async useWorkers(workers: number) {
      if (workers === running.workers) return;
      await running.scope.close();
      running = await launch(workers);
    },
  };
}

/** A Miniflux that has collected the feeds that `freshet` has, and holds the same items. */
export async function startMinifluxBeside(rig: Rig, freshet: Side, feeds: PublishedFeed[], settings = {}) {
  const miniflux = await startMiniflux(rig, settings);
  if (!miniflux) return undefined;
  await miniflux.subscribe(feeds);
  await miniflux.collect();
  await miniflux.database.settle();
  await checkStoredItems([freshet, miniflux], entriesIn(feeds));
  return miniflux;
}

export type Miniflux = NonNullable<Awaited<ReturnType<typeof startMiniflux>>>;
