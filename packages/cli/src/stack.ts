import type { ConnectRouter } from '@connectrpc/connect';
import { Budget, HEAVY_WORK } from '@freshet/base/budget';
import { type Clock, SECOND, within } from '@freshet/base/clock';
import type { Logger } from '@freshet/base/log';
import { Metrics } from '@freshet/base/metrics';
import { dialableUrl, type Settings } from '@freshet/base/settings';
import { startCollector } from '@freshet/collector';
import { createAccess, createQueryTurns } from '@freshet/core/access';
import { addAccountsService } from '@freshet/core/accounts';
import { loadImageSigner } from '@freshet/core/images';
import { migrationSteps } from '@freshet/core/items';
import { type Keyring, loadKeyring } from '@freshet/core/secrets';
import { type Database, type Engine, isDatabaseUnavailable, isStatementTimeout, openDatabase } from '@freshet/db';
import { startFeeds } from '@freshet/feeds';
import { createFetcher, createPageFetcher, Lane, type LaneName } from '@freshet/net';
import { startServer } from '@freshet/server';

export interface StackOptions {
  settings: Settings;
  services: ('feeds' | 'collector')[];
  log: Logger;
  clock: Clock;
  migrationsDir: string;
  readerDir: string;
  /** A running embedded engine, to use in place of starting one. */
  engine?: Engine;
  /** Tests lower it, to start faster. */
  scryptCost?: number;
  onProgress?: (sentence: string) => void;
}

export interface Stack {
  feedsUrl: string | undefined;
  collectorUrl: string | undefined;
  db: Database;
  keyring: Keyring;
  /** Lets the work under way finish, within the shutdown time-out, then closes everything. */
  stop(): Promise<void>;
}

/** Of the shutdown time-out, what requests to publishers may use. The rest is for recording how they ended. */
const OUTBOUND_SHARE = 0.6;

/** Gives one service its own budget and metrics, and the lanes that report to them. */
function instrument(db: Database, clock: Clock) {
  const metrics = new Metrics();
  const buckets = [0.01, 0.1, 0.5, 1, 2.5, 5, 10, 30];
  const waits = metrics.histogram(
    'freshet_lane_wait_seconds',
    "Time spent waiting for a host's turn.",
    buckets,
    'lane',
  );
  const lane = (name: LaneName, rate: number) =>
    new Lane(name, { db, clock, rate, onWait: (ms) => waits.observe({ lane: name }, ms / SECOND) });
  return { budget: new Budget(clock, HEAVY_WORK), metrics, lane };
}

/** Wires the services together and serves them. In one process they still talk over Connect. */
export async function startStack(options: StackOptions): Promise<Stack> {
  const { settings, services, log, clock } = options;
  const { databaseUrl: url, dataDir, databasePoolSize: poolSize } = settings;
  const database = await openDatabase({ ...options, url, dataDir, poolSize, migrationSteps, givesOutIds: true });
  const { db, isReachable: isReady } = database;
  const fetcher = createFetcher(clock, settings);

  // What `stop` runs: first the drains, side by side, then the closes, in the reverse of this order.
  const drains: (() => Promise<unknown>)[] = [];
  const closes: (() => unknown)[] = [database.close];
  async function shutDown(): Promise<void> {
    const cancelCutOff = clock.after(settings.shutdownTimeout * OUTBOUND_SHARE, fetcher.close);
    await within(clock, settings.shutdownTimeout, Promise.all(drains.map((drain) => drain())));
    cancelCutOff();
    fetcher.close();
    for (const close of closes.reverse()) await close();
  }

  try {
    let feedsUrl: string | undefined;
    let collectorUrl: string | undefined;
    let onPush: (() => void) | undefined;
    const publicUrl = () => settings.publicUrl ?? feedsUrl ?? dialableUrl(settings.host, settings.port);
    const keyring = await loadKeyring({ ...options, db });
    const signer = await loadImageSigner({ db, keyring }, settings.imageKeys, publicUrl);
    const fetchPage = createPageFetcher(fetcher, clock, settings.userAgent);
    const inQueryTurn = createQueryTurns(db, clock, poolSize);
    const shared = { db, inQueryTurn, clock, settings, log, fetcher, fetchPage, signer, keyring, publicUrl };
    const isUnavailable = (error: unknown) => isDatabaseUnavailable(error) || isStatementTimeout(error);
    const access = createAccess(shared);
    const serving = { settings, log, access, isReady, isUnavailable };

    /** Serves a service with the accounts' RPCs beside its own, and gives its URL. */
    async function listen(service: Omit<Parameters<typeof startServer>[0], keyof typeof serving>): Promise<string> {
      function routes(router: ConnectRouter): void {
        service.routes(router);
        addAccountsService(router, { ...shared, access });
      }
      const server = await startServer({ ...serving, ...service, routes });
      drains.push(server.close);
      return server.url;
    }

    if (services.includes('collector')) {
      const { budget, metrics, lane } = instrument(db, clock);
      const collectLane = lane('collect', settings.hostRateCollect);
      const backgroundLane = lane('background', settings.hostRateBackground);
      const collector = startCollector({ ...shared, budget, metrics, collectLane, backgroundLane });
      drains.push(collector.drain);
      onPush = collector.lookForWork;
      collectorUrl = await listen({ ...collector, service: 'collector', budget, metrics });
    }

    if (services.includes('feeds')) {
      const { budget, metrics, lane } = instrument(db, clock);
      const feeds = await startFeeds({
        ...shared,
        access,
        budget,
        metrics,
        onDemandLane: lane('on_demand', settings.hostRateOnDemand),
        collectorUrl: settings.collectorUrl ?? collectorUrl ?? dialableUrl(settings.host, settings.collectorPort),
        readerDir: options.readerDir,
        onPush,
      });
      closes.push(feeds.close);
      feedsUrl = await listen({ ...feeds, service: 'feeds', budget, metrics });
    }

    let stopping: Promise<void> | undefined;
    return { feedsUrl, collectorUrl, db, keyring, stop: () => (stopping ??= shutDown()) };
  } catch (error) {
    await shutDown();
    throw error;
  }
}
