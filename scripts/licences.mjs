import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const LICENCE_FILE = /^((un)?licen[cs]e|copying|notice)/i;

/** The licence of every package that those in `dirs` depend on, directly or not, except through `external`. */
export function licencesOf(dirs, external) {
  const notices = [];
  // A set visits what is added while it is being iterated, and visits it once.
  const packages = new Set(dirs);
  for (const dir of packages) {
    const manifest = JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'));
    const bundled = Object.keys(manifest.dependencies ?? {}).filter((name) => !external.includes(name));
    for (const name of bundled) packages.add(locate(name, dir));
    if (!manifest.name.startsWith('@freshet/')) notices.push(notice(manifest, dir));
  }
  return ['Freshet is bundled with code from these packages.\n', ...notices.sort()].join(`\n${'-'.repeat(80)}\n`);
}

function locate(name, from) {
  // Not `require.resolve`: many packages do not export their package.json.
  const folders = createRequire(join(from, 'package.json')).resolve.paths('any-package');
  const dir = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!dir) throw new Error(`${name}, which ${from} needs, is not installed; run npm run setup.`);
  return realpathSync(dir);
}

function notice({ name, version, license = 'see below' }, dir) {
  const texts = readdirSync(dir, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => readFileSync(join(dir, entry.name), 'utf8').trim());
  return `${[`${name} ${version} (${license})`, ...texts].join('\n\n')}\n`;
}
