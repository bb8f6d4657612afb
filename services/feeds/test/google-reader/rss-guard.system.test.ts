import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { startAppScene } from './scene.ts';

// RSS Guard calls outside services, so it runs in a network of its own that has only loopback. A socket file is its
// one way out, and leads to Freshet.

const ISOLATED = [
  process.getuid() === 0 ? '-n' : '-rn',
  'sh',
  '-c',
  'PATH=$PATH:/usr/sbin ip link set lo up && exec "$@"',
  'sh',
];
const canRun =
  spawnSync('unshare', [...ISOLATED, 'sh', '-c', 'command -v rssguard && command -v sqlite3']).status === 0;

const RELAY = `
  const [port, socketFile, folder] = process.argv.slice(1);
  net.createServer((client) => stream.pipeline(client, net.connect(socketFile), client, () => {}))
    .listen(port, '127.0.0.1', () => child_process.spawn('rssguard', ['-s', '-d', folder], { stdio: 'inherit' }));`;

const CONFIG =
  '[main]\nupdate_on_start=false\n[feeds]\nfeeds_update_on_startup=true\nfeeds_update_on_startup_delay=1\n';

/** As RSS Guard stores a password under the key 1. */
function scrambled(password: string): string {
  let last = 0;
  const bytes = [0, ...Buffer.from(password)].map((byte, place) => (last ^= byte ^ Number(place % 8 === 0)));
  return Buffer.from([3, 0, ...bytes]).toString('base64');
}

async function installRssGuard(port: string) {
  const folder = mkdtempSync(join(tmpdir(), 'freshet-rssguard-'));
  const socketFile = join(folder, 'freshet.sock');
  const relay = createServer((client) => pipeline(client, connect(Number(port), '127.0.0.1'), client, () => {}));
  await once(relay.listen(socketFile), 'listening');
  onTestFinished(() => void (relay.close() && rmSync(folder, { recursive: true, maxRetries: 5 })));
  mkdirSync(join(folder, 'config'));
  writeFileSync(join(folder, 'config/config.ini'), CONFIG);
  writeFileSync(join(folder, 'config/key.private'), '1');

  const database = join(folder, 'database/database.db');
  const sql = async (statements: string) =>
    (await promisify(execFile)('sqlite3', ['-cmd', '.timeout 5000', database, statements])).stdout.trim();

  /** Runs it, which syncs at its start, until `isDone` has passed. */
  async function run(isDone: (log: () => string) => Promise<unknown>) {
    const env = {
      PATH: process.env.PATH,
      HOME: folder,
      QT_QPA_PLATFORM: 'offscreen',
      QTWEBENGINE_CHROMIUM_FLAGS: '--no-sandbox',
    };
    const child = spawn('unshare', [...ISOLATED, process.execPath, '-e', RELAY, port, socketFile, folder], {
      env,
      detached: true,
    });
    const ended = once(child, 'close');
    let log = '';
    for (const output of [child.stdout, child.stderr]) output.on('data', (text) => (log += text));
    try {
      await isDone(() => log);
    } catch (error) {
      throw new Error(`RSS Guard said:\n${log.slice(-5000)}`, { cause: error });
    } finally {
      process.kill(-child.pid, 'SIGKILL');
      await ended;
    }
  }
  return { sql, run };
}

const PATIENTLY = { timeout: 60_000, interval: 250 };

test.skipIf(!canRun)(
  'RSS Guard syncs items, and their read and starred state both ways',
  { timeout: 180_000 },
  async () => {
    const { freshet, key, subscribe, item, mark } = await startAppScene();
    const feed = await subscribe('/news', ['a', 'b', 'c'], { channels: ['Daily'] });
    await mark('a', { read: true });
    await mark('b', { saved: true });
    const { sql, run } = await installRssGuard(new URL(freshet.url).port);
    const shows = (lines: string[]) =>
      expect
        .poll(() => sql('select title, is_read, is_important, contents from Messages order by title'), PATIENTLY)
        .toBe(lines.join('\n'));

    // Its first run makes its database. Accounts and filters have no other way in than that, or a window.
    await run(() => expect.poll(() => sql('select count(*) from Accounts, Information'), PATIENTLY).toBe('0'));
    const account = {
      service: 1,
      url: freshet.url,
      username: 'ann',
      password: scrambled(key),
      intelligent_synchronization: true,
    };
    await sql(`insert into Accounts (id, type, custom_data) values (1, 'greader', '${JSON.stringify(account)}')`);
    await run(() => shows(['a|1|0|<p>Of a</p>', 'b|0|1|<p>Of b</p>', 'c|0|0|<p>Of c</p>']));
    expect(
      await sql('select Categories.title, Feeds.title from Feeds join Categories on Categories.id = category'),
    ).toBe('Daily|news');

    // A filter marks the new item as a click would, and RSS Guard sends that at its next sync.
    const script =
      'function filterMessage() { if (msg.title == "d") msg.isRead = msg.isImportant = true; return MessageObject.Accept; }';
    await sql(`insert into MessageFilters (id, name, script) values (1, 'mark', '${script}');
    insert into MessageFiltersInFeeds (filter, feed_custom_id, account_id) values (1, '${feed.stream}', 1)`);
    await feed.publish(['d']);
    await mark('a', { read: false, saved: true });
    await mark('b', { read: true, saved: false });
    await run(() => shows(['a|0|1|<p>Of a</p>', 'b|1|0|<p>Of b</p>', 'c|0|0|<p>Of c</p>', 'd|1|1|<p>Of d</p>']));
    await run(() => expect.poll(() => item('d'), PATIENTLY).toMatchObject({ read: true, saved: true }));
  },
);
