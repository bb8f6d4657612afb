/** Durations are milliseconds and sizes are bytes. A limit that is `off` is Infinity. */
export interface Settings {
  databaseUrl: string | undefined;
  dataDir: string;
  databasePoolSize: number;
  host: string;
  port: number;
  collectorPort: number;
  /** Unset: derived from the host and the port in use. */
  collectorUrl: string | undefined;
  /** Unset: derived from the host and the port in use. No trailing slash. */
  publicUrl: string | undefined;
  adminToken: string | undefined;
  readToken: string | undefined;
  corsOrigins: string[];
  imageKeys: string[];
  allowNetworks: string[];
  userAgent: string;
  logLevel: 'debug' | 'info' | 'warn' | 'error' | 'silent';
  itemCutoff: number;
  itemMaxCount: number;
  displayMaxAge: number;
  retention: number;
  pollInterval: number;
  warmInterval: number;
  pruneInterval: number;
  imageTtl: number;
  articleTtl: number;
  enrich: 'on' | 'images' | 'off';
  hostRateCollect: number;
  hostRateBackground: number;
  hostRateOnDemand: number;
  feedTimeout: number;
  feedMaxSize: number;
  ogpTimeout: number;
  ogpMaxSize: number;
  articleTimeout: number;
  articleMaxSize: number;
  articleCacheSize: number;
  imageTimeout: number;
  imageMaxSize: number;
  imageMaxPixels: number;
  imageCacheSize: number;
  shutdownTimeout: number;
}
