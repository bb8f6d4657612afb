import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, open, readdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { lockDirectory } from '@freshet/base/directory-lock';
import postgres from 'postgres';
import { CLOSE_SECONDS, type Client, driverOptions, type ServingClient, type ServingOptions } from '../client.ts';
import { cannot, DatabaseStartError } from '../errors.ts';
import { skipLostHistory } from '../history.ts';
import { type MigrateOptions, migrate } from '../migrate.ts';
import { Engine } from './engine.ts';
import initdb from './initdb.ts?thread';
import { scheduleMaintenance } from './maintenance.ts';

/** How long a query may wait for the one connection. The engine cannot interrupt a statement that is running. */
const QUEUE_SECONDS = 60;
/** Enough to keep the engine busy. The rest wait in the driver's queue, from which a caller can withdraw them. */
const QUERIES_SENT_AHEAD = 4;

/** The major version of the PostgreSQL in PGlite. Raising it locks every user's data directory. */
const POSTGRES_MAJOR = '19';

const DRAFT_PREFIX = 'postgres.new';

export interface EmbeddedOptions extends MigrateOptions, ServingOptions {
  dataDir: string;
  /** An engine for `dataDir` that the caller starts once and keeps, since starting one takes a second. */
  engine?: Engine;
}

export const clusterDirOf = (dataDir: string) => join(resolve(dataDir), 'postgres');

/** Starts the embedded database, migrates it, and looks after it until it is closed. */
export async function openEmbedded(options: EmbeddedOptions): Promise<ServingClient> {
  const { client, engine, close } = await connectEmbedded(options);
  try {
    await migrate(client, options);
    // Once is enough: while the directory is locked, nothing can replace what is in it.
    if (options.givesOutIds) await skipLostHistory(client);
  } catch (error) {
    await close();
    throw error;
  }
  const stopMaintenance = scheduleMaintenance(client);
  return {
    client,
    // A query is what starts a stopped engine again.
    isReachable: async () =>
      engine.isRunning ||
      client`select`.then(
        () => true,
        () => false,
      ),
    close() {
      stopMaintenance();
      return close();
    },
  };
}

/** Starts PGlite on `dataDir`, behind the same driver as a server. */
export async function connectEmbedded(options: EmbeddedOptions): Promise<Client & { engine: Engine }> {
  const dataDir = resolve(options.dataDir);
  const explain = cannot(`open the data directory ${dataDir}`);

  await mkdir(dataDir, { recursive: true, mode: 0o700 }).catch(explain);
  const unlock = await lockDirectory(dataDir).catch(explain);
  if (!unlock) {
    throw new DatabaseStartError(
      `Another Freshet is using the data directory ${dataDir}; stop it, or set FRESHET_DATA_DIR to another directory.`,
    );
  }
  const clusterDir = clusterDirOf(dataDir);
  const engine = options.engine ?? new Engine(clusterDir, { log: options.log });
  const client = postgres({
    ...driverOptions,
    socket: () => engine.connect(),
    // PGlite is a single session, so the driver's queue is what keeps transactions apart.
    max: 1,
    max_pipeline: QUERIES_SENT_AHEAD,
    queue_timeout: QUEUE_SECONDS,
    // Spelled out, since the driver would otherwise take them from PG* variables meant for some server.
    host: 'embedded',
    user: 'postgres',
    database: 'postgres',
    ssl: false,
    query_timeout: 0,
    connect_timeout: QUEUE_SECONDS,
    idle_timeout: 0,
    max_lifetime: 0,
  });
  const close = async () => {
    await client.end({ timeout: CLOSE_SECONDS });
    await (options.engine ? unlock() : engine.stop().finally(unlock));
  };

  try {
    if (!existsSync(clusterDir)) {
      options.onProgress?.(`Creating the database in ${dataDir}; this takes a few seconds.`);
      await createCluster(clusterDir).catch(explain);
    }
    await checkMajorVersion(clusterDir).catch(explain);
    await engine.start().catch(explain);
  } catch (error) {
    await close();
    throw error;
  }
  return { client, engine, close };
}

async function checkMajorVersion(clusterDir: string): Promise<void> {
  const major = (await readFile(join(clusterDir, 'PG_VERSION'), 'utf8')).trim();
  if (major === POSTGRES_MAJOR || !/^\d+$/.test(major)) return;
  throw new Error(
    `it was made by PostgreSQL ${major}, and this release embeds ${POSTGRES_MAJOR}; run "freshet backup" with the ` +
      'release of Freshet that last used it, then "freshet restore-backup" with a new FRESHET_DATA_DIR',
  );
}

/** Built beside its place and then renamed, so that a first start cut off half way leaves no half a database. */
async function createCluster(clusterDir: string): Promise<void> {
  const dataDir = dirname(clusterDir);
  const draft = await mkdtemp(join(dataDir, DRAFT_PREFIX));
  try {
    // In a process of its own, since it takes 600 MB and not even a thread's end gives all of that back.
    await promisify(execFile)(process.execPath, ['--liftoff-only', initdb, draft]).catch((cause) => {
      throw new Error(`a database cannot be made in it: ${cause.stdout || cause.signal || cause.code}`, { cause });
    });
    await rename(draft, clusterDir);
    if (process.platform !== 'win32') await syncFolder(dataDir);
  } finally {
    // An earlier start's draft may still be being written, if that start was killed a moment ago.
    const drafts = (await readdir(dataDir)).filter((name) => name.startsWith(DRAFT_PREFIX));
    await Promise.allSettled(drafts.map((name) => rm(join(dataDir, name), { recursive: true })));
  }
}

async function syncFolder(path: string): Promise<void> {
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}
