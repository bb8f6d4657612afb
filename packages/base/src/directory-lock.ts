import { createHash, randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, readdir, realpath, rm, symlink } from 'node:fs/promises';
import { connect, createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { codeOf } from './errors.ts';

export type Unlock = () => Promise<void>;

const LOCK_NAME = /^lock-[0-9a-f]{8}$/;
/** Two processes that start together may each see the other and step back, so each tries a few times. */
const ATTEMPTS = 4;

/**
 * Keeps other processes out of `dir`, or gives undefined if one has it. The lock is a listening socket, which the system
 * closes however its process ends; a process id could be reused, and a heartbeat would mistake a suspended process for
 * a dead one.
 */
export async function lockDirectory(dir: string): Promise<Unlock | undefined> {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const unlock = await (process.platform === 'win32' ? lockByPipe(dir) : lockBySocket(dir));
    if (unlock) return unlock;
    await setTimeout(randomInt(10, 100));
  }
  return undefined;
}

/** Listens first and looks for rivals second, so that of two processes at least one sees the other. */
async function lockBySocket(dir: string): Promise<Unlock | undefined> {
  // A socket's path is limited to about 100 bytes, so the directory is reached through a short link.
  const scratch = await mkdtemp(join(tmpdir(), 'freshet-'));
  const shortDir = join(scratch, 'd');
  try {
    await symlink(dir, shortDir);
    const own = `lock-${randomBytes(4).toString('hex')}`;
    const server = await listen(join(shortDir, own));
    const unlock = async () => {
      server.close();
      await rm(join(dir, own), { force: true });
    };
    for (const rival of (await readdir(dir)).filter((name) => name !== own && LOCK_NAME.test(name))) {
      if (await isListening(join(shortDir, rival))) return unlock().then(() => undefined);
      await rm(join(dir, rival), { force: true });
    }
    return unlock;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function lockByPipe(dir: string): Promise<Unlock | undefined> {
  const name = createHash('sha256')
    .update(await realpath(dir))
    .digest('hex');
  try {
    const server = await listen(`\\\\.\\pipe\\freshet-${name}`);
    return async () => void server.close();
  } catch (error) {
    if (codeOf(error) === 'EADDRINUSE') return undefined;
    throw error;
  }
}

async function listen(path: string): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen({ path, writableAll: true }), 'listening');
  return server;
}

async function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    return true;
  } catch (error) {
    return !['ECONNREFUSED', 'ENOENT', 'ENOTSOCK'].includes(codeOf(error) ?? '');
  } finally {
    socket.destroy();
  }
}
