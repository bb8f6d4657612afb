import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sql } from 'drizzle-orm';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { serverDatabase } from '../../testkit/src/database.ts';
import { findPostgres, freePort, type PostgresServer, startPostgres } from '../../testkit/src/postgres.ts';
import { untilAborted } from '../src/client.ts';
import { DatabaseStartError, isDatabaseUnavailable, isStatementTimeout, openDatabase } from '../src/open.ts';
import { CREATE_NOTES, notes, writeMigrations } from './notes.ts';

const scratch = mkdtempSync(join(tmpdir(), 'freshet-db-'));
const migrationsDir = writeMigrations(scratch, CREATE_NOTES);
afterAll(() => rmSync(scratch, { recursive: true }));

async function open(url, options = {}) {
  const { db, close } = await openDatabase({ url, dataDir: scratch, poolSize: 4, migrationsDir, ...options });
  onTestFinished(close);
  return db;
}

async function refusal(url, options) {
  const error = await open(url, options).catch((failure) => failure);
  expect(error).toBeInstanceOf(DatabaseStartError);
  expect(error.message).not.toMatch(/hunter2|\n/);
  return error.message;
}

test('a URL that names no server gets one sentence, without its password', async () => {
  const port = await freePort();
  expect(await refusal(`postgres://me:hunter2@127.0.0.1:${port}/x`)).toContain(
    `127.0.0.1:${port}: nothing is listening`,
  );
  for (const password of ['hunter2/a+b=', 'hunter2?a', '12/hunter2']) {
    expect(await refusal(`postgres://me:${password}@127.0.0.1:${port}/x`)).toContain('write them as %2F and %3F');
  }
  expect(await refusal(`postgres://127.0.0.1:${port}/x?user=me@example.com`)).toContain('nothing is listening');
  expect(await refusal('mysql://me:hunter2@127.0.0.1/x')).toContain('DATABASE_URL must look like');
});

test('a server that never answers is given up on', async () => {
  const silent = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
  await once(silent, 'listening');
  onTestFinished(() => void silent.close());
  expect(await refusal(`postgres://me:hunter2@127.0.0.1:${silent.address().port}/x`)).toContain('no answer within 5s');
});

test("someone else's refused connection is not the database being unavailable", async () => {
  const [cause] = await once(connect(await freePort(), '127.0.0.1'), 'error');
  expect(isDatabaseUnavailable(new Error('fetching a feed', { cause }))).toBe(false);
  expect(isDatabaseUnavailable(undefined)).toBe(false);
});

