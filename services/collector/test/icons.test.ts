import { DAY, MINUTE } from '@freshet/base/clock';
import { page, picture, rss, startFreshet, startPublisher } from '@freshet/testkit';
import { sql } from 'drizzle-orm';
import sharp from 'sharp';
import { expect, test } from 'vitest';

const ON = { FRESHET_ENRICH: 'on' };

/** Waits until the only tasks left are those that wait for a retry. */
const tasksDone = (freshet) =>
  expect.poll(() => freshet.db.execute(sql`select from tasks where last_error is null`)).toHaveLength(0);

/** A favicon.ico with one red bitmap, which claims to be `side` pixels wide. */
function ico(side = 16) {
  const header = Buffer.alloc(40);
  for (const [at, value] of [40, side, 2 * side, 1 + (32 << 16)].entries()) header.writeUInt32LE(value, 4 * at);
  const bitmap = Buffer.concat([header, Buffer.alloc(16 * 16 * 4, Buffer.from([0, 0, 255, 255])), Buffer.alloc(64)]);
  const directory = Buffer.from([0, 0, 1, 0, 1, 0, 16, 16, 0, 0, 1, 0, 32, 0, 0, 0, 0, 0, 22, 0, 0, 0]);
  directory.writeUInt32LE(bitmap.length, 14);
  return { headers: { 'content-type': 'image/x-icon' }, body: Buffer.concat([directory, bitmap]) };
}

async function pictureAt(url) {
  const { data, info } = await sharp(await (await fetch(url)).arrayBuffer())
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, isRed: data[0] > 200 && data[2] < 50 };
}

test("a link whose feed names no icon gets the best of its site's that is really a picture", async () => {
  const [freshet, site] = await Promise.all([startFreshet(ON), startPublisher()]);
  const head = `<link rel="icon" href="small.png" sizes="16x16"><link rel="apple-touch-icon" href="touch.png">
    <link rel="icon" href="broken.png" sizes="96x96">`;
  site.serve('/blog/broken.png', page());
  site.serve('/blog/small.png', await picture({ width: 16, height: 16, format: 'png' }));
  const touch = site.serve('/blog/touch.png', await picture({ width: 180, height: 180, format: 'png' }));
  const xml = `<link>${site.serve('/blog/', page({ head }))}</link>`;
  const { id } = await freshet.add(site.serve('/feed', rss([], { xml })));
  await tasksDone(freshet);

  site.serve('/feed', rss([], { xml, title: 'Renamed' }));
  await freshet.collect(id);
  const link = await freshet.link(id);
  expect(link.iconUrl).toBe(touch);
  expect(await pictureAt(link.iconProxyUrl)).toMatchObject({ width: 180 });
});

test('a site with only a favicon.ico has that as its icon, once it answers', async () => {
  const [freshet, site] = await Promise.all([startFreshet(ON), startPublisher()]);
  site.serve('/favicon.ico', { status: 500 });
  const { id } = await freshet.add(site.serve('/feed', rss([])));
  await tasksDone(freshet);
  expect((await freshet.link(id)).iconUrl).toBe('');

  const favicon = site.serve('/favicon.ico', ico());
  freshet.clock.advance(MINUTE);
  await expect.poll(async () => (await freshet.link(id)).iconUrl).toBe(favicon);
  expect(await pictureAt((await freshet.link(id)).iconProxyUrl)).toEqual({ width: 16, isRed: true });
});

test('a site with no usable icon is asked again only after a month', async () => {
  const [freshet, site] = await Promise.all([startFreshet(ON), startPublisher()]);
  site.serve('/favicon.ico', ico(30_000));
  const { id } = await freshet.add(site.serve('/feed', rss([])));
  for (const [days, requests] of [
    [0, 1],
    [1, 1],
    [30, 2],
  ]) {
    freshet.clock.advance(days * DAY);
    await freshet.collect(id);
    await tasksDone(freshet);
    expect(site.hits('/favicon.ico')).toHaveLength(requests);
  }
  expect((await freshet.link(id)).iconUrl).toBe('');
});

test.each([
  ['the feed names an icon that loads', ON, ['/feed', '/logo.png']],
  ['enrichment is off', { FRESHET_ENRICH: 'off' }, ['/feed']],
])('the site is not asked when %s', async (_, env, paths) => {
  const [freshet, site] = await Promise.all([startFreshet(env), startPublisher()]);
  site.serve('/logo.png', ico());
  await freshet.add(site.serve('/feed', rss([], { xml: '<image><url>/logo.png</url></image>' })));
  await tasksDone(freshet);
  expect(site.requests.map((request) => request.path)).toEqual(paths);
});

test("a feed's icon that is gone gives way to its site's, until the feed names one that loads", async () => {
  const [freshet, site] = await Promise.all([startFreshet(ON), startPublisher()]);
  const [favicon, logo] = [site.serve('/favicon.ico', ico()), site.serve('/new.ico', ico())];
  const publish = (icon, title) => site.serve('/feed', rss([], { title, xml: `<image><url>${icon}</url></image>` }));
  const { id } = await freshet.add(publish('/gone.png', 'First'));
  for (const [icon, shown] of [
    ['/gone.png', favicon],
    ['/new.ico', logo],
  ]) {
    await tasksDone(freshet);
    publish(icon, 'Second');
    await freshet.collect(id);
    await tasksDone(freshet);
    expect((await freshet.link(id)).iconUrl).toBe(shown);
  }
});
