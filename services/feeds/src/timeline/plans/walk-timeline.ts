import { all, items } from '@freshet/db';
import type { SQL } from 'drizzle-orm';
import { type PageRequest, pageFrom } from '../page-request.ts';

/** Walks the timeline of all items, which is quickest when most of them are the account's. */
export const walkTimeline = (page: PageRequest, ofItems?: SQL, ofLinks?: SQL): SQL =>
  pageFrom(page, items, all(ofItems, ofLinks));
