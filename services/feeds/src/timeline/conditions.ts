import {
  allReadThrough,
  isOfHeldItems,
  isReachable,
  isSelectedItem,
  matchesItem,
  ofItsLink,
} from '@freshet/core/items';
import {
  displayCutoff,
  hasSightedItems,
  isAfter,
  isSelectedSubscription,
  namesLinks,
  ofLink,
  selectedSubscriptions,
} from '@freshet/core/links';
import {
  accountChanges,
  all,
  type ItemColumns,
  isOneOf,
  itemChanges,
  itemStories,
  items,
  subscriptions,
  timeParam,
} from '@freshet/db';
import { and, gt, gte, lt, type Placeholder, type SQL, sql } from 'drizzle-orm';
import { alias } from 'drizzle-orm/pg-core';
import type { PageShape } from './page-shape.ts';
import { scoreOf } from './ranking.ts';

// What a page must hold, as conditions on an item and its subscription. The plans differ only in where they look.

export const isOfFewLinks = (page: PageShape): boolean => namesLinks(page) || !page.followsLargeShare;

/** A time that the planner cannot see: it would find a slightly cheaper plan for each, and so never settle on one. */
export const pageTime = (time: Placeholder): SQL => sql`(select ${timeParam(time)})`;

export const hasOwnDisplayAge = sql`(${subscriptions.archive} or ${subscriptions.displayMaxAge} is not null or ${hasSightedItems})`;

export const someSubscription = (page: PageShape, condition: SQL) =>
  sql`exists (select from ${selectedSubscriptions(page, condition)})`;

/** The time at or before which the request hides the items of the subscription in scope. */
export const ageCutoff = (page: PageShape): SQL =>
  page.ageLimit === 'display age' ? displayCutoff(page.settings, page.now) : pageTime(page.ageCutoff);

/** A number in the statement's text: the planner must know a limit to keep one plan for a prepared statement. */
export const literal = (count: number): SQL => sql.raw(String(count));

export const inPageOrder = ({ oldestFirst }: PageShape): SQL =>
  oldestFirst ? sql`order by time, id` : sql`order by time desc, id desc`;

/** Held items are found by id or by their state, even where the account has since left or filtered their link. */
const reachesPastSubscriptions = (page: PageShape) => isOfHeldItems(page) || page.itemIds !== undefined;

/**
 * To follow a source of items: brings each one's subscription into scope, and keeps the selected links' items. The
 * offset keeps the planner, which takes every account and channel to be of average size, from starting at the links.
 */
export function joinSubscriptions(page: PageShape, item: ItemColumns = items): SQL {
  const isOptional = reachesPastSubscriptions(page) && !namesLinks(page);
  return sql`${sql.raw(isOptional ? 'left join' : 'join')} lateral (
    select * from ${subscriptions} where ${ofItsLink(page.accountId, item)} and ${isSelectedSubscription(page)} offset 0
  ) ${subscriptions} on true`;
}

/** The items of the subscription in scope, less those that an index can pass over as read. */
export const isOfLink = (page: PageShape): SQL => all(ofLink, page.read === false && gt(items.id, allReadThrough));

export const isInRange = ({ since, until }: PageShape, item: ItemColumns = items): SQL | undefined =>
  and(since && gte(item.time, pageTime(since)), until && lt(item.time, pageTime(until)));

/** Whether the request selects the item, whatever its age. */
export function isWanted(page: PageShape, item: ItemColumns = items): SQL {
  const { accountId, itemIds, storyId, arrivedBy } = page;
  return all(
    reachesPastSubscriptions(page)
      ? all(isReachable(accountId, item), matchesItem(page, item))
      : isSelectedItem(page, item),
    isInRange(page, item),
    itemIds && isOneOf(item.id, itemIds),
    storyId !== undefined && sql`${item.id} in (select item_id from ${itemStories} where story_id = ${storyId})`,
    arrivedBy !== undefined &&
      sql`(select position from ${itemChanges} where item_id = ${item.id} and is_new) <= ${arrivedBy}`,
  );
}

