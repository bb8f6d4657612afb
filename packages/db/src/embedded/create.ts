import { execFile } from 'node:child_process';
import { mkdtemp, open, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import initdb from './initdb.ts?thread';

const DRAFT_PREFIX = 'postgres.new';

/** Built beside its place and then renamed, so that a first start cut off half way leaves no half a database. */
export async function createCluster(clusterDir: string): Promise<void> {
  const dataDir = dirname(clusterDir);
  const draft = await mkdtemp(join(dataDir, DRAFT_PREFIX));
  try {
    // In a process of its own, since it takes 600 MB and not even a thread's end gives all of that back.
    await promisify(execFile)(process.execPath, ['--liftoff-only', initdb, draft]).catch((cause) => {
      throw new Error(`a database cannot be made in it: ${cause.stdout || cause.signal || cause.code}`, { cause });
    });
    await rename(draft, clusterDir);
    if (process.platform !== 'win32') await syncFolder(dataDir);
  } finally {
    // An earlier start's draft may still be being written, if that start was killed a moment ago.
    const drafts = (await readdir(dataDir)).filter((name) => name.startsWith(DRAFT_PREFIX));
    await Promise.allSettled(drafts.map((name) => rm(join(dataDir, name), { recursive: true })));
  }
}

async function syncFolder(path: string): Promise<void> {
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}
