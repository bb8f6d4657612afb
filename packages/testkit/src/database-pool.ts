import { join } from 'node:path';
import { type DatabaseOptions, Engine } from '@freshet/db';
import { onTestFinished } from 'vitest';
import { migrationsDir, testDatabaseEnv } from './database.ts';
import { type Baseline, resetDatabase } from './reset.ts';

// Making a database costs far more than a test does, so each worker keeps its own from test to test and from file
// to file. The run's global set-up removes them.

interface PooledDatabase {
  env: Record<string, string>;
  baseline?: Baseline;
}

const idle: PooledDatabase[] = [];
const engines = new Map<string, Engine>();

/** The engine that is kept running for `dataDir`, if that is a borrowed database. */
export const runningEngine = (dataDir: string) => engines.get(dataDir);

/**
 * An empty, migrated database until the test ends, as the setting that names it. An embedded one is held by this
 * process: for another process, use `testDatabaseEnv`.
 */
export async function borrowDatabase(): Promise<Record<string, string>> {
  const database = idle.pop() ?? (await createDatabase());
  database.baseline = await resetDatabase(databaseOptionsOf(database.env), database.baseline);
  onTestFinished(() => void idle.push(database));
  return database.env;
}

async function createDatabase(): Promise<PooledDatabase> {
  const { env } = await testDatabaseEnv();
  const dataDir = env.FRESHET_DATA_DIR;
  if (dataDir) engines.set(dataDir, new Engine(join(dataDir, 'postgres'), { syncs: false }));
  return { env };
}

/** What `openDatabase` needs for the database that `env` names, borrowed or not. */
export function databaseOptionsOf(env: Record<string, string>): DatabaseOptions {
  const { DATABASE_URL: url, FRESHET_DATA_DIR: dataDir = '' } = env;
  return { url, dataDir, poolSize: 1, migrationsDir, engine: runningEngine(dataDir) };
}
