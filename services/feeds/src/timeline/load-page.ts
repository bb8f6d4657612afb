import { isDeepStrictEqual } from 'node:util';
import { expiringCache } from '@freshet/base/cache';
import { type Clock, MINUTE } from '@freshet/base/clock';
import { type ListedItem, listedItem } from '@freshet/core/items';
import type { ChannelRule } from '@freshet/core/links';
import {
  all,
  builtOnce,
  changeLogHead,
  channelRules,
  type Database,
  epochMs,
  feedLinks,
  itemStates,
  itemStories,
  subscriptions,
} from '@freshet/db';
import { type SQL, sql } from 'drizzle-orm';
import { libraryVersion } from '../word-index/library.ts';
import { hasOlderItems, MAX_TOTAL, totalOf } from './beyond-page.ts';
import { inPageOrder, literal, otherReports } from './conditions.ts';
import { type Match, type PageRequest, type PageShape, splitRequest } from './page-shape.ts';
import type { PagePlace } from './page-token.ts';
import { pageItems } from './plans.ts';

export interface PageRow extends ListedItem {
  time: number;
  /** Only in a grouped page. It is read here, since one given a moment later would not be what the page went by. */
  story: { storyId: string; storySize: number; savedStoryItemIds: string[] } | null;
  ranked?: PagePlace['ranked'];
}

export interface Page {
  head: number;
  hasOlder: boolean;
  /** One more than `MAX_TOTAL` at most. 0 unless it was asked for. */
  total: number;
  /** Newest or oldest first. */
  rows: PageRow[];
  /** Of a ranking, from the page's first item on. */
  best: Match[];
  /** Only where the page's items were named by the word index. */
  libraryVersion: string | null;
}

export type PageLoader = ReturnType<typeof createPageLoader>;

/** Each prepared statement takes memory in every connection, and callers can ask for thousands of shapes. */
const MAX_PREPARED_SHAPES = 64;
/** With this share of all links, walking everyone's timeline fills a page sooner than asking each link. */
const LARGE_SHARE = 0.2;

/** How many of its best matches a ranking gives. */
export const KEPT_MATCHES = 1000;

const BEST_FIRST = sql`order by score desc, time desc, id desc`;

/** The newest matches with their scores, and the best of them that are past the page token. */
function rankingTables(db: Database, page: PageShape) {
  const after = page.scoring?.after;
  const isPastToken = after && sql`(score, ${epochMs(sql`time`)}, id) < (${sql.join(after, sql`, `)})`;
  return [
    db.$with('matches', {}).as(pageItems({ ...page, limit: MAX_TOTAL + 1 })),
    db.$with('best', {}).as(sql`
      select * from (select * from matches ${inPageOrder(page)} limit ${literal(MAX_TOTAL)}) newest
      where ${all(isPastToken)} ${BEST_FIRST} limit ${literal(KEPT_MATCHES)}`),
  ];
}

const storyOf = (page: PageShape, itemId: SQL) => sql`json_build_object(
  'storyId', coalesce((select story_id::text from ${itemStories} where item_id = ${itemId}), ''),
  'storySize', (select 1 + count(*) ${otherReports(page, itemId)}),
  'savedStoryItemIds', array(
    select other.item_id::text from ${itemStories} own
      join ${itemStories} other on other.story_id = own.story_id and other.item_id <> own.item_id
      join ${itemStates} state on state.account_id = ${page.accountId} and state.item_id = other.item_id
    where own.item_id = ${itemId} and state.saved order by other.item_id))`;

/**
 * One statement, so one snapshot: the page's items as the account has them, whether the age limit hides anything, and
 * the change log's head. A watch from that head therefore gets exactly what the page could not see.
 */
export function pageQuery(db: Database, page: PageShape) {
  const { accountId, channel, scoring } = page;
  const onPage = scoring ? sql`(select * from best ${BEST_FIRST} limit ${literal(page.limit)})` : pageItems(page);
  const rows = sql`(
    select coalesce(json_agg(page_row ${inPageOrder(page)}), '[]') from (
      select listed.*, ${epochMs(sql`page.time`)} as time,
        ${page.groupByStory ? storyOf(page, sql`page.id`) : sql`null`} as story
      from ${onPage} page cross join lateral ${listedItem(accountId, sql`page.id`)} listed
    ) page_row)`;
  const rule = sql`(
    select json_build_object('allLinks', all_links, 'tsquery', tsquery) from ${channelRules}
    where account_id = ${accountId} and channel = ${channel?.name})`;
  const total = scoring ? sql`(select count(*) from matches)` : page.withTotal ? totalOf(page) : sql`0`;
  const best = sql`(select json_agg(array[score::bigint, ${epochMs(sql`time`)}, id] ${BEST_FIRST}) from best)`;
  // Wrapped, since drizzle drops the table's name from columns at the top of a field.
  return db
    .with(...(scoring ? rankingTables(db, page) : []))
    .select({
      head: changeLogHead.position,
      hasOlder: sql<boolean>`${hasOlderItems(page)}`,
      total: sql<number>`${total}::int`,
      best: sql<Match[]>`coalesce(${scoring ? best : sql`null`}, '[]'::json)`,
      libraryVersion: sql<string | null>`${page.candidateIds ? libraryVersion(accountId) : sql`null`}`,
      rows: sql<PageRow[]>`${rows}`,
      rule: sql<Omit<ChannelRule, 'name'> | null>`${channel ? rule : sql`null`}`,
    })
    .from(changeLogHead);
}

export function createPageLoader({ db, clock }: { db: Database; clock: Clock }) {
  type Statement = Pick<ReturnType<typeof pageQuery>, 'execute'>;
  const prepared = new Map<string, (db: Database) => Statement>();
  const shares = expiringCache<number, boolean>(clock, { max: 10_000, ttl: MINUTE });

  /** This only picks a plan, so an old answer does no harm. */
  async function followsLargeShare(accountId: number): Promise<boolean> {
    const known = shares.get(accountId);
    if (known !== undefined) return known;
    // Counting stops as soon as the answer is no.
    const [row] = await db.execute<{ is_large: boolean }>(sql`
      select not exists (select from ${feedLinks} offset (
        select (count(*) / ${LARGE_SHARE}::float)::bigint from ${subscriptions} where account_id = ${accountId}
      )) as is_large`);
    const isLarge = row?.is_large ?? false;
    shares.set(accountId, isLarge);
    return isLarge;
  }

  /** Building and planning a page's statement take longer than running it, so both are kept. */
  function statementOf(shape: PageShape, own: Database): Statement {
    const key = JSON.stringify(shape);
    if (!prepared.has(key) && prepared.size < MAX_PREPARED_SHAPES)
      prepared.set(
        key,
        builtOnce(() => pageQuery(db, shape).prepare('page')),
      );
    return prepared.get(key)?.(own) ?? pageQuery(own, shape);
  }

  /** `own` is the caller's own view of the database, if it has one. */
  return async function loadPage(request: PageRequest, own = db): Promise<Page> {
    const { shape, values } = splitRequest(request, await followsLargeShare(request.accountId));
    const [page] = await statementOf(shape, own).execute(values);
    if (!page) throw new Error('the change log has no head');
    // Had the channel's rule just changed, the page would follow the old one and its cursor be past the change.
    const channel = request.channel && { name: request.channel.name, allLinks: false, tsquery: null, ...page.rule };
    return isDeepStrictEqual(channel, request.channel) ? page : loadPage({ ...request, channel }, own);
  };
}
