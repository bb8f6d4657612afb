import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { Code } from '@connectrpc/connect';
import { SECOND } from '@freshet/base/clock';
import { CollectStatus } from '@freshet/proto';
import { opml, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { expect, test } from 'vitest';

const post = (n) => ({ title: `Post ${n}`, link: `http://127.0.0.1/${n}` });
const redirect = (status, location) => ({ status, headers: { location } });
const MB = 2 ** 20;

test('a body may be 5 MB, counted after decompression and while it streams', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const zipped = (size) => ({
    headers: { 'content-encoding': 'gzip' },
    body: gzipSync(rss([post(1)]).body.padEnd(size)),
  });
  const endless = site.serve('/endless', (_, response) => {
    const more = () => response.write(' '.repeat(65_536), (error) => error || more());
    more();
  });

  expect((await freshet.add(site.serve('/fits', zipped(5 * MB)))).items).toHaveLength(1);
  await expect(freshet.add(site.serve('/bomb', zipped(5 * MB + 1)))).rejects.toThrow(/too large.*5 MB/);
  await expect(freshet.add(endless)).rejects.toThrow(/too large.*5 MB/);
});

test('a fetch may take 10 s in all, however steadily the body trickles', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const open = [];
  const url = site.serve('/slow', (_, response) => open.push(response) && response.write('\n'));

  const inTime = freshet.add(url);
  await expect.poll(() => open.length).toBe(1);
  freshet.clock.advance(7 * SECOND);
  open[0].end(rss([post(1)]).body);
  await expect(inTime).resolves.toMatchObject({ created: true });

  const late = freshet.add(url);
  await expect.poll(() => open.length).toBe(2);
  freshet.clock.advance(6 * SECOND);
  open[1].write('\n');
  freshet.clock.advance(4 * SECOND);
  await expect(late).rejects.toMatchObject({
    code: Code.Unavailable,
    rawMessage: expect.stringMatching(/timed out after 10s/),
  });
});

test('a connection that breaks mid-body, or a corrupt encoding, fails the poll and loses nothing', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const { id } = await freshet.add(site.serve('/feed', rss([post(1)])));

  site.serve('/feed', (_, response) => {
    response.writeHead(200, { 'content-length': 9999 }).write(rss([post(2)]).body, () => response.destroy());
  });
  expect((await freshet.collect(id)).error).toMatch(/closed the connection/);
  site.serve('/feed', { headers: { 'content-encoding': 'gzip' }, body: 'not gzip' });
  expect((await freshet.collect(id)).status).toBe(CollectStatus.FAILED);

  expect((await freshet.link(id)).availability.consecutiveFailures).toBe(0);
  expect(await freshet.items()).toMatchObject([{ title: 'Post 1' }]);
});

test('an empty 202 or 204, as firewalls send, never disables a link', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const { id } = await freshet.add(site.serve('/feed', rss([post(1)])));
  for (const status of [202, 204, 202, 204, 202]) {
    site.serve('/feed', { status });
    expect((await freshet.collect(id)).error).toMatch(/HTTP 20[24].*empty body/);
  }
  expect((await freshet.link(id)).availability).toMatchObject({ isActive: true, consecutiveFailures: 0 });
});

test('validators go back byte for byte, are replaced as a pair, and only by a 200 that was saved', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const validators = { etag: 'W/"caf\u00e9"', 'last-modified': 'yesterday,  at noon', 'set-cookie': 'visitor=1' };
  const { id } = await freshet.add(site.serve('/feed', rss([post(1)], { headers: validators })));
  const sentAfter = async (route) => {
    site.serve('/feed', route);
    await freshet.collect(id);
    site.serve('/feed', { status: 304 });
    expect((await freshet.collect(id)).status).toBe(CollectStatus.NOT_MODIFIED);
    const { headers } = site.requests.at(-1);
    return [headers['if-none-match'], headers['if-modified-since'], headers.cookie];
  };

  const first = [validators.etag, validators['last-modified'], undefined];
  expect(await sentAfter({ status: 304, headers: { etag: '"other"' } })).toEqual(first);
  expect(await sentAfter({ headers: { etag: '"page"' }, body: '<html></html>' })).toEqual(first);
  expect(await sentAfter(rss([post(1)], { headers: { etag: '"2"' } }))).toEqual(['"2"', undefined, undefined]);
});

