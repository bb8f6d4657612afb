import { readFileSync } from 'node:fs';

const manifest = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));

export const THREAD_SUFFIX = '?thread';

/** esbuild options for code that runs in Node. Only the root's dependencies, which carry binaries, stay outside. */
export const nodeBundle = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'esm',
  external: Object.keys(manifest.dependencies),
  // Bundled CommonJS packages require Node's built-in modules.
  banner: { js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);" },
  logLevel: 'warning',
};
