export { decodeText, isKnownCharset } from './charset.ts';
export { downloadSlots } from './download-slots.ts';
export { FetchError } from './fetch-error.ts';
export { cacheKey, fetchOnce, type Outbound, shareInFlight } from './fetch-once.ts';
export { createFetcher, type Fetched, type Fetcher } from './fetcher.ts';
export { Lane, type LaneName, type Route } from './lane.ts';
export { createPageFetcher, type PageFetcher } from './page.ts';