test('a 200 is judged by its body, whatever its ETag says', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const headers = { etag: '"stuck"' };
  const { id } = await freshet.add(site.serve('/feed', rss([post(1)], { headers })));
  site.serve('/feed', rss([post(2), post(1)], { headers }));
  expect(await freshet.collect(id)).toMatchObject({ itemsSeen: 2, itemsNew: 1 });
  expect(await freshet.collect(id)).toMatchObject({ status: CollectStatus.NOT_MODIFIED, itemsSeen: 2, itemsNew: 0 });
});

test("the Content-Type's charset is used, and text that PostgreSQL would refuse is stored", async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const koi8 = Buffer.from('<rss><channel><item><title>\xed\xc9\xd2</title></item></channel></rss>', 'latin1');
  const russian = await freshet.add(
    site.serve('/ru', { headers: { 'content-type': 'text/xml; charset=koi8-r' }, body: koi8 }),
  );
  expect(russian.items[0].title).toBe('Мир');

  const item = {
    id: 'x'.repeat(9000),
    title: "a\0b \ud800 '); drop table items; -- \\",
    tags: ['"{a,b}"'],
    content_text: 'c\0',
  };
  const body = JSON.stringify({ version: 'https://jsonfeed.org/version/1.1', title: 'J\0', items: [item] });
  const odd = await freshet.add(site.serve('/json', { body }));
  expect(odd.items).toMatchObject([
    { title: expect.stringMatching(/^ab .*'\); drop table items; -- \\$/), categories: ['"{a,b}"'] },
  ]);
});

test('five redirects are followed, and a sixth is not', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  site.serve('/0', rss([post(1)]));
  for (let hops = 1; hops <= 6; hops++) site.serve(`/${hops}`, redirect(302, `/${hops - 1}`));
  await expect(freshet.add(`${site.origin}/5`)).resolves.toMatchObject({ created: true });
  await expect(freshet.add(`${site.origin}/6`)).rejects.toThrow(/redirected more than 5 times/);
  await expect(freshet.add(site.serve('/odd', redirect(302, 'file:///feed')))).rejects.toThrow(
    /not an http or https URL/,
  );
});

test('an address outside the policy is never dialled: named, behind a name, or after a redirect', async () => {
  const [freshet, allowed, barred] = await Promise.all([
    startFreshet({ FRESHET_ALLOW_NETWORKS: '127.0.0.2/32' }),
    startPublisher('127.0.0.2'),
    startPublisher('127.0.0.1'),
  ]);
  const secret = barred.serve('/feed', rss([post(1)]));
  const spellings = ['127.0.0.1', 'localhost', '2130706433', '[::ffff:127.0.0.1]'].map((host) =>
    secret.replace('127.0.0.1', host),
  );

  for (const url of [...spellings, ...spellings.map((target, i) => allowed.serve(`/${i}`, redirect(302, target)))]) {
    await expect(freshet.add(url), url).rejects.toMatchObject({
      code: Code.PermissionDenied,
      rawMessage: expect.stringContaining('FRESHET_ALLOW_NETWORKS'),
    });
  }
  expect(barred.requests).toEqual([]);
});

