import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readSettings, VERSION } from '@freshet/base/settings';
import { readMetrics, startFreshet } from '@freshet/testkit';
import { expect, test } from 'vitest';

const root = resolve(import.meta.dirname, '../../../..');
const read = (path: string) => readFileSync(resolve(root, path), 'utf8');
const docs = readdirSync(resolve(root, 'docs')).filter((name) => name.endsWith('.md'));
const pages = ['README.md', ...docs.map((name) => `docs/${name}`)];
const rows = [...read('docs/settings.md').matchAll(/^\| `(DATABASE_URL|FRESHET_\w+)` \| (.*?) \| (.*) \|$/gm)];

/** Every variable that the settings code looks for. */
function variablesRead(): string[] {
  const names = new Set<string>();
  readSettings(new Proxy({}, { get: (_, name) => void names.add(String(name)) }));
  return [...names].sort();
}

function takesOff(variable: string): boolean {
  try {
    // The cutoff can be off only when the retention is.
    const settings = readSettings({ FRESHET_RETENTION: 'off', [variable]: 'off' });
    const unlimited = Object.values(settings).filter((value) => value === Infinity);
    return variable === 'FRESHET_RETENTION' || unlimited.length > 1;
  } catch {
    return false;
  }
}

test('the settings page has a row for every setting, and for nothing else', () => {
  expect(rows.map(([, variable]) => variable).sort()).toEqual(variablesRead());
});

test('the defaults on the page are the real ones', () => {
  const defaults = rows.map(([, variable, cell]) => [variable, /^`(.*)`$/.exec(cell)?.[1].replace('VERSION', VERSION)]);
  expect(readSettings(Object.fromEntries(defaults))).toEqual(readSettings({}));
});

test('the page says of exactly the right limits that they take off', () => {
  const said = rows.filter(([, , , text]) => text.includes('Takes `off`')).map(([, variable]) => variable);
  expect(said.sort()).toEqual(variablesRead().filter(takesOff));
});

test('no page and no Docker file names a setting that does not exist', () => {
  const notOfTheServer = [
    'FRESHET_URL',
    'FRESHET_ADDRESS',
    'FRESHET_TOKEN',
    'FRESHET_TEST_DATABASE_URL',
    'FRESHET_TEST_FULL',
  ];
  const known = [...variablesRead(), ...notOfTheServer];
  const named = [...pages, 'Dockerfile', 'compose.yaml'].flatMap((path) => read(path).match(/FRESHET_\w+/g) ?? []);
  expect(named.filter((variable) => !known.includes(variable))).toEqual([]);
});

test('every link between pages leads to a file, and to a heading in it', () => {
  const anchorsOf = (path: string) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...pages, 'CHANGELOG.md'].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      const exists = existsSync(resolve(root, target)) && (!anchor || anchorsOf(target).includes(anchor));
      return exists ? [] : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});

test('the monitoring page names every metric, and no other', async () => {
  const { feedsUrl, collectorUrl } = await startFreshet({ FRESHET_WEBSUB: 'on' });
  const texts = await Promise.all([feedsUrl, collectorUrl].map(async (url) => (await readMetrics(url)).text));
  expect(new Set(read('docs/monitoring.md').match(/freshet_\w+/g))).toEqual(
    new Set(texts.join('').match(/(?<=# TYPE )freshet_\w+/g)),
  );
});
