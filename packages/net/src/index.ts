export { CachedFetch, DOWNLOADS_PER_HOST, type Download, failureIn, rememberFor } from './cached-fetch.ts';
export { FetchError, REMEMBER_TRANSIENT } from './fetch-error.ts';
export { createFetcher, type Fetched, type FetchOptions } from './fetcher.ts';
export { HostLimiter } from './host-limiter.ts';
export { cacheLifetime } from './http-time.ts';
export { shareInFlight } from './in-flight.ts';
export { Lane, type LaneName, type Route } from './lane.ts';
export { createPageFetcher, type Outbound } from './page.ts';
export { isReservedHeader } from './redirect-chain.ts';