test.each([
  [301, true],
  [308, true],
  [302, false],
  [307, false],
])('after a %i to a feed, the link has moved: %s', async (status, moves) => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const old = site.serve('/old', rss([post(1)]));
  const { id, items } = await freshet.add(old);

  site.serve('/old', redirect(status, site.serve('/parked', { body: '<html>For sale</html>' })));
  await freshet.collect(id);
  expect((await freshet.link(id)).url).toBe(old);

  site.serve('/old', redirect(status, site.serve('/new', rss([post(2), post(1)]))));
  await freshet.collect(id);
  expect((await freshet.link(id)).url).toBe(moves ? `${site.origin}/new` : old);
  expect(await freshet.items({ feedLinkIds: [id] })).toMatchObject([{ title: 'Post 2' }, { id: items[0].id }]);
  expect((await freshet.add(old)).id).toBe(id);
});

test('a link moves even when the new address would answer its old validators with 304', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const feed = rss([post(1)], { headers: { etag: '"1"' } });
  const { id } = await freshet.add(site.serve('/old', feed));
  const moved = site.serve('/new', (request, response) =>
    request.headers['if-none-match'] ? response.writeHead(304).end() : response.end(feed.body),
  );
  site.serve('/old', redirect(301, moved));
  await freshet.collect(id);
  expect((await freshet.link(id)).url).toBe(moved);
});

test('two links that converge on one address both keep their ids, channels and items', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const a = await freshet.add(site.serve('/a', rss([post(1)])), { channels: ['a'] });
  const b = await freshet.add(site.serve('/b', rss([post(2)])), { channels: ['b'] });
  const merged = site.serve('/merged', rss([post(3)]));
  for (const path of ['/a', '/b']) site.serve(path, redirect(301, merged));

  const { successful, results } = await freshet.collector.collectFeeds({});

  expect(successful).toBe(2);
  expect(results.map((result) => result.notice).join()).toMatch(/both links are kept/);
  expect(await freshet.items({ channel: 'a' })).toMatchObject([{ title: 'Post 3' }, { id: a.items[0].id }]);
  expect(await freshet.items({ channel: 'b' })).toMatchObject([{ title: 'Post 3' }, { id: b.items[0].id }]);
});

test('the validators of a document that was cut short are not kept, so a 304 cannot hide its other entries', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const { headers, body } = rss([post(1), post(2)], { headers: { etag: '"1"' } });
  const { id, result } = await freshet.add(
    site.serve('/feed', { headers, body: body.slice(0, body.indexOf('Post 2')) }),
  );
  expect(result).toMatchObject({ itemsNew: 1, notice: expect.stringContaining('cut short') });
  await freshet.collect(id);

  site.serve('/feed', (request, response) =>
    response.writeHead(request.headers['if-none-match'] ? 304 : 200).end(body),
  );
  expect((await freshet.collect(id)).itemsNew).toBe(1);
});

test('a link stays where it is when its new address is too long to store', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const url = site.serve('/feed', redirect(301, site.serve(`/${randomBytes(2000).toString('hex')}`, rss([post(1)]))));
  expect(await freshet.add(url)).toMatchObject({ feedLink: { url }, items: [{ title: 'Post 1' }] });
});

test("another feed at a moved link's old address is a link of its own, while an old OPML file adds none", async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const old = site.serve('/old', redirect(301, site.serve('/new', rss([post(1)]))));
  const { id } = await freshet.add(old);
  expect((await freshet.collector.importOpml({ opml: opml([old]) })).addedCount).toBe(0);

  site.serve('/old', rss([post(2)]));
  expect(await freshet.add(old)).toMatchObject({ created: true, items: [{ title: 'Post 2' }] });
  expect((await freshet.link(id)).url).toBe(`${site.origin}/new`);
});

test('a kept connection that the server has dropped is replaced, and fails no poll', async () => {
  const [freshet, site] = await Promise.all([startFreshet(), startPublisher()]);
  const used = new Set();
  const url = site.serve('/feed', ({ socket }, response) => {
    if (used.has(socket)) socket.destroy();
    else response.end(rss([post(used.add(socket).size)]).body);
  });
  const { id } = await freshet.add(url);
  expect(await freshet.collect(id)).toMatchObject({ error: '', itemsNew: 1 });
  expect(site.requests).toHaveLength(3);
});
