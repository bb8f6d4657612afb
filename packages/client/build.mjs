import { execFile } from 'node:child_process';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';

const here = fileURLToPath(new URL('.', import.meta.url));
const dist = join(here, 'dist');

/** Writes dist/: one module and its types, with the workspace's private packages folded in. */
export async function buildClient() {
  await rm(dist, { recursive: true, force: true });
  await Promise.all([bundle(), declareTypes()]);
}

async function bundle() {
  const { dependencies } = JSON.parse(await readFile(join(here, 'package.json'), 'utf8'));
  await build({
    absWorkingDir: here,
    entryPoints: ['src/index.ts'],
    outdir: dist,
    bundle: true,
    format: 'esm',
    platform: 'neutral',
    target: 'es2023',
    external: Object.keys(dependencies),
    logLevel: 'warning',
  });
}

async function declareTypes() {
  const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));
  await promisify(execFile)(process.execPath, [join(typescript, 'bin/tsc'), '-p', join(here, 'tsconfig.build.json')]);

  // Outside the workspace `@freshet/proto` resolves to nothing, so such imports point at the copies just written.
  const types = join(dist, 'types');
  const names = await readdir(types, { recursive: true });
  for (const file of names.filter((name) => name.endsWith('.d.ts')).map((name) => join(types, name))) {
    const root = relative(dirname(file), types).replaceAll('\\', '/');
    const text = await readFile(file, 'utf8');
    const localPath = (_import, _quote, name, module = 'index') => `'${root}/${name}/src/${module}.ts'`;
    await writeFile(file, text.replace(/(['"])@freshet\/(\w+)(?:\/(\w+))?\1/g, localPath));
  }
}
