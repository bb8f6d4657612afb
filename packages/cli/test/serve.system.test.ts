import { exec } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { embeddedDatabase, testDatabaseEnv } from '../../testkit/src/database.ts';
import { freePort } from '../../testkit/src/postgres.ts';
import { startBlog } from './blog.ts';
import { jsonLines, run, SERVER_ENV, serve, start } from './command.ts';

async function databaseForTest(make = testDatabaseEnv) {
  const { env, remove } = await make();
  onTestFinished(remove);
  return env;
}

async function serveForTest(env, ...args) {
  const server = await serve(env, ...args);
  onTestFinished(() => server.stop('SIGKILL'));
  return server;
}

function scratchForTest() {
  const dir = mkdtempSync(join(tmpdir(), 'freshet-cli-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}

test('a restart keeps the data, and a watch goes on across it', async () => {
  const env = { ...(await databaseForTest()), FRESHET_PORT: String(await freePort()) };
  const blog = await startBlog();
  onTestFinished(blog.close);
  const first = await serveForTest(env);
  const watch = start(['watch'], env);
  onTestFinished(() => watch.stop());
  await expect.poll(() => watch.output.stderr).toContain('Watching');
  await run(['add', blog.feed('Blog', [{ title: 'Before' }]).url], env);
  expect((await first.stop('SIGTERM')).code).toBe(0);

  const second = await serveForTest(env);
  await run(['add', blog.feed('Blog', [{ title: 'After' }]).url], env);
  expect(jsonLines((await run(['items', '--json'], env)).stdout).map(({ title }) => title)).toEqual([
    'After',
    'Before',
  ]);
  await expect.poll(() => watch.output.stdout).toMatch(/^\S+ {2}Blog: Before\n\S+ {2}Blog: After\n$/);
  expect(watch.output.stderr).toContain('Connected again.');
  expect((await second.stop('SIGINT')).code).toBe(0);
});

test('the printed call works when pasted, and no token is printed', async () => {
  const tokens = { FRESHET_ADMIN_TOKEN: 'admin-secret', FRESHET_READ_TOKEN: 'read-secret' };
  const server = await serveForTest({ ...(await databaseForTest()), ...tokens });
  const [line] = /npx .*/.exec(server.output.stderr);
  const { stdout } = await promisify(exec)(line, { env: { ...process.env, ...tokens } });
  expect(JSON.parse(stdout)).toHaveProperty('watchCursor');

  const asReader = { FRESHET_URL: server.url, FRESHET_READ_TOKEN: 'read-secret' };
  expect(await run(['items'], asReader)).toMatchObject({ code: 0 });
  expect(await run(['collect'], asReader)).toMatchObject({ code: 1, stderr: expect.stringContaining('admin token') });
  expect(await run(['collect'], { ...asReader, ...tokens })).toMatchObject({ code: 0 });
  expect(await run(['items', '--server', server.url])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('FRESHET_READ_TOKEN'),
  });
  expect(JSON.stringify(await server.stop())).not.toContain('-secret');
});

test('a call that is stuck on a publisher does not keep SIGTERM from a clean exit', async () => {
  const silent = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
  await once(silent, 'listening');
  onTestFinished(() => void silent.close());
  const limits = { FRESHET_SHUTDOWN_TIMEOUT: '1s', FRESHET_FEED_TIMEOUT: '1h' };
  const server = await serveForTest({ ...(await databaseForTest()), ...limits });
  const adding = run(['add', `http://127.0.0.1:${silent.address().port}/feed`, '--server', server.url]);
  await once(silent, 'connection');

  expect((await server.stop('SIGTERM')).code).toBe(0);
  expect((await adding).code).toBe(1);
});

test.each(['FRESHET_PORT', 'FRESHET_COLLECTOR_PORT'])('a busy %s gets one sentence', async (variable) => {
  const squatter = createServer().listen(0, '127.0.0.1');
  await once(squatter, 'listening');
  onTestFinished(() => void squatter.close());
  const { port } = squatter.address();
  const { code, stderr } = await run(['serve'], {
    ...SERVER_ENV,
    ...(await databaseForTest()),
    [variable]: String(port),
  });
  expect(code).toBe(1);
  expect(stderr).toMatch(new RegExp(`(^|\n)freshet: Port ${port} .* already in use.* ${variable} .*\n$`));
});

test('a data directory in use gets one sentence, and is free again after kill -9', async () => {
  const env = await databaseForTest(embeddedDatabase);
  const server = await serveForTest(env, 'collector');
  expect(server.output.stderr).toContain('The embedded database admits one process');
  for (const command of ['serve', 'migrate']) {
    expect(await run([command], { ...SERVER_ENV, ...env })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^freshet: Another Freshet is using the data directory .*\n$/),
    });
  }
  await server.stop('SIGKILL');
  expect(await run(['migrate'], env)).toEqual({ code: 0, stdout: 'The database is up to date.\n', stderr: '' });
});

