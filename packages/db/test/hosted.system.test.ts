import { execFileSync } from 'node:child_process';
import { chmodSync, chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  findPgBouncer,
  findPostgres,
  type PostgresServer,
  serverDatabase,
  startPgBouncer,
  startPostgres,
  unprivilegedOwner,
} from '@freshet/testkit';
import { sql } from 'drizzle-orm';
import postgres from 'postgres';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { isDatabaseUnavailable, isStatementTimeout, openDatabase } from '../src/open.ts';
import { CREATE_NOTES, notes, writeMigrations } from './notes.ts';

const scratch = mkdtempSync(join(tmpdir(), 'freshet-db-'));
const migrationsDir = writeMigrations(scratch, CREATE_NOTES);
afterAll(() => rmSync(scratch, { recursive: true }));

async function open(url: string) {
  const { db, close } = await openDatabase({ url, dataDir: scratch, poolSize: 4, migrationsDir });
  onTestFinished(close);
  return db;
}

const isInstalled = Boolean(process.env.CI || (findPostgres() && findPgBouncer()));

describe.runIf(isInstalled)('behind PgBouncer', () => {
  let server: PostgresServer;
  beforeAll(async () => {
    server = await startPostgres({ fsync: 'off' });
    return server.remove;
  });

  async function pooledUrl(settings) {
    const pooler = await startPgBouncer((await serverDatabase(server.url)).env.DATABASE_URL, settings);
    onTestFinished(pooler.remove);
    return pooler.url;
  }

  const preparedCount = async (db) => {
    const echo = db
      .select({ value: sql`${sql.placeholder('value')}::integer` })
      .from(sql`(select) as one`)
      .prepare('echo');
    const values = Array.from({ length: 200 }, (_, value) => value);
    const answers = await Promise.all(values.map((value) => echo.execute({ value })));
    expect(answers.map(([{ value }]) => value)).toEqual(values);
    return (await db.execute('select from pg_prepared_statements')).length;
  };

  test('statements are prepared on a direct connection, and not where sessions are shared', async () => {
    expect(await preparedCount(await open(server.url))).toBe(1);
    expect(await preparedCount(await open(await pooledUrl({ default_pool_size: 2 })))).toBe(0);
  });

  test.each(['session', 'transaction'])('in %s mode, statements and idle transactions are limited', async (mode) => {
    const url = await pooledUrl({ pool_mode: mode });
    const db = await open(`${url}?statement_timeout=500&idle_in_transaction_session_timeout=2s`);
    await Promise.all([
      expect(db.execute('select pg_sleep(50)')).rejects.toSatisfy(isStatementTimeout),
      expect(db.transaction((tx) => tx.execute('select pg_sleep(50)'))).rejects.toSatisfy(isStatementTimeout),
      expect(db.transaction(() => new Promise(() => {}))).rejects.toSatisfy(isDatabaseUnavailable),
    ]);
    expect(await db.execute(`select from pg_stat_activity where wait_event = 'PgSleep'`)).toHaveLength(0);
    expect(await db.select().from(notes)).toEqual([]);
  });

  test("no setting is left behind for the pooler's other clients", async () => {
    const url = await pooledUrl({ default_pool_size: 1 });
    const db = await open(url);
    expect(await db.transaction((tx) => tx.execute('show statement_timeout'))).toEqual([{ statement_timeout: '30s' }]);
    const other = postgres(url, { prepare: false });
    onTestFinished(() => other.end());
    expect(await other`select name from pg_settings where source = 'session' and name ~ 'timeout|jit|path'`).toEqual(
      [],
    );
  });
});

