import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { clientsOf, picture, rss, startPublisher, testDatabaseEnv } from '@freshet/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from './command.ts';

/** For each package that Freshet is built on, functions that run only when it does its job. */
const JOBS = {
  got: ['_makeRequest', 'addTimeout', 'publishRedirect'],
  'decompress-response': ['handleContentEncoding'],
  '@connectrpc/connect-node': ['nodeRequestHandler'],
  '@connectrpc/connect': ['invokeUnaryImplementation'],
  '@bufbuild/protobuf': ['fromBinary', 'toBinary'],
  feedparser: ['handleItem'],
  'drizzle-orm': ['buildSelectQuery'],
  postgres: ['DataRow'],
  'p-limit': ['enqueue'],
};

/** esbuild heads the code of each file with its path. */
const FILE_HEADING = /^\/\/ (?:\S*node_modules\/((?:@[^/]+\/)?[^/]+))?\S*\.[cm]?[jt]s$/gm;

/** The names of the functions that ran, by package, from V8's record of the process and its threads. */
function functionsThatRan(coverageFolder: string) {
  const ran = {};
  const records = readdirSync(coverageFolder).map((name) =>
    JSON.parse(readFileSync(join(coverageFolder, name), 'utf8')),
  );
  for (const { url, functions } of records.flatMap(({ result }) => result)) {
    if (!/\/dist\/[^/]+\.js$/.test(url) || url.includes('/node_modules/')) continue;
    const headings = [...readFileSync(new URL(url), 'utf8').matchAll(FILE_HEADING)];
    for (const { functionName, ranges } of functions.filter(({ ranges }) => ranges[0].count > 0)) {
      const [, name = 'freshet'] = headings.findLast(({ index }) => index < ranges[0].startOffset) ?? [];
      // esbuild numbers names that clash.
      ran[name] = (ran[name] ?? new Set()).add(functionName.replace(/^.*\.|\d+$/g, ''));
    }
  }
  return ran;
}

test('each required package does its job in the built command', async () => {
  const coverageFolder = mkdtempSync(join(tmpdir(), 'freshet-coverage-'));
  onTestFinished(() => rmSync(coverageFolder, { recursive: true }));
  const [database, site] = await Promise.all([testDatabaseEnv(), startPublisher()]);
  onTestFinished(database.remove);
  const server = await serve({ ...database.env, FRESHET_ENRICH: 'off', NODE_V8_COVERAGE: coverageFolder });
  onTestFinished(async () => void (await server.stop()));

  const { body } = rss([{ title: 'Heron', image: site.serve('/a.jpg', await picture()) }]);
  const location = site.serve('/feed', { headers: { 'content-encoding': 'gzip' }, body: gzipSync(body) });
  const url = site.serve('/old', { status: 302, headers: { location } });
  const { items } = await clientsOf(server.url).collector.addFeedLink({ url });
  expect(items).toMatchObject([{ title: 'Heron' }]);
  expect((await fetch(items[0].ogImageProxyUrl)).status).toBe(200);
  await server.stop();

  const ran = functionsThatRan(coverageFolder);
  const idle = Object.entries(JOBS).flatMap(([name, jobs]) =>
    jobs.filter((job) => !ran[name]?.has(job)).map((job) => `${name}: ${job}`),
  );
  expect(idle).toEqual([]);
});
