import { all, items, subscriptions } from '@freshet/db';
import { ofItsLink } from '@freshet/items';
import { type SQL, sql } from 'drizzle-orm';
import { inPageOrder, isOnPage, literal, type PageRequest } from '../page-request.ts';

/**
 * Walks the timeline of all items, which is quickest when most of them are the account's. The offset keeps the planner,
 * which takes every account to be of average size, from starting at the subscriptions.
 */
export const walkTimeline = (page: PageRequest, ofItems?: SQL, ofLinks?: SQL): SQL => sql`(
  select ${items.id}, ${items.time} from ${items}
  cross join lateral (select * from ${subscriptions} where ${ofItsLink(page.accountId)} offset 0) ${subscriptions}
  where ${all(isOnPage(page), ofItems, ofLinks)} ${inPageOrder(page)} limit ${literal(page.limit)})`;
