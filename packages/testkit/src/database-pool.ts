import { join } from 'node:path';
import { type Database, type DatabaseOptions, Engine, openDatabase } from '@freshet/db';
import { sql } from 'drizzle-orm';
import { onTestFinished } from 'vitest';
import { migrationsDir, testDatabaseEnv } from './database.ts';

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

/** Changes when a test alters the schema or gathers statistics, neither of which deleting rows would undo. */
const CATALOG_VERSION = sql`
  select count(*) || ' ' || max(xmin::text::bigint) as version from (
    select xmin from pg_class where relnamespace = 'public'::regnamespace
    union all select xmin from pg_attribute where attrelid = any(array(
      select oid from pg_class where relnamespace = 'public'::regnamespace and relkind = 'r'))
    union all select xmin from pg_trigger
    union all select xmin from pg_constraint
    union all select xmin from pg_statistic where starelid >= 16384
  ) entries`;

/** A migrated database as it was when new, and the way back to it. */
interface Baseline {
  catalogVersion: unknown;
  script: string;
}

async function recordBaseline(db: Database): Promise<Baseline> {
  const namesOf = async (kind: string) =>
    (
      await db.execute<{ name: string }>(sql`
        select oid::regclass::text as name from pg_class
        where relnamespace = 'public'::regnamespace and relkind = ${kind}`)
    ).map(({ name }) => name);

  // As a replica, the session checks no foreign keys, so the order of the tables does not matter.
  const statements = ['set local session_replication_role = replica'];
  for (const table of await namesOf('r')) {
    statements.push(`delete from ${table}`);
    const [seeded] = await db.execute(sql.raw(`select quote_literal(json_agg(seed)) as rows from ${table} seed`));
    if (seeded?.rows) {
      statements.push(
        `insert into ${table} overriding system value select * from json_populate_recordset(null::${table}, ${seeded.rows})`,
      );
    }
  }
  for (const sequence of await namesOf('S')) {
    const [state] = await db.execute(sql.raw(`select last_value, is_called from ${sequence}`));
    statements.push(`perform setval('${sequence}', ${state?.last_value}, ${state?.is_called})`);
  }
  const [catalog] = await db.execute(CATALOG_VERSION);
  return { catalogVersion: catalog?.version, script: `do $reset$ begin ${statements.join('; ')}; end $reset$` };
}

/** Makes the database new again. Deleting rows takes milliseconds; if that is not enough, it is migrated afresh. */
async function resetDatabase(options: DatabaseOptions, baseline: Baseline | undefined): Promise<Baseline> {
  const { db, close } = await openDatabase(options);
  try {
    if (!baseline) return await recordBaseline(db);
    const [catalog] = await db.execute(CATALOG_VERSION);
    if (catalog?.version === baseline.catalogVersion) {
      await db.execute(sql.raw(baseline.script));
      return baseline;
    }
    await db.execute(sql`do $$ begin drop schema public, drizzle cascade; create schema public; end $$`);
  } finally {
    await close();
  }
  return resetDatabase(options, undefined);
}
