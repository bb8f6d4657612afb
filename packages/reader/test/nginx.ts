import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findProgram, freePort } from '@freshet/testkit';
import { expect, onTestFinished } from 'vitest';

export const findNginx = () => findProgram('nginx');

/** An nginx that forwards what is under `prefix` without it, until the test ends. */
export async function startNginx(prefix: string, upstreamPort: number) {
  const [dir, port] = await Promise.all([mkdtemp(join(tmpdir(), 'freshet-nginx-')), freePort()]);
  const tempPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  const config = `
    daemon off; master_process off; pid nginx.pid; events {}
    http {
      ${tempPaths.join(' ')} access_log off;
      server {
        listen 127.0.0.1:${port};
        location ${prefix}/ { proxy_pass http://127.0.0.1:${upstreamPort}/; proxy_http_version 1.1; proxy_buffering off; }
        location / { access_log strays.log; return 404; }
      }
    }`;
  await writeFile(join(dir, 'nginx.conf'), config);
  const child = spawn(findNginx(), ['-p', dir, '-c', 'nginx.conf', '-e', 'error.log'], { stdio: 'ignore' });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await closed;
    await rm(dir, { recursive: true });
  });
  // It writes this once it is listening.
  await expect.poll(() => existsSync(join(dir, 'nginx.pid'))).toBe(true);
  return {
    url: `http://127.0.0.1:${port}${prefix}`,
    /** The log of requests that missed the prefix. */
    strays: () => readFile(join(dir, 'strays.log'), 'utf8'),
  };
}
