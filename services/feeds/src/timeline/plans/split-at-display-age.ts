import { items } from '@freshet/db';
import { gt, lte, type SQL, sql } from 'drizzle-orm';
import {
  hasOwnDisplayAge,
  inPageOrder,
  literal,
  type PageRequest,
  pageTime,
  someSubscription,
} from '../page-request.ts';

/** A way to find a page, which can be narrowed to some items and some subscriptions. */
type Plan = (page: PageRequest, ofItems?: SQL, ofLinks?: SQL) => SQL;

/** Past the server's display age, only subscriptions with their own have anything to show, so only they are asked. */
export function splitAtDisplayAge(page: PageRequest, forRecent: Plan, forOlder: Plan): SQL {
  if (page.maxAge !== undefined || page.settings.displayMaxAge === Infinity) return forRecent(page);
  const serverCutoff = pageTime(page.now - page.settings.displayMaxAge);
  const mayReachPage = page.oldestFirst ? sql`true` : sql`(select count(*) from recent) < ${page.limit}`;
  return sql`(
    with recent as ${forRecent(page, gt(items.time, serverCutoff))}
    select * from recent union all
    select * from ${forOlder(page, lte(items.time, serverCutoff), hasOwnDisplayAge)} older
    where ${mayReachPage} and ${someSubscription(page, hasOwnDisplayAge)}
    ${inPageOrder(page)} limit ${literal(page.limit)})`;
}
