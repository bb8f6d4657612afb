import { resolve } from 'node:path';
import { openDatabase } from '@freshet/db';
import { clientsOf, findPostgres, opml, QUIET, readMetrics, startPgBouncer, startPostgres } from '@freshet/testkit';
import fc from 'fast-check';
import { test as anyTest, expect, onTestFinished } from 'vitest';
import { jsonLines, serve } from '../command.ts';

const migrationsDir = resolve(import.meta.dirname, '../../../../migrations');

/** These tests assert order and counts, never speed, so their limits leave room for a busy machine. */
export const TIMEOUT = 240_000;

export const eventually = (read) => expect.poll(read, { timeout: TIMEOUT / 3, interval: 500 });

/** A test that needs a PostgreSQL server. CI must have one, so there it fails instead of being skipped. */
export function testOnPostgres(name: string, body: () => Promise<void>) {
  anyTest(name, { timeout: TIMEOUT }, ({ skip }) => {
    skip(!process.env.CI && !findPostgres(), 'needs a PostgreSQL server: install one, or put initdb on PATH');
    return body();
  });
}

/** The same numbers on every run. */
export const seeded = (count: number, min: number, max: number) =>
  fc.sample(fc.noBias(fc.integer({ min, max })), { seed: 1, numRuns: count });

/** One `freshet serve` process, until the test ends. It may log no error but that its database is down. */
export async function startCopy(env, ...args: string[]) {
  const copy = await serve({ ...QUIET, ...env }, ...args);
  const { feeds, collector, items } = clientsOf(copy.url);
  onTestFinished(async () => {
    const errors = jsonLines((await copy.stop('SIGKILL')).stdout).filter(({ level }) => level === 'error');
    expect(errors.filter(({ msg }) => !msg.endsWith('the database cannot be read'))).toEqual([]);
  });

  return {
    ...copy,
    feeds,
    collector,
    items,
    /** Adds links that are due at once, without fetching them. */
    subscribe: (urls: string[]) => collector.importOpml({ opml: opml(urls) }),
    statusOf: async (path: string) => (await fetch(copy.url + path, { method: 'HEAD' })).status,
    /** A metric of this process's collector, summed over its labels. */
    async metric(name: string) {
      const [, url] = /Collector +(\S+)/.exec(copy.output.stderr);
      return (await readMetrics(url)).sum(name);
    },
  };
}

export const storedTitles = async (copy) => (await copy.items()).map(({ title }) => title).sort();

export const pollCounts = (copies) => Promise.all(copies.map((copy) => copy.metric('freshet_polls_total')));
export const totalPolls = async (copies) => (await pollCounts(copies)).reduce((sum, count) => sum + count);

/** Runs statements on the database that `env` names. An embedded one must not be in use. */
export async function runSql(env, ...statements: string[]) {
  const { DATABASE_URL: url, FRESHET_DATA_DIR: dataDir } = env;
  const { db, close } = await openDatabase({ url, dataDir, poolSize: 1, migrationsDir });
  try {
    for (const statement of statements) await db.execute(statement);
  } finally {
    await close();
  }
}

/** Saves waiting for a dead copy's leases. Those of live copies end too, which only fencing makes safe. */
export const expireLeases = (env) =>
  runSql(
    env,
    `update feed_link_availability set leased_until = now() where feed_link_id in
       (select feed_link_id from feed_link_availability where leased_until > now() for update skip locked)`,
    'update tasks set leased_until = now()',
    'update fetch_leases set leased_until = now()',
  );

/**
 * A PostgreSQL server of the test's own, and a way to start processes on it. Links are polled as by default.
 * With `poolMode`, or FRESHET_TEST_POOL_MODE, they reach it through PgBouncer.
 */
export async function deploy(
  settings = {},
  { poolMode = process.env.FRESHET_TEST_POOL_MODE, serverSettings = {} } = {},
) {
  const postgres = await startPostgres({ fsync: 'off', ...serverSettings });
  onTestFinished(postgres.remove);
  const pooler = poolMode && (await startPgBouncer(postgres.url, { pool_mode: poolMode, server_login_retry: 1 }));
  if (pooler) onTestFinished(pooler.remove);
  const env = { DATABASE_URL: (pooler || postgres).url, FRESHET_POLL_INTERVAL: '', ...settings };
  const startCollector = () => startCopy(env, 'collector');
  return {
    postgres,
    env,
    startBoth: () => startCopy(env),
    startCollector,
    startCollectors: (count: number) => Promise.all(Array.from({ length: count }, startCollector)),
    startFeeds: (collector) => startCopy({ ...env, FRESHET_COLLECTOR_URL: collector.url }, 'feeds'),
  };
}
