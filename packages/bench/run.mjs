import { join } from 'node:path';
import { importBundled } from '../../scripts/bundle.mjs';

const at = (path) => join(import.meta.dirname, path);
// Beside this package's dependencies, since jsdom cannot be bundled.
const { main } = await importBundled(at('src/main.ts'), at('node_modules/.cache/bench'));
process.exit(await main(process.argv.slice(2), at('../../dist/freshet.js')));
