import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { readSettings, VERSION } from '@freshet/settings';
import { startFreshet } from '@freshet/testkit';
import { expect, test } from 'vitest';

const read = (path: string) => readFileSync(resolve(import.meta.dirname, '../../../..', path), 'utf8');
const page = read('docs/operations.md');
const rows = [...page.matchAll(/^\| `(DATABASE_URL|FRESHET_\w+)` \| (.*?) \| (.*) \|$/gm)];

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

test('the operations page has a row for every setting, and for nothing else', () => {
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

test.each(['docs/operations.md', 'docs/databases.md', 'Dockerfile', 'compose.yaml'])(
  '%s names no setting that does not exist',
  (path) => {
    expect(variablesRead()).toEqual(expect.arrayContaining(read(path).match(/FRESHET_\w+/g)));
  },
);

test('the page names every metric, and no other', async () => {
  const { feedsUrl, collectorUrl } = await startFreshet();
  const texts = await Promise.all([feedsUrl, collectorUrl].map(async (url) => (await fetch(`${url}/metrics`)).text()));
  expect(new Set(page.match(/freshet_\w+/g))).toEqual(new Set(texts.join('').match(/(?<=# TYPE )freshet_\w+/g)));
});
