import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { build } from 'esbuild';
import { defineConfig } from 'vitest/config';
import { nodeBundle, THREAD_SUFFIX } from './scripts/bundle.mjs';

/** Node 20 cannot start a thread from TypeScript, so each thread is bundled from today's source. */
const threads = {
  name: 'threads',
  enforce: 'pre',
  async load(id) {
    if (!id.endsWith(THREAD_SUFFIX)) return;
    const source = id.slice(0, -THREAD_SUFFIX.length);
    const folder = resolve(import.meta.dirname, 'node_modules/.cache/threads');
    const file = resolve(folder, `${basename(source, '.ts')}.mjs`);
    const { outputFiles } = await build({ ...nodeBundle, entryPoints: [source], write: false });
    mkdirSync(folder, { recursive: true });
    // Renamed into place, since another test run may be starting a thread from it.
    writeFileSync(`${file}.${process.pid}`, outputFiles[0].contents);
    renameSync(`${file}.${process.pid}`, file);
    return `export default ${JSON.stringify(file)};`;
  },
};

export default defineConfig({
  plugins: [threads],
  resolve: { alias: { '@freshet/testkit': resolve(import.meta.dirname, 'packages/testkit/src/index.ts') } },
  test: {
    include: ['{packages,services}/*/{src,test}/**/*.test.ts'],
    // Tests spend much of their time waiting, so even two cores keep two files going.
    maxWorkers: '100%',
    // A worker keeps its imports and its databases from one file to the next.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
    setupFiles: ['packages/testkit/src/file-setup.ts'],
    globalSetup: ['packages/testkit/src/global-setup.ts'],
    // Starting and stopping servers makes much short-lived garbage.
    execArgv: ['--max-semi-space-size=64'],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
