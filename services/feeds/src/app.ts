import type { Client } from '@connectrpc/connect';
import type { Pace } from '@freshet/base/budget';
import type { ImageCache } from '@freshet/core/images';
import type { ChangeReader, HeadWatcher } from '@freshet/core/items';
import type { Articles } from '@freshet/core/pages';
import type { CollectorService } from '@freshet/proto';
import type { FeedsOptions } from './options.ts';
import type { Prefetcher } from './prefetcher.ts';
import type { PageLoader } from './timeline/load-page.ts';
import type { RankedPageLoader } from './timeline/load-ranked-page.ts';

/** What an operation is given. */
export interface App extends FeedsOptions {
  collector: Client<typeof CollectorService>;
  images: ImageCache;
  articles: Articles;
  prefetcher: Prefetcher;
  pace: Pace;
  head: HeadWatcher;
  /** The streams that are open. */
  watchers: Set<object>;
  reader: ChangeReader;
  loadPage: PageLoader;
  loadRankedPage: RankedPageLoader;
}
