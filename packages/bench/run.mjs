// Node 20 cannot run TypeScript, so the harness is bundled first. Beside this package's dependencies, since jsdom
// cannot be bundled.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundleProgram, replaceFile } from '../../scripts/bundle.mjs';

const cache = join(import.meta.dirname, 'node_modules/.cache/bench');
await replaceFile(join(cache, 'package.json'), '{ "type": "module" }');
await bundleProgram(join(import.meta.dirname, 'src/main.ts'), join(cache, 'bench.js'));

const { main } = await import(pathToFileURL(join(cache, 'bench.js')).href);
process.exit(await main(process.argv.slice(2), join(import.meta.dirname, '../../dist/freshet.js')));
