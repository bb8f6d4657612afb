import { createHash, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, readFile, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Database, type DatabaseOptions, Engine, openDatabase } from '@freshet/db';
import { sql } from 'drizzle-orm';
import { onTestFinished } from 'vitest';
import { administer, dropDatabase } from './postgres.ts';

interface TestDatabase {
  /** The one setting that names the database. */
  env: Record<string, string>;
  remove(): Promise<unknown>;
}

const root = resolve(import.meta.dirname, '../../..');
export const migrationsDir = join(root, 'migrations');
/** Set by the global set-up, which removes whatever bears this name. */
const RUN = process.env.FRESHET_TEST_RUN ?? '';
const ENGINE_FILE = join(root, 'node_modules/@electric-sql/pglite/dist/pglite.wasm');

/**
 * A new database: on the server that FRESHET_TEST_DATABASE_URL names, or else embedded.
 * DATABASE_URL is never read, so tests cannot touch a developer's own data.
 */
export function testDatabaseEnv(): Promise<TestDatabase> {
  const serverUrl = process.env.FRESHET_TEST_DATABASE_URL;
  return serverUrl ? serverDatabase(serverUrl) : embeddedDatabase();
}

/** A new database, not yet migrated, on the server at `serverUrl`. */
export async function serverDatabase(serverUrl: string): Promise<TestDatabase> {
  const name = `${RUN}_${randomBytes(6).toString('hex')}`;
  await administer(serverUrl, `create database ${name} template template0 encoding 'UTF8'`);
  const url = new URL(serverUrl);
  url.pathname = name;
  return { env: { DATABASE_URL: url.href }, remove: () => dropDatabase(serverUrl, name) };
}

let template: Promise<string> | undefined;
/** While one compiled copy is alive, V8 shares it with every engine thread, which halves the cost of a start. */
let compiledEngine: Promise<WebAssembly.Module> | undefined;

/** A migrated data directory. Creating one takes seconds, so it is copied from a template. */
export async function embeddedDatabase(): Promise<TestDatabase> {
  template ??= cachedTemplate();
  compiledEngine ??= readFile(ENGINE_FILE).then(WebAssembly.compile);
  await compiledEngine;
  const dir = await mkdtemp(join(tmpdir(), RUN, 'data-'));
  await cp(await template, dir, { recursive: true });
  return { env: { FRESHET_DATA_DIR: dir }, remove: () => rm(dir, { recursive: true, force: true }) };
}

async function cachedTemplate(): Promise<string> {
  const cache = join(root, 'node_modules/.cache/databases');
  const dir = join(cache, await fingerprint());
  if (existsSync(dir)) return dir;

  await mkdir(cache, { recursive: true });
  const draft = await mkdtemp(join(cache, 'draft-'));
  try {
    await (await openDatabase({ url: undefined, dataDir: draft, poolSize: 1, migrationsDir })).close();
    await rename(draft, dir);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    // Losing the race to another test process is fine: its template is the same.
    if (!existsSync(dir)) throw error;
  }
  return dir;
}

/** Changes with the migrations, and with the version of PGlite. */
async function fingerprint(): Promise<string> {
  const migrations = (await readdir(migrationsDir)).filter((name) => name.endsWith('.sql')).sort();
  const files = [...migrations, 'meta/_journal.json'].map((name) => join(migrationsDir, name));
  const hash = createHash('sha256');
  for (const file of [...files, join(root, 'packages/db/package.json')]) hash.update(await readFile(file));
  return hash.digest('hex').slice(0, 16);
}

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
