import http2 from 'node:http2';
import { MB } from '@freshet/base/bytes';
import { createQueryTurns } from '@freshet/core/access';
import { picture, startPublisher } from '@freshet/testkit';
import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { held, metric, range, startImageScene, startScene } from './scenes.ts';

const HELD = 'freshet_budget_held_bytes';

test('pictures that hang hold up no other, and their downloads end when the last viewer has left', async () => {
  const { freshet, signer, proxied } = await startImageScene({ FRESHET_IMAGE_TIMEOUT: '10m' });
  const sites = await Promise.all(range(4).map((n) => startPublisher(`127.0.0.${n + 2}`)));
  const leaving = new AbortController();
  const view = (url: string) => void fetch(url, leaving).catch(() => {});
  let open = 0;
  function hang(_request, response) {
    open++;
    response.on('close', () => open--);
  }
  for (const site of sites) for (const n of range(20)) view(signer.proxyUrl(site.serve(`/${n}`, hang)));
  await expect.poll(() => open).toBe(80);
  expect((await fetch(proxied('/sound.jpg', await picture()))).status).toBe(200);

  const slow = held(await picture());
  const shared = proxied('/shared.jpg', slow.route);
  view(shared);
  const staying = fetch(shared);
  await expect.poll(() => metric(freshet, 'freshet_cache_reads_total{cache="image",from="origin"}')).toBe(83);
  leaving.abort();
  await expect.poll(() => open).toBe(0);
  slow.release();
  expect((await staying).status).toBe(200);
  await expect.poll(() => metric(freshet, HELD)).toBe(0);
});

test('large downloads wait for room, and each is asked for once', async () => {
  const { freshet, site, proxied } = await startImageScene();
  const { headers, body } = await picture();
  const padded = Buffer.concat([body, Buffer.alloc(9 * MB)]);
  const views = range(6).map((n) => fetch(proxied(`/${n}.jpg`, { headers, body: padded })));
  expect((await Promise.all(views)).map(({ status }) => status)).toEqual(Array(6).fill(200));
  expect(site.requests).toHaveLength(6);
  await expect.poll(() => metric(freshet, HELD)).toBe(0);
});

/** Asks for large pages and reads none. Gives their statuses as they come, and the session that holds them. */
async function leaveUnread({ freshet, subscribe }, count: number) {
  await subscribe(range(10).map((n) => ({ title: `item ${n}`, content: `<p>${'word '.repeat(80_000)}</p>` })));
  const session = http2.connect(freshet.url);
  const statuses = [];
  for (const _ of range(count)) {
    session
      .request({
        ':method': 'POST',
        ':path': '/freshet.v1.FeedsService/FetchFeeds',
        'content-type': 'application/json',
      })
      .on('response', (headers) => statuses.push(headers[':status']))
      .on('error', () => {})
      .end('{"includeContent":true}');
  }
  return { session, statuses };
}

test('large pages that nobody reads stay within the budget, small ones pass, and the rest are refused', async () => {
  const scene = await startScene();
  const { freshet } = scene;
  const { session, statuses } = await leaveUnread(scene, 150);
  await expect.poll(() => statuses).toEqual(expect.arrayContaining([200, 429]));
  expect((await freshet.feeds.fetchFeeds({})).items).toHaveLength(10);
  expect(await metric(freshet, HELD)).toBeLessThan(25 * MB);
  session.destroy();
  await expect.poll(() => metric(freshet, HELD)).toBe(0);
});

test('a large article that must wait for room is not held meanwhile, but read again from the cache', async () => {
  const scene = await startScene();
  const { freshet } = scene;
  const site = await startPublisher('127.0.0.2');
  const body = `<article>${`<p>${'Some words, and more. '.repeat(500)}</p>`.repeat(120)}</article>`;
  const url = site.serve('/long', { headers: { 'content-type': 'text/html' }, body });
  const { contentText } = await freshet.feeds.fetchArticleContent({ url });
  const { session } = await leaveUnread(scene, 10);
  await expect.poll(() => metric(freshet, HELD)).toBeGreaterThan(22 * MB);

  const reads = () => metric(freshet, 'freshet_cache_reads_total{cache="article",from="database"}');
  const waiting = freshet.feeds.fetchArticleContent({ url });
  await expect.poll(reads).toBe(1);
  session.destroy();
  expect((await waiting).contentText === contentText).toBe(true);
  expect(await reads()).toBe(2);
  expect(site.hits('/long')).toHaveLength(1);
});

test("an account's costly queries leave room for another's, and never run once their caller has left", async () => {
  const { freshet } = await startScene();
  const inTurn = createQueryTurns(freshet.db, freshet.clock, 4);
  const [leaving, ran] = [new AbortController(), []];
  const left = new Promise((resolve) => leaving.signal.addEventListener('abort', resolve));
  const query = (accountId: number, signal: AbortSignal, begun?: Promise<unknown>) =>
    inTurn({ accountId, isBounded: true, signal }, async (db) => {
      await begun;
      await db.execute(sql`select 1`);
      ran.push(accountId);
    });
  const flood = Promise.allSettled(range(5).map(() => query(1, leaving.signal, left)));
  await query(2, new AbortController().signal);
  leaving.abort();
  await flood;
  expect(ran).toEqual([2]);
});