describe.skipIf(!findPostgres())('on a PostgreSQL server', () => {
  let server: PostgresServer;
  beforeAll(async () => {
    server = await startPostgres({ fsync: 'off' });
    return server.remove;
  });
  const freshUrl = async () => (await serverDatabase(server.url)).env.DATABASE_URL;

  test('copies that start together apply each migration once', async () => {
    const url = await freshUrl();
    const options = { migrationsDir: writeMigrations(scratch, CREATE_NOTES, `insert into notes values (1, 'once')`) };
    const [db] = await Promise.all(Array.from({ length: 6 }, () => open(url, options)));
    expect(await db.select().from(notes)).toEqual([{ id: 1, body: 'once' }]);
    expect(await refusal(url)).toContain('a newer release');
  });

  test('a migration that fails is named and leaves nothing behind', async () => {
    const url = await freshUrl();
    const broken = writeMigrations(scratch, CREATE_NOTES, 'drop table missing');
    expect(await refusal(url, { migrationsDir: broken })).toBe(
      'Cannot migrate the database: table "missing" does not exist.',
    );
    expect(await (await open(url)).select().from(notes)).toEqual([]);
  });

  test('a wrong password, a missing database and a narrow encoding are each explained', async () => {
    const db = await open(await freshUrl());
    await db.execute(`create database latin template template0 encoding 'LATIN1'`);
    await db.execute(`create role me login password 'another'`);
    const [{ hba_file }] = await db.execute('show hba_file');
    writeFileSync(hba_file, 'host all me 127.0.0.1/32 scram-sha-256\nhost all postgres 127.0.0.1/32 trust\n');
    await db.execute('select pg_reload_conf()');
    await expect
      .poll(() => refusal(server.url.replace('postgres@', 'me:hunter2@')))
      .toContain('refused the password of user "me"');
    expect(await refusal(server.url.replace(/postgres$/, 'absent'))).toContain('has no database "absent"');
    expect(await refusal(server.url.replace(/postgres$/, 'latin'))).toContain('encoded in LATIN1');
  });

  test('statements are limited, plans are not compiled, and notices are not printed', async () => {
    const printed = vi.spyOn(console, 'log');
    const db = await open(await freshUrl());
    await db.execute('drop table if exists missing');
    const [settings] = await db.execute(
      `select current_setting('jit') jit, current_setting('statement_timeout') timeout`,
    );
    expect(settings).toEqual({ jit: 'off', timeout: '30s' });
    expect(printed).not.toHaveBeenCalled();

    const impatient = await open(`${await freshUrl()}?statement_timeout=200`);
    await expect(impatient.execute('select pg_sleep(10)')).rejects.toSatisfy(isStatementTimeout);
  });

  test('a running statement is interrupted when its caller leaves', async () => {
    const url = await freshUrl();
    const [db, observer] = [await open(`${url}?statement_timeout=0`), await open(url)];
    const sleepers = () => observer.execute(`select from pg_stat_activity where wait_event = 'PgSleep'`);
    const leaving = new AbortController();
    const sleeping = untilAborted(db, leaving.signal)
      .execute('select pg_sleep(500)')
      .catch((error) => error);
    await expect.poll(sleepers).toHaveLength(1);
    leaving.abort();
    expect(await sleeping).toSatisfy(isStatementTimeout);
    expect(await sleepers()).toHaveLength(0);
  });

  test.each(['fast', 'immediate'])('calls fail as unavailable from a stop (%s) until the start', async (mode) => {
    const db = await open(await freshUrl());
    let resume = () => {};
    const paused = new Promise((resolve) => {
      resume = resolve;
    });
    let begun = 0;
    const interrupted = [() => paused, (tx) => tx.execute('select pg_sleep(20)')].map((wait, id) =>
      db
        .transaction(async (tx) => {
          await tx.insert(notes).values({ id, body: 'before' });
          begun++;
          await wait(tx);
          await tx.insert(notes).values({ id: id + 10, body: 'after' });
        })
        .catch((error) => error),
    );
    await expect.poll(() => begun).toBe(2);

    await server.stop(mode);
    for (const error of await Promise.all(interrupted)) expect(error).toSatisfy(isDatabaseUnavailable);
    for (let attempt = 0; attempt < 3; attempt++) {
      await expect(db.select().from(notes)).rejects.toSatisfy(isDatabaseUnavailable);
      await expect(db.transaction((tx) => tx.select().from(notes))).rejects.toSatisfy(isDatabaseUnavailable);
    }

    await server.start();
    await expect.poll(() => db.select().from(notes)).toEqual([]);
    // The rest of a lost transaction must not run on a new connection, outside any transaction.
    resume();
    expect(await db.transaction((tx) => tx.select().from(notes))).toEqual([]);
  });

  test('restarts under load lose no acknowledged transaction, keep no half of one, and leave no caller waiting', async () => {
    const db = await open(await freshUrl());
    const acknowledged = [];
    const surprises = [];
    let next = 1;
    let running = true;
    const workers = Array.from({ length: 12 }, async () => {
      while (running) {
        const id = next++;
        try {
          await db.transaction(async (tx) => {
            await tx.insert(notes).values({ id, body: 'first' });
            await tx.transaction((inner) => inner.insert(notes).values({ id: -id, body: 'second' }));
          });
          acknowledged.push(id);
          await db.execute(sql`select ${id}::integer`);
        } catch (error) {
          if (!isDatabaseUnavailable(error)) surprises.push(error);
          await new Promise((wake) => setTimeout(wake, 10));
        }
      }
    });
    const progress = (from = acknowledged.length) => expect.poll(() => acknowledged.length).toBeGreaterThan(from + 30);
    for (const mode of ['immediate', 'fast', 'immediate', 'fast']) {
      await progress();
      await server.stop(mode);
      await server.start();
    }
    await progress();
    running = false;
    await Promise.all(workers);

    const stored = new Set((await db.select().from(notes)).map(({ id }) => id));
    expect(surprises).toEqual([]);
    expect(acknowledged.filter((id) => !stored.has(id))).toEqual([]);
    expect([...stored].filter((id) => !stored.has(-id))).toEqual([]);
  });
});
