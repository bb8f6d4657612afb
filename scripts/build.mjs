// Builds dist/. Every file is replaced by a rename, so a Freshet that is running from there keeps working.
import { mkdtemp, readdir, readFile, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { buildClient } from '../packages/client/build.mjs';
import { buildReader } from '../packages/reader/build.mjs';
import { bundleProgram, nodeBundle, replaceFile } from './bundle.mjs';
import { licencesOf } from './licences.mjs';

/** A command that started just before this build may be about to load the last build's chunks. */
const LEFTOVER_GRACE_MS = 60_000;

const root = resolve(import.meta.dirname, '..');
const dist = join(root, 'dist');

async function buildPage() {
  const draft = await mkdtemp(join(tmpdir(), 'freshet-reader-'));
  try {
    await buildReader(draft);
    for (const name of await readdir(draft)) {
      await replaceFile(join(dist, 'reader', name), await readFile(join(draft, name)));
    }
  } finally {
    await rm(draft, { recursive: true });
  }
}

function writeLicences() {
  const bundled = ['cli', 'reader'].map((name) => join(root, 'packages', name));
  return replaceFile(join(dist, 'THIRD-PARTY-LICENSES.txt'), licencesOf(bundled, nodeBundle.external));
}

async function removeFilesOlderThan(time) {
  for (const name of await readdir(dist, { recursive: true })) {
    const info = await stat(join(dist, name)).catch(() => undefined);
    if (info?.isFile() && info.mtimeMs < time) await rm(join(dist, name), { force: true });
  }
}

// On standard error, since `npm pack` prints the tarball's name on standard output.
console.error('Building the freshet command, the reader page and the client.');
const startedAt = Date.now();
await Promise.all([
  bundleProgram(join(root, 'packages/cli/src/main.ts'), join(dist, 'freshet.js')),
  buildPage(),
  buildClient(),
  writeLicences(),
]);
await removeFilesOlderThan(startedAt - LEFTOVER_GRACE_MS);
