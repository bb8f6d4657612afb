import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import postgres from 'postgres';
import { CLOSE_SECONDS, type Client, type DatabaseLog, driverOptions } from '../client.ts';
import { DatabaseStartError, reasonOf } from '../errors.ts';
import { type MigrateOptions, migrate } from '../migrate.ts';
import { createCluster } from './create.ts';
import { Engine } from './engine.ts';
import { lockDirectory } from './lock.ts';
import { scheduleMaintenance } from './maintenance.ts';

/** How long a query may wait for the one connection. The engine cannot interrupt a statement that is running. */
const QUEUE_SECONDS = 60;

interface EmbeddedOptions extends MigrateOptions {
  dataDir: string;
  engine?: Engine;
  log?: DatabaseLog;
}

export const clusterDirOf = (dataDir: string) => join(resolve(dataDir), 'postgres');

/** Starts the embedded database, migrates it, and looks after it until it is closed. */
export async function openEmbedded(options: EmbeddedOptions): Promise<Client> {
  const { client, close } = await connectEmbedded(options);
  try {
    await migrate(client, options);
  } catch (error) {
    await close();
    throw error;
  }
  const stopMaintenance = scheduleMaintenance(client);
  return {
    client,
    close() {
      stopMaintenance();
      return close();
    },
  };
}

/** Starts PGlite on `dataDir`, behind the same driver as a server. */
export async function connectEmbedded(options: EmbeddedOptions): Promise<Client> {
  const dataDir = resolve(options.dataDir);
  const explain = (error: unknown): never => {
    if (error instanceof DatabaseStartError) throw error;
    throw new DatabaseStartError(`Cannot open the data directory ${dataDir}: ${reasonOf(error)}.`, { cause: error });
  };

  await mkdir(dataDir, { recursive: true, mode: 0o700 }).catch(explain);
  const unlock = await lockDirectory(dataDir).catch(explain);
  const clusterDir = clusterDirOf(dataDir);
  const engine = options.engine ?? new Engine(clusterDir, { log: options.log });
  const client = postgres({
    ...driverOptions,
    socket: () => engine.connect(),
    // PGlite is a single session, so the driver's queue is what keeps transactions apart.
    max: 1,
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
    await engine.start().catch(explain);
  } catch (error) {
    await close();
    throw error;
  }
  return { client, close };
}
