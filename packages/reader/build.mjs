import { cp, readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const at = (path) => fileURLToPath(new URL(path, import.meta.url));

/** The page's policy allows no fonts. Temml's has only script capitals and primes, which the system's fonts have too. */
const withoutTemmlFont = {
  name: 'without-temml-font',
  setup: ({ onLoad }) =>
    onLoad({ filter: /Temml-Local\.css$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replace(/@font-face\s*{[^}]*}/, ''),
      loader: 'css',
    })),
};

/** Writes the page into `outDir` as flat files that name each other only by relative URL. */
export async function buildReader(outDir) {
  await cp(at('public'), outDir, { recursive: true });
  const common = {
    outdir: outDir,
    bundle: true,
    minify: true,
    target: ['chrome123', 'firefox121', 'safari17.5'],
    logLevel: 'warning',
  };
  await build({
    ...common,
    entryPoints: { reader: at('src/main.tsx'), 'service-worker': at('src/service-worker.ts') },
    jsx: 'automatic',
    jsxImportSource: 'preact',
    format: 'iife',
    plugins: [withoutTemmlFont],
  });
  // A module of its own, which only an article with TeX loads.
  await build({ ...common, entryPoints: { temml: fileURLToPath(import.meta.resolve('temml')) }, format: 'esm' });
}
