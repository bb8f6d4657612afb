// Fails if packages, or the folders within one, import each other in a circle. Types count; tests do not.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';

const IMPORT = /(?:\bfrom |^import |\bimport\()'((?:\.|@freshet\/)[^']*)'/gm;

const tracked = (pattern) =>
  execFileSync('git', ['ls-files', `:(glob)*/${pattern}`], { encoding: 'utf8' }).match(/.+/g) ?? [];

const packageDirs = new Map(
  tracked('*/package.json').map((file) => [JSON.parse(readFileSync(file, 'utf8')).name, posix.dirname(file)]),
);

function resolveImport(file, specifier) {
  if (specifier.startsWith('.')) return posix.join(posix.dirname(file), specifier);
  return `${packageDirs.get(specifier.split('/', 2).join('/'))}/src`;
}

/** The two packages, or the two files or folders side by side, in which the paths part ways. Folders end in a slash. */
function siblings(...paths) {
  const [from, to] = paths.map((path) => path.match(/[^/]+\/?/g));
  const depth = Math.max(from.findIndex((part, index) => part !== to[index]) + 1, 2);
  return [from, to].map((parts) => parts.slice(0, depth).join(''));
}

/** For each package, folder or file: what it imports, with one example of each. */
const imports = new Map();
for (const file of tracked('*/src/**/*.ts*').filter((name) => !name.endsWith('.test.ts'))) {
  for (const [, specifier] of readFileSync(file, 'utf8').matchAll(IMPORT)) {
    const [from, to] = siblings(file, resolveImport(file, specifier));
    if (!imports.has(from)) imports.set(from, new Map());
    if (from !== to) imports.get(from).set(to, `${file} imports ${specifier}`);
  }
}

/** The imports on the shortest way from `start` back to itself, if there is one. */
function cycleThrough(start) {
  const ways = new Map([[start, []]]);
  for (const [node, way] of ways) {
    for (const [next, example] of imports.get(node) ?? []) {
      if (next === start) return [...way, example];
      if (!ways.has(next)) ways.set(next, [...way, example]);
    }
  }
}

for (const folder of [...imports.keys()].filter((node) => node.endsWith('/'))) {
  const cycle = cycleThrough(folder);
  if (!cycle) continue;
  console.error(`${folder} is in an import cycle:\n  ${cycle.join('\n  ')}`);
  process.exitCode = 1;
}
