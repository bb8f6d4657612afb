import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs, { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { lockDirectory } from '@freshet/base/directory-lock';
import { count, eq, sql, TransactionRollbackError } from 'drizzle-orm';
import postgres from 'postgres';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { bundleProgram } from '../../../scripts/bundle.mjs';
import { writeBackup } from '../src/backup/write.ts';
import { Engine } from '../src/embedded/engine.ts';
import { maintain } from '../src/embedded/maintenance.ts';
import { startPglite } from '../src/embedded/pglite.ts';
import { DatabaseStartError, isDatabaseUnavailable, openDatabase } from '../src/open.ts';
import { CREATE_NOTES, notes, writeMigrations } from './notes.ts';

const scratch = mkdtempSync(join(tmpdir(), 'freshet-db-'));
const migrationsDir = writeMigrations(scratch, CREATE_NOTES);
const template = join(scratch, 'template');
// Inside the workspace, where the bundle can find PGlite.
const writerDir = resolve(import.meta.dirname, `../../../node_modules/.cache/writer-${process.pid}`);
const progress = [];

beforeAll(async () => {
  await bundleProgram(join(import.meta.dirname, 'writer.ts'), join(writerDir, 'writer.js'));
  writeFileSync(join(writerDir, 'package.json'), '{ "type": "module" }');
  // Every test below runs on a directory whose very first start was killed half way.
  const writer = startWriter(template);
  const isBegun = () => readdirSync(template).some((draft) => existsSync(join(template, draft, 'PG_VERSION')));
  while (!existsSync(template) || !isBegun()) await new Promise((wake) => setTimeout(wake, 5));
  await writer.kill();
  await (await open(template, { onProgress: (sentence) => progress.push(sentence) })).close();
}, 300_000);

afterAll(() => {
  for (const dir of [scratch, writerDir]) rmSync(dir, { recursive: true });
});

function open(dataDir, options = {}) {
  return openDatabase({ url: undefined, dataDir, poolSize: 10, migrationsDir, ...options });
}

function copyOfTemplate() {
  const dataDir = mkdtempSync(join(scratch, 'data-'));
  cpSync(template, dataDir, { recursive: true });
  return dataDir;
}

async function openForTest(dataDir = copyOfTemplate()) {
  const { db, close } = await open(dataDir);
  onTestFinished(close);
  return db;
}

function startWriter(dataDir) {
  const child = spawn(process.execPath, [join(writerDir, 'writer.js'), dataDir, migrationsDir], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(child, 'close');
  const kill = async () => {
    child.kill('SIGKILL');
    await closed;
  };
  const writer = { committed: 0, kill };
  createInterface(child.stdout).on('line', (line) => Object.assign(writer, { committed: Number(line) }));
  return writer;
}

test('a first start that was killed half way is begun again, and leaves nothing behind', () => {
  expect(progress).toEqual([expect.stringContaining(`Creating the database in ${template}`), 'Applying 1 migration.']);
  expect(readdirSync(template)).toEqual(['postgres']);
});

test('a first start on a full disk says so', ({ skip }) => {
  const dataDir = mkdtempSync(join(scratch, 'small-'));
  const script = 'mount -t tmpfs -o size=100k tmpfs "$0" && exec "$@"';
  const onSmallDisk = (...command) => spawnSync('unshare', ['-rm', 'sh', '-c', script, dataDir, ...command]);
  skip(onSmallDisk('true').status !== 0, 'needs a mount namespace');
  const { stderr } = onSmallDisk(process.execPath, join(writerDir, 'writer.js'), dataDir, migrationsDir);
  expect(String(stderr)).toContain('a database cannot be made in it: the disk is full');
});

test('hundreds of simultaneous queries, transactions, failures and rollbacks each get their own rows', async () => {
  const db = await openForTest();
  const bodyOf = (id) => `${id}:${'語x'.repeat(id % 25 === 0 ? 300_000 : id)}`;
  const read = async (from, id) => (await from.select().from(notes).where(eq(notes.id, id)))[0]?.body;
  const insert = (into, id) => into.insert(notes).values({ id, body: bodyOf(id) });
  const echo = db
    .select({ body: sql`${sql.placeholder('body')}::text` })
    .from(sql`(select 1) as one`)
    .prepare('echo');
  const kinds = [
    async (id) => (await db.execute(sql`select ${bodyOf(id)}::text as body`))[0].body,
    async (id) => (await echo.execute({ body: bodyOf(id) }))[0].body,
    (id) => db.transaction((tx) => insert(tx, id).then(() => read(tx, id))),
    async (id) => {
      const undone = db.transaction((tx) => insert(tx, id).then(() => tx.rollback()));
      await expect(undone).rejects.toThrow(TransactionRollbackError);
      return (await read(db, id)) ?? bodyOf(id);
    },
    async (id) => {
      const failure = await db.execute(sql`select ${`bad${id}`}::text::integer`).catch((error) => error);
      expect(failure.cause.message).toContain(`"bad${id}"`);
      expect(isDatabaseUnavailable(failure)).toBe(false);
      return bodyOf(id);
    },
    (id) =>
      db.transaction(async (tx) => {
        await insert(tx, id);
        await expect(tx.transaction((inner) => insert(inner, id))).rejects.toMatchObject({ cause: { code: '23505' } });
        return read(tx, id);
      }),
    async (id) => {
      await expect(db.execute(sql`selec ${id}`)).rejects.toMatchObject({ cause: { code: '42601' } });
      return bodyOf(id);
    },
  ];

  const ids = Array.from({ length: 700 }, (_, id) => id);
  const answers = await Promise.all(ids.map((id) => kinds[id % kinds.length](id)));

  expect(ids.filter((id) => answers[id] !== bodyOf(id))).toEqual([]);
  const stored = await db.select({ id: notes.id }).from(notes).orderBy(notes.id);
  expect(stored.map(({ id }) => id)).toEqual(ids.filter((id) => [2, 5].includes(id % kinds.length)));
});

test('thousands of failed statements do not wear the engine out', async () => {
  const db = await openForTest();
  const failures = await Promise.all(
    Array.from({ length: 4000 }, () => db.$client`select 1 / ${0}::integer`.catch((error) => error.code)),
  );
  expect(new Set(failures)).toEqual(new Set(['22012']));
  expect(await db.select().from(notes)).toEqual([]);
});

test('a connection that drops inside a transaction is rolled back, and the next one works', async () => {
  const db = await openForTest();
  const reserved = await db.$client.reserve();
  await reserved`begin`;
  await reserved`insert into notes values (1, 'never committed')`;
  reserved.release();
  expect(await db.select().from(notes)).toEqual([]);
});

test('an engine whose thread dies is replaced by the next query, with its rows', async () => {
  const engine = new Engine(join(copyOfTemplate(), 'postgres'));
  const client = postgres({
    socket: () => engine.connect(),
    max: 1,
    user: 'postgres',
    database: 'postgres',
    ssl: false,
  });
  onTestFinished(() => client.end().then(() => engine.stop()));
  await client`insert into notes values (1, 'kept')`;
  await (await engine.start()).terminate();
  await expect.poll(() => client`select body from notes`).toEqual([{ body: 'kept' }]);
});

test('a directory in use is refused, and kill -9 frees it with every committed row and no half transaction', async () => {
  const dataDir = copyOfTemplate();
  let committed = 0;
  for (let round = 0; round < 2; round++) {
    const writer = startWriter(dataDir);
    onTestFinished(writer.kill);
    await expect.poll(() => writer.committed).toBeGreaterThan(committed + 20);
    await expect(open(dataDir)).rejects.toThrow(`Another Freshet is using the data directory ${dataDir}`);
    await writer.kill();
    committed = writer.committed;
  }

  const db = await openForTest(dataDir);
  const [rows] = await db.select({ count: count(), balance: sql`sum(id)`.mapWith(Number) }).from(notes);
  expect(rows.count).toBeGreaterThanOrEqual(committed * 2);
  expect(rows.balance).toBe(0);
});

test('of many that lock a directory at once, however long its path, no two succeed', async () => {
  const dir = mkdtempSync(join(scratch, 'long-'.repeat(40)));
  const attempts = await Promise.all(Array.from({ length: 8 }, () => lockDirectory(dir)));
  const winners = attempts.filter(Boolean);
  expect(winners).toHaveLength(1);
  await winners[0]();
  expect(readdirSync(dir)).toEqual([]);
});

test('maintenance vacuums and analyses a table that has churned, and takes a checkpoint', async () => {
  const db = await openForTest();
  const checkpoint = async () => (await db.execute('select checkpoint_lsn from pg_control_checkpoint()'))[0];
  const before = await checkpoint();
  await db.execute(`insert into notes select n, 'x' from generate_series(1, 1000) as n`);
  await db.delete(notes).where(sql`id > 400`);

  // The engine publishes its counters about once a second.
  await expect
    .poll(async () => {
      await maintain(db.$client);
      return db.execute(`select n_dead_tup, reltuples from pg_stat_user_tables join pg_class on oid = relid
        where vacuum_count > 0 and analyze_count > 0`);
    })
    .toEqual([{ n_dead_tup: '0', reltuples: 400 }]);
  expect(await checkpoint()).not.toEqual(before);
});

test("PostgreSQL's fsync at each commit reaches the system", async () => {
  const engine = await startPglite(join(copyOfTemplate(), 'postgres'), { syncs: true, onLog() {} });
  onTestFinished(() => engine.close());
  const fsync = vi.spyOn(fs, 'fsyncSync');
  syncBuiltinESMExports();
  for (const id of [1, 2, 3]) await engine.exec(`insert into notes values (${id}, 'safe')`);
  await engine.exec('select from notes');
  expect(fsync).toHaveBeenCalledTimes(3);
  fsync.mockRestore();
  syncBuiltinESMExports();
});

test('the log stays short under churn', async () => {
  const dataDir = copyOfTemplate();
  const db = await openForTest(dataDir);
  const sinceCheckpoint = async () =>
    (await db.execute('select (pg_current_wal_lsn() - redo_lsn)::int as bytes from pg_control_checkpoint()'))[0].bytes;
  // Each round logs 40 MB.
  for (let round = 0; round < 5; round++) {
    await db.execute(`select pg_logical_emit_message(true, '', repeat('x', 1000000)) from generate_series(1, 40)`);
    await expect.poll(sinceCheckpoint).toBeLessThan(1e6);
  }
  const segments = readdirSync(join(dataDir, 'postgres/pg_wal')).filter((name) => /^\d/.test(name));
  expect(segments.length * 16).toBeLessThan(150);
});

test('data from a newer release is refused, and the directory is released', async () => {
  const dataDir = copyOfTemplate();
  await expect(open(dataDir, { migrationsDir: writeMigrations(scratch) })).rejects.toThrow('a newer release');
  expect(readdirSync(dataDir)).toEqual(['postgres']);
});

test('a damaged directory, or a file in its place, gets one sentence', async () => {
  const dataDir = copyOfTemplate();
  writeFileSync(join(dataDir, 'postgres/global/pg_control'), 'damaged');
  for (const path of [dataDir, join(dataDir, 'postgres/PG_VERSION')]) {
    const error = await open(path).catch((failure) => failure);
    expect(error).toBeInstanceOf(DatabaseStartError);
    expect(error.message).toMatch(/^Cannot open the data directory .+\.$/);
  }
});

test('a directory of another major version is refused with the remedy, and left as it was', async () => {
  const dataDir = copyOfTemplate();
  writeFileSync(join(dataDir, 'postgres/PG_VERSION'), '17\n');
  const remedy = /made by PostgreSQL 17.*"freshet backup" with the release of Freshet that last used it/;
  await expect(open(dataDir)).rejects.toThrow(remedy);
  await expect(writeBackup({ url: undefined, dataDir, migrationsDir }, join(dataDir, 'file'))).rejects.toThrow(remedy);
  expect(readdirSync(dataDir)).toEqual(['postgres']);
});