describe.runIf(isInstalled)('on a server with TLS', () => {
  const file = (name: string) => join(scratch, name);
  const base = { url: '' };

  function selfSign(name: string, commonName: string) {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', file(`${name}.key`)];
    const certificate = ['-x509', '-subj', `/CN=${commonName}`, '-out', file(`${name}.crt`)];
    execFileSync('openssl', ['req', ...key, ...certificate], { stdio: 'pipe' });
  }

  beforeAll(async () => {
    selfSign('server', 'localhost');
    selfSign('client', 'certified');
    const owner = unprivilegedOwner();
    if (owner) chownSync(file('server.key'), owner.uid, owner.gid);
    chmodSync(scratch, 0o755);
    const rules = [
      'host all postgres 127.0.0.1/32 trust',
      'hostssl all secure 127.0.0.1/32 trust',
      'hostnossl all clear 127.0.0.1/32 trust',
      'hostssl all certified 127.0.0.1/32 cert',
      'host all guarded 127.0.0.1/32 scram-sha-256',
    ];
    writeFileSync(file('hba'), rules.join('\n'));
    writeFileSync(file('passwords'), '*:*:*:guarded:hunter2\n', { mode: 0o600 });
    const server = await startPostgres({
      fsync: 'off',
      hba_file: file('hba'),
      ssl: 'on',
      ssl_cert_file: file('server.crt'),
      ssl_key_file: file('server.key'),
      ssl_ca_file: file('client.crt'),
    });
    const admin = postgres(server.url);
    for (const role of ['secure', 'clear', 'certified', 'guarded']) {
      await admin.unsafe(`create role ${role} superuser login password 'hunter2'`);
    }
    await admin.end();
    base.url = server.url;
    return server.remove;
  });

  /** `authority` is `user@host`. Gives `TLS`, `cleartext` or the refusal. */
  async function outcome(authority: string, query: string, env = {}) {
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    try {
      const db = await open(`${base.url.replace('postgres@127.0.0.1', authority)}?${query}`);
      const [{ ssl }] = await db.execute('select ssl from pg_stat_ssl where pid = pg_backend_pid()');
      return ssl ? 'TLS' : 'cleartext';
    } catch (error) {
      return error.message;
    }
  }

  const [trusted, stranger] = [file('server.crt'), file('client.crt')];
  test.each([
    ['TLS is preferred', 'postgres@127.0.0.1', '', {}, /^TLS$/],
    ['a server that demands TLS gets it', 'secure@127.0.0.1', '', {}, /^TLS$/],
    ['a server that forbids TLS gets cleartext', 'clear@127.0.0.1', '', {}, /^cleartext$/],
    ['disable is obeyed', 'postgres@127.0.0.1', 'sslmode=disable', { PGSSLMODE: 'require' }, /^cleartext$/],
    ['allow starts in the clear', 'postgres@127.0.0.1', 'sslmode=allow', {}, /^cleartext$/],
    ['allow falls back on TLS', 'secure@127.0.0.1', 'sslmode=allow', {}, /^TLS$/],
    ['require never falls back', 'clear@127.0.0.1', '', { PGSSLMODE: 'require' }, /no pg_hba.conf entry/],
    [
      'require checks a root that it is given',
      'secure@127.0.0.1',
      'sslmode=require',
      { PGSSLROOTCERT: stranger },
      /not trusted/,
    ],
    ['verify-ca ignores the name', 'secure@127.0.0.1', 'sslmode=verify-ca', { PGSSLROOTCERT: trusted }, /^TLS$/],
    [
      'verify-full checks the name',
      'secure@127.0.0.1',
      `sslmode=verify-full&sslrootcert=${trusted}`,
      {},
      /does not match/,
    ],
    [
      'verify-full reads PGSSLROOTCERT',
      'secure@localhost',
      'sslmode=verify-full&hostaddr=127.0.0.1',
      { PGSSLROOTCERT: trusted },
      /^TLS$/,
    ],
    ['verify-full without a root names the cure', 'secure@localhost', 'sslmode=verify-full', {}, /PGSSLROOTCERT/],
    [
      'a client certificate is sent',
      'certified@127.0.0.1',
      '',
      { PGSSLCERT: stranger, PGSSLKEY: file('client.key') },
      /^TLS$/,
    ],
    [
      'a password file is read',
      'guarded@127.0.0.1',
      `passfile=${file('passwords')}&channel_binding=require`,
      {},
      /^TLS$/,
    ],
    ['a missing root is named', 'secure@127.0.0.1', '', { PGSSLROOTCERT: file('absent') }, /cannot be used.*absent/],
    ['a mistyped mode is refused', 'secure@127.0.0.1', 'sslmode=required', {}, /sslmode must be one of/],
    ['a mistyped parameter is named', 'secure@127.0.0.1', 'keepalive=1', {}, /parameter "keepalive"/],
    [
      "libpq's other parameters are accepted",
      'secure@127.0.0.1',
      'keepalives=1&keepalives_idle=30&keepalives_interval=10&keepalives_count=5&tcp_user_timeout=9000&connect_timeout=10' +
        '&gssencmode=disable&sslcompression=0&client_encoding=LATIN1&fallback_application_name=x&target_session_attrs=any',
      {},
      /^TLS$/,
    ],
  ])('%s', async (_, authority, query, env, expected) => {
    expect(await outcome(authority, query, env)).toMatch(expected);
  });
});
