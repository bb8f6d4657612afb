// Node 20 cannot run TypeScript, so the program is bundled first.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { nodeBundle } from '../../scripts/bundle.mjs';

const outfile = join(import.meta.dirname, 'node_modules/.cache/fit.mjs');
await build({ ...nodeBundle, entryPoints: [join(import.meta.dirname, 'src/fitting/fit.ts')], outfile });
const { fit } = await import(pathToFileURL(outfile).href);

const [folder] = process.argv.slice(2);
if (folder) {
  console.log(await fit(folder, join(import.meta.dirname, '../content/src/articles/gen/fitted.ts')));
} else {
  console.error(
    'Usage: npm run fit -- FOLDER\nFOLDER has each page as NAME.html or NAME.html.gz, and its text as NAME.txt.',
  );
  process.exitCode = 2;
}
