import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { Code } from '@connectrpc/connect';
import { openDatabase, restoreBackup, writeBackup } from '@freshet/db';
import {
  borrowDatabase,
  clientsOf,
  databaseOptionsOf,
  page,
  picture,
  rss,
  startFreshet,
  startPublisher,
  startReceiver,
} from '@freshet/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { writeBackupFile } from '../../db/src/backup/file.ts';

const AWKWARD = 'Quotes " \' \\ \\N, a\ttab, a\u2028separator, {braces} and 語 🌊';

async function query(env, statement: string) {
  const { db, close } = await openDatabase(databaseOptionsOf(env));
  return db.execute(statement).finally(close);
}

/** By the catalog, which the backup does not go by: every table's rows, every sequence and every constraint. */
async function contentsOf(env) {
  const tables = await query(env, `select tablename as name from pg_tables where schemaname = 'public'`);
  const [contents] = await query(
    env,
    `select ${tables.map(({ name }) => `(select json_agg(t::text order by t::text) from ${name} t) as ${name}`)},
      (select json_object_agg(sequencename, last_value) from pg_sequences where schemaname = 'public') as sequences,
      (select json_agg(conname || pg_get_constraintdef(oid) order by conname) from pg_constraint
        where connamespace = 'public'::regnamespace) as constraints`,
  );
  return contents;
}

