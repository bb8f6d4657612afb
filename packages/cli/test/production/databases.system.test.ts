import { execFileSync } from 'node:child_process';
import { Code } from '@connectrpc/connect';
import {
  administer,
  clientsOf,
  embeddedDatabase,
  rss,
  startFreshet,
  startPostgres,
  startPublisher,
} from '@freshet/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { jsonLines, run, SERVER_ENV, serve } from '../command.ts';
import { deploy, eventually, startCopy, storedTitles, TIMEOUT, testOnPostgres } from './deployment.ts';
import { range } from './publishers.ts';

async function publishFeeds(count: number) {
  const site = await startPublisher();
  const date = new Date().setMilliseconds(0);
  return {
    date,
    urls: range(count).map((n) => site.serve(`/${n}`, rss([{ title: `Post ${n}`, guid: `${n}`, date }]))),
  };
}

const UNUSUAL_DEFAULTS = {
  DateStyle: 'SQL, DMY',
  IntervalStyle: 'sql_standard',
  TimeZone: 'Asia/Kathmandu',
  bytea_output: 'escape',
  default_transaction_isolation: 'repeatable read',
};

for (const [way, poolMode] of [
  ['directly', ''],
  ['through a session pooler', 'session'],
  ['through a transaction pooler', 'transaction'],
]) {
  testOnPostgres(`a server's own date style and isolation level make no difference, ${way}`, async () => {
    const { env } = await deploy({}, { poolMode, serverSettings: UNUSUAL_DEFAULTS });
    const freshet = await startFreshet({ DATABASE_URL: env.DATABASE_URL });
    const { date, urls } = await publishFeeds(12);
    await Promise.all(urls.map((url) => freshet.add(url)));
    await Promise.all(range(30).map(() => freshet.db.execute('update change_log_head set position = position')));
    for (const items of await Promise.all(range(30).map(() => freshet.items()))) {
      expect(items.map(({ publishedAt }) => Number(publishedAt.seconds) * 1000)).toEqual(urls.map(() => date));
    }
  });
}

testOnPostgres('a role with no right to create is told the cure, and then lives in a schema of its own', async () => {
  const { postgres: server } = await deploy({}, { poolMode: '' });
  await administer(server.url, 'create role tenant login', 'revoke all on schema public from public');
  const env = { DATABASE_URL: server.url.replace('postgres@', 'tenant@') };
  const { code, stderr } = await run(['migrate'], env);
  expect(code).toBe(1);

  await administer(server.url, /"(CREATE SCHEMA .*?)"/.exec(stderr)[1]);
  const { urls } = await publishFeeds(1);
  const first = await startFreshet(env);
  await first.add(urls[0]);
  await first.stop();
  const schemas = await administer(server.url, 'select distinct schemaname from pg_stat_user_tables');
  expect(schemas).toEqual([{ schemaname: 'tenant' }]);

  // Another Freshet in the same database shares nothing with it.
  expect(await (await startFreshet({ DATABASE_URL: server.url })).items()).toEqual([]);
  expect(await storedTitles(await startFreshet(env))).toEqual(['Post 0']);
});

testOnPostgres("a host's web roles get no right to Freshet's tables, and keep those to the application's", async () => {
  const { postgres: server } = await deploy({}, { poolMode: '' });
  await administer(
    server.url,
    'create role anon',
    'alter default privileges grant all on tables to anon, public',
    'alter default privileges grant all on sequences to anon',
    'create table orders (id integer)',
  );
  const openToAnon = async () =>
    (
      await administer(
        server.url,
        `select relname from pg_class where oid >= 16384 and case relkind
          when 'r' then has_table_privilege('anon', oid, 'select, insert, update, delete, truncate')
          when 'S' then has_sequence_privilege('anon', oid, 'usage, select, update') end`,
      )
    ).map(({ relname }) => relname);

  const env = { DATABASE_URL: server.url };
  await (await startFreshet(env)).stop();
  expect(await openToAnon()).toEqual(['orders']);

  // As in a database that an earlier release made, or that a dump was loaded into.
  await administer(server.url, 'grant all on secrets, api_keys, api_keys_id_seq to anon with grant option');
  await startFreshet(env);
  expect(await openToAnon()).toEqual(['orders']);
});

