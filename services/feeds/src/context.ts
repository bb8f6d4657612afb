import type { Client } from '@connectrpc/connect';
import type { Lane, Outbound } from '@freshet/fetch';
import type { ImageSigner, Thumbnails } from '@freshet/images';
import type { Logger } from '@freshet/log';
import type { Articles } from '@freshet/pages';
import type { CollectorService } from '@freshet/proto';
import type { Settings } from '@freshet/settings';
import type { Registry } from 'prom-client';
import type { Prefetcher } from './prefetcher.ts';
import type { Changes } from './timeline/changes.ts';
import type { HeadWatcher } from './timeline/head-watcher.ts';

/** What the feeds service is started with. */
export interface FeedsOptions extends Outbound {
  settings: Settings;
  log: Logger;
  metrics: Registry;
  signer: ImageSigner;
  onDemandLane: Lane;
  collectorUrl: string;
  /** Known once the port is bound. */
  publicUrl(): string;
  /** The built reader page. */
  readerDir: string;
}

/** What an RPC is given. */
export interface Context extends FeedsOptions {
  collector: Client<typeof CollectorService>;
  thumbnails: Thumbnails;
  articles: Articles;
  prefetcher: Prefetcher;
  head: HeadWatcher;
  changesInFlight: Map<string, Promise<Changes>>;
}
