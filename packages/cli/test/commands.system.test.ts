import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { startPublisher } from '@freshet/testkit';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { testDatabaseEnv } from '../../testkit/src/database.ts';
import { type Blog, startBlog } from './blog.ts';
import { jsonLines, run, serve, start } from './command.ts';

const env = { FRESHET_ADMIN_TOKEN: 'an-admin-token-for-this-test' };
let blog: Blog;

beforeAll(async () => {
  const database = await testDatabaseEnv();
  const server = await serve({ ...database.env, ...env, FRESHET_ENRICH: 'off' });
  env.FRESHET_PORT = new URL(server.url).port;
  blog = await startBlog();
  return async () => {
    blog.close();
    await server.stop();
    await database.remove();
  };
});

const freshet = (...args) => run(args, env);
const json = async (...args) => jsonLines((await freshet(...args, '--json')).stdout);
const add = async (feed, ...options) => (await json('add', feed.url, ...options))[0].feedLink;
const containing = (text) => expect.stringContaining(text);

test('add says what it stored and what it left out, and --archive gets the rest', async () => {
  const feed = blog.feed('Almanac', [{ title: 'New' }, { title: 'Ancient', hoursAgo: 5000 }]);
  const { code, stdout } = await freshet('add', feed.url);
  expect(code).toBe(0);
  expect(stdout.split('\n')).toEqual([
    expect.stringMatching(/^Added feed link \S+, Almanac: 1 new item from 2 entries\.$/),
    `  ${feed.url}`,
    containing('48h'),
    '',
  ]);
  expect((await freshet('add', feed.url, '--archive')).stdout).toMatch(/^Updated feed link .* 1 new item/);
  expect((await json('items', '--link', feed.url)).map(({ title }) => title)).toEqual(['New', 'Ancient']);
});

test('add follows a page that has no feed, by itself or by a rule', async () => {
  const site = await startPublisher();
  const posts = [1, 2, 3].map((n) => `<article><h2><a href="/news/${n}">Post ${n}</a></h2></article>`);
  const url = site.serve('/news', { headers: { 'content-type': 'text/html' }, body: `<html>${posts.join('')}` });
  expect((await freshet('add', url)).stderr).toContain('--from-page');
  expect((await freshet('add', url, '--from-page')).stdout).toContain('3 new items');
  const rule = ['--page-rule', 'item=article + article', '--page-rule', 'title=h2'];
  expect((await freshet('preview', url, ...rule)).stdout).toMatch(/2 items.*--page-rule 'item=article \+ article'/s);
});

test('add passes on channels and every override, and only those given', async () => {
  const options =
    '-c One --channel Two --title Mine --paused --poll-interval 90s --item-cutoff 1.5h --item-max-count off';
  const link = await add(blog.feed('Theirs'), ...`${options} --display-max-age off --retention 30d`.split(' '));
  expect(link).toMatchObject({ title: 'Mine', channels: ['One', 'Two'] });
  expect(link.overrides).toEqual({
    title: 'Mine',
    paused: true,
    pollInterval: '90s',
    itemCutoff: '5400s',
    itemMaxCount: 0,
    displayMaxAge: '0s',
    retention: '2592000s',
  });
  expect((await freshet('links', '-c', 'One')).stdout).toMatch(/Mine +One, Two +paused/);
  expect((await add(link, '--no-paused')).overrides.paused).toBe(false);
});

test('update changes a link whose feed is down', async () => {
  const feed = blog.feed('Resting');
  const { id } = await add(feed, '-c', 'Old', '--poll-interval', '5m');
  feed.isGone = true;
  const options = '--paused --add-channel New --remove-channel Old --clear poll-interval'.split(' ');
  const [{ feedLink }] = await json('update', feed.url, ...options);
  expect([feedLink.channels, feedLink.overrides]).toEqual([['New'], { paused: true }]);
  expect(await freshet('update', id, '--clear', 'colour')).toMatchObject({ code: 1, stderr: containing('colour') });
});