testOnPostgres('after a failover, writes move to the server that takes them, and none is not ready', async () => {
  const [first, second] = await Promise.all([startPostgres({ fsync: 'off' }), startPostgres({ fsync: 'off' })]);
  for (const server of [first, second]) onTestFinished(server.remove);
  const setReadOnly = (server, value) =>
    administer(server.url, `alter system set default_transaction_read_only = ${value}`, 'select pg_reload_conf()');
  await run(['migrate'], { DATABASE_URL: second.url });
  await setReadOnly(second, 'on');
  const copy = await startCopy({
    DATABASE_URL: first.url.replace(/\/postgres$/, `,${new URL(second.url).host}/postgres`),
  });
  const { urls } = await publishFeeds(12);
  await copy.subscribe(urls.slice(0, 1));
  await Promise.all(range(20).map(() => copy.items()));

  await setReadOnly(first, 'on');
  await eventually(() => copy.statusOf('/readyz')).toBe(503);
  await expect(copy.subscribe(urls)).rejects.toMatchObject({ code: Code.Unavailable });

  await setReadOnly(second, 'off');
  await eventually(() => copy.statusOf('/readyz')).toBe(200);
  await Promise.all(urls.map((url) => copy.collector.addFeedLink({ url })));
  expect(await administer(second.url, 'select from items')).toHaveLength(12);
});

for (const poolMode of ['', 'transaction']) {
  testOnPostgres(
    `a frozen server${poolMode && ' behind a pooler'} fails calls without their time-out, and not metrics`,
    async () => {
      const deployment = await deploy({}, { poolMode });
      // With no time-out at all, only noticing the freeze can end a call.
      const copy = await startCopy({ DATABASE_URL: `${deployment.env.DATABASE_URL}?statement_timeout=0` });
      await copy.collector.addFeedLink({ url: (await publishFeeds(1)).urls[0] });
      // A scrape gives the last figures when new ones take over a second.
      await eventually(() => copy.metric('freshet_feed_links')).toBe(1);

      const thaw = deployment.postgres.freeze();
      onTestFinished(thaw);
      const ended = [];
      const read = copy.items().catch((error) => ended.push(error.code));
      ended.push(`${await copy.metric('freshet_feed_links')} link`);
      await read;
      expect(ended).toEqual(['1 link', Code.Unavailable]);
      await expect(copy.items()).rejects.toMatchObject({ code: Code.Unavailable });
      expect(await copy.statusOf('/readyz')).toBe(503);
      expect(copy.output.stdout).toContain('the database has stopped answering');

      thaw();
      await eventually(() => storedTitles(copy)).toEqual(['Post 0']);
    },
  );
}

test.runIf(process.platform === 'linux')(
  'an embedded database that cannot write its log says why, fails calls, and recovers with all that it had stored',
  { timeout: TIMEOUT },
  async () => {
    const database = await embeddedDatabase();
    onTestFinished(database.remove);
    const server = await serve({ ...SERVER_ENV, ...database.env, FRESHET_ENRICH: 'off' });
    onTestFinished(() => server.stop('SIGKILL'));
    const { feeds, collector } = clientsOf(server.url);
    const titles = async () => (await feeds.fetchFeeds({})).items.map(({ title }) => title).sort();
    const { urls } = await publishFeeds(2);
    await collector.addFeedLink({ url: urls[0] });

    // Filling a real disk needs the right to mount one. A limit on file size fails the same writes.
    const limitFiles = (bytes) => execFileSync('prlimit', [`--pid=${server.child.pid}`, `--fsize=${bytes}:`]);
    limitFiles(0);
    await expect(collector.addFeedLink({ url: urls[1] })).rejects.toMatchObject({ code: Code.Unavailable });
    await expect(titles()).rejects.toMatchObject({ code: Code.Unavailable });
    expect((await fetch(`${server.url}/readyz`)).status).toBe(503);
    expect(jsonLines(server.output.stdout)).toContainEqual(
      expect.objectContaining({
        level: 'error',
        msg: expect.stringMatching(/has stopped: could not write.*File too large/),
      }),
    );

    limitFiles('unlimited');
    await eventually(titles).toEqual(['Post 0']);
    await collector.addFeedLink({ url: urls[1] });
    expect(await titles()).toEqual(['Post 0', 'Post 1']);
  },
);
