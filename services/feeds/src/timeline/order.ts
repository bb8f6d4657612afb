import { sql } from 'drizzle-orm';

/** The order of every timeline. A search's short walk is right only if it shares this with the page. */
export const NEWEST_FIRST = sql`order by time desc, id desc`;
