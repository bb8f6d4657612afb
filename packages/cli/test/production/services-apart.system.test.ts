import { Code } from '@connectrpc/connect';
import { ImageStatus } from '@freshet/proto';
import { PROSE, page, picture, rss, startPublisher } from '@freshet/testkit';
import sharp from 'sharp';
import { expect } from 'vitest';
import { deploy, eventually, testOnPostgres } from './deployment.ts';

async function deployWithStory() {
  const deployment = await deploy({ FRESHET_ENRICH: 'on', FRESHET_OGP_TIMEOUT: '1m' });
  const collector = await deployment.startCollector();
  const front = await deployment.startFeeds(collector);
  const site = await startPublisher();
  const image = site.serve('/river.jpg', await picture());
  const link = site.serve('/story', page({ image }));
  return { collector, front, site, image, url: site.serve('/feed', rss([{ title: 'The river rises', link }])) };
}

testOnPostgres('as two processes, a feed that is added gives items, a thumbnail and an article', async () => {
  const { front, site, image, url } = await deployWithStory();
  const { feedLink } = await front.collector.addFeedLink({ url });

  await eventually(front.items).toMatchObject([
    { title: 'The river rises', feedLinkId: feedLink.id, ogImageUrl: image, thumbnail: { width: 600 } },
  ]);
  const [{ id, ogImageProxyUrl }] = await front.items();
  const response = await fetch(ogImageProxyUrl);
  expect(response.url).toContain(`${front.url}/images/`);
  expect(response.headers.get('content-type')).toBe('image/webp');
  expect(await sharp(await response.arrayBuffer()).metadata()).toMatchObject({ format: 'webp', width: 600 });

  const article = await front.feeds.fetchArticleContent({ itemId: id });
  expect(article.contentText).toContain(PROSE);
  const { images } = await front.feeds.batchPrefetchImages({ itemIds: [id] });
  expect(images).toMatchObject([{ itemId: id, status: ImageStatus.CACHED, ogImageProxyUrl }]);
  expect(site.hits('/river.jpg')).toHaveLength(1);
});

testOnPostgres('with the collector stopped, reads still work and a refresh says what is wrong', async () => {
  const { collector, front, url } = await deployWithStory();
  await front.collector.addFeedLink({ url });
  await eventually(front.items).toMatchObject([{ thumbnail: { width: 600 } }]);
  expect((await collector.stop()).code).toBe(0);

  const { items, refreshError } = await front.feeds.fetchFeeds({ refresh: true });
  expect(items).toMatchObject([{ title: 'The river rises' }]);
  expect(refreshError).toContain('the collector is unavailable');
  expect((await fetch(items[0].ogImageProxyUrl)).status).toBe(200);
  expect((await front.feeds.fetchArticleContent({ itemId: items[0].id })).contentText).toContain(PROSE);
  expect(await front.statusOf('/readyz')).toBe(200);
  await expect(front.collector.listFeedLinks({})).rejects.toMatchObject({ code: Code.Unavailable });
});
