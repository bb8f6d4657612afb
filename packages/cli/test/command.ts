import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { expect, vi } from 'vitest';

/** `npm test` builds it first. */
export const BUILT_COMMAND = resolve(import.meta.dirname, '../../../dist/freshet.js');

/** Starts the built command with no settings but those in `env`. */
export function start(args: string[], env = {}, input = '', command = BUILT_COMMAND) {
  const child = spawn(process.execPath, [command, ...args], { env: { PATH: process.env.PATH, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => Object.assign(output, { [name]: output[name] + text }));
  }
  child.stdin.on('error', () => {}).end(input);
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return ended;
  };
  return { child, output, ended, stop };
}

/** Leaves out the lines that say what is being waited for, since only a slow moment prints them. */
export async function run(args: string[], env = {}, input = '') {
  const ended = await start(args, env, input).ended;
  return { ...ended, stderr: ended.stderr.replace(/^\w+ing .*…\n/gm, '') };
}

/** Free ports, loopback publishers allowed, and nothing polled or throttled unless a test asks. */
export const SERVER_ENV = {
  FRESHET_PORT: '0',
  FRESHET_COLLECTOR_PORT: '0',
  FRESHET_ALLOW_NETWORKS: '127.0.0.1',
  FRESHET_POLL_INTERVAL: 'off',
  FRESHET_HOST_RATE_COLLECT: 'off',
};

/** Runs `freshet serve` until it says that it is ready. */
export const serve = (env, ...args: string[]) => whenReady(start(['serve', ...args], { ...SERVER_ENV, ...env }));

export async function whenReady(server) {
  const isSettled = () => server.output.stderr.includes(' curl ') || server.child.exitCode !== null;
  try {
    await vi.waitUntil(isSettled, { timeout: 110_000 });
    expect(server.output.stderr).toContain('Freshet is ready.');
  } catch (error) {
    await server.stop('SIGKILL');
    throw error;
  }
  return { ...server, url: /(http:\S+?)\/freshet\.v1\./.exec(server.output.stderr)?.[1] };
}

export function jsonLines(text: string) {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