test('a URL that fails is named without its password, and the others are still added', async () => {
  const missing = `${blog.origin}/missing`;
  const { code, stdout, stderr } = await freshet(
    'add',
    missing.replace('//', '//me:hunter2@'),
    blog.feed('Second').url,
  );
  expect({ code, stdout }).toEqual({ code: 1, stdout: containing('Second: 1 new item') });
  expect(stderr).toMatch(new RegExp(`freshet: ${missing}: .*404`));
  expect(stderr).not.toContain('hunter2');
});

test('items pages, searches, and says when it has left some out', async () => {
  const posts = Array.from({ length: 230 }, (_, n) => ({ title: `Post n${n}`, hoursAgo: n < 229 ? n / 100 : 30 }));
  const { id } = await add(blog.feed('Busy', posts), '--item-max-count', 'off');

  const firstPage = await freshet('items', '-l', id);
  expect(firstPage.stdout).toMatch(/^ *ID +TIME +FEED +TITLE\n.* ago +Busy +Post n0\n(.*\n){19}$/);
  expect(firstPage.stderr).toContain('--limit off');
  expect((await freshet('items', '-l', id, '--limit', 'off')).stderr).toContain('--max-age off');
  expect(await json('items', '-l', id, '-n', '205')).toHaveLength(205);
  expect(await json('items', '-l', id, '-n', 'off', '--max-age', 'off')).toHaveLength(230);
  const ranked = await freshet('items', '-q', 'n17', '--since', '2001-02-03', '--by-relevance', '--snippet', '--total');
  expect(ranked).toMatchObject({ stdout: expect.stringMatching(/SNIPPET\n.*\*n17\*/i), stderr: '1 item in all.\n' });
  expect(await json('items', '-l', id, '--until', '3650d')).toEqual([]);
  expect((await freshet('items', '--since', '2026-02-30')).stderr).toContain('Write a time such as');
  expect(jsonLines((await freshet('items', '-q', 'n17', '--content')).stdout)).toMatchObject([
    { title: 'Post n17', contentHtml: '<p>Some words.</p>' },
  ]);

  const abandoned = start(['items', '-l', id, '-n', 'off', '--json'], env);
  abandoned.child.stdout.destroy();
  expect(await abandoned.ended).toMatchObject({ code: 0, stderr: expect.not.stringContaining('EPIPE') });
});

test("a feed's control characters reach the terminal through no command", async () => {
  const text = 'safe\x1b[2J\x9b31m\u202eevil\x07';
  const feed = blog.feed(text, [{ title: text }]);
  for (const args of [['add', feed.url], ['links'], ['links', '--json'], ['items', '-l', feed.url]]) {
    const { stdout } = await freshet(...args);
    expect(stdout).toContain('safe');
    expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
  }
});

test('collect, links and restore follow a feed that goes missing and comes back', async () => {
  const feed = blog.feed('Flaky');
  const { id } = await add(feed, '-c', 'Flaky');
  feed.isGone = true;
  for (let poll = 0; poll < 5; poll++) {
    expect(await freshet('collect', id)).toMatchObject({ code: 1, stdout: containing('0 successful, 1 failed') });
  }
  const { stdout } = await freshet('links', '--disabled');
  expect(stdout).toMatch(/^.*\n.*Flaky +disabled .*\n\nFeed link \S+: .*404.*\n$/);
  // Polling is off, so no next try comes.
  expect(stdout).toMatch(/ ago +on request /);
  expect(await json('links', '--failing')).toMatchObject([{ id }]);

  feed.isGone = false;
  expect(await freshet('restore')).toMatchObject({ code: 0, stdout: 'Restored 1 feed link.\n' });
  expect(await freshet('collect', '-c', 'Flaky')).toMatchObject({ code: 0, stdout: containing('1 successful') });
  expect(await freshet('links', '--disabled')).toEqual({ code: 0, stdout: '', stderr: 'No feed link matches.\n' });
});