const copy = alias(items, 'copy');
const report = alias(items, 'report');

/** A request's own age limit goes by the `time` that it is shown. */
const isYoungEnough = (page: PageShape, item: ItemColumns) =>
  page.ageLimit === 'display age' ? isAfter(ageCutoff(page), item) : gt(item.time, ageCutoff(page));

const isSelected = (page: PageShape, item: ItemColumns) => all(isYoungEnough(page, item), isWanted(page, item));

/**
 * Whether the item can stand for its copies or its story. One that an earlier page has passed still does after the
 * reader has marked it, or another would take its place and the same article be shown again.
 */
function canStandIn(page: PageShape, item: ItemColumns): SQL {
  const { accountId, arrivedBy, read, saved } = page;
  if (!arrivedBy || (read === undefined && saved === undefined && !isOfHeldItems(page))) return isSelected(page, item);
  const since = sql`from ${accountChanges} where account_id = ${accountId} and position > ${arrivedBy}`;
  const wasMarked = sql`(${item.id} in (select item_id ${since} and kind = 'state')
    or ${item.feedLinkId} in (select feed_link_id ${since} and kind = 'marked_read'))`;
  const inAnyState = isSelected({ ...page, read: undefined, saved: undefined, label: undefined, noted: false }, item);
  return sql`(${isSelected(page, item)} or ${all(page.after && sql`not ${isPastToken(page, item)}`, wasMarked, inAnyState)})`;
}

/**
 * Of the copies that the selection would show, the first stored stands, so a later one never moves a page. Without
 * the sum, a planner that has no statistics yet would go through all earlier ids for each item.
 */
const isFirstCopy = (page: PageShape, item: ItemColumns) => sql`(${item.urlKey} = 0 or not exists (
  select from ${items} ${copy} ${joinSubscriptions(page, copy)}
  where ${copy.urlKey} = ${item.urlKey} and ${copy.id} + 0 < ${item.id} and ${copy.feedLinkId} <> ${item.feedLinkId}
    and ${canStandIn(page, copy)}))`;

/** The selected items that share a story with the item whose id is `itemId`, as the end of a query. */
export const otherReports = (page: PageShape, itemId: SQL): SQL => sql`
  from ${itemStories} own join ${itemStories} other on other.story_id = own.story_id and other.item_id <> own.item_id
    join ${items} ${report} on ${report.id} = other.item_id ${joinSubscriptions(page, report)}
  where own.item_id = ${itemId} and ${all(canStandIn(page, report), page.distinctUrls && isFirstCopy(page, report))}`;

// The offset keeps this a probe for each item; as a join, it might be answered by reading every story.
const isEarliestReport = (page: PageShape) => sql`not exists (
  select ${otherReports(page, sql`${items.id}`)} and (other.item_time, other.item_id) < (own.item_time, own.item_id)
  offset 0)`;

export function isPastToken(page: PageShape, item: ItemColumns = items): SQL | undefined {
  const { after, oldestFirst } = page;
  const comparison = sql.raw(oldestFirst ? '>' : '<');
  return after && sql`(${item.time}, ${item.id}) ${comparison} (${pageTime(after.time)}, ${after.id})`;
}

export const isOnPage = (page: PageShape): SQL =>
  all(
    isSelected(page, items),
    page.distinctUrls && isFirstCopy(page, items),
    isPastToken(page),
    page.groupByStory && isEarliestReport(page),
  );

/** The id, time and any score of the page's items among `source`, which stands in for their table. */
export const pageFrom = (page: PageShape, source: SQL | typeof items, condition?: SQL): SQL => sql`(
  select ${items.id}, ${items.time} ${page.scoring && sql`, ${scoreOf(page.accountId, page.scoring)} as score`}
  from ${source} ${joinSubscriptions(page)}
  where ${all(isOnPage(page), condition)} ${inPageOrder(page)} limit ${literal(page.limit)})`;