/** A stopped Freshet with some of everything in it, and its backup. */
async function backedUp() {
  const site = await startPublisher();
  const freshet = await startFreshet({ FRESHET_ADMIN_TOKEN: 'the-admin-token' });
  const link = site.serve('/story', page());
  const entries = [
    { title: AWKWARD, link, image: site.serve('/photo', await picture({ width: 60, height: 40 })) },
    ...[1, 2, 3].map((n) => ({ title: `Long ${n}`, guid: `${n}`, content: `<p>${'A line.\n'.repeat(12_000)}</p>` })),
  ];
  const { id } = await freshet.add(site.serve('/feed', rss(entries)), { channels: ['News'] });
  const alice = clientsOf(freshet.url, 'the-admin-token', 'alice');
  await alice.accounts.createApiKey({ label: 'Phone' });
  const removed = await freshet.add(site.serve('/removed', rss([{ title: 'Gone', guid: 'gone' }])));
  await freshet.collector.removeFeedLink({ feedLinkId: removed.id });
  await freshet.feeds.fetchArticleContent({ url: link });
  await (await fetch((await freshet.items()).find(({ title }) => title.startsWith('Quotes')).ogImageProxyUrl)).blob();
  const { watchCursor } = await freshet.feeds.fetchFeeds({});
  await freshet.stop();

  const dir = mkdtempSync(join(tmpdir(), 'freshet-backup-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const file = join(dir, 'backup');
  await writeBackup(databaseOptionsOf(freshet.env), file);
  return { env: freshet.env, dir, file, site, linkId: id, removedId: removed.id, watchCursor };
}

async function restored(file: string) {
  const env = await borrowDatabase();
  await restoreBackup(databaseOptionsOf(env), file);
  return env;
}

const linesOf = (file: string) => gunzipSync(readFileSync(file)).toString().trimEnd().split('\n');

test('a backup holds every table and sequence, and a restore gives each back exactly', async () => {
  const { env, file } = await backedUp();
  const original = await contentsOf(env);
  const { sequences, constraints, ...tables } = original;
  const sections = linesOf(file)
    .filter((line) => line.startsWith('{"table"'))
    .map((line) => JSON.parse(line));
  expect(sections.map(({ table }) => table).sort()).toEqual(Object.keys(tables).sort());
  expect(sections.flatMap((section) => Object.keys(section.sequences))).toHaveLength(
    Object.values(sequences).filter(Boolean).length,
  );
  expect(
    await query(
      env,
      `select from pg_class where relkind = 'S' and not exists (
    select from pg_depend where objid = pg_class.oid and deptype in ('a', 'i'))`,
    ),
  ).toHaveLength(0);
  expect(statSync(file).mode & 0o777).toBe(0o600);

  expect(await contentsOf(await restored(file))).toEqual(original);
});

test('cursors up to the backup go on, later ones are out of range, and no id is given out twice', async () => {
  const { env, file, site, removedId, watchCursor } = await backedUp();
  async function addPost(freshet, title: string) {
    const { id } = await freshet.add(site.serve(`/${title}`, rss([{ title, guid: title }])));
    return { id, cursor: (await freshet.feeds.fetchFeeds({})).watchCursor };
  }
  async function firstNews(freshet, cursor: string) {
    for await (const { items } of freshet.feeds.watchFeeds({ cursor })) {
      if (items.length > 0) return items.map(({ title }) => title);
    }
  }

  const lostCursors = [];
  const ids = [removedId];
  // The original carries on, then a restore of it does, and then a second restore of the same file.
  for (const [index, database] of [() => env, () => restored(file), () => restored(file)].entries()) {
    const freshet = await startFreshet(await database());
    const { id, cursor } = await addPost(freshet, `History${index}`);
    expect(Number(id)).toBeGreaterThan(Number(ids.at(-1)));
    ids.push(id);
    expect(await firstNews(freshet, watchCursor)).toEqual([`History${index}`]);
    for (const lost of lostCursors)
      await expect(firstNews(freshet, lost)).rejects.toMatchObject({ code: Code.OutOfRange });
    lostCursors.push(cursor);
    await freshet.stop();
  }
});

test("a webhook's receiver can tell whether a restore has lost what it was sent", async () => {
  const [site, receiver, first] = await Promise.all([startPublisher(), startReceiver(), startFreshet()]);
  async function post(freshet, title: string) {
    await freshet.add(site.serve(`/${title}`, rss([{ title, guid: title }])));
    await expect.poll(receiver.titles).toContain(title);
    await expect.poll(() => freshet.db.execute('select from webhooks where due_at is null')).toHaveLength(1);
    await freshet.stop();
  }
  await first.webhooks.createWebhook({ url: receiver.url });
  await post(first, 'Kept');
  const dir = mkdtempSync(join(tmpdir(), 'freshet-backup-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const file = join(dir, 'backup');
  await writeBackup(databaseOptionsOf(first.env), file);
  for (const title of ['Lost', 'After']) await post(await startFreshet(await restored(file)), title);

  const { deliveries } = receiver;
  const outOfTurn = deliveries.filter(({ body }, n) => JSON.parse(body).previousId !== deliveries[n - 1]?.id);
  expect(outOfTurn).toEqual([deliveries[deliveries.findIndex(({ data }) => data.items[0]?.title === 'Lost') + 1]]);
});

test('a file that is cut, damaged, foreign or from the future is refused before any database is made', async () => {
  const { dir, file } = await backedUp();
  const bytes = readFileSync(file);
  const lines = linesOf(file);
  const flipped = (at: number) => bytes.map((byte, index) => (index === at ? ~byte : byte));
  const repacked = (edited: string[]) => gzipSync(`${edited.join('\n')}\n`);
  const [bad, dataDir] = [join(dir, 'bad'), join(dir, 'data')];
  const restore = (path: string) => restoreBackup(databaseOptionsOf({ FRESHET_DATA_DIR: dataDir }), path);

  for (const [contents, reason] of [
    ...[0, 5, bytes.length >> 1, bytes.length - 1].map((length) => [bytes.subarray(0, length), /cut short/]),
    ...[40, bytes.length >> 1, bytes.length - 6].map((at) => [flipped(at), /damaged/]),
    [repacked(lines.slice(0, -1)), /checksum/],
    [repacked(lines.map((line) => line.replace('Long 2', 'Long 7'))), /checksum/],
    [repacked([lines[0].replace('"version":1', '"version":2')]), /newer release/],
    ['-- PostgreSQL database dump', /not a Freshet backup/],
    [gzipSync('-- PostgreSQL database dump'), /not a Freshet backup/],
  ]) {
    writeFileSync(bad, contents);
    await expect(restore(bad)).rejects.toThrow(reason);
  }
  await writeBackupFile(bad, { createdAt: '', migration: 9e12 }, [], undefined);
  await expect(restore(bad)).rejects.toThrow('newer release');
  await expect(restore(join(dir, 'absent'))).rejects.toThrow('cannot be read');
  await expect(restore(dir)).rejects.toThrow('not a regular file');
  expect(existsSync(dataDir)).toBe(false);
});

test('a restore that fails late, or meets a database in use, changes nothing', async () => {
  const { env, file } = await backedUp();
  const inUse = await contentsOf(env);
  await expect(restoreBackup(databaseOptionsOf(env), file)).rejects.toThrow('the database is not empty');
  expect(await contentsOf(env)).toEqual(inUse);

  const [header, ...lines] = linesOf(file).slice(0, -1);
  const withoutLinks = lines.filter((_, index) => !lines[index - 1]?.startsWith('{"table":"feed_links"'));
  await writeBackupFile(file, JSON.parse(header), withoutLinks, undefined);
  const target = await borrowDatabase();
  const { sequences, ...empty } = await contentsOf(target);
  await expect(restoreBackup(databaseOptionsOf(target), file)).rejects.toThrow(/Nothing was restored.*foreign key/);
  expect(await contentsOf(target)).toMatchObject(empty);
});

test('a backup that fails leaves the last one, and makes no database of a mistyped directory', async () => {
  const { env, dir, file } = await backedUp();
  const last = readFileSync(file);
  await expect(writeBackup(databaseOptionsOf(env), file, AbortSignal.abort())).rejects.toThrow('No backup was written');
  await expect(writeBackup(databaseOptionsOf(env), join(dir, 'absent/backup'))).rejects.toThrow('no such file');
  const mistyped = databaseOptionsOf({ FRESHET_DATA_DIR: join(dir, 'dtaa') });
  await expect(writeBackup(mistyped, file)).rejects.toThrow('there is no database in');
  expect(readdirSync(dir)).toEqual(['backup']);
  expect(readFileSync(file)).toEqual(last);
});

test("a backup goes where a symbolic link points, and removes a killed one's draft", async () => {
  const env = await borrowDatabase();
  const dir = mkdtempSync(join(tmpdir(), 'freshet-backup-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const [killed, running, others] = ['backup.0123abcd.partial', 'backup.4567abcd.partial', 'other.0123abcd.partial'];
  for (const name of [killed, running, others]) writeFileSync(join(dir, name), '');
  for (const name of [killed, others]) utimesSync(join(dir, name), 0, 0);
  symlinkSync('backup', join(dir, 'link'));

  // The first time, the link leads nowhere yet.
  await writeBackup(databaseOptionsOf(env), join(dir, 'link'));
  truncateSync(join(dir, 'backup'));
  await writeBackup(databaseOptionsOf(env), join(dir, 'link'));
  expect.soft(statSync(join(dir, 'backup')).size).toBeGreaterThan(0);
  expect(readdirSync(dir).sort()).toEqual(['backup', running, 'link', others]);
});