test('remove takes an id or a URL, and fails for one that is not there', async () => {
  const [first, second] = [await add(blog.feed('A'), '-c', 'Doomed'), await add(blog.feed('B'), '-c', 'Doomed')];
  expect(await freshet('remove', first.id, second.url)).toMatchObject({
    code: 0,
    stdout: `Removed feed link ${first.id}.\nRemoved feed link ${second.id}.\n`,
  });
  expect((await json('links')).filter(({ channels }) => channels?.includes('Doomed'))).toEqual([]);
  expect(await freshet('remove', first.id)).toMatchObject({ code: 1, stderr: containing(first.id) });
  expect(await freshet('remove', second.url)).toMatchObject({
    code: 1,
    stderr: containing('No feed link has the URL'),
  });
});

test('import names what it rejected, and what export writes can be imported', async () => {
  const { url } = blog.feed('Imported');
  const opml = `<opml><body><outline text="Folder"><outline xmlUrl="${url}"/><outline xmlUrl="ftp://127.0.0.1/x"/></outline></body></opml>`;
  expect(await run(['import', '-'], env, opml)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /^Rejected ftp:.*\nAdded 1 feed link; 0 already subscribed, 1 rejected\.\n {2}By the server's limits.*\n$/,
    ),
  });

  const dir = mkdtempSync(join(tmpdir(), 'freshet-cli-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const file = join(dir, 'feeds.opml');
  expect(await freshet('import', file)).toMatchObject({ code: 1, stderr: containing('no such file') });
  expect(await run(['import', '-'], env, 'x'.repeat(11 * 2 ** 20))).toMatchObject({
    code: 1,
    stderr: containing('10 MB'),
  });
  expect(await freshet('export', dir)).toMatchObject({ code: 1, stderr: containing(`Cannot write ${dir}`) });
  expect(await freshet('export', file)).toMatchObject({ code: 0 });
  expect(readFileSync(file, 'utf8')).toContain(url);
  expect((await freshet('export')).stdout).toContain(url);
  expect(await freshet('import', file)).toMatchObject({ code: 0, stdout: containing('Added 0 feed links') });
});

test('watch prints what arrives, stops with 0, and resumes from a cursor', async () => {
  const feed = blog.feed('Live', [{ title: 'First' }]);
  const { id } = await add(feed);
  const titlesOf = ({ output }) =>
    jsonLines(output.stdout.replace(/[^\n]*$/, '')).flatMap(({ items = [] }) => items.map(({ title }) => title));
  const watch = (...args) => {
    const running = start(['watch', '-l', id, '--json', ...args], env);
    onTestFinished(() => running.stop());
    return running;
  };

  const fromStart = watch('--from-start');
  await expect.poll(() => titlesOf(fromStart)).toEqual(['First']);
  const { code, stdout } = await fromStart.stop('SIGINT');
  expect(code).toBe(0);

  feed.posts.push({ title: 'Second' });
  await freshet('collect', id);
  const resumed = watch('--cursor', jsonLines(stdout).at(-1).cursor);
  await expect.poll(() => titlesOf(resumed)).toEqual(['Second']);
  expect(await freshet('watch', '--cursor', 'nonsense')).toMatchObject({ code: 1, stderr: containing('cursor') });
});

test("read prints an item's article, or any page's", async () => {
  const [item] = await json('items', '-l', (await add(blog.feed('Prose'))).id);
  const { code, stdout } = await freshet('read', item.id);
  expect(code).toBe(0);
  expect(stdout).toContain(`${item.url}\n\nThe river rose in the night`);
  expect(await json('read', `${blog.origin}/posts/other`)).toMatchObject([{ title: 'A flood' }]);
  expect(await freshet('read', '999999')).toMatchObject({ code: 1, stdout: '' });
});

