import { execFile } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Code } from '@connectrpc/connect';
import { embeddedDatabase, findPostgres, rss, serverDatabase, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { deploy, eventually, TIMEOUT, testOnPostgres } from './deployment.ts';
import { range } from './publishers.ts';

const SETTINGS = { FRESHET_ADMIN_TOKEN: 'the-admin-token' };
const execute = promisify(execFile);

/** Makes one of everything that has an id, with `count` items. Gives the ids, and the cursor after them. */
async function makeHistory(freshet, name: string, count = 1) {
  const site = await startPublisher();
  const entries = range(count).map((n) => ({ title: name, guid: `${n}` }));
  const { id } = await freshet.add(site.serve(`/${name}`, rss(entries)));
  const { items, watchCursor } = await freshet.feeds.fetchFeeds({ feedLinkIds: [id] });
  const { apiKey } = await freshet.accounts.createApiKey({});
  const { webhook } = await freshet.webhooks.createWebhook({ url: `${site.origin}/hook`, query: 'nothing' });
  const ids = [`link ${id}`, `key ${apiKey.id}`, `webhook ${webhook.id}`, ...items.map((item) => `item ${item.id}`)];
  return { ids, cursor: watchCursor };
}

async function firstNews(freshet, cursor: string) {
  for await (const { items } of freshet.feeds.watchFeeds({ cursor })) if (items.length > 0) return items[0].title;
}

/** `freshet` has gone back to just after `kept`. Its log is then made to pass the place where `lost` ended. */
async function expectLost(freshet, kept, lost) {
  const after = await makeHistory(freshet, 'After', 20);
  expect(after.ids.filter((id) => [...kept.ids, ...lost.ids].includes(id))).toEqual([]);
  await expect(firstNews(freshet, lost.cursor)).rejects.toMatchObject({ code: Code.OutOfRange });
  await expect(freshet.feeds.markRead({ watchCursor: lost.cursor })).rejects.toMatchObject({ code: Code.OutOfRange });
  expect(await firstNews(freshet, kept.cursor)).toBe('After');
}

testOnPostgres('ids stay small until a pg_dump is loaded, and then no lost id or cursor comes back', async () => {
  const { postgres: server } = await deploy({}, { poolMode: '' });
  const [original, restored] = [(await serverDatabase(server.url)).env, (await serverDatabase(server.url)).env];
  const first = await startFreshet({ ...SETTINGS, ...original });
  const kept = await makeHistory(first, 'Kept');
  const dump = join(server.dataDir, '../dump');
  await execute(join(findPostgres(), 'pg_dump'), ['--format=custom', `--file=${dump}`, original.DATABASE_URL]);
  await first.stop();
  const lost = await makeHistory(await startFreshet(first.env), 'Lost');
  expect([...kept.ids, ...lost.ids].join()).toBe('link 1,key 1,webhook 1,item 1,link 2,key 2,webhook 2,item 2');

  await execute(join(findPostgres(), 'pg_restore'), [`--dbname=${restored.DATABASE_URL}`, dump]);
  const [copy] = await Promise.all(range(2).map(() => startFreshet({ ...SETTINGS, ...restored })));
  await expectLost(copy, kept, lost);
  expect(await copy.db.execute('select from change_log_gaps')).toHaveLength(1);
});

testOnPostgres("a running copy notices that its server's files were put back", async () => {
  const { postgres: server } = await deploy({}, { poolMode: '' });
  const freshet = await startFreshet({ ...SETTINGS, DATABASE_URL: server.url });
  async function whileStopped(script: string) {
    await server.stop();
    await execute('sh', ['-c', script], { cwd: join(server.dataDir, '..') });
    await server.start();
    await eventually(() => freshet.items().then(Boolean, () => false)).toBe(true);
  }
  const kept = await makeHistory(freshet, 'Kept');
  await whileStopped('cp -a data copy');
  const lost = await makeHistory(freshet, 'Lost');
  await whileStopped('rm -r data && mv copy data');
  await expectLost(freshet, kept, lost);
  // Background work may have complained of the outages.
  freshet.logs.length = 0;
});

test('a copy of a data directory gives out none of the ids that the original did', { timeout: TIMEOUT }, async () => {
  const { env, remove } = await embeddedDatabase();
  const copy = `${env.FRESHET_DATA_DIR}-copy`;
  onTestFinished(() => remove().then(() => rmSync(copy, { recursive: true })));
  async function runOnce(name: string) {
    const freshet = await startFreshet({ ...SETTINGS, ...env });
    return makeHistory(freshet, name).finally(freshet.stop);
  }
  const kept = await runOnce('Kept');
  expect(kept.ids).toContain('link 1');
  cpSync(env.FRESHET_DATA_DIR, copy, { recursive: true });
  const lost = await runOnce('Lost');
  await expectLost(await startFreshet({ ...SETTINGS, FRESHET_DATA_DIR: copy }), kept, lost);
});

test('a stream that outlives a failover ends as out of range if its place was lost', async () => {
  const freshet = await startFreshet();
  const site = await startPublisher();
  await freshet.add(site.serve('/feed', rss([{ title: 'Lost', guid: 'lost' }])));
  const stream = freshet.feeds.watchFeeds({})[Symbol.asyncIterator]();
  await stream.next();
  await freshet.db.execute(`with gap as (insert into change_log_gaps values (0, 1000))
    update change_log_head set position = 1000`);
  await expect(stream.next()).rejects.toMatchObject({ code: Code.OutOfRange });
});