test.each(['serve', 'migrate'])('%s explains an unreachable database, without its password', async (command) => {
  const DATABASE_URL = `postgres://me:hunter2@127.0.0.1:${await freePort()}/freshet`;
  const outcome = await run([command], { ...SERVER_ENV, DATABASE_URL });
  expect(outcome).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^freshet: Cannot reach PostgreSQL at .*\n$/),
  });
  expect(JSON.stringify(outcome)).not.toContain('hunter2');
});

test('the demo shows every stage, pictures, articles, icons, a story and a podcast, and leaves nothing behind', async () => {
  const TMPDIR = scratchForTest();
  const nowhere = `127.0.0.1:${await freePort()}`;
  const ignored = { DATABASE_URL: `postgres://${nowhere}/mine`, FRESHET_COLLECTOR_URL: `http://${nowhere}` };
  const server = await serveForTest({ ...ignored, TMPDIR, FRESHET_ALLOW_NETWORKS: '' }, '--demo');
  const freshet = (...args) => run([...args, '--server', server.url]);
  const list = async (...args) => jsonLines((await freshet('items', '--limit', 'off', '--json', ...args)).stdout);

  expect(new Set((await list('--max-age', 'off')).map(({ freshness }) => freshness)).size).toBe(6);
  await expect.poll(async () => (await list()).filter(({ thumbnail }) => !thumbnail), { interval: 1000 }).toEqual([]);
  const [item] = await list('--channel', '日本語');
  expect((await fetch(item.ogImageProxyUrl)).headers.get('content-type')).toBe('image/webp');
  const { stdout: article } = await freshet('read', item.id);
  expect(article).toContain('雲海の材料は');
  expect(article).not.toContain('ほかの記事');
  expect(await (await fetch(server.url)).text()).toContain('<title>');

  const stories = async () => (await list('--group-by-story')).filter(({ storySize }) => storySize > 1);
  await expect
    .poll(stories, { interval: 1000 })
    .toMatchObject([{ title: expect.stringContaining('fireball'), storySize: 3 }]);
  const icons = jsonLines((await freshet('links', '--json')).stdout).map(({ iconProxyUrl }) => fetch(iconProxyUrl));
  expect((await Promise.all(icons)).map(({ status }) => status)).toEqual(Array(7).fill(200));
  const [episode] = await list('--channel', 'Podcasts');
  const audio = episode.enclosures.find(({ mediaType }) => mediaType === 'audio/mpeg');
  const rest = await fetch(audio.url, { headers: { range: 'bytes=8000-' } });
  expect([audio.duration, rest.status, (await rest.arrayBuffer()).byteLength]).toEqual(['252s', 206, 1_000_000]);

  expect((await server.stop('SIGINT')).code).toBe(0);
  expect(readdirSync(TMPDIR)).toEqual([]);
}, 180_000);

test('a demo that is interrupted while it starts exits with 0 and leaves nothing behind', async () => {
  const TMPDIR = scratchForTest();
  const server = start(['serve', '--demo'], { ...SERVER_ENV, TMPDIR });
  onTestFinished(() => server.stop('SIGKILL'));
  await expect.poll(() => server.output.stderr).toContain('Creating the database');
  expect((await server.stop('SIGINT')).code).toBe(0);
  expect(readdirSync(TMPDIR)).toEqual([]);
});
