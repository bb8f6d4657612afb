import { readFileSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

const root = resolve(import.meta.dirname, '..');
const manifest = JSON.parse(readFileSync(resolve(root, 'package.json'), 'utf8'));

export const THREAD_SUFFIX = '?thread';

/** esbuild options for code that runs in Node. Only the root's dependencies, which carry binaries, stay outside. */
export const nodeBundle = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'esm',
  external: Object.keys(manifest.dependencies),
  // Its main file is UMD, whose calls of `require` esbuild cannot follow.
  alias: { 'jsonc-parser': resolve(root, 'packages/content/node_modules/jsonc-parser/lib/esm/main.js') },
  // Bundled CommonJS packages require Node's built-in modules.
  banner: {
    js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
  },
  logLevel: 'warning',
};

/** prom-client loads OpenTelemetry's API for exemplars, which Freshet never turns on. */
const withoutExemplars = {
  name: 'without-exemplars',
  setup(plugin) {
    plugin.onResolve({ filter: /^@opentelemetry\/api$/ }, ({ path, importer }) =>
      importer.includes('prom-client') ? { namespace: 'unused', path } : undefined,
    );
    plugin.onLoad({ namespace: 'unused', filter: /./ }, () => ({ contents: '' }));
  },
};

/** Bundles the program `entry` as `outFile`, with its threads and lazily imported chunks beside it. */
export async function bundleProgram(entry, outFile) {
  const outdir = dirname(outFile);
  const outputs = [];

  async function bundle(options) {
    const shared = { absWorkingDir: root, outdir, plugins: [threads, withoutExemplars], write: false };
    const { outputFiles } = await build({ ...nodeBundle, ...shared, ...options });
    outputs.push(...outputFiles);
    return outputFiles;
  }

  const threads = {
    name: 'threads',
    setup(plugin) {
      plugin.onResolve({ filter: /\?thread$/ }, ({ path, resolveDir }) => ({
        namespace: 'thread',
        path: resolve(resolveDir, path.slice(0, -THREAD_SUFFIX.length)),
      }));
      plugin.onLoad({ namespace: 'thread', filter: /./ }, async ({ path }) => {
        const [file] = await bundle({ entryPoints: [path] });
        const url = `new URL(${JSON.stringify(basename(file.path))}, import.meta.url)`;
        return { contents: `import { fileURLToPath } from 'node:url'; export default fileURLToPath(${url});` };
      });
    },
  };

  await bundle({ entryPoints: { [basename(outFile, '.js')]: entry }, splitting: true, chunkNames: 'chunk-[hash]' });
  // The entry goes last, so that it never names a file that is not there yet.
  for (const { path, contents } of outputs.sort((a, b) => (a.path === outFile) - (b.path === outFile))) {
    await replaceFile(path, contents, path === outFile ? 0o755 : 0o644);
  }
}

/** Imports TypeScript, which Node 20 cannot run, by way of a bundle in `dir`. */
export async function importBundled(entry, dir) {
  await replaceFile(resolve(dir, 'package.json'), '{ "type": "module" }');
  await bundleProgram(entry, resolve(dir, 'main.js'));
  return import(pathToFileURL(resolve(dir, 'main.js')).href);
}

/** Writes and then renames, so that a program reading `path` gets the old file or the new, never half of one. */
export async function replaceFile(path, contents, mode = 0o644) {
  const draft = `${path}.${process.pid}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, contents, { mode });
  await rename(draft, path);
}
