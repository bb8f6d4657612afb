import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { appendFile, chmod, chown, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import postgres from 'postgres';
import { listenOnLoopback } from './publisher.ts';

export interface PostgresServer {
  /** The superuser's URL for the `postgres` database. */
  url: string;
  dataDir: string;
  /** `fast` disconnects clients and shuts down cleanly; `immediate` is a crash, which the next start recovers from. */
  stop(mode?: 'fast' | 'immediate'): Promise<void>;
  /** Starts again, on the same port and with the same data. */
  start(): Promise<void>;
  /** Suspends every process of the server, as a stalled disk or machine would. Gives the way to resume them. */
  freeze(): () => void;
  remove(): Promise<void>;
}

const DEBIAN_ROOT = '/usr/lib/postgresql';
const PATH = (process.env.PATH ?? '').split(delimiter);

/** Debian keeps servers in /usr/sbin, which is not on a user's PATH. */
export const findProgram = (name: string) => ['/usr/sbin', ...PATH].map((dir) => join(dir, name)).find(existsSync);

/** The directory of PostgreSQL's server programs: Debian's newest, or else the first on PATH. */
export function findPostgres(): string | undefined {
  const versions = existsSync(DEBIAN_ROOT) ? readdirSync(DEBIAN_ROOT).sort((a, b) => Number(b) - Number(a)) : [];
  const dirs = [...versions.map((version) => join(DEBIAN_ROOT, version, 'bin')), ...PATH];
  return dirs.find((dir) => ['initdb', 'pg_ctl', 'postgres'].every((program) => existsSync(join(dir, program))));
}

/** A throwaway server on a free loopback port. `settings` go into postgresql.conf; the rest are PostgreSQL's defaults. */
export async function startPostgres(settings: Record<string, string | number> = {}): Promise<PostgresServer> {
  const bin = findPostgres();
  if (!bin) throw new Error('PostgreSQL is not installed: initdb is neither in /usr/lib/postgresql nor on PATH.');
  const dir = await mkdtemp(join(tmpdir(), 'freshet-postgres-'));
  const data = join(dir, 'data');
  const log = join(dir, 'log');
  const owner = unprivilegedOwner();
  if (owner) await chown(dir, owner.uid, owner.gid);
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(bin, program), ['--pgdata', data, ...args], { ...owner, cwd: dir, env: { LC_ALL: 'C' } });

  const port = await freePort();
  await run('initdb', '--username=postgres', '--auth=trust', '--encoding=UTF8', '--no-locale', '--no-sync');
  const all = { listen_addresses: '127.0.0.1', port, unix_socket_directories: '', ...settings };
  await appendFile(
    join(data, 'postgresql.conf'),
    Object.entries(all)
      .map(([name, value]) => `${name} = '${value}'\n`)
      .join(''),
  );

  const server: PostgresServer = {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    dataDir: data,
    async start() {
      await run('pg_ctl', 'start', '--wait', '--log', log).catch(async (cause) => {
        throw new Error(`PostgreSQL did not start:\n${await readFile(log, 'utf8')}`, { cause });
      });
    },
    async stop(mode = 'fast') {
      if (existsSync(join(data, 'postmaster.pid'))) await run('pg_ctl', 'stop', '--wait', '--mode', mode);
    },
    freeze() {
      const postmaster = Number.parseInt(readFileSync(join(data, 'postmaster.pid'), 'utf8'), 10);
      process.kill(postmaster, 'SIGSTOP');
      const children = execFileSync('pgrep', ['-P', String(postmaster)], { encoding: 'utf8' }).match(/\d+/g) ?? [];
      for (const child of children) process.kill(Number(child), 'SIGSTOP');
      const frozen = [...children.map(Number), postmaster];
      return () => {
        for (const pid of frozen.splice(0)) process.kill(pid, 'SIGCONT');
      };
    },
    async remove() {
      await server.stop('immediate');
      await rm(dir, { recursive: true, force: true });
    },
  };
  await server.start();
  return server;
}

/** Runs statements on a server as it is, without migrating it, and gives the last one's rows. */
export async function administer(url: string, ...statements: string[]) {
  const client = postgres(url, { max: 1, onnotice: () => {} });
  try {
    let rows: postgres.Row[] = [];
    for (const statement of statements) rows = await client.unsafe(statement);
    return rows;
  } finally {
    await client.end();
  }
}

export const dropDatabase = (url: string, name: string) =>
  administer(url, `drop database if exists ${name} with (force)`);

/** PostgreSQL and PgBouncer refuse to run as root. */
export function unprivilegedOwner(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync('id', [flag, 'postgres'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

/** A loopback port that nothing was listening on a moment ago. */
export async function freePort(): Promise<number> {
  const server = createServer();
  const { port } = new URL(await listenOnLoopback(server));
  await once(server.close(), 'close');
  return Number(port);
}

export const findPgBouncer = () => findProgram('pgbouncer');

/** A throwaway PgBouncer in front of every database of the server at `serverUrl`. `settings` go into its ini file. */
export async function startPgBouncer(serverUrl: string, settings: Record<string, string | number> = {}) {
  const program = findPgBouncer();
  if (!program) throw new Error('PgBouncer is not installed: it is neither in /usr/sbin nor on PATH.');
  const dir = await mkdtemp(join(tmpdir(), 'freshet-pgbouncer-'));
  await chmod(dir, 0o755);
  const url = new URL(serverUrl);
  const all = {
    listen_addr: '127.0.0.1',
    listen_port: await freePort(),
    unix_socket_dir: '',
    auth_type: 'any',
    pool_mode: 'transaction',
    max_client_conn: 500,
    ...settings,
  };
  const lines = [
    '[databases]',
    `* = host=${url.hostname} port=${url.port} user=${url.username}`,
    '[pgbouncer]',
    ...Object.entries(all).map(([name, value]) => `${name} = ${value}`),
  ];
  await writeFile(join(dir, 'pgbouncer.ini'), lines.join('\n'));

  const child = spawn(program, ['pgbouncer.ini'], { ...unprivilegedOwner(), cwd: dir, stdio: 'pipe' });
  const closed = once(child, 'close');
  await new Promise<void>((resolve, reject) => {
    let lastLine = '';
    createInterface(child.stderr).on('line', (line) => {
      lastLine = line;
      if (line.includes('process up')) resolve();
    });
    closed.then(() => reject(new Error(`PgBouncer did not start: ${lastLine}`)), reject);
  });

  url.port = String(all.listen_port);
  return {
    url: url.href,
    async remove(): Promise<void> {
      child.kill('SIGKILL');
      await closed;
      await rm(dir, { recursive: true, force: true });
    },
  };
}
