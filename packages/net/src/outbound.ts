import type { Clock } from '@freshet/base/clock';
import type { Database } from '@freshet/db';
import type { Fetcher } from './fetcher.ts';
import type { PageFetcher } from './page.ts';

/** What it takes to fetch a page or an image and cache the result. */
export interface Outbound {
  db: Database;
  clock: Clock;
  fetcher: Fetcher;
  fetchPage: PageFetcher;
}
