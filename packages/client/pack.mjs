// Runs before and after `npm pack`. The workspace's manifest points at source and at pnpm's catalog, and npm
// understands neither, so the tarball is given a manifest of its own for as long as packing takes.
import { copyFile, readFile, rename, writeFile } from 'node:fs/promises';
import { buildClient } from './build.mjs';

const at = (path) => new URL(path, import.meta.url);
const readJson = async (path) => JSON.parse(await readFile(at(path), 'utf8'));
const KEPT_MANIFEST = 'node_modules/workspace-package.json';

const restore = () => rename(at(KEPT_MANIFEST), at('package.json'));

async function prepare() {
  const wasInterrupted = !(await readJson('package.json')).scripts.prepack;
  if (wasInterrupted) await restore();
  const { name, version, description, type, sideEffects, dependencies } = await readJson('package.json');
  const { license, engines } = await readJson('../../package.json');
  for (const dependency of Object.keys(dependencies)) {
    dependencies[dependency] = `^${(await readJson(`node_modules/${dependency}/package.json`)).version}`;
  }
  await buildClient();
  await copyFile(at('../../LICENSE'), at('dist/LICENSE'));
  const packed = {
    name,
    version,
    description,
    license,
    type,
    sideEffects,
    engines,
    dependencies,
    private: true,
    files: ['dist'],
    exports: { types: './dist/types/client/src/index.d.ts', default: './dist/index.js' },
    scripts: { postpack: 'node pack.mjs restore' },
  };
  await copyFile(at('package.json'), at(KEPT_MANIFEST));
  await writeFile(at('package.json'), `${JSON.stringify(packed, null, 2)}\n`);
}

await (process.argv[2] === 'restore' ? restore() : prepare());
