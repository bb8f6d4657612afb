import { type ConnectRouter, createClient } from '@connectrpc/connect';
import { pacer } from '@freshet/base/budget';
import { usesWebSub } from '@freshet/base/settings';
import { callerOf, rpcsOf } from '@freshet/core/access';
import { ImageCache } from '@freshet/core/images';
import { ChangeReader, HeadWatcher, recordThumbnail } from '@freshet/core/items';
import { createArticles } from '@freshet/core/pages';
import { CollectorService, FeedsService } from '@freshet/proto';
import { uploadOf } from '@freshet/server';
import type { App } from './app.ts';
import { connectToCollector, forwardToCollector } from './collector-client.ts';
import { googleReaderRoutes } from './google-reader/routes.ts';
import { batchPrefetchImages } from './operations/batch-prefetch-images.ts';
import { exportItems } from './operations/export-items.ts';
import { fetchArticleContent } from './operations/fetch-article-content.ts';
import { fetchFeeds } from './operations/fetch-feeds.ts';
import { importItems } from './operations/import-items.ts';
import { listLabels, markRead, updateItems } from './operations/item-states.ts';
import { saveUrl } from './operations/save-url.ts';
import { createShare, deleteShare, listShares } from './operations/shares.ts';
import { watchFeeds } from './operations/watch-feeds.ts';
import type { FeedsOptions } from './options.ts';
import { createPrefetcher } from './prefetcher.ts';
import { hubCallbackRoutes } from './routes/hub-callback.ts';
import { imageRoute } from './routes/images.ts';
import { loadReader } from './routes/reader.ts';
import { shareRoute } from './routes/shares.ts';
import { createPageLoader } from './timeline/load-page.ts';
import { createRankedPageLoader } from './timeline/load-ranked-page.ts';
import { WordIndex } from './word-index/word-index.ts';

/** Gives the feeds service's RPCs, and its plain routes. */
export async function startFeeds(options: FeedsOptions) {
  const { db, settings, metrics, onDemandLane } = options;
  const readerRoutes = await loadReader(options.readerDir, options.publicUrl);
  const reads = metrics.counter(
    'freshet_cache_reads_total',
    'Images and articles asked for, by where they came from; origin is a miss.',
    'cache',
    'from',
  );
  const images = new ImageCache(options, {
    lane: onDemandLane,
    settings,
    onMade: (source, thumbnail) => recordThumbnail(db, source, thumbnail),
    onRead: (from) => reads.inc({ cache: 'image', from }),
  });
  const collector = connectToCollector(options.collectorUrl);
  const loadPage = createPageLoader(options);
  const words = new WordIndex(options);
  const app: App = {
    ...options,
    images,
    collector: createClient(CollectorService, collector.transport),
    articles: createArticles(options, { lane: onDemandLane, onRead: (from) => reads.inc({ cache: 'article', from }) }),
    prefetcher: createPrefetcher(options, images),
    pace: pacer(options.budget),
    head: new HeadWatcher(options),
    watchers: new Set(),
    loadPage,
    loadRankedPage: createRankedPageLoader(options, loadPage, words),
    reader: new ChangeReader(options),
  };

  return {
    routes(router: ConnectRouter): void {
      const rpc = rpcsOf(app);
      router.service(FeedsService, {
        fetchFeeds: rpc(fetchFeeds),
        watchFeeds: rpc(watchFeeds),
        updateItems: rpc(updateItems),
        markRead: rpc(markRead),
        listLabels: rpc(listLabels),
        createShare: rpc(createShare),
        listShares: rpc(listShares),
        deleteShare: rpc(deleteShare),
        saveUrl: rpc(saveUrl),
        importItems: (_, call) => importItems(app, callerOf(call), uploadOf(call)),
        exportItems: rpc(exportItems),
        fetchArticleContent: rpc(fetchArticleContent),
        batchPrefetchImages: rpc(batchPrefetchImages),
      });
      forwardToCollector(router, collector.transport);
    },
    httpRoutes: [
      imageRoute(app),
      shareRoute(app),
      ...(usesWebSub(settings) ? hubCallbackRoutes(options) : []),
      ...readerRoutes,
      ...googleReaderRoutes(app),
    ],
    close(): void {
      words.close();
      collector.close();
      onDemandLane.close();
    },
  };
}
