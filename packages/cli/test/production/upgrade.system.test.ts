import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  clientsOf,
  page,
  picture,
  QUIET,
  releasedCommand,
  rss,
  serverDatabase,
  startPostgres,
  startPublisher,
} from '@freshet/testkit';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { run, start, whenReady } from '../command.ts';
import { eventually, startCopy, TIMEOUT, testOnPostgres } from './deployment.ts';

const DAY = 86_400_000;
/** Image URLs start with it, so it must not change with the port. */
const PUBLIC_URL = 'http://127.0.0.1';

/** As JSON, which leaves out the fields that the release does not know. */
async function call(url: string, method: string, request = {}) {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`${url}/freshet.v1.${method}`, {
    method: 'POST',
    headers,
    body: JSON.stringify(request),
  });
  expect(response.status).toBe(200);
  return response.json();
}

const answersOf = async (url: string) => ({
  links: (await call(url, 'CollectorService/ListFeedLinks')).feedLinks,
  channels: (await call(url, 'CollectorService/ListChannels')).channels,
  shown: (await call(url, 'FeedsService/FetchFeeds')).items,
  all: (await call(url, 'FeedsService/FetchFeeds', { maxAge: '0s', includeContent: true })).items,
  inChannel: (await call(url, 'FeedsService/FetchFeeds', { channel: 'Rivers' })).items,
  found: (await call(url, 'FeedsService/FetchFeeds', { query: 'heron OR 洪水', maxAge: '0s' })).items,
});

