import { Code } from '@connectrpc/connect';
import { administer, page, picture } from '@freshet/testkit';
import { expect } from 'vitest';
import { deploy, eventually, expireLeases, storedTitles, testOnPostgres } from './deployment.ts';
import { createGate, publishedTitles, range, startPublishers } from './publishers.ts';

/** Resolves once the stream is open, with a promise of the error that ends it. */
async function openWatch(copy) {
  const messages = copy.feeds.watchFeeds({})[Symbol.asyncIterator]();
  await messages.next();
  async function readToEnd() {
    while (!(await messages.next()).done);
  }
  return { ending: readToEnd().catch((error) => error) };
}

testOnPostgres(
  'SIGTERM saves the polls that finish, hands back those that hang, ends watches and exits 0',
  async () => {
    const deployment = await deploy({ FRESHET_FEED_TIMEOUT: '10m' });
    const first = await deployment.startBoth();
    const web = await startPublishers(1, 6);
    const [late, hanging] = [createGate(), createGate()];
    for (const [index, feed] of web.feeds.entries()) feed.instead = (index < 4 ? late : hanging).wrap(feed.answer);
    web.publish();
    const watches = await Promise.all(range(3).map(() => openWatch(first)));
    await first.subscribe(web.urls);
    await eventually(() => late.held + hanging.held).toBe(6);

    const stopped = first.stop('SIGTERM');
    for (const { ending } of watches) expect(await ending).toMatchObject({ code: Code.Unavailable });
    late.open();
    expect((await stopped).code).toBe(0);

    hanging.open();
    const second = await deployment.startBoth();
    await eventually(() => storedTitles(second)).toEqual(publishedTitles(web.feeds));
    expect(web.requested()).toEqual([...web.urls, ...web.urls.slice(4)].sort());
  },
);

testOnPostgres('a restart causes no extra request, for a feed, a page, an image or an icon', async () => {
  const deployment = await deploy({ FRESHET_ENRICH: 'on', FRESHET_OGP_TIMEOUT: '1m' });
  const web = await startPublishers(3, 1);
  const photo = await picture({ width: 60, height: 40 });
  for (const feed of web.feeds) {
    feed.publish({ link: feed.host.serve('/story', page({ image: feed.host.serve('/photo', photo) })) });
  }

  // Each start is given one new link, and whatever it wrongly took to be due would come before that link's work.
  for (const [index, signal] of ['SIGTERM', 'SIGKILL', 'SIGTERM'].entries()) {
    const copy = await deployment.startBoth();
    await copy.subscribe([web.urls[index]]);
    await eventually(async () => (await copy.items()).filter((item) => item.thumbnail).length).toBe(index + 1);
    await eventually(() => web.hosts[index].hits('/favicon.ico')).toHaveLength(1);
    // A task that the stop interrupts is rightly done again.
    await eventually(() => administer(deployment.postgres.url, 'select from tasks')).toHaveLength(0);
    await copy.stop(signal);
  }
  for (const { requests } of web.hosts) {
    const paths = requests.map(({ path }) => path);
    expect(paths.sort()).toEqual(['/', '/favicon.ico', '/feeds/0', '/photo', '/robots.txt', '/story']);
  }
});

for (const signal of ['SIGTERM', 'SIGKILL']) {
  testOnPostgres(`look-ups and warming that ${signal} interrupts are finished after the restart`, async () => {
    const deployment = await deploy({
      FRESHET_ENRICH: 'on',
      FRESHET_OGP_TIMEOUT: '10m',
      FRESHET_IMAGE_TIMEOUT: '10m',
    });
    const first = await deployment.startBoth();
    const web = await startPublishers(1, 1);
    const [feed] = web.feeds;
    const photo = await picture({ width: 60, height: 40 });
    const [pages, images] = [createGate(), createGate()];
    // More of each than are taken at once, so that some are under way and some only queued.
    for (const index of range(12)) {
      const image = feed.host.serve(`/found-${index}`, photo);
      feed.publish({ link: feed.host.serve(`/story-${index}`, pages.wrap(page({ image }))) });
      feed.publish({ image: feed.host.serve(`/given-${index}`, images.wrap(photo)), description: 'Needs no look-up.' });
    }
    await first.collector.addFeedLink({ url: feed.url });
    await eventually(() => [pages.held, images.held]).toEqual([8, 8]);

    await first.stop(signal);
    pages.open();
    images.open();
    if (signal === 'SIGKILL') await expireLeases(deployment.env);
    const second = await deployment.startBoth();
    await eventually(async () => (await second.items()).filter((item) => item.thumbnail).length).toBe(24);
    expect(feed.host.hits('/feeds/')).toHaveLength(1);
  });
}
