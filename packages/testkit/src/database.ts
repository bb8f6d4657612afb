import { createHash, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, readFile, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { openDatabase } from '@freshet/db';
import postgres from 'postgres';

export interface TestDatabase {
  /** The one setting that names the database. */
  env: Record<string, string>;
  remove(): Promise<void>;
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
  const administer = async (statement: string) => {
    const client = postgres(serverUrl, { max: 1, onnotice: () => {} });
    await client.unsafe(statement).finally(() => client.end());
  };
  await administer(`create database ${name} template template0 encoding 'UTF8'`);
  const url = new URL(serverUrl);
  url.pathname = name;
  return { env: { DATABASE_URL: url.href }, remove: () => administer(`drop database if exists ${name} with (force)`) };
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
