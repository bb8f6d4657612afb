import { items } from '@freshet/db';
import type { SQL } from 'drizzle-orm';
import { type PageRequest, pageFrom } from '../page-request.ts';

/** For item ids or a story, which an index finds at once. */
export const namedItems = (page: PageRequest): SQL => pageFrom(page, items);