test('an account is reached by --account or by its key, until the key is revoked or the account removed', async () => {
  await add(blog.feed('Hers'), '--account', 'ann');
  const key = (await freshet('keys', 'add', 'phone', '--read-only', '--account', 'ann')).stdout.trim();
  const withKey = (...args) => run(args, { ...env, FRESHET_TOKEN: key });
  expect((await withKey('whoami')).stdout).toBe('ann (reader)\n');
  expect((await withKey('links')).stdout).toMatch(/^.*\n.*Hers.*\n$/);
  expect((await freshet('accounts')).stdout).toMatch(/\nann +1 /);
  await freshet('accounts', 'limit', 'ann', '--max-links', '5', '--calls-per-second', 'off');
  expect((await freshet('accounts', 'limit', 'ann', '--max-bytes', '100B')).stdout).toMatch(
    /^links: 1 of 5\n.*bytes: \S+KB of 100B\ncalls a second: no limit\n$/s,
  );
  expect((await freshet('accounts')).stdout).toContain('ann is past its limit of 100B');
  await freshet('accounts', 'limit', 'idle', '--max-links', '1');
  for (const name of ['One', 'Two']) await add(blog.feed(name), '--account', 'busy');
  const sorted = (await json('accounts', '--sort', 'links')).map(({ name }) => name);
  expect(sorted.filter((name) => name !== 'default')).toEqual(['busy', 'ann', 'idle']);
  await freshet('accounts', 'remove', 'idle', 'busy');
  await freshet('accounts', 'limit', 'ann', '--reset');
  expect((await freshet('usage', '--account', 'ann')).stdout).toMatch(/^links: 1 of 1,000\n.* of 10GB\n/s);

  const [, id] = /(\S+) +phone +read /.exec((await freshet('keys', '--account', 'ann')).stdout);
  expect(await freshet('keys', 'remove', id, '--account', 'ann')).toMatchObject({ code: 0 });
  await expect.poll(() => withKey('links')).toMatchObject({ code: 1, stderr: containing('FRESHET_TOKEN') });
  expect(await freshet('accounts', 'remove', 'ann')).toMatchObject({ code: 0, stdout: 'Removed account ann.\n' });
});

test('items are marked and listed by state, and links counts the unread', async () => {
  const { id } = await add(
    blog.feed(
      'Stateful',
      ['c', 'b', 'a'].map((title, hoursAgo) => ({ title, hoursAgo })),
    ),
  );
  const listed = async (...args) => (await json('items', '-l', id, ...args)).map(({ title }) => title);
  const [newest] = await json('items', '-l', id);
  expect((await freshet('mark', newest.id, '--read', '--saved')).stdout).toBe('Marked 1 item read and saved.\n');
  expect(await listed('--unread', '--oldest-first')).toEqual(['a', 'b']);
  expect((await freshet('links')).stdout).toMatch(/UNREAD.*Stateful [^\n]* 2 +http/s);

  await freshet('mark-read', '-l', id);
  await freshet('mark', newest.id, '--unread');
  expect(await listed('--read')).toEqual(['b', 'a']);
  expect(await listed('--saved', '--unread')).toEqual(['c']);
  expect((await freshet('items', '-l', id, '--group-by-story')).stdout).toMatch(/TITLE +ITEMS +STORY\n.* c +1 /);
});

test('channels makes a keyword channel, and renames, lists and removes it', async () => {
  await add(blog.feed('Birds', [{ title: 'Egrets' }, { title: 'Egret ad' }]), '--filter', '-title:ad');
  const made = await freshet('channels', 'set', 'Egrets', '-q', 'egret*', '--all-links');
  expect(made.stdout).toBe('Channel Egrets shows 1 item.\n');
  await freshet('channels', 'rename', 'Egrets', 'Waders');
  expect((await freshet('channels')).stdout).toMatch(/\nWaders +all +1 +1 +egret\*\n/);
  expect(await freshet('channels', 'remove', 'Waders', 'Egrets')).toMatchObject({
    code: 1,
    stdout: containing('Removed channel Waders'),
    stderr: containing('Egrets'),
  });
});

test('preview stores nothing, and add and update pass on headers, a charset and a new address', async () => {
  const [first, second] = [blog.feed('Members'), blog.feed('Moved')];
  expect((await freshet('preview', first.url)).stdout).toMatch(/^Members: 1 item from 1 entry\..*ago +A post\n$/s);
  const { stdout } = await freshet('add', first.url, '-H', 'X-Key: a:b', '--charset', 'utf-8', '--json');
  const [{ created, feedLink }] = jsonLines(stdout);
  expect([created, first.lastHeaders['x-key'], feedLink.overrides]).toEqual([true, 'a:b', { charset: 'utf-8' }]);

  const [moved] = await json('update', feedLink.id, '--url', second.url, '--clear-headers', '--full-text');
  expect(moved.feedLink).toMatchObject({ url: second.url, overrides: { fullText: true } });
  expect(second.lastHeaders['x-key']).toBeUndefined();
  expect(await freshet('add', first.url, '-H', 'hunter2')).toMatchObject({
    code: 2,
    stderr: expect.not.stringContaining('hunter2'),
  });
});

