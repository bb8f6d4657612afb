import { join } from 'node:path';
import { importBundled } from '../../scripts/bundle.mjs';

const at = (path) => join(import.meta.dirname, path);
const { fit } = await importBundled(at('src/fitting/fit.ts'), at('node_modules/.cache/fit'));

const [folder] = process.argv.slice(2);
if (folder) {
  console.log(await fit(folder, at('../content/src/articles/gen/fitted.ts')));
} else {
  console.error(
    'Usage: npm run fit -- FOLDER\nFOLDER has each page as NAME.html or NAME.html.gz, and its text as NAME.txt.',
  );
  process.exitCode = 2;
}
