import { cp } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const at = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Writes the page into `outDir` as flat files that name each other only by relative URL. */
export async function buildReader(outDir) {
  await cp(at('public'), outDir, { recursive: true });
  await build({
    entryPoints: { reader: at('src/main.tsx'), 'service-worker': at('src/service-worker.ts') },
    outdir: outDir,
    bundle: true,
    jsx: 'automatic',
    jsxImportSource: 'preact',
    minify: true,
    format: 'iife',
    target: ['chrome123', 'firefox121', 'safari17.5'],
    logLevel: 'warning',
  });
}