test('watch prints removals', async () => {
  const { id } = await add(blog.feed('Leaving'), '--account', 'watcher');
  const watch = start(['watch', '--from-start', '--account', 'watcher'], env);
  onTestFinished(() => watch.stop());
  await expect.poll(() => watch.output.stdout).toContain('Leaving: A post');
  await freshet('remove', id, '--account', 'watcher');
  await expect.poll(() => watch.output.stdout).toContain(`Removed the items of feed link ${id}.`);
});

test('read and items give Markdown', async () => {
  const [item] = jsonLines(
    (await freshet('items', '-l', (await add(blog.feed('Marked'))).id, '--markdown', '--text')).stdout,
  );
  expect(item).toMatchObject({ contentMarkdown: containing('Some words.'), contentText: 'Some words.' });
  expect((await freshet('read', item.id, '--markdown')).stdout).toContain(
    `# A flood\n\n${item.publishedAt.slice(0, 10)}\n\n<${item.url}>\n\nThe river rose`,
  );
});

test('links and import show notices', async () => {
  const { id } = await add(blog.feed('Dormant', [{ title: 'Old', hoursAgo: 500 }]), '-c', 'Dormant');
  expect((await freshet('links', '-c', 'Dormant')).stdout).toMatch(new RegExp(`\n\nFeed link ${id}: .*archive`));
  const cut = `<opml><body><outline xmlUrl="${blog.feed('Cut').url}"/><outl`;
  expect((await run(['import', '-'], env, cut)).stdout).toMatch(/rejected\.\n {2}\S.*\n$/);
});

test('an account is imported, labelled, exported and imported into another', async () => {
  const directory = await mkdtemp(join(tmpdir(), 'freshet-moving-'));
  onTestFinished(() => rm(directory, { recursive: true }));
  const [list, starred, written] = ['feeds.xml', 'starred.json', 'out'].map((name) => join(directory, name));
  const as = async (account, ...args) => (await freshet(...args, '--account', account)).stdout;
  const feed = blog.feed('Weekly', [{ title: 'Old', hoursAgo: 500 }]);
  await writeFile(list, `<opml><body><outline xmlUrl="${feed.url}"/></body></opml>`);
  await writeFile(starred, JSON.stringify({ entries: [{ title: 'Gone', url: `${blog.origin}/gone`, starred: true }] }));

  expect(await as('mover', 'import', list)).toMatch(/deleted after 7d.*archive/);
  expect(await as('mover', 'import', list, starred, '--archive')).toMatch(/0 rejected\.\nMatched 0 items; 1 created/);
  expect(await as('mover', 'links')).toMatch(/Saved +- +- +- +- +1 +freshet:/);
  await as('mover', 'defaults', '--archive');
  expect(await as('mover', 'defaults', '--poll-interval', '2h')).toBe('archive: true\npoll-interval: 2h\n');
  const { id } = JSON.parse(await as('mover', 'items', '--saved', '--json'));
  expect(await as('mover', 'mark', id, '--label', 'Work', '--note', 'Ask')).toBe('Changed 1 item.\n');
  expect(await as('mover', 'items', '--noted')).toMatch(/NOTE\n.*Gone +Ask\n$/);
  await as('mover', 'export-account', written);
  expect((await run(['export-account', written], env)).stderr).toMatch(/it is not empty/);

  await as('moved', 'import', written);
  expect(await as('moved', 'defaults')).toBe(await as('mover', 'defaults'));
  expect(await as('moved', 'labels')).toMatch(/Work +1 +1/);
  expect(JSON.parse(await as('moved', 'items', '--label', 'Work', '--json'))).toMatchObject({
    title: 'Gone',
    note: 'Ask',
  });

  await writeFile(join(written, 'defaults.json'), '{"defaultOverrides": {"retention": "259200s"}}');
  await writeFile(join(written, 'starred.json'), '[]');
  const again = await freshet('import', written, '--account', 'moved');
  expect(again.stderr).toMatch(/^Kept the account's defaults/m);
  expect(again.stderr).toMatch(/Left out .*starred\.json/);
  expect(await as('moved', 'defaults')).toBe('archive: true\npoll-interval: 2h\n');
  await freshet('accounts', 'remove', 'mover', 'moved');
});

test('a file that cannot be imported is named, and the others are still imported', async () => {
  const directory = await mkdtemp(join(tmpdir(), 'freshet-files-'));
  onTestFinished(() => rm(directory, { recursive: true }));
  const files = {
    'other.json': '{}',
    'feeds.opml.gz': gzipSync('<opml/>'),
    'broken.json': '{"defaultOverrides": {"retention": "long"}}',
    'defaults.json': '\ufeff{\r\n  "defaultOverrides": {"archive": true}\r\n}',
    'starred.json': JSON.stringify({ entries: [{ url: `${blog.origin}/gone`, starred: true }] }),
  };
  for (const [name, content] of Object.entries(files)) await writeFile(join(directory, name), content);
  const paths = Object.keys(files).map((name) => join(directory, name));
  expect(await freshet('import', ...paths, '--account', 'untidy')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/other\.json: .*no list.*\n.*opml\.gz: .*unpack.*\n.*broken\.json: .*"long".*\n$/),
    stdout: expect.stringMatching(/^Set the account's defaults\.\nMatched 0 items; 1 created/),
  });
  await freshet('accounts', 'remove', 'untidy');
});

