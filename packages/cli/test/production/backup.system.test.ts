import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { clientsOf, embeddedDatabase, rss, serverDatabase, startFreshet, startPublisher } from '@freshet/testkit';
import postgres from 'postgres';
import { expect, onTestFinished } from 'vitest';
import { run, start } from '../command.ts';
import { deploy, eventually, storedTitles, testOnPostgres } from './deployment.ts';
import { range } from './publishers.ts';

const SETTINGS = {
  FRESHET_ADMIN_TOKEN: 'the-admin-token',
  FRESHET_PUBLIC_URL: 'http://127.0.0.1',
  FRESHET_STORIES: 'off',
};

function scratchDir() {
  const dir = mkdtempSync(join(tmpdir(), 'freshet-backup-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}

async function succeed(args: string[], env) {
  const { code, stderr } = await run(args, env);
  expect(code, stderr).toBe(0);
}

testOnPostgres(
  'data goes from the embedded database to a pooled server and back, and gives the same answers',
  async () => {
    const site = await startPublisher();
    const embedded = await embeddedDatabase();
    onTestFinished(embedded.remove);
    const first = await startFreshet({ ...SETTINGS, ...embedded.env });
    const entries = range(40).map((n) => ({ title: `Post ${n}`, guid: `${n}`, image: `${site.origin}/${n}.jpg` }));
    const { key } = await clientsOf(first.url, SETTINGS.FRESHET_ADMIN_TOKEN, 'alice').accounts.createApiKey({});
    await clientsOf(first.url, key).collector.addFeedLink({
      url: site.serve('/feed', rss(entries)),
      channels: ['News'],
    });

    async function lastAnswersOf(freshet) {
      const alice = clientsOf(freshet.url, key);
      const answers = {
        links: (await alice.collector.listFeedLinks({})).feedLinks,
        items: (await alice.feeds.fetchFeeds({ pageSize: 50, includeContent: true })).items,
        found: (await alice.feeds.fetchFeeds({ query: 'title:7' })).items,
      };
      await freshet.stop();
      return answers;
    }

    const dir = scratchDir();
    const file = join(dir, 'backup');
    expect((await run(['backup', file], embedded.env)).stderr).toContain('Another Freshet is using the data directory');
    const original = await lastAnswersOf(first);
    expect([original.items.length, original.found.length]).toEqual([40, 1]);

    const serverSettings = { DateStyle: 'SQL, DMY', bytea_output: 'escape' };
    const server = { DATABASE_URL: (await deploy({}, { poolMode: 'transaction', serverSettings })).env.DATABASE_URL };
    for (const [from, to] of [
      [embedded.env, server],
      [server, { FRESHET_DATA_DIR: join(dir, 'data') }],
    ]) {
      await succeed(['backup', file], from);
      await succeed(['restore-backup', file], to);
      expect(await lastAnswersOf(await startFreshet({ ...SETTINGS, ...to }))).toEqual(original);
    }
    expect(await run(['restore-backup', file], server)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not empty'),
    });
  },
);

testOnPostgres(
  'a backup of a running server is of one moment, can be interrupted while it waits, and leaves out tables that are not its own',
  async () => {
    const { postgres: server } = await deploy({}, { poolMode: '' });
    const site = await startPublisher();
    const freshet = await startFreshet({ DATABASE_URL: server.url });
    const addPost = (title: string) => freshet.add(site.serve(`/${title}`, rss([{ title, guid: title }])));
    await addPost('Before');
    const other = postgres(server.url);
    onTestFinished(() => other.end());
    await other`create table orders as select 1 as id`;

    const file = join(scratchDir(), 'backup');
    const waiting = async () => (await other`select from pg_stat_activity where query ^@ 'lock table "'`).length;
    const { backup } = await other.begin(async (tx) => {
      await tx`lock table image_proxy_cache`;
      const backup = succeed(['backup', file], freshet.env);
      await eventually(waiting).toBe(1);

      const interrupted = start(['backup', file], freshet.env);
      await eventually(waiting).toBe(2);
      interrupted.child.kill('SIGINT');
      await expect.poll(() => interrupted.child.exitCode).toBe(1);
      expect((await interrupted.ended).stderr).toContain('No backup was written: it was interrupted.');

      await addPost('During');
      return { backup };
    });
    await backup;

    const { env } = await serverDatabase(server.url);
    await succeed(['restore-backup', file], env);
    const restored = await startFreshet(env);
    expect(await storedTitles(restored)).toEqual(['Before']);
    expect(await restored.db.execute(`select to_regclass('orders') as orders`)).toEqual([{ orders: null }]);

    // Once a migration has rewritten a table, an earlier snapshot sees none of its rows.
    const { overtaken } = await other.begin(async (tx) => {
      await tx`alter table items add column added float8 default random()`;
      const overtaken = run(['backup', file], freshet.env);
      await eventually(waiting).toBe(1);
      return { overtaken };
    });
    expect(await overtaken).toMatchObject({ code: 1, stderr: expect.stringContaining('rewritten') });
  },
);

testOnPostgres(
  'a restore and a new key are refused while Freshet runs, whose later secrets would be lost',
  async () => {
    const { env } = await deploy(SETTINGS, { poolMode: '' });
    const freshet = await startFreshet(env);
    const file = join(scratchDir(), 'backup');
    await succeed(['backup', file], env);
    const keys = () => freshet.db.execute('select xmin::text from data_keys');
    const before = await keys();
    for (const args of [['restore-backup', file], ['rekey']]) {
      expect.soft(await run(args, env)).toMatchObject({ code: 1, stderr: expect.stringContaining('stop every copy') });
    }
    expect(await keys()).toEqual(before);

    await freshet.stop();
    await succeed(['restore-backup', file], env);
  },
);
