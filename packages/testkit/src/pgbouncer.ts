import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chmod, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { freePort, unprivilegedOwner } from './postgres.ts';

export function findPgBouncer(): string | undefined {
  const dirs = ['/usr/sbin', ...(process.env.PATH ?? '').split(delimiter)];
  return dirs.map((dir) => join(dir, 'pgbouncer')).find(existsSync);
}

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