test('a file that is given twice is counted twice in the progress', async () => {
  const slow = createServer((_request, response) => setTimeout(() => response.writeHead(404).end(), 700));
  await once(slow.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => slow.close().closeAllConnections());
  const { stderr } = await start(['import', '-', '-'], { FRESHET_PORT: String(slow.address().port) }).ended;
  expect(stderr.match(/\d of 2/g)).toEqual(['1 of 2', '2 of 2']);
});

test('defaults are printed as they are typed, so that no limit does not read as zero', async () => {
  const limits = ['--item-max-count', 'off', '--display-max-age', '3d', '--retention', 'off'];
  expect((await freshet('defaults', ...limits, '--account', 'keeper')).stdout).toBe(
    'item-max-count: off\ndisplay-max-age: 3d\nretention: off\n',
  );
  await freshet('accounts', 'remove', 'keeper');
});

test('a share is made, read, listed and removed, and a webhook can be an alert', async () => {
  const { id: link } = await add(blog.feed('Shared', [{ title: 'For a friend' }]));
  const url = (await freshet('shares', 'add', 'Picks', '--link', link)).stdout.trim();
  expect(await (await fetch(url)).text()).toContain('For a friend');
  expect((await freshet('shares')).stdout).toMatch(/left out +links \d+ +Picks/);
  await freshet('shares', 'remove', (await json('shares'))[0].id);
  expect((await fetch(url)).status).toBe(404);

  const [{ webhook }] = await json('webhooks', 'add', `${blog.origin}/hook`, '-q', 'never', '--new-items-only');
  expect((await freshet('webhooks')).stdout).toContain('new only: query never');
  await freshet('webhooks', 'remove', webhook.id);
});

test('a webhook is made, paused, given a new secret, listed and removed', async () => {
  const secret = expect.stringMatching(/^whsec_\S+\n$/);
  const made = await freshet('webhooks', 'add', `${blog.origin}/hook`, '-q', 'never', '--markdown');
  expect(made.stdout).toEqual(secret);
  const [{ id, includeMarkdown }] = await json('webhooks');
  expect(includeMarkdown).toBe(true);
  await freshet('webhooks', 'pause', id);
  expect((await freshet('webhooks')).stdout).toMatch(/paused +- +query never +http/);
  expect(await json('webhooks', 'resume', id)).toEqual([{ webhook: expect.not.objectContaining({ paused: true }) }]);
  expect((await freshet('webhooks', 'rotate', id)).stdout).toEqual(secret);
  await freshet('webhooks', 'remove', id);
  expect(await json('webhooks')).toEqual([]);
});