/** `move` is given the stopped release's database, and may give another for today's Freshet to open. */
async function expectUpgradeKeepsEverything(release: string, database, move = async (same) => same) {
  const env = { ...QUIET, ...database, FRESHET_PUBLIC_URL: PUBLIC_URL };
  const site = await startPublisher();
  const now = Date.now();
  const story = site.serve('/story', page());
  const entries = [
    { title: 'A heron', link: story, date: now, image: site.serve('/photo', await picture()), description: 'Grey.' },
    { title: '洪水の警報', guid: 'flood', date: now - 1000, content: '<p>Rising <b>fast</b>.</p>' },
    { title: 'Last year’s heron', guid: 'old', date: now - 400 * DAY, description: 'Archived.' },
  ];
  const rivers = site.serve('/rivers', rss(entries));
  const members = site.serve('/members', (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa('me:secret')}`) return response.writeHead(401).end();
    const content = '<p>Пʼять садів</p><pre>dig<br>sow</pre>';
    response.end(
      rss([{ title: 'For members', guid: 'members', date: now - 2000, description: 'Private.', content }]).body,
    );
  });

  const old = await whenReady(start(['serve'], { ...env, FRESHET_ENRICH: 'images' }, '', release));
  onTestFinished(() => old.stop('SIGKILL'));
  const add = (request) => call(old.url, 'CollectorService/AddFeedLink', request);
  await add({ url: rivers, title: 'My rivers', channels: ['Rivers', 'News'], overrides: { archive: true } });
  await add({ url: members.replace('//', '//me:secret@'), overrides: { pollInterval: '86400s' } });
  await eventually(async () => (await clientsOf(old.url).feeds.fetchFeeds({})).items[0].thumbnail).toBeDefined();
  const article = await call(old.url, 'FeedsService/FetchArticleContent', { url: story });
  expect(article.contentHtml).toContain('herons stood');
  const { watchCursor } = await call(old.url, 'FeedsService/FetchFeeds');
  const before = await answersOf(old.url);
  expect(Object.values(before).map(({ length }) => length)).toEqual([2, 2, 4, 4, 3, 3]);
  expect((await old.stop()).code).toBe(0);

  const today = await startCopy({ ...env, ...(await move(database)) });
  const requestsBefore = site.requests.length;
  // The first release ended lines of code with elements.
  expect(await answersOf(today.url)).toMatchObject(JSON.parse(JSON.stringify(before).replace('dig<br />', 'dig\\n')));
  expect((await today.feeds.fetchFeeds({ query: "п'ять", includeMarkdown: true })).items).toMatchObject([
    { title: 'For members', contentMarkdown: 'Пʼять садів\n\n```\ndig\nsow\n```' },
  ]);
  expect((await today.feeds.fetchFeeds({ query: 'title:heron site:127.0.0.1' })).items).toMatchObject([
    { title: 'A heron' },
  ]);
  expect((await call(today.url, 'FeedsService/FetchArticleContent', { url: story })).contentHtml).toBe(
    article.contentHtml,
  );
  const thumbnail = await fetch(before.shown[0].ogImageProxyUrl.replace(PUBLIC_URL, today.url));
  expect(thumbnail.headers.get('content-type')).toBe('image/webp');
  expect(site.requests).toHaveLength(requestsBefore);

  site.serve('/rivers', rss([{ title: 'Since the upgrade', guid: 'new', date: Date.now() }, ...entries]));
  const collected = await call(today.url, 'CollectorService/CollectFeeds', {
    feedLinkIds: before.links.map(({ id }) => id),
  });
  expect(collected.results.filter(({ error }) => error)).toEqual([]);
  expect((await today.items()).slice(1).map(({ id }) => id)).toEqual(before.all.map(({ id }) => id));
  for await (const { items } of today.feeds.watchFeeds({ cursor: watchCursor })) {
    if (items.length === 0) continue;
    expect(items.map(({ title }) => title)).toEqual(['Since the upgrade']);
    break;
  }
}

describe.each([
  // It had no backup command, so today's backs up its data.
  { name: 'the first release', commit: '25d32d8', writesBackups: false },
  { name: 'the latest release', commit: undefined, writesBackups: true },
])('$name', ({ commit, writesBackups }) => {
  let release: string;
  beforeAll(async () => {
    release = await releasedCommand(`${import.meta.dirname}/../../../..`, commit);
  }, TIMEOUT);

  test("today's PGlite opens its data directory, whole", { timeout: TIMEOUT }, () => {
    const dataDir = mkdtempSync(join(tmpdir(), 'freshet-upgrade-'));
    onTestFinished(() => rmSync(dataDir, { recursive: true }));
    return expectUpgradeKeepsEverything(release, { FRESHET_DATA_DIR: dataDir });
  });

  test("a feed's key that its items inherited is kept from read-only callers", { timeout: TIMEOUT }, async () => {
    const dataDir = mkdtempSync(join(tmpdir(), 'freshet-upgrade-'));
    onTestFinished(() => rmSync(dataDir, { recursive: true }));
    const env = { ...QUIET, FRESHET_DATA_DIR: dataDir };
    const site = await startPublisher();
    const old = await whenReady(start(['serve'], env, '', release));
    onTestFinished(() => old.stop('SIGKILL'));
    for (const folder of ['ann', 'members/k3y0f7h3f33d']) {
      const url = site.serve(`/${folder}/feed.xml`, rss([{ title: folder, link: 'posts/1' }]));
      await call(old.url, 'CollectorService/AddFeedLink', { url });
      site.serve(`/${folder}/feed.xml`, rss([]));
    }
    await old.stop();

    const { url } = await startCopy({ ...env, FRESHET_ADMIN_TOKEN: 'admin-token', FRESHET_READ_TOKEN: 'read-token' });
    const urlsFor = async (token) => (await clientsOf(url, token).feeds.fetchFeeds({})).items.map((item) => item.url);
    const [keyed, open] = ['members/k3y0f7h3f33d', 'ann'].map((folder) => `${site.origin}/${folder}/posts/1`);
    expect([await urlsFor('admin-token'), await urlsFor('read-token')]).toEqual([
      [keyed, open],
      ['', open],
    ]);
  });

  testOnPostgres('what it stored on a server opens whole', async () => {
    const postgres = await startPostgres({ fsync: 'off' });
    onTestFinished(postgres.remove);
    await expectUpgradeKeepsEverything(release, { DATABASE_URL: postgres.url });
  });

  testOnPostgres("a backup of its data leaves them as they were, and restores into today's schema", async () => {
    const postgres = await startPostgres({ fsync: 'off' });
    onTestFinished(postgres.remove);
    await expectUpgradeKeepsEverything(release, { DATABASE_URL: postgres.url }, async (old) => {
      const file = join(postgres.dataDir, '../backup');
      expect(await run(['backup', file], old)).toMatchObject({ code: 0 });
      for (const args of writesBackups ? [['migrate'], ['backup', file]] : [['migrate']]) {
        expect(await start(args, old, '', release).ended).toMatchObject({ code: 0 });
      }
      const { env } = await serverDatabase(postgres.url);
      for (const args of [['migrate'], ['restore-backup', file]]) {
        expect(await run(args, env)).toMatchObject({ code: 0 });
      }
      return env;
    });
  });
});
